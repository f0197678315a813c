import { gap, intersection, overlaps, type Region } from '../../core/geometry.ts';
import type { Narrowing } from '../../language/target.ts';
import type { Frame } from '../frame.ts';
import { bestOf } from '../text/choose.ts';
import type { TextMatch, View } from '../text/reader.ts';
import type { Strictness } from '../text/words.ts';
import { inSmallestPanel, inRow, inColumn, belongsWith } from './relations.ts';

const NEAR_TIE = { ratio: 1.1, px: 2 }; // A match this little further off than the nearest is as near.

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

export function pickNth<T>(candidates: T[], nth: number | undefined): T[] {
  return nth === undefined ? candidates : candidates.slice(nth - 1, nth);
}
