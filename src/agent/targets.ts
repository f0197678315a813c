import { DeskhandError } from '../core/errors.ts';
import { centre, contains, formatPoint, grow, overlaps, type Point, type Region } from '../core/geometry.ts';
import { formatDuration } from '../core/progress.ts';
import { mapTexts, textsOf, type Target } from '../language/step.ts';
import { variablesIn } from '../language/variables.ts';
import { pointAt } from '../models/navigator.ts';
import { changesBetween, hadEffect, shareOf } from '../verify/effect.ts';
import type { Frame } from '../vision/frame.ts';
import { isPale } from '../vision/ink.ts';
import { identify, type Clues } from '../vision/targets/identify.ts';
import { describeAmbiguity, locate, type Found, type Location } from '../vision/targets/locate.ts';
import type { View } from '../vision/targets/narrow.ts';
import { recall, remember, rememberReading, type Recalled } from './anchors.ts';
import { healerOf, type Context, type StepContext } from './context.ts';
import { refuse } from './gate/gate.ts';
import { glimpse } from './hurry.ts';
import { perceive, shownOf, type Sight } from './perceive.ts';
import type { StepRecord } from './trace.ts';
import { miss, waitFor } from './wait.ts';

export interface Aim {
  point: Point;
  sight: Sight;
  /** The text, field or picture that was found. */
  box?: Region;
}

/** Carries what recovery needs to know about the miss. */
export class TargetNotFound extends DeskhandError {
  constructor(
    message: string,
    readonly target: Target,
    readonly veiled = false,
  ) {
    super('TARGET_NOT_FOUND', message);
  }
}

/** A page that is being replaced can show a text twice for a while. */
const AMBIGUOUS_FOR_MS = 1000;
const MAX_GROUNDINGS = 3;
const AROUND_POINT = 12;

/** Waits for a target: by its anchor, then by the reader, and for `looks` at last by the navigator. */
export async function findTarget(context: StepContext, target: Target): Promise<Aim> {
  const anchor = await recall(context, target);
  if (target.looks !== undefined && !anchor) return ground(context, target);

  // A check that has turned true shows that the app has dealt with the last action.
  const early =
    context.attempt.moment?.proven && !context.attempt.justOpened ? await glimpse(context, anchor) : undefined;
  const answer = await waitFor<{ kind: 'hit'; found: Found }>(
    context,
    context.timeoutMs,
    async (look) => {
      const location = await locateWritten(context, look, target, anchor);
      if (location.kind === 'missing') return { ...location, kind: 'miss' };
      if (location.kind === 'ambiguous') return look.unlessStill(AMBIGUOUS_FOR_MS) ?? ambiguous(location.points);
      // With no anchor to compare with, pale text may be disabled or merely pale. It is waited for, and then clicked.
      if (!anchor && !look.isLast && location.seen && isPale(look.frame, location.seen.box)) return miss();
      const moved = !target.at && hasMoved(look, context.desktop.screen.last, location.box);
      return (moved ? look.unlessStill(0) : undefined) ?? { kind: 'hit', found: location };
    },
    early,
  );
  const { sight } = answer;
  if (answer.kind === 'hit') {
    const { by, point, seen } = answer.found;
    if (seen && !anchor && target.row && !seen.whole.includes('row'))
      context.attempt.trace.warn(
        context.record,
        'The "row" text is only part of a longer one. If that could be another row, add "exact: true".',
      );
    if (seen) await rememberReading(context, target, anchor, sight.frame, seen);
    context.record.targets.push({ by, point });
    return { point, sight, box: answer.found.box };
  }
  if (sight.obstacle) refuse('window', sight.obstacle);
  const { veiled } = answer;
  if (target.looks !== undefined && !target.image && !veiled && healerOf(context)) {
    await requireWorkingApp(context, 'Its anchor is not on screen.', context.record);
    const aim = await ground(context, target);
    context.attempt.trace.heal('Its anchor was not on screen, so the navigator found it anew.');
    return aim;
  }
  const hint =
    answer.reason ?? (await closestTo(context, sight, context.scope.fill(target.text ?? target.label ?? '')));
  const what = answer.reason || target.looks || !(target.text ?? target.label) ? 'Not found' : 'No such text on screen';
  throw new TargetNotFound(`${what} after ${formatDuration(context.timeoutMs)}. ${hint}`.trim(), target, veiled);
}

/** If the last click or key did nothing, a target is missing because the app is broken, and a way around would hide that. */
export async function requireWorkingApp(context: StepContext, problem: string, step: StepRecord): Promise<void> {
  const { moment, touched, trace } = context.attempt;
  const wasEnter = moment?.action === 'type' && moment.justBefore !== moment.before;
  if (
    !moment ||
    moment.proven ||
    !(wasEnter || ['click', 'doubleClick', 'rightClick', 'press'].includes(moment.action))
  )
    return;
  const { frame, animations } = await perceive(context);
  if (hadEffect(moment.justBefore, frame, touched, animations)) return;
  const verdict = `The ${wasEnter ? 'Enter' : moment.action} before it was delivered and had no effect. That is a failure of the app, so it is not healed.`;
  throw trace.blame(new DeskhandError('TARGET_NOT_FOUND', `${problem}\n${verdict}`), { step, frame });
}

/** Whether `point` is on the target of an irreversible step that is still to come. */
export async function isReserved({ reserved }: Context, view: View, point: Point): Promise<boolean> {
  for (const target of reserved) {
    const location = await locate(view, target);
    const places =
      location.kind === 'found'
        ? [location.box]
        : location.kind === 'ambiguous'
          ? location.points.map((each) => grow({ ...each, width: 1, height: 1 }, 8))
          : [];
    if (places.some((box) => contains(grow(box, 1.5 * box.height, box.height), point))) return true;
  }
  return false;
}

/** Whether a target can be found on this very frame. */
export async function isShowing(context: Context, view: View, target: Target): Promise<Found | undefined> {
  const location = await locateWritten(context, view, target, await recall(context, target));
  return location.kind === 'found' ? location : undefined;
}

export async function closestTo(
  { secrets }: Context,
  { reader, frame, bounds, progress }: View,
  text: string,
): Promise<string> {
  const line = text ? await reader.closest(frame, text, bounds, progress) : undefined;
  return line && !secrets.resemble(line.text)
    ? `Closest: ${JSON.stringify(line.text)} at ${formatPoint(centre(line.box))}.`
    : '';
}

/** Whether what was decided on `sight` is out of date, because the target changed or something large came up. */
export function hasMoved(sight: Sight, now: Frame, box: Region): boolean {
  const changes = changesBetween(sight.frame, now, sight.animations);
  return changes.some((region) => overlaps(region, grow(box, 2))) || shareOf(changes, now) > 0.2;
}

export function hasMovedAt(sight: Sight, now: Frame, point: Point): boolean {
  return hasMoved(sight, now, grow({ ...point, width: 1, height: 1 }, AROUND_POINT));
}

/** What `identify` needs to describe a control for a goal or description that may name variables. */
export function cluesFor({ scope, secrets }: Context, template: string, description: string): Clues {
  const values = variablesIn(template)
    .filter((name) => scope.secretsIn(`\${${name}}`).length === 0)
    .map((name) => scope.fill(`\${${name}}`));
  return { values: values.filter((value) => value.trim()), isPrivate: (text) => secrets.resemble(text), description };
}

function locateWritten(
  { scope }: Context,
  view: View,
  target: Target,
  anchor: Recalled | undefined,
): Promise<Location> {
  const means = anchor?.label?.means;
  return locate(view, mapTexts(means ? { within: target.within, ...means } : target, scope.fill), anchor);
}

function ambiguous(points: Point[]): never {
  throw new DeskhandError('TARGET_AMBIGUOUS', describeAmbiguity(points));
}

async function ground(context: StepContext, target: Target): Promise<Aim> {
  const { models, scope, progress } = context;
  if (!models.navigator)
    throw new DeskhandError(
      'MODEL_MISSING',
      'This target has no anchor yet, and there is no navigator to find it. Add one to models.config.yaml, or use text, label or image.',
    );
  const { looks, row, near } = mapTexts(target, scope.fill);
  const description = [looks, row && `in the row of "${row}"`, near && `near "${near}"`].filter(Boolean).join(' ');
  const deadline = performance.now() + context.timeoutMs;
  for (let asked = 0; asked < MAX_GROUNDINGS; asked++) {
    const sight = await perceive(context, 500);
    if (sight.obstacle) refuse('window', sight.obstacle);
    context.attempt.witness({ kind: 'sight', sight });
    const point = await pointAt(models.navigator, description, await shownOf(context, sight), progress);
    if (!point && !(await context.desktop.screen.changesFrom(sight.frame, deadline - performance.now(), progress)))
      break;
    if (!point) continue;
    if (!context.irreversible && (await isReserved(context, sight, point)))
      refuse('irreversible', 'The navigator aimed at the target of an irreversible step.');
    const template = textsOf(target).join(' ');
    const identity = await identify(sight, point, cluesFor(context, template, description));
    const now = await perceive(context);
    if (hasMovedAt(sight, now.frame, point)) continue;
    if (identity)
      await remember(
        context,
        target,
        identity.anchor,
        sight.frame,
        mapTexts(identity.target, (text) => scope.unfill(text, template)),
      );
    context.record.targets.push({ by: 'navigator', point });
    return { point, sight: now };
  }
  throw new TargetNotFound('The navigator does not find it on screen.', target);
}
