import { clock } from '../../core/clock.ts';
import {
  area,
  around,
  gap,
  mergeRegions,
  centre,
  contains,
  grow,
  intersection,
  union,
  type Direction,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { movementBetween, panesOf, wheelPointIn, type Movement } from '../../scene/controls/panes.ts';
import { scrollBarAt } from '../../scene/controls/scroll-bar.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Location } from '../../scene/targets/location.ts';
import { withScope, type Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';

import {
  fails,
  HOLDS,
  inFront,
  waitFor,
  withoutDismissing,
  type Finding,
  type Holds,
  type Poll,
} from '../screen/wait.ts';
import { reviewWatches } from '../watch/review.ts';

const BOUNDS = { panes: 5, turns: 60, timeouts: 4 }; // For one target. Some lists never end.
const LEAST_SEARCH_MS = 40_000; // A short timeout is about the app, and not about how fast this machine reads.
const PAGE_SHARE = 0.65; // Of a pane, by which it moves on. The rest may be under a sticky header.
const SAME_PANE_SHARE = 0.8; // Of what one notch moves under two points, which is the same if they are over one pane.
const LIST = { reachUnits: 2, leastUnits: 6, share: 0.2 }; // From the click, in height, and of the screen.
const MOVE_MS = 400; // A pane that has not moved by then is at its end.
const MORE_MS = 1000; // A list that has moved may load more at its end.

/** Input that only brings something into view. It is no action, so no check is about it. */
export const aside = (context: Context): Context =>
  withoutDismissing(withScope(context, { origin: 'dismissal', irreversible: false }));

/** `fixed` means that nothing on screen scrolls. */
export type Scrolling = 'found' | 'searched' | 'fixed';

export interface Search {
  /** Where to put the pointer on this frame. */
  pointOn(seen: Observation): Point;
  shows(seen: Observation): Promise<boolean>;
  /** Whether the pane that a first turn has moved so is one that has been searched already. */
  isRepeat?(moved: Region): boolean;
  axis?: 'x' | 'y';
  /** How far it has scrolled on from where it began. */
  notches?: number;
  turnsLeft: number;
  deadline: number;
}

/** Scrolls each pane through until `shows` holds. If it never does, the panes are put back as they were. */
export async function scrollThroughPanes(
  context: Context,
  first: Observation,
  shows: Search['shows'],
  panes = BOUNDS.panes,
): Promise<Scrolling> {
  const searched: Region[] = [];
  // Over a panel that does not scroll, the wheel moves the page around it.
  const firstMoves: Region[] = [];
  const isRepeat = (moved: Region): boolean => {
    const isSame = (other: Region): boolean =>
      area(intersection(other, moved)) > SAME_PANE_SHARE * area(union(other, moved));
    return firstMoves.slice(0, firstMoves.push(moved) - 1).some(isSame);
  };
  const search: Search = { shows, isRepeat, ...boundsOfSearch(context), pointOn: ({ bounds }) => centre(bounds) };
  for (const pane of [...openedList(context, first), ...panesOf(first.frame, first.bounds)].slice(0, panes)) {
    search.pointOn = ({ frame }) => wheelPointIn(frame, pane);
    const point = search.pointOn(first);
    const isSame = (moved: Region): boolean =>
      contains(grow(moved, 2 * sceneOf(first.frame).unit), point) && area(pane) > area(moved) / 2;
    if (searched.some(isSame)) continue;
    const moved = await scrollThrough(context, search);
    if (moved === 'found') return moved;
    if (moved) searched.push(moved);
  }
  return searched.length > 0 ? 'searched' : 'fixed';
}

export const showsScrollBar = ({ frame, bounds }: View): boolean =>
  !!scrollBarAt(frame, centre(bounds), 'y', bounds, sceneOf(frame).unit);

/** What the last click has dropped down. It comes first, since the wheel anywhere else would close it. */
function openedList({ attempt }: Context, { frame, animations }: Observation): Region[] {
  const { before, points } = attempt.frames;
  const { unit } = sceneOf(frame);
  const changes =
    attempt.proof.action?.kind === 'click' && before ? changesBetween(before.action, frame, animations) : [];
  return mergeRegions(changes, unit).filter(
    (change) =>
      gap(change, around(points.at(-1) ?? centre(change))) < LIST.reachUnits * unit &&
      change.height > LIST.leastUnits * unit &&
      area(change) < LIST.share * area(frame),
  );
}

export const boundsOfSearch = ({ scope }: Context): Pick<Search, 'turnsLeft' | 'deadline'> => ({
  turnsLeft: BOUNDS.turns,
  deadline: clock.now() + Math.max(LEAST_SEARCH_MS, BOUNDS.timeouts * scope.timeoutMs),
});

/** On to the end, then the other way to the start, then back. Gives the region that moved, if any did. */
export async function scrollThrough(context: Context, search: Search): Promise<'found' | Region | undefined> {
  const quiet = aside(context);
  const { limits } = context.scope.suite;
  const { axis = 'y' } = search;
  const [on, backwards] = axis === 'y' ? (['down', 'up'] as const) : (['right', 'left'] as const);
  let seen = await inFront(quiet);
  const turn = async (direction: Direction, notches: number, timeoutMs = MOVE_MS): Promise<Movement | undefined> => {
    const before = seen;
    await deliver(quiet, { kind: 'scroll', direction, at: search.pointOn(before), notches }, before);
    const judge = (poll: Poll): Finding<Holds & { movement: Movement }> => {
      const movement = movementBetween(before.frame, poll.frame, poll.animations, axis);
      return movement ? { ...HOLDS, movement } : fails();
    };
    const answer = await waitFor(quiet, judge, { timeoutMs });
    seen = answer.seen;
    return answer.kind === 'holds' ? answer.movement : undefined;
  };
  const mayGoOn = (): boolean => search.turnsLeft-- > 0 && clock.now() < search.deadline;
  let pane: Region | undefined;
  let notches = 1;
  for (const [direction, back] of [
    [on, backwards],
    [backwards, on],
  ] as const) {
    let turned = 0;
    for (let movement; mayGoOn() && (movement = await turn(direction, notches, turned > 0 ? MORE_MS : MOVE_MS));) {
      search.notches = (direction === on ? 1 : -1) * (turned + notches);
      if (await search.shows(seen)) return 'found';
      const { region, px } = movement;
      const length = axis === 'y' ? region.height : region.width;
      if (!pane && search.isRepeat?.(region)) return void (await turn(back, notches));
      pane = union(pane ?? region, region);
      const isFirst = turned === 0 && notches === 1;
      turned += notches;
      // Only a turn that did not reach the end shows how far a notch goes, and that is at least this far.
      const perNotch = Math.max(px ?? length, isFirst && direction === backwards ? length / 4 : 0) / notches;
      const fitting = Math.max(1, Math.min(limits.scroll, Math.floor((PAGE_SHARE * length) / perNotch)));
      notches = isFirst ? fitting : Math.min(notches, fitting);
    }
    for (; turned > 0; turned -= limits.scroll) await turn(back, Math.min(turned, limits.scroll));
    notches = 1;
  }
  return pane;
}

export async function scrollTo(
  context: Context,
  seen: Observation,
  find: (view: View) => Promise<Location>,
  isEnough: (found: Location, view: View) => boolean | Promise<boolean> = (found) => found.kind !== 'missing',
  panes?: number,
): Promise<Scrolling> {
  const { attempt, scope } = context;
  await reviewWatches(context, seen);
  attempt.unscrolled ??= seen.frame;
  const outcome = await scrollThroughPanes(context, seen, async (view) => isEnough(await find(view), view), panes);
  const { obstacle } = context.services.desktop.input.scroller;
  if (outcome === 'fixed' && obstacle) attempt.trace.warn(scope.record, `It could not scroll to look. ${obstacle}`);
  if (outcome === 'found') noteScrolling(context);
  return outcome;
}

export function noteScrolling({ attempt, scope }: Context): void {
  scope.record.notes.push('Scrolled to its target.');
  // What has come into view is no effect of the last action.
  attempt.apply({ kind: 'action' });
  attempt.beginInput('scroll', attempt.frames.last);
}
