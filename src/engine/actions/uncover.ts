import { around, centre, contains, encloses, right, type Point, type Region } from '../../core/geometry.ts';
import { isUnchangedAt } from '../../scene/changes/effect.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';
import { fails, type Finding, type Poll } from '../screen/wait.ts';
import { aside } from '../step/auto-scroll.ts';

const COVERED_MS = 500; // A value that does not show on a screen so still may be under a tooltip.
const CLEARANCE_PX = 4; // Around the pointer's new place.

/**
 * A list that closes leaves the pointer on whatever was under it, whose tooltip may cover the field. The function that
 * this returns answers each frame on which the value does not show, and moves the pointer away once.
 */
export function uncovering(
  context: Context,
  { box, seen }: { box: Region; seen: Observation },
): (poll: Poll) => Promise<Finding> {
  let hasLeft = false;
  return async (poll) => {
    const pointer = context.attempt.frames.points.at(-1);
    if (hasLeft || poll.isLast || !pointer || contains(box, pointer)) return fails();
    const unsettled = poll.remainingStillness(COVERED_MS);
    if (unsettled) return unsettled;
    hasLeft = true;
    // Some tooltips stay while the pointer is on them, so it goes where nothing has come up.
    const at = placesBeside(box)
      .map((place) => around(place, CLEARANCE_PX))
      .find((place) => encloses(poll.bounds, place) && isUnchangedAt(place, seen.frame, poll.frame));
    if (!at) return fails();
    await deliver(aside(context), { kind: 'hover', at: centre(at) }, poll);
    return { kind: 'unsettled', ms: COVERED_MS };
  };
}

function placesBeside(box: Region): Point[] {
  const { x, y } = centre(box);
  const step = Math.round(box.height / 2);
  return [
    { x: box.x - step, y },
    { x: right(box) + step, y },
    { x, y: box.y - 2 * step },
  ];
}
