import { centre, type Region } from '../../core/geometry.ts';
import type { Target } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { rowAround } from '../../scene/controls/grid.ts';
import { movementBetween, wheelPointIn } from '../../scene/controls/panes.ts';
import type { Location } from '../../scene/targets/location.ts';
import { findLandmarks } from '../../scene/targets/narrow.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';
import { reviewWatches } from '../watch/review.ts';
import { aside, boundsOfSearch, noteScrolling, scrollThrough, type Search } from './auto-scroll.ts';

/** Where the target's row is. Undefined once the rows have moved, since another may stand there. */
export type RowOn = (view: View) => Region | undefined;

/** Whether the target's column may be out of view to one side, while its row, if it has one, is in view. */
export async function lacksColumn(view: View, target: Target): Promise<boolean> {
  const { row, column } = target.column === undefined ? {} : await findLandmarks(view, target, 'label');
  return column?.length === 0 && (!row || row.length === 1);
}

/** Scrolls a table sideways until the target shows. Gives where its row is, whose text may have left the screen. */
export async function scrollToColumn(
  context: Context,
  seen: Observation,
  target: Target,
  find: (view: View) => Promise<Location>,
): Promise<RowOn | undefined> {
  const [mark] = (await findLandmarks(seen, target, 'label')).row ?? [];
  const row = mark && (mark.isHeading ? mark.box : rowAround(seen.frame, mark.box));
  const at = mark ? centre(mark.box) : wheelPointIn(seen.frame, seen.bounds);
  const shows = async (view: View): Promise<boolean> => (await find({ ...view, row })).kind !== 'missing';
  const search: Search = { axis: 'x', shows, pointOn: () => at, ...boundsOfSearch(context) };
  await reviewWatches(context, seen);
  if ((await scrollThrough(context, search)) !== 'found') return undefined;
  noteScrolling(context);
  context.attempt.sideways = { at, notches: search.notches! };
  const found = context.attempt.frames.last;
  return ({ frame }) => (movementBetween(found, frame, []) ? undefined : row);
}

/** Undoes that, so that the texts that name the rows show again. False if there is nothing to undo. */
export async function scrollBackToRows(context: Context): Promise<boolean> {
  const { attempt, scope } = context;
  const { at, notches = 0 } = attempt.sideways ?? {};
  attempt.sideways = undefined;
  if (!at) return false;
  const direction = notches > 0 ? 'left' : 'right';
  for (let left = Math.abs(notches); left > 0; left -= scope.suite.limits.scroll)
    await deliver(aside(context), {
      kind: 'scroll',
      direction,
      at,
      notches: Math.min(left, scope.suite.limits.scroll),
    });
  return true;
}
