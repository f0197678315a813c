import { DeskhandError } from '../../core/errors.ts';
import {
  around,
  centre,
  encloses,
  formatPoint,
  grow,
  intersection,
  overlaps,
  whole,
  type Region,
} from '../../core/geometry.ts';
import type { ActionOf } from '../../language/actions.ts';
import { mapTexts } from '../../language/target.ts';
import { changesBetween, isUnchangedAt } from '../../scene/changes/effect.ts';
import { followToggle, hasFlipped } from '../../scene/changes/moved-toggle.ts';
import { TOGGLES, type ToggleState } from '../../scene/controls/control.ts';
import { locateNamed } from '../../scene/targets/locate.ts';
import { describeUnclear, toggleOf } from '../checks/control-state.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { requireWindow, type Intent } from '../gate/gate.ts';
import type { Observation } from '../screen/observation.ts';

import { fails, HOLDS, waitFor, type Finding, type Unsettled } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { recall } from '../step/anchors.ts';
import { aside } from '../step/auto-scroll.ts';
import { findTarget } from '../step/target.ts';
import { watchChoice } from '../watch/choice.ts';
import { asOneAction } from './field.ts';

const LABEL_HEIGHTS = 10; // Of a toggle, to either side. That much of its label tells it from another.
const DRAWN_MS = 250; // A knob takes this long to cross its track.

export async function setToggle(
  context: Context,
  { kind, target }: ActionOf<'check' | 'uncheck'>,
  hooks: StepHooks,
): Promise<void> {
  const wanted = kind === 'check' ? 'checked' : 'unchecked';
  const aim = await findTarget(context, target, { roles: TOGGLES });
  const toggle = toggleOf(aim.seen, { box: around(aim.point), ...aim });
  if (!toggle)
    throw new DeskhandError(
      'TARGET_NOT_FOUND',
      `There is no checkbox, radio button or switch at ${formatPoint(aim.point)}. Use "click".`,
    );
  // A click on one that is on already would turn it off.
  if (toggle.state === 'unknown')
    throw new DeskhandError('CHECK_FAILED', `${describeUnclear(toggle)} So it was not clicked. Use "click".`);
  if (toggle.state === wanted) return void context.scope.record.notes.push(`It was ${wanted} already.`);
  if (toggle.role === 'radio' && kind === 'uncheck')
    throw new DeskhandError('CHECK_FAILED', 'A click does not clear a radio button. Check another of its group.');
  await hooks.confirm?.();
  const { frame } = aim.seen;
  const stateIn = async (view: Observation): Promise<ToggleState | undefined> => {
    // Ticking it may have moved it, or put another in its place.
    const picture = (target.text ?? target.label) ? undefined : await recall(context, target);
    const found = await locateNamed(view, mapTexts(target, context.scope.variables.fill), picture, TOGGLES);
    // A focus ring can hide its label. A twin whose row has not changed is then found in its place.
    const isTwin = ({ box }: { box: Region }): boolean =>
      !overlaps(box, toggle.box) &&
      isUnchangedAt(intersection(grow(box, LABEL_HEIGHTS * box.height, 0), whole(frame)), frame, view.frame);
    // A label that is struck through once it is ticked cannot be read, so its row is followed by its shape.
    const known =
      (found.kind === 'found' && !isTwin(found) && toggleOf(view, found)) ||
      followToggle(frame, view.frame, toggle.box);
    const seemsUnchanged = !!known && known.state === toggle.state && overlaps(known.box, toggle.box);
    if ((known && !seemsUnchanged) || toggle.state === 'mixed') return known?.state;
    // Nothing has moved, and no spinner has taken its place.
    const near = grow(toggle.box, LABEL_HEIGHTS * 2 * toggle.box.height, toggle.box.height);
    const label = found.kind === 'missing' ? found.namedAt : undefined;
    const isAlone =
      (!!label && !!aim.texts?.some((text) => encloses(grow(text, 2), label))) ||
      changesBetween(frame, view.frame).every((change) => !overlaps(change, toggle.box) || encloses(near, change));
    const isTurning = view.animations.some((each) => overlaps(each, toggle.box));
    if (!isAlone || isTurning || !hasFlipped(frame, view.frame, toggle.box)) return known?.state;
    return hasLeft ? wanted : 'unknown';
  };
  const awaitState = async (
    isEnough: (state?: ToggleState) => boolean,
    stillMs: number,
  ): Promise<ToggleState | undefined> => {
    let state: ToggleState | undefined;
    const { seen } = await waitFor(context, async (poll): Promise<Finding> => {
      state = await stateIn(poll);
      // The glow that some themes draw under the pointer can hide its outline.
      if ((!state || state === 'unknown') && !hasLeft && !poll.isLast)
        return ((hasLeft = true), moveOff(context, poll, toggle.box));
      return isEnough(state) ? (poll.remainingStillness(stillMs) ?? HOLDS) : fails();
    });
    requireWindow(seen);
    return state;
  };
  let hasLeft = false;
  const click: Intent = { kind: 'click', at: centre(toggle.box) };
  await deliver(context, click, aim.seen, [toggle.box, ...restsOn(aim)]);
  // From a dash, one click leads to either state. Only the other one, seen on screen, calls for a second.
  const other = kind === 'check' ? 'unchecked' : 'checked';
  const isHalfway =
    toggle.state === 'mixed' &&
    (await awaitState((state) => state === 'checked' || state === 'unchecked', DRAWN_MS)) === other;
  if (isHalfway) await deliver(context, click);
  const objection = async (stillMs: number): Promise<string | undefined> => {
    const state = await awaitState((each) => each === wanted, stillMs);
    const shows = state
      ? `it is ${state === 'unknown' ? 'neither plainly on nor plainly off' : state}`
      : 'it is no longer on screen. For one that goes when it is clicked, use "click"';
    return state === wanted ? undefined : `The ${toggle.role} at ${formatPoint(click.at)} was clicked, but ${shows}.`;
  };
  const unchanged = await objection(0);
  if (unchanged) throw new DeskhandError('CHECK_FAILED', unchanged);
  await watchChoice(context, objection);
  asOneAction(context, frame);
}

async function moveOff(context: Context, seen: Observation, box: Region): Promise<Unsettled> {
  const at = { x: Math.max(seen.bounds.x, box.x - 2 * box.height), y: Math.max(seen.bounds.y, box.y - box.height) };
  await deliver(aside(context), { kind: 'hover', at }, seen);
  return { kind: 'unsettled', ms: DRAWN_MS };
}
