import {
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  intersection,
  overlaps,
  overlapX,
  sameRow,
  smallest,
  union,
  type Region,
} from '../../core/geometry.ts';
import type { Narrowing } from '../../language/target.ts';
import { colourDistance, pixelsOf, type Frame } from '../frame.ts';
import { layoutOf } from '../layout.ts';
import { bestOf } from '../text/choose.ts';
import type { TextMatch, View } from '../text/reader.ts';
import type { Strictness } from '../text/words.ts';

// Heights are those of the landmark's text.
const NEAR_TIE = { ratio: 1.1, px: 2 }; // A match this little further off than the nearest is as near.
const ROW_HEIGHTS = 6; // Two rules further apart than this enclose a section, not a row.
const COLUMN_REACH_HEIGHTS = 6; // A cell aligned to the other side of its column is this far from its heading.
const PANEL_HEIGHTS = 4; // A lower box is the text's own button or field.

const SMALL_PANEL_HEIGHTS = 18; // A card. A taller panel holds several things.
const CAPTION_HEIGHTS = 2.5; // A value stands this far under its caption at most.
const GRID = { levels: 10, share: 0.9 }; // A line between columns is faint, and broken only where another crosses it.

export const LANDMARKS = ['row', 'column', 'near', 'within'] as const;
export type Landmark = (typeof LANDMARKS)[number];
export type Landmarks = Partial<Record<Landmark, TextMatch[]>>;

export function boundsFor(view: View, { within }: Narrowing): Region {
  return typeof within === 'object' ? intersection(view.bounds, within) : view.bounds;
}

export function isNarrowed(narrowing: Narrowing): boolean {
  return narrowing.nth !== undefined || LANDMARKS.some((key) => typeof narrowing[key] === 'string');
}

/** Finds the texts that a target is narrowed by. Those in `mustBeWhole` do not match part of a longer text. */
export async function findLandmarks(
  view: View,
  narrowing: Narrowing & { exact?: boolean },
  strictness: Strictness,
  mustBeWhole: readonly Landmark[] = [],
): Promise<Landmarks> {
  const landmarks: Landmarks = {};
  for (const key of LANDMARKS) {
    const text = narrowing[key];
    if (typeof text !== 'string') continue;
    const { matches } = await view.reader.find(view.frame, text, { strictness, within: view.bounds }, view.progress);
    const usable = matches.filter((match) => match.whole || !(narrowing.exact || mustBeWhole.includes(key)));
    landmarks[key] = strictness === 'lookalike' ? matches : bestOf(usable);
  }
  return landmarks;
}

export function missingLandmark(narrowing: Narrowing, landmarks: Landmarks): string | undefined {
  const key = LANDMARKS.find((each) => landmarks[each]?.length === 0);
  return key && `The "${key}" text ${JSON.stringify(narrowing[key])} is not on screen.`;
}

/** `nth` is left to the caller, which may want to rank the candidates first. */
export function narrow<T extends { box: Region }>(frame: Frame, candidates: readonly T[], landmarks: Landmarks): T[] {
  const { row, column, near, within } = landmarks;
  let kept = [...candidates];
  if (within) kept = within.flatMap(({ box }) => inSmallestPanel(frame, box, kept));
  if (row) kept = kept.filter(({ box }) => row.some((mark) => inRow(frame, box, mark.box)));
  if (column) kept = kept.filter(({ box }) => column.some((mark) => inColumn(frame, box, mark.lines[0]!)));
  if (near) {
    const distance = ({ box }: T): number =>
      Math.min(...near.map((mark) => (overlaps(mark.box, box) ? Infinity : gap(mark.box, box))));
    const nearest = Math.min(...kept.map(distance));
    kept = kept.filter((each) => distance(each) <= nearest * NEAR_TIE.ratio + NEAR_TIE.px && distance(each) < Infinity);
  }
  return [...new Set(kept)];
}

/** For a check, `near` means in the same row, line or small panel. Being the nearest proves nothing. */
export function narrowForCheck<T extends { box: Region }>(frame: Frame, all: readonly T[], landmarks: Landmarks): T[] {
  const isNear = ({ box }: T): boolean => landmarks.near?.some((mark) => belongsWith(frame, box, mark.box)) ?? true;
  return narrow(frame, all.filter(isNear), landmarks);
}

function belongsWith(frame: Frame, box: Region, mark: Region): boolean {
  const [{ lines }, { boxes, rules }, both] = [layoutOf(frame), layoutOf(frame, 'faint'), union(box, mark)];
  const panelOf = (each: Region): Region | undefined =>
    smallest(boxes.filter((panel) => encloses(panel, each) && panel.height > PANEL_HEIGHTS * mark.height));
  const [own, marks] = [panelOf(box), panelOf(mark)];
  const areApart = own && marks && !overlaps(own, marks);
  if (areApart || inRow(frame, box, mark)) return !areApart;
  const [top, base] = [Math.min(bottom(box), bottom(mark)), Math.max(box.y, mark.y)];
  if (rules.some((rule) => rule.y >= top && rule.y <= base && overlapX(rule, both) >= both.width - 2)) return false;
  // In a table, each of the two has a cell of its own where the other stands.
  const cellAt = (row: Region, column: Region): boolean =>
    lines.some((line) => sameRow(line, row) && overlapX(line, column) > 0 && !overlaps(line, row));
  if (cellAt(box, mark) && cellAt(mark, box)) return false;
  if (marks && encloses(marks, box) && marks.height <= SMALL_PANEL_HEIGHTS * mark.height) return true;
  const lineOf = (each: Region): Region => lines.find((line) => overlaps(line, each)) ?? each;
  const isBetween = (line: Region): boolean => line.y >= top && bottom(line) <= base && overlapX(line, both) > 0;
  const isAlone = (each: Region): boolean => lineOf(each).width < each.width + 2 * each.height;
  const isBelow = box.y > mark.y && base - top <= CAPTION_HEIGHTS * mark.height && overlapX(lineOf(box), mark) > 0;
  return isBelow && !lines.some(isBetween) && (isAlone(box) || isAlone(mark));
}

export function pickNth<T>(candidates: T[], nth: number | undefined): T[] {
  return nth === undefined ? candidates : candidates.slice(nth - 1, nth);
}

/** Level with the mark, or between the same two rules of a table whose rows hold more than one line. */
function inRow(frame: Frame, box: Region, mark: Region): boolean {
  if (sameRow(box, mark)) return true;
  const rules = layoutOf(frame, 'faint').rules.filter((rule) => overlapX(rule, box) > 0 && overlapX(rule, mark) > 0);
  const top = Math.max(...rules.map(({ y }) => y).filter((y) => y < mark.y));
  const base = Math.min(...rules.map(({ y }) => y).filter((y) => y > mark.y));
  return base - top < ROW_HEIGHTS * mark.height && centre(box).y > top && centre(box).y < base;
}

/** Below the heading, with no line of a grid between them, and with no better claim by another cell or heading. */
function inColumn(frame: Frame, box: Region, heading: Region): boolean {
  if (centre(box).y <= heading.y + heading.height) return false;
  if (overlapX(heading, box) <= -COLUMN_REACH_HEIGHTS * heading.height || hasGridBetween(frame, box, heading))
    return false;
  const { lines } = layoutOf(frame);
  const own = lines.find((line) => overlaps(line, box)) ?? box;
  const isText = (line: Region): boolean => line.width > line.height;
  const rivals = lines.filter((line) => sameRow(line, heading) && !overlaps(line, heading) && isText(line));
  if (overlapX(heading, box) > 0) return rivals.every((other) => overlapX(other, box) < overlapX(heading, box));
  if (rivals.some((other) => overlapX(other, box) > 0)) return false;
  if (overlapX(heading, own) > 0)
    return rivals.every((other) => overlapX(other, box) < overlapX(heading, box) || overlapX(other, own) <= 0);
  const hasCell = (above: Region): boolean =>
    lines.some((line) => line !== own && sameRow(line, box) && overlapX(line, above) > 0 && isText(line));
  if (hasCell(heading)) return false;
  const isRight = box.x > heading.x;
  const beyond = rivals.filter((other) => other.x > heading.x === isRight);
  if (beyond.some((other) => other.x < box.x === isRight)) return false;
  const [next] = beyond.sort((a, b) => gap(a, box) - gap(b, box));
  // A number is set to the right under a heading that is set to the left, and so can stand nearer to the next one.
  return !next || hasCell(next) || isRight;
}

function hasGridBetween(frame: Frame, box: Region, heading: Region): boolean {
  const [pixels, { width }] = [pixelsOf(frame), frame];
  const [from = 0, to = 0] = [centre(box).x, centre(heading).x].sort((a, b) => a - b);
  const rows = Array.from({ length: bottom(box) - heading.y }, (_, step) => heading.y + step);
  const isEdge = (at: number): boolean => colourDistance(pixels[at]!, pixels[at + 1]!) >= GRID.levels;
  for (let x = from; x < to; x++)
    if (rows.filter((y) => isEdge(y * width + x)).length >= GRID.share * rows.length) return true;
  return false;
}

function inSmallestPanel<T extends { box: Region }>(frame: Frame, mark: Region, candidates: T[]): T[] {
  const tall = layoutOf(frame, 'faint').boxes.filter((box) => box.height > PANEL_HEIGHTS * mark.height);
  const panel = smallest(tall.filter((box) => encloses(box, mark)));
  return panel ? candidates.filter(({ box }) => contains(grow(panel, 1), centre(box))) : [];
}
