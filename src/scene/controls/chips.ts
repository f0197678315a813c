import {
  area,
  centre,
  contains,
  encloses,
  gap,
  grow,
  right,
  sameRow,
  smallest,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { layoutOf } from '../../reader/layout.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import { showsOption } from '../text/read-back.ts';
import { findText } from '../text/search.ts';

const CROSS = { reachUnits: 2, maxAspect: 1.4, leastPx: 5 }; // Beside a chip's text. A unit is the height of the usual text.
const OWN_SHARE = 0.8; // Of a field's area. A larger box is the field itself.
const NO_WORD = /^([^\p{L}\p{N}&+/,;:()-]*|[xXvV])$/u; // How a cross or an arrow reads.
const COMMA = /[,;]$/;

/** One of the choices that a list which takes several shows. */
export interface Chip {
  text: Region;
  /** The cross that takes it away. */
  cross?: Point;
  /** Only commas part it from the rest, so it may be a part of one option, as in "Paris, France". */
  isListed: boolean;
}

/** What a chip says, without its cross. */
export const nameOnChip = (line: string): string => line.replace(/^[^\p{L}\p{N}]+|\s*[^\p{L}\p{N}]+$|\s[xX]$/gu, '');

/** Whether a list plainly shows the option as its choice, or as one of them. */
export const showsChoice = async (view: View, option: string): Promise<boolean> =>
  (await showsOption(view, option)) || (await chipOf(view, option))?.isListed === false;

/** The option among the others that the field in `view.bounds` shows. "Oak" is not "Oak veneer". */
export async function chipOf(view: View, option: string): Promise<Chip | undefined> {
  for (const { box, whole } of await findText(view, { text: option })) {
    const scene = sceneOf(view.frame);
    const chip = smallest(
      scene.enclosures().filter((each) => encloses(grow(each, 2), box) && area(each) < OWN_SHARE * area(view.bounds)),
    );
    const words = (await linesIn(view, box))
      .flatMap((line) => line.words)
      .filter((word) => contains(chip ?? view.bounds, centre(word.box)));
    const isOwn = (word: { box: Region }): boolean => contains(grow(box, 2), centre(word.box));
    const first = words.findIndex(isOwn);
    const last = words.findLastIndex(isOwn);
    const before = words[first - 1]?.text ?? '';
    const starts = NO_WORD.test(before);
    const ends = NO_WORD.test(words[last + 1]?.text ?? '');
    const cross = chip && crossIn(view, chip, box);
    if (whole.includes('text') || (first >= 0 && starts && ends)) return { text: box, cross, isListed: false };
    if (first >= 0 && (starts || COMMA.test(before)) && (ends || COMMA.test(words[last]!.text)))
      return { text: box, isListed: true };
  }
  return undefined;
}

function crossIn({ frame }: View, chip: Region, text: Region): Point | undefined {
  const scene = sceneOf(frame);
  const isSquare = ({ width, height }: Region): boolean =>
    Math.min(width, height) >= CROSS.leastPx && Math.max(width, height) <= CROSS.maxAspect * Math.min(width, height);
  const marks = [
    ...scene.pictures().map(({ box }) => box),
    ...layoutOf(frame, 'faint').marks,
    ...layoutOf(frame).marks,
  ].filter(
    (mark) =>
      isSquare(mark) &&
      sameRow(mark, text) &&
      !contains(text, centre(mark)) &&
      gap(mark, text) < CROSS.reachUnits * scene.unit &&
      mark.height < chip.height,
  );
  // A cross may have a compartment of its own at either end.
  const [cross] = marks
    .filter((mark) => contains(grow(chip, chip.height, 0), centre(mark)))
    .sort(
      (a, b) =>
        Number(contains(chip, centre(b))) - Number(contains(chip, centre(a))) ||
        Number(b.x >= right(text)) - Number(a.x >= right(text)) ||
        gap(a, text) - gap(b, text),
    );
  return cross && centre(cross);
}
