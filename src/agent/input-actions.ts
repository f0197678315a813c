import { centre } from '../core/geometry.ts';
import { formatDuration } from '../core/progress.ts';
import { mapTexts, type EnterMode, type InputAction } from '../language/step.ts';
import { changesBetween } from '../verify/effect.ts';
import { sightingsOf } from '../verify/text-checks.ts';
import type { StepContext } from './context.ts';
import { execute } from './execute.ts';
import { gate, type Intent } from './gate.ts';
import type { Sight } from './perceive.ts';
import { findTarget, TargetNotFound } from './targets.ts';
import { waitFor } from './wait.ts';

export const NOTCHES = 3;
/** A list that loads more at its end gets this long to do so. */
const END_OF_LIST_MS = 1000;
const MAX_SCROLLS = 200;

/** Waits for the action's targets, then delivers it through the gate. */
export async function performInput(context: StepContext, action: InputAction, enter: EnterMode): Promise<void> {
  while (await context.clearWay?.());
  switch (action.kind) {
    case 'type':
      return deliver(
        context,
        { kind: 'type', pieces: context.scope.pieces(action.text), enter },
        await inFront(context),
      );
    case 'press':
      return deliver(context, action, await inFront(context));
    case 'scroll':
      return scroll(context, action);
    case 'drag': {
      const [from, to] = [await findTarget(context, action.from), await findTarget(context, action.to)];
      return deliver(context, { kind: 'drag', from: from.point, to: to.point }, to.sight);
    }
    default: {
      const { point, sight } = await findTarget(context, action.target);
      return deliver(context, { kind: action.kind, at: point }, sight);
    }
  }
}

function deliver(context: StepContext, intent: Intent, sight: Sight): Promise<void> {
  return execute(context, gate(intent, sight, context.secrets), sight.frame);
}

/** A settled screen with one of the suite's apps in front. If none comes, the gate refuses. */
async function inFront(context: StepContext): Promise<Sight> {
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
