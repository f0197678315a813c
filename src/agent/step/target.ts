import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { around, centre, contains, formatPoint, grow, overlaps, type Point, type Region } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import { mapTexts, textsOf, type ControlRole, type Target } from '../../language/target.ts';
import { variablesIn } from '../../language/variables.ts';
import { pointAt } from '../../models/navigator.ts';
import type { Recalled } from '../../playbook/anchor-file.ts';
import { compareState } from '../../verify/control-checks.ts';
import { changesBetween, effectOn, shareOf } from '../../verify/effect.ts';
import type { Frame } from '../../vision/frame.ts';
import { isPale } from '../../vision/ink.ts';
import { modelOf } from '../../vision/model/screen.ts';
import { adviceOnMiss, adviceOnTwins } from '../../vision/targets/advice.ts';
import { identify, type Clues } from '../../vision/targets/identify.ts';
import { locate } from '../../vision/targets/locate.ts';
import { describeAmbiguity, type Found, type Location, type Place } from '../../vision/targets/location.ts';
import { closestLine, type View } from '../../vision/text/reader.ts';
import { healerOf, warnOfProof, type Context } from '../context.ts';
import { refuse, requireWindow } from '../gate/gate.ts';
import { isNewPage } from '../proof/reducer.ts';
import { frameForModel, perceive, perceiveEarly, QUIET_FOR_MODEL_MS, type Observation } from '../screen/perceive.ts';
import {
  HOLDS,
  unknown,
  unlessLoading,
  waitFor,
  type Finding,
  type Holds,
  type Poll,
  type Unsettled,
} from '../screen/wait.ts';
import type { StepRecord } from '../trace/record.ts';
import { recall, remember, rememberReading } from './anchors.ts';
import { scrollThroughPanes, type Scrolling } from './auto-scroll.ts';
import { reviewEvidence } from './evidence.ts';
import { closeSuggestions } from './suggestions.ts';

const AMBIGUOUS_FOR_MS = 1000; // A page that is being replaced can show a text twice for a while.
const MAX_GROUNDINGS = 3; // Model calls for one target, while the screen keeps changing.
const AROUND_POINT_PX = 12; // About half a small control.
const RESERVED_REACH_HEIGHTS = 1.5; // A button's padding, beside its text.
const NEW_PAGE_SHARE = 0.2; // Of the screen. A change this large outdates every target.

const BEFORE_SCROLL_MS = { proven: 300, unproven: 1200 }; // Of stillness, in which a target that is only late may come.

export const PART_OF_ROW =
  'The "row" text is only part of a longer one. If that could be another row, add "exact: true".';

/** The navigator gives only a point. */
export interface Aim extends Partial<Place> {
  point: Point;
  seen: Observation;
}

/** Carries what recovery needs to know. */
export class TargetNotFound extends DeskhandError {
  constructor(
    message: string,
    readonly target: Target,
    readonly dimmed = false,
  ) {
    super('TARGET_NOT_FOUND', message);
  }
}

/** Waits for a target: by its anchor, then by the reader, and for `looks` at last by the navigator. */
export async function findTarget(context: Context, target: Target, roles?: readonly ControlRole[]): Promise<Aim> {
  const { services, scope, attempt } = context;
  const anchor = await recall(context, target);
  if (target.looks !== undefined && !anchor) return askNavigator(context, target);
  const find = (view: View): Promise<Location> => locateWritten(context, view, target, anchor, roles);
  const filled = mapTexts(target, scope.variables.fill);
  let scrolling = (scope.autoScroll && scope.origin !== 'dismissal' ? 'due' : undefined) as
    Scrolling | 'due' | undefined;
  const judge = async (poll: Poll): Promise<Finding<Holds & { found: Found }>> => {
    if (await closeSuggestions(context, poll, find)) return LOOK_AGAIN;
    const found = await find(poll);
    if (found.kind === 'missing' && scrolling === 'due' && !found.dimmed) {
      const unready =
        (await unlessLoading(poll)) ??
        poll.unlessStill(BEFORE_SCROLL_MS[attempt.proof.action?.proven ? 'proven' : 'unproven']);
      if (unready?.kind === 'unknown') return { ...found, kind: 'fails' };
      if (!unready && !(await scope.dismissDialog?.())) scrolling = await scrollTo(context, poll, find);
      return unready ?? LOOK_AGAIN;
    }
    if (scrolling === 'due' && !anchor && filled.label !== undefined && isLoose(found)) {
      // The whole label may be out of view.
      scrolling = await scrollTo(context, poll, find, (each) => each.kind !== 'missing' && !isLoose(each), 1);
      return LOOK_AGAIN;
    }
    if (found.kind === 'missing') return { ...found, kind: 'fails' };
    if (found.kind === 'unknown') return poll.isLast ? ambiguous(found.reason) : found;
    if (found.kind === 'ambiguous')
      return (
        poll.unlessStill(AMBIGUOUS_FOR_MS) ??
        ambiguous(
          [describeAmbiguity(found.points), await adviceFor(context, poll, filled, found)].filter(Boolean).join('\n'),
        )
      );
    // With no anchor to compare with, pale text may be disabled or merely pale. It is waited for, and then clicked.
    if (!anchor && !poll.isLast && found.match && isPale(poll.frame, found.match.box) && looksDisabled(poll, found))
      return unknown();
    const moved = !target.at && hasMoved(poll, services.desktop.screen.last, found.box);
    return (moved ? poll.unlessStill(0) : undefined) ?? { ...HOLDS, found };
  };
  // A check that has turned true shows that the app has dealt with the last action.
  const isReady = attempt.proof.action?.proven && !isNewPage(attempt.proof);
  const answer = await waitFor(context, judge, { early: isReady ? await perceiveEarly(context, anchor) : undefined });
  const { seen } = answer;
  if (answer.kind === 'holds') {
    const { by, point, match, isCutShort, isInPartOfRow } = answer.found;
    if (isCutShort) scope.record.notes.push('Its text is cut short on screen, and nothing else matches.');
    if (isInPartOfRow && !anchor) warnOfProof(context, PART_OF_ROW);
    if (match) await rememberReading(context, target, anchor, seen.frame, match);
    scope.record.targets.push({ by, point });
    return { ...answer.found, seen };
  }
  requireWindow(seen);
  if (target.looks !== undefined && !target.image && !answer.dimmed && healerOf(context)) {
    await requireWorkingApp(context, 'Its anchor is not on screen.', scope.record);
    const aim = await askNavigator(context, target);
    attempt.healed('Its anchor was not on screen, so the navigator found it anew.');
    return aim;
  }
  const advice = await adviceFor(context, seen, filled, { kind: 'missing' }, roles);
  const isUnread = !answer.reason && !!(target.text ?? target.label);
  const what =
    isUnread && !advice.startsWith('Closest')
      ? 'No such text on screen'
      : isUnread
        ? 'No text on screen reads like this'
        : 'Not found';
  const searched = scrolling === 'searched' ? ', nor by scrolling' : '';
  const problem = [`${what} after ${formatDuration(scope.timeoutMs)}${searched}.`, answer.reason]
    .filter(Boolean)
    .join(' ');
  throw new TargetNotFound([problem, advice].filter(Boolean).join(isUnread ? ' ' : '\n'), target, answer.dimmed);
}

const isLoose = (found: Location): boolean =>
  found.kind === 'found' && !!found.match && !found.match.whole.includes('text');

const LOOK_AGAIN: Unsettled = { kind: 'unsettled', ms: 0 };

/** A placeholder is pale in a field that works. */
const looksDisabled = (view: View, found: Found): boolean =>
  !(found.control ?? modelOf(view.frame).controlAt(found.point)) ||
  compareState(view, found, 'enabled').kind !== 'holds';

async function scrollTo(
  context: Context,
  seen: Observation,
  find: (view: View) => Promise<Location>,
  isEnough = (found: Location): boolean => found.kind !== 'missing',
  panes?: number,
): Promise<Scrolling> {
  const { attempt, scope } = context;
  await reviewEvidence(context, seen);
  attempt.unscrolled ??= seen.frame;
  const outcome = await scrollThroughPanes(context, seen, async (view) => isEnough(await find(view)), panes);
  if (outcome !== 'found') return outcome;
  scope.record.notes.push('Scrolled to its target.');
  // What has come into view is no effect of the last action.
  attempt.apply({ kind: 'action' });
  attempt.beginInput('scroll', attempt.frames.last);
  return outcome;
}

/** What there is on screen that a target could name instead. */
export async function adviceFor(
  { services }: Context,
  view: View,
  target: Target,
  found: Location,
  roles?: readonly ControlRole[],
): Promise<string> {
  const isPrivate = (text: string): boolean => services.secrets.resemble(text);
  return (
    await (found.kind === 'ambiguous'
      ? adviceOnTwins(view, found.points, isPrivate)
      : adviceOnMiss(view, target, roles, isPrivate))
  ).join('\n');
}

/** If the last click or key did nothing, the target is missing because the app is broken. Healing would hide that. */
export async function requireWorkingApp(context: Context, problem: string, step: StepRecord): Promise<void> {
  const { attempt } = context;
  const [{ action }, { before, points }] = [attempt.proof, attempt.frames];
  const wasEnter = action?.kind === 'type' && before!.lastBatch !== before!.action;
  if (!action || action.proven || !(wasEnter || ['click', 'doubleClick', 'rightClick', 'press'].includes(action.kind)))
    return;
  const seen = await perceive(context);
  attempt.apply({
    kind: 'effect',
    effect: await effectOn(
      { ...seen, frame: attempt.unscrolled ?? seen.frame },
      before!.lastBatch,
      points,
      seen.animations,
    ),
  });
  const { effect } = attempt.proof.action!;
  if (effect === 'changed') return;
  const verdict =
    effect === 'unchanged'
      ? 'had no effect. That is a failure of the app'
      : 'the screen is too restless to show its effect';
  const message = `${problem}\nThe ${wasEnter ? 'Enter' : action.kind} before it was delivered and ${verdict}, so it is not healed.`;
  throw attempt.trace.attribute(new DeskhandError('TARGET_NOT_FOUND', message), { step, frame: seen.frame });
}

/** Refuses a point of the navigator's that is on the target of an irreversible step still to come. */
export async function requireUnreserved({ scope }: Context, view: View, point: Point): Promise<void> {
  for (const target of scope.irreversible ? [] : scope.ahead.reserved) {
    const found = await locate(view, target);
    if (found.kind === 'unknown')
      refuse('irreversible', `There is no telling where the target of an irreversible step is. ${found.reason}`);
    const boxes =
      found.kind === 'found'
        ? [found.box]
        : found.kind === 'ambiguous'
          ? found.points.map((each) => around(each, 8))
          : [];
    if (boxes.some((box) => contains(grow(box, RESERVED_REACH_HEIGHTS * box.height, box.height), point)))
      refuse('irreversible', 'The navigator aimed at the target of an irreversible step.');
  }
}

/** Whether a target can be found on this very frame. */
export async function isShowing(context: Context, view: View, target: Target): Promise<boolean> {
  return (await locateWritten(context, view, target, await recall(context, target))).kind === 'found';
}

export async function closestTo({ services }: Context, view: View, text: string): Promise<string> {
  const line = text ? await closestLine(view, text) : undefined;
  if (!line || services.secrets.resemble(line.text)) return '';
  return `Closest: ${JSON.stringify(line.text)} at ${formatPoint(centre(line.box))}.`;
}

/** Whether what was decided on `seen` is out of date, because the target changed or something large came up. */
export function hasMoved(seen: Observation, now: Frame, target: Region | Point): boolean {
  const box = 'width' in target ? target : around(target, AROUND_POINT_PX);
  const changes = changesBetween(seen.frame, now, seen.animations);
  return changes.some((region) => overlaps(region, grow(box, 2))) || shareOf(changes, now) > NEW_PAGE_SHARE;
}

/** What `identify` needs to describe a control for a goal or description that may name variables. */
export function cluesFor({ scope, services }: Context, template: string, description: string): Clues {
  const names = variablesIn(template).filter((name) => scope.variables.secretsIn(`\${${name}}`).length === 0);
  const values = names.map((name) => scope.variables.fill(`\${${name}}`)).filter((value) => value.trim());
  return { values, isPrivate: (text) => services.secrets.resemble(text), description };
}

function locateWritten(
  { scope }: Context,
  view: View,
  target: Target,
  anchor?: Recalled,
  roles?: readonly ControlRole[],
): Promise<Location> {
  const [means, { within, offset }] = [anchor?.label?.means, target];
  return locate(view, mapTexts(means ? { within, offset, ...means } : target, scope.variables.fill), anchor, roles);
}

function ambiguous(problem: string): never {
  throw new DeskhandError('TARGET_AMBIGUOUS', problem);
}

async function askNavigator(context: Context, target: Target): Promise<Aim> {
  const [{ models, desktop }, { variables, progress, record, timeoutMs }] = [context.services, context.scope];
  const problem = 'This target has no anchor yet, and there is no navigator to find it.';
  if (!models.navigator)
    throw new DeskhandError('MODEL_MISSING', `${problem} Add one to models.config.yaml, or use text, label or image.`);
  const { looks, row, near } = mapTexts(target, variables.fill);
  const description = [looks, row && `in the row of "${row}"`, near && `near "${near}"`].filter(Boolean).join(' ');
  const [template, deadline] = [textsOf(target).join(' '), clock.now() + timeoutMs];
  for (let asked = 0; asked < MAX_GROUNDINGS; asked++) {
    const seen = await perceive(context, QUIET_FOR_MODEL_MS);
    requireWindow(seen);
    context.attempt.trace.record({ kind: 'sight', seen });
    const point = await pointAt(models.navigator, description, await frameForModel(context, seen), progress);
    if (!point && !(await desktop.screen.changesFrom(seen.frame, deadline - clock.now(), progress))) break;
    if (!point) continue;
    await requireUnreserved(context, seen, point);
    const identity = await identify(seen, point, cluesFor(context, template, description));
    const now = await perceive(context);
    if (hasMoved(seen, now.frame, point)) continue;
    const means = identity && mapTexts(identity.target, (text) => variables.unfill(text, template));
    if (identity) await remember(context, target, identity.anchor, seen.frame, means);
    const aimed = { x: point.x + (target.offset?.x ?? 0), y: point.y + (target.offset?.y ?? 0) };
    record.targets.push({ by: 'navigator', point: aimed });
    return { point: aimed, seen: now };
  }
  throw new TargetNotFound('The navigator does not find it on screen.', target);
}
