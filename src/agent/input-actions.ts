import { centre } from '../core/geometry.ts';
import { formatDuration } from '../core/progress.ts';
import { mapTexts, type Action, type EnterMode, type InputAction } from '../language/step.ts';
import { changesBetween } from '../verify/effect.ts';
import { sightingsOf } from '../verify/text-checks.ts';
import type { Requirement } from './checks/requirement.ts';
import type { StepContext } from './context.ts';
import { execute } from './execute.ts';
import { admit } from './gate/admit.ts';
import { pointsOf, refuse, type Intent } from './gate/gate.ts';
import type { Sight } from './perceive.ts';
import { findTarget, hasMovedAt, TargetNotFound } from './targets.ts';
import { waitFor } from './wait.ts';

type CodeAction = Action & { kind: 'totp' };

export const NOTCHES = 3;
/** A list that loads more at its end gets this long to do so. */
const END_OF_LIST_MS = 1000;
const MAX_SCROLLS = 200;
const MAX_LOOKS = 3;

/** Waits for the action's targets, then delivers it through the gate. */
export async function performInput(
  context: StepContext,
  action: InputAction | CodeAction,
  enter: EnterMode,
  requirement?: Requirement,
): Promise<void> {
  while (await context.clearWay?.());
  if (action.kind === 'scroll') return scroll(context, action);
  for (let looks = 0; looks < MAX_LOOKS; looks++) {
    const [intent, sight] = await aim(context, action, enter);
    await requirement?.confirm();
    const now = context.desktop.screen.last;
    if (!requirement || !pointsOf(intent).some((point) => hasMovedAt(sight, now, point)))
      return deliver(context, intent, sight);
  }
  refuse('requires', 'The target kept changing while that was checked.\nThe action was not sent.');
}

async function aim(
  context: StepContext,
  action: Exclude<InputAction, { kind: 'scroll' }> | CodeAction,
  enter: EnterMode,
): Promise<[Intent, Sight]> {
  switch (action.kind) {
    case 'type':
      return [{ kind: 'type', pieces: context.scope.pieces(action.text), enter }, await inFront(context)];
    case 'totp': {
      const [name = ''] = context.scope.secretsIn(`\${${action.secret}}`);
      return [{ kind: 'type', pieces: [{ kind: 'secret', name, totp: true }], enter }, await inFront(context)];
    }
    case 'press':
      return [action, await inFront(context)];
    case 'drag': {
      const [from, to] = [await findTarget(context, action.from), await findTarget(context, action.to)];
      return [{ kind: 'drag', from: from.point, to: to.point }, to.sight];
    }
    default: {
      const { point, sight } = await findTarget(context, action.target);
      return [{ kind: action.kind, at: point }, sight];
    }
  }
}

export function deliver(context: StepContext, intent: Intent, sight: Sight): Promise<void> {
  return execute(context, admit(context, intent, sight, 'person'), sight.frame);
}

/** A settled screen with one of the suite's apps in front. If none comes, the gate refuses. */
export async function inFront(context: StepContext): Promise<Sight> {
  return (await waitFor(context, context.timeoutMs, () => Promise.resolve({ kind: 'hit' as const }))).sight;
}

async function scroll(
  context: StepContext,
  { direction, until, over, amount }: InputAction & { kind: 'scroll' },
): Promise<void> {
  const aim = over && (await findTarget(context, over));
  const first = aim?.sight ?? (await inFront(context));
  const intent = {
    kind: 'scroll',
    direction,
    at: aim?.point ?? centre(first.bounds),
    notches: amount ?? NOTCHES,
  } as const;
  if (!until) return deliver(context, intent, first);

  const query = mapTexts(until, context.scope.fill);
  const start = performance.now();
  // The timeout is for a list that does not move. One that does may be longer than the timeout allows.
  for (let sight = first, scrolls = 0; (await sightingsOf(sight, query, {})).length === 0; scrolls++) {
    await deliver(context, intent, sight);
    const last = sight;
    const patienceMs = scrolls === 0 ? context.timeoutMs : END_OF_LIST_MS;
    const moved = await waitFor(context, patienceMs, (look) =>
      Promise.resolve({
        kind: changesBetween(last.frame, look.frame, look.animations).length > 0 ? ('hit' as const) : ('miss' as const),
      }),
    );
    if (moved.kind === 'miss' || scrolls >= MAX_SCROLLS)
      throw new TargetNotFound(
        `Scrolled ${direction} for ${formatDuration(performance.now() - start)}, as far as it goes, and the text did not show.`,
        until,
      );
    sight = moved.sight;
  }
  if (context.attempt.moment?.action === 'scroll') context.attempt.moment.before = first.frame;
}
