import { DeskhandError } from '../../core/errors.ts';
import { contains, formatPoint, type Region } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import { describeTarget } from '../../language/step-text.ts';
import { mapTexts, type ControlRole, type Target } from '../../language/target.ts';
import type { Recalled } from '../../playbook/anchor-file.ts';
import type { View } from '../../reader/reader.ts';
import { sceneOf } from '../../scene/scene.ts';
import { errorOfPage } from '../../scene/page/error-page.ts';
import { hasSpinnerInTab } from '../../scene/page/loading.ts';
import { adviceOnPart } from '../../scene/targets/advice.ts';
import { isGreyedOut } from '../../scene/targets/greyed.ts';
import { locateNamed, offsetOn } from '../../scene/targets/locate.ts';
import { describeAmbiguity, type Found, type Location } from '../../scene/targets/location.ts';
import { healerOf, type Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { requireWindow } from '../gate/gate.ts';
import { hasMoved } from '../screen/moved.ts';
import { withReportedDialog } from '../screen/reported-dialog.ts';
import {
  HOLDS,
  inFront,
  unknown,
  unlessLoading,
  waitFor,
  type Finding,
  type Holds,
  type Poll,
  type Unsettled,
} from '../screen/wait.ts';
import type { Aim } from './aim.ts';
import { recall, rememberReading } from './anchors.ts';
import { aside, scrollTo, showsScrollBar, type Scrolling } from './auto-scroll.ts';
import { adviceFor, describeMiss, requireWorkingApp, TargetNotFound } from './not-found.ts';
import { isObstructed } from './obstruction.ts';
import { lacksColumn, scrollBackToRows, scrollToColumn, type RowOn } from './sideways.ts';
import { closeSuggestions } from './suggestions.ts';
import { byTooltip, readTooltips, type Tooltip } from './tooltips.ts';

const AMBIGUOUS_FOR_MS = 1000; // A page that is being replaced can show a text twice for a while.

const BEFORE_SCROLL_MS = { proven: 300, unproven: 1200 }; // Of stillness, in which a target that is only late may come.

interface Options {
  /** The kinds of control that the action can work on. */
  roles?: readonly ControlRole[];
  /** The action presses nothing, as a hover does not. */
  mayBeGreyed?: boolean;
}

/** Waits for a target: a text by the reader, a picture by its anchor, and `looks` at last by the navigator. */
export async function findTarget(context: Context, target: Target, { roles, mayBeGreyed }: Options = {}): Promise<Aim> {
  const { services, scope, attempt } = context;
  const anchor = await recall(context, target);
  if (target.looks !== undefined && !anchor) return services.agent.askNavigator(context, target);
  const headings = new Map<string, Region[]>();
  let hasPassedPart = false;
  /** Set once it has scrolled sideways, or tried to. */
  let rowOn: RowOn | undefined;
  const find = async (view: View): Promise<Location> => {
    const found = await locateWritten(context, { row: rowOn?.(view), ...view, headings }, target, anchor, roles);
    hasPassedPart ||= found.kind === 'missing' && !!found.isPart;
    return found;
  };
  const filled = mapTexts(target, scope.variables.fill);
  const isLoose = (found: Location): boolean => found.kind === 'found' && !!found.isInOtherCase;
  let greyed: Found | undefined;
  let namedAt: Region | undefined;
  let hasHovered = false;
  let hasScrolledTwice = false;
  let tooltips: Tooltip[] | undefined;
  let scrolling = (scope.autoScroll && scope.origin !== 'dismissal' ? 'due' : undefined) as
    Scrolling | 'due' | undefined;
  const judge = async (poll: Poll): Promise<Finding<Holds & { found: Found }>> => {
    greyed = undefined;
    // Until it scrolls, another frame may be another page.
    if (scrolling === 'due' || !scrolling) headings.clear();
    if (await closeSuggestions(context, poll, find)) return LOOK_AGAIN;
    let found = await find(poll);
    if (found.kind === 'ambiguous') {
      const unsettled = poll.remainingStillness(AMBIGUOUS_FOR_MS);
      if (unsettled) return unsettled;
      const layered = await withReportedDialog(context, poll);
      const inDialog = layered && (await find(layered));
      if (inDialog?.kind === 'found') found = inDialog;
    }
    if (target.icon !== undefined && (found.kind === 'unknown' || (found.kind === 'missing' && !found.dimmed))) {
      if (!tooltips) {
        const unready = poll.remainingStillness(BEFORE_SCROLL_MS.proven);
        if (unready) return unready;
        if ((tooltips = await readTooltips(context, poll, filled))) return LOOK_AGAIN;
      } else {
        const named = await byTooltip(poll, filled, tooltips);
        found = named.kind === 'missing' ? { ...found, reason: `${found.reason} ${named.reason}` } : named;
      }
    }
    if (found.kind === 'missing' && scrolling && !found.dimmed && !rowOn && (await lacksColumn(poll, filled))) {
      const unready = poll.remainingStillness(BEFORE_SCROLL_MS.proven);
      if (!unready) rowOn = (await scrollToColumn(context, poll, filled, find)) ?? (() => undefined);
      return unready ?? LOOK_AGAIN;
    }
    // A busy app may have dropped the first turns of the wheel.
    if (scrolling === 'fixed' && poll.isLast && !hasScrolledTwice && showsScrollBar(poll)) {
      hasScrolledTwice = true;
      scrolling = 'due';
    }
    if (found.kind === 'missing' && scrolling === 'due' && !found.dimmed && !found.namedAt) {
      const unready =
        (await unlessLoading(poll)) ??
        poll.remainingStillness(BEFORE_SCROLL_MS[attempt.proof.action?.proven ? 'proven' : 'unproven']);
      if (unready?.kind === 'unknown') return { ...found, kind: 'fails' };
      if (unready || (await scope.dismissDialog?.())) return unready ?? LOOK_AGAIN;
      if (await errorOfPage(poll)) return { ...found, kind: 'fails' };
      if (!rowOn && target.row !== undefined && (await scrollBackToRows(context))) return LOOK_AGAIN;
      const known = (): number => [...headings.values()].flat().length;
      const before = known();
      const mayHaveTooltip = (each: Location): boolean => each.kind !== 'missing' || (!tooltips && !!each.hasIcons);
      const isEnough = async (each: Location, view: View): Promise<boolean> =>
        (found.hasIcons ? each.kind !== 'missing' : mayHaveTooltip(each)) ||
        (!rowOn &&
          target.row !== undefined &&
          headings.get(filled.column ?? '')?.length === 0 &&
          (await lacksColumn(view, filled)));
      scrolling = await scrollTo(context, poll, find, isEnough);
      // Other icons may stand in the same places now.
      if (scrolling === 'found') tooltips = undefined;
      // The rows below were passed before their heading had been seen.
      if (scrolling === 'searched' && known() > before)
        scrolling = await scrollTo(context, await inFront(context), find);
      return LOOK_AGAIN;
    }
    if (scrolling === 'due' && isLoose(found)) {
      // The row that is spelt just so may be out of view.
      scrolling = await scrollTo(context, poll, find, (each) => each.kind !== 'missing' && !isLoose(each), 1);
      return LOOK_AGAIN;
    }
    namedAt = found.kind === 'missing' ? found.namedAt : undefined;
    if (found.kind === 'missing') return { ...found, kind: 'fails' };
    if (found.kind === 'unknown') return poll.isLast ? ambiguous(found.reason) : found;
    if (found.kind === 'ambiguous') {
      scope.record.rivals = found.points;
      const advice = await adviceFor(context, poll, filled, found);
      return ambiguous([describeAmbiguity(found.points), advice].filter(Boolean).join('\n'));
    }
    if (!mayBeGreyed && !target.pale && isGreyedOut(poll.frame, found)) {
      greyed = found;
      if (hasHovered || poll.isLast) return unknown();
      // A pale control that works often takes its full colour under the pointer.
      hasHovered = true;
      // The pointer may be there already, and an app notices only one that moves.
      for (const at of [{ ...found.point, x: found.point.x - 1 }, found.point])
        await deliver(aside(context), { kind: 'hover', at }, poll);
      return LOOK_AGAIN;
    }
    // A step with no guard must not act on a page that the browser is about to replace.
    const isUnguarded = scope.origin === 'goal' && !attempt.proof.action?.proven;
    if (isUnguarded && !poll.isLast && hasSpinnerInTab(poll.frame, poll.animations)) return unknown();
    const moved = !target.at && hasMoved(poll, services.desktop.screen.last, found.box, ...(found.texts ?? []));
    return (moved ? poll.remainingStillness(0) : undefined) ?? { ...HOLDS, found };
  };
  const answer = await waitFor(context, judge);
  const { seen } = answer;
  if (answer.kind === 'holds') {
    const { by, point, match, isCutShort } = answer.found;
    if (isCutShort) scope.record.notes.push('Its text is cut short on screen, and nothing else matches.');
    if (match) await rememberReading(context, target, anchor, seen.frame, match);
    attempt.trace.aimedAt(scope.record, { by, point }, seen.frame);
    return target.at ? { point, seen } : { ...answer.found, seen };
  }
  requireWindow(seen);
  if (greyed) throw greyedOut(context, target, greyed, seen);
  if (target.looks !== undefined && !target.image && !answer.dimmed && healerOf(context)) {
    await requireWorkingApp(context, 'Its anchor is not on screen.', scope.record);
    const aim = await services.agent.askNavigator(context, target);
    attempt.healed('Its anchor was not on screen, so the navigator found it anew.');
    return aim;
  }
  if (namedAt && roles && target.label !== undefined && healerOf(context)) {
    const aim = await services.agent.pointAtControl(context, { label: filled.label!, box: namedAt, roles });
    if (aim) attempt.healed('No control was found for its label, so the navigator pointed at one.');
    if (aim) return aim;
  }
  const isPartOutOfView = hasPassedPart && scrolling === 'searched' && !answer.reason;
  const advice = isPartOutOfView
    ? adviceOnPart(describeTarget({ ...target, exact: false }))
    : await adviceFor(context, seen, filled, { kind: 'missing' }, roles);
  const extent = `after ${formatDuration(scope.timeoutMs)}${scrolling === 'searched' ? ', nor by scrolling' : ''}`;
  const isDimmed = !!answer.dimmed && (await isObstructed(context, seen, filled, anchor));
  throw new TargetNotFound(describeMiss(target, extent, answer.reason, advice), target, isDimmed);
}

const LOOK_AGAIN: Unsettled = { kind: 'unsettled', ms: 0 };

/** Only a control that a dialog dims is a TargetNotFound. No model may find a way round one that the app has disabled. */
function greyedOut({ scope }: Context, target: Target, { point }: Found, { frame }: View): DeskhandError {
  const problem = `It is at ${formatPoint(point)}, but was still greyed out after ${formatDuration(scope.timeoutMs)}, so it was not clicked.`;
  const remedy = `If it works although it is drawn so pale, write: ${describeTarget({ ...target, pale: true })}`;
  const message = `${problem}\n${remedy}`;
  return sceneOf(frame).dialog() && !contains(sceneOf(frame).dialog()!, point)
    ? new TargetNotFound(`It is at ${formatPoint(point)}, but behind a dialog.`, target, true)
    : new DeskhandError('TARGET_NOT_FOUND', message);
}

/** Whether a target can be found on this very frame. */
export async function isShowing(context: Context, view: View, target: Target): Promise<boolean> {
  return (await locateOn(context, view, target)).kind === 'found';
}

export const locateOn = async (context: Context, view: View, target: Target): Promise<Location> =>
  locateWritten(context, view, target, await recall(context, target));

function locateWritten(
  { scope }: Context,
  view: View,
  target: Target,
  anchor?: Recalled,
  roles?: readonly ControlRole[],
): Promise<Location> {
  const means = anchor?.label?.means;
  const own = offsetOn(view, target);
  const learnt = offsetOn(view, means ?? {});
  const sum = { x: own.x + learnt.x, y: own.y + learnt.y };
  const shift = { offset: (target.offset ?? means?.offset) && sum, textHeight: undefined };
  return locateNamed(
    view,
    mapTexts(means ? { within: target.within, ...means, ...shift } : target, scope.variables.fill),
    anchor,
    roles,
  );
}

export function ambiguous(problem: string): never {
  throw new DeskhandError('TARGET_AMBIGUOUS', problem);
}
