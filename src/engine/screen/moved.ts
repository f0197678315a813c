import { DeskhandError } from '../../core/errors.ts';
import { around, grow, overlaps, type Point, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { changesBetween, shareOf } from '../../scene/changes/effect.ts';
import type { Observation } from './observation.ts';

const AROUND_POINT_PX = 12; // About half a small control.
const NEW_PAGE_SHARE = 0.2; // Of the screen. A change this large outdates every target.

/** Whether what was decided on `seen` is out of date, because the target changed or something large came up. */
export function hasMoved(seen: Observation, now: Frame, ...places: (Region | Point)[]): boolean {
  const boxes = places.map((place) => grow('width' in place ? place : around(place, AROUND_POINT_PX), 2));
  const changes = changesBetween(seen.frame, now, seen.animations);
  return changes.some((region) => boxes.some((box) => overlaps(region, box))) || shareOf(changes, now) > NEW_PAGE_SHARE;
}

/** The screen changed between finding a target and sending the input, which was therefore not sent. */
export class TargetMoved extends DeskhandError {
  constructor() {
    super(
      'TARGET_NOT_FOUND',
      'The target, or a text that narrows it, changed each time just before the input. Nothing was sent.',
    );
  }
}
