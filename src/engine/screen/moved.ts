import { around, grow, overlaps, type Point, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { changesBetween, shareOf } from '../../scene/changes/effect.ts';
import type { Observation } from './observation.ts';

const AROUND_POINT_PX = 12; // About half a small control.
const NEW_PAGE_SHARE = 0.2; // Of the screen. A change this large outdates every target.

/** Whether what was decided on `seen` is out of date, because the target changed or something large came up. */
export function hasMoved(seen: Observation, now: Frame, target: Region | Point): boolean {
  const box = 'width' in target ? target : around(target, AROUND_POINT_PX);
  const changes = changesBetween(seen.frame, now, seen.animations);
  return changes.some((region) => overlaps(region, grow(box, 2))) || shareOf(changes, now) > NEW_PAGE_SHARE;
}
