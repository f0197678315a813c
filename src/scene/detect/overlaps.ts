import { area, intersection, type Region } from '../../core/geometry.ts';

/** How much of `box` is inside `other`, from 0 to 1. */
export const shareIn = (box: Region, other: Region): number => area(intersection(box, other)) / area(box);

/** From the best down, each thing that does not clash with a better one that was kept. */
export function bestOfOverlapping<T>(
  things: readonly T[],
  scoreOf: (thing: T) => number,
  clash: (better: T, worse: T) => boolean,
): T[] {
  const kept: T[] = [];
  for (const thing of things.toSorted((a, b) => scoreOf(b) - scoreOf(a)))
    if (!kept.some((better) => clash(better, thing))) kept.push(thing);
  return kept;
}
