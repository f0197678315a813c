import { bottom, overlaps, sameRow, type Region } from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { Frame } from '../../image/frame.ts';
import { WORDS } from '../../language/app-words.ts';
import type { Query } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { addressBarOf } from '../page/loading.ts';
import type { Match } from '../targets/narrow.ts';
import { findLookalikes, findText } from '../text/search.ts';
import { changesBetween } from './effect.ts';
import { entriesOf, isStillIn } from './entries.ts';
import { wasUncovered, type Past } from './uncovered.ts';

const SAME_WIDTH_SHARE = 0.15; // A text whose width differs by less may be an old one that has moved.
const SAME_PAGE_SHARE = 0.5; // Of its lines. A page that keeps fewer is another page.

/** A match that was not there before. One that has only moved, or was only uncovered, is none. One in a URL comes last. */
export async function findNewText(view: View, query: Query, past: Past): Promise<Match | undefined> {
  const { before, typed = before } = past;
  const [first] = await findText(view, query);
  if (!first) return undefined;
  // An old match that the reader was unsure of must not pass for new once it reads clearly.
  const lookalikes = await findLookalikes({ ...view, frame: before }, query);
  const isPlain = lookalikes.length === 0 && typed === before;
  if (
    isPlain &&
    (await wasUncovered(view, query, first.box, past)) === 'no' &&
    !(await isInUrl(view, query, first.box))
  )
    return first;
  // What stood only in the field that it was typed into is new once it shows anywhere else.
  const entries = await entriesOf({ ...view, frame: before }, query, past.entered);
  const old = lookalikes.filter(({ box }) => !entries.some(({ match }) => overlaps(match.box, box)));
  const isTyped = await typedSince(view, query, past);
  const now: Match[] = [];
  for (const match of await findText(view, query)) {
    const isEcho = isTyped(match) || entries.some((entry) => isStillIn(view.frame, match, entry));
    if (!isEcho && (await wasUncovered(view, query, match.box, past)) === 'no') now.push(match);
  }
  const elsewhere = now.filter(({ box }) => !old.some((each) => overlaps(each.box, box)));
  if (now.length > old.length) return outsideUrls(view, query, elsewhere.length > 0 ? elsewhere : now);
  // On one page, the rest of its line may have changed. On another, the same word in another line is another text.
  const sizeOf = ({ box, lines }: Pick<Match, 'box' | 'lines'>): number =>
    (isSamePage(before, view.frame) ? box : lines[0]!).width;
  const hasMoved = (match: Match): boolean =>
    old.some((was) => Math.abs(sizeOf(was) - sizeOf(match)) <= SAME_WIDTH_SHARE * sizeOf(match));
  return outsideUrls(
    view,
    query,
    elsewhere.filter((match) => !hasMoved(match)),
  );
}

/** Tells the matches that only stand where the action itself typed them, before its Enter. */
async function typedSince(
  view: View,
  query: Query,
  { before, typed = before, entered }: Past,
): Promise<(match: Match) => boolean> {
  if (typed === before) return () => false;
  const then = { ...view, frame: typed };
  const inField = await findNewText(then, query, { before });
  if (!inField) {
    // A slow app had drawn only the first letters by then, and draws the rest after Enter.
    const begun = changesBetween(before, typed);
    return ({ lines }) => begun.some((change) => lines.some((line) => overlaps(line, change)));
  }
  const entry = (await entriesOf(then, query, entered)).find(({ match }) => overlaps(match.box, inField.box));
  return (match) => (entry ? isStillIn(view.frame, match, entry) : overlaps(match.box, inField.box));
}

export function isSamePage(before: Frame, now: Frame): boolean {
  const digests = new Set(layoutOf(now).lines.map((line) => digestOf(now, line)));
  const old = layoutOf(before).lines.filter(({ y }) => y > pageTopOf(before));
  return old.filter((line) => digests.has(digestOf(before, line))).length > SAME_PAGE_SHARE * old.length;
}

/** The first that is in no URL, or else the first. */
export async function outsideUrls(view: View, query: Query, matches: Match[]): Promise<Match | undefined> {
  for (const match of matches) if (!(await isInUrl(view, query, match.box))) return match;
  return matches[0];
}

/** A check that is written as a part of an address, or that is narrowed to a region, means to look there. */
export async function isInUrl(view: View, { text, within, is }: Query, box: Region): Promise<boolean> {
  if (
    is === 'image' ||
    /[/=]|\w\.\p{L}/u.test(text) ||
    (typeof within === 'object' && bottom(within) <= pageTopOf(view.frame))
  )
    return false;
  const line = layoutOf(view.frame).lines.find((each) => overlaps(each, box));
  if (!line || line.width < box.width + 2 * box.height) return false;
  const words = (await linesIn(view, box)).flatMap((read) => read.words).filter((word) => overlaps(word.box, box));
  const isInBars = box.y < pageTopOf(view.frame);
  const address = isInBars ? await addressBarOf(view) : undefined;
  return (!!address && sameRow(address, box)) || words.some((word) => WORDS.url.test(word.text));
}
