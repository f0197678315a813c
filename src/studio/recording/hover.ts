import { around, contains, gap, grow, overlaps, type Point } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Entry } from './entry.ts';

const REACH_UNITS = 20; // From the pointer to what it brings up. A unit is the height of the screen's usual text.

/** The rest of the pointer, since the gesture before, that brought up what was then clicked at `point`. */
export function hoverBefore({ seen }: Entry, point: Point, previous: Entry): Entry['hover'] {
  const { unit } = sceneOf(seen.frame);
  const { lines, marks } = layoutOf(seen.frame);
  const target = [...lines, ...marks].find((box) => contains(grow(box, unit / 2), point));
  if (!target) return undefined;
  const shows = (frame: Frame): boolean =>
    [...layoutOf(frame).lines, ...layoutOf(frame).marks].some(
      (box) => overlaps(box, target) && Math.abs(box.x - target.x) < unit && Math.abs(box.width - target.width) < unit,
    );
  const lastWithout = previous.samples.findLastIndex(({ frame }) => !shows(frame));
  const without = previous.samples[lastWithout];
  const first = previous.samples[lastWithout + 1];
  const at = first?.pointer;
  // With the pointer where it was, the target has come by itself.
  if (
    !without ||
    !at ||
    !isSamePage(without.frame, first.frame) ||
    (without.pointer && contains(around(without.pointer, unit), at))
  )
    return undefined;
  const distance = gap(around(at), target);
  return distance > unit / 2 && distance < REACH_UNITS * unit
    ? { at, seen: { ...seen, frame: without.frame } }
    : undefined;
}
