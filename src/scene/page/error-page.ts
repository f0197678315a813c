import { bottom } from '../../core/geometry.ts';
import { WORDS } from '../../language/app-words.ts';
import { linesIn, remembered, type ReadLine, type View } from '../../reader/reader.ts';
import { addressBarOf } from './loading.ts';

const HEADING_RATIO = 1.3; // Against the page's usual line. A heading is this much taller.
const BARE_PAGE_LINES = 16; // An error page has no more, with a menu and a footer.
const MAX_HEADING_CHARACTERS = 60; // A longer line is prose.

/** What the page says, if it is one that a browser or a server shows in place of the app. */
export const errorOfPage = remembered('error', findError);

async function findError(view: View): Promise<string | undefined> {
  const all = await linesIn(view);
  const own = all.find(({ text }) => WORDS.browserError.test(text));
  if (own) return own.text;
  const address = await addressBarOf(view);
  const page = all.filter(({ box, text }) => box.y > (address ? bottom(address) : 0) && /[\p{L}\p{N}]{2}/u.test(text));
  const heights = page.map(({ box }) => box.height).sort((a, b) => a - b);
  const isLarge = ({ box }: ReadLine): boolean => box.height >= HEADING_RATIO * heights[(heights.length - 1) >> 1]!;
  const isBare = page.length <= BARE_PAGE_LINES;
  const tallest = heights.at(-1) ?? 0;
  const isError = (line: ReadLine): boolean => {
    const text = line.text;
    const isTitle = HEADING_RATIO * line.box.height > tallest;
    const status = WORDS.status.exec(text)?.[0];
    const saysSo = WORDS.failure.test(text.replace(status ?? '', '').trim());
    if (text.length > MAX_HEADING_CHARACTERS) return false;
    // A number alone could be a figure on a dashboard, and words alone a row of a log.
    if (status && saysSo) return isBare || isLarge(line);
    return status ? isBare && isTitle && !!address : saysSo && isTitle && (isBare || isLarge(line));
  };
  return page.find(isError)?.text;
}
