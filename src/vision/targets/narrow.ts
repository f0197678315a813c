import {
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
  type Region,
} from '../../core/geometry.ts';
import type { Narrowing } from '../../language/target.ts';
import type { Frame } from '../frame.ts';
import { layoutOf } from '../layout.ts';
import { bestOf } from '../text/choose.ts';
import type { TextMatch, View } from '../text/reader.ts';
import type { Strictness } from '../text/words.ts';

// Heights are those of the landmark's text.
const NEAR_TIE = { ratio: 1.1, px: 2 }; // A match this little further off than the nearest is as near.
const ROW_HEIGHTS = 6; // Two rules further apart than this enclose a section, not a row.
const COLUMN_REACH_HEIGHTS = 6; // A cell aligned to the other side of its column is this far from its heading.
const PANEL_HEIGHTS = 4; // A lower box is the text's own button or field.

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

/** Below the heading, and closer to it than to the headings beside it. */
function inColumn(frame: Frame, box: Region, heading: Region): boolean {
  if (centre(box).y <= heading.y + heading.height) return false;
  if (overlapX(heading, box) <= -COLUMN_REACH_HEIGHTS * heading.height) return false;
  return layoutOf(frame)
    .lines.filter((line) => sameRow(line, heading) && !overlaps(line, heading) && line.width > line.height)
    .every((other) => overlapX(other, box) < overlapX(heading, box));
}

function inSmallestPanel<T extends { box: Region }>(frame: Frame, mark: Region, candidates: T[]): T[] {
  const tall = layoutOf(frame, 'faint').boxes.filter((box) => box.height > PANEL_HEIGHTS * mark.height);
  const panel = smallest(tall.filter((box) => encloses(box, mark)));
  return panel ? candidates.filter(({ box }) => contains(grow(panel, 1), centre(box))) : [];
}
