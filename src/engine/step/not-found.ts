import { DeskhandError } from '../../core/errors.ts';
import { centre, formatPoint } from '../../core/geometry.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { closestLine, type View } from '../../reader/reader.ts';
import { effectOn } from '../../scene/changes/effect.ts';
import { withoutBrowserBars } from '../../scene/page/loading.ts';
import { adviceOnMiss, adviceOnTwins } from '../../scene/targets/advice.ts';
import type { Location } from '../../scene/targets/location.ts';
import type { Context } from '../context.ts';
import { perceive } from '../screen/perceive.ts';
import type { StepRecord } from '../trace/record.ts';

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

export function describeMiss(
  { text, label }: Target,
  extent: string,
  reason: string | undefined,
  advice: string,
): string {
  if (reason || !(text ?? label)) return `${`Not found ${extent}. ${reason ?? ''}`.trim()}\n${advice}`.trim();
  // A text that was nearly read may well be there.
  return `${advice.startsWith('Closest') ? 'No text on screen reads like this' : 'No such text on screen'} ${extent}. ${advice}`.trim();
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
  const { action } = attempt.proof;
  const { before, points } = attempt.frames;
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

export async function closestTo({ services }: Context, view: View, text: string): Promise<string> {
  const line = text ? await closestLine(await withoutBrowserBars(view), text) : undefined;
  if (!line || services.secrets.resemble(line.text)) return '';
  return `Closest: ${JSON.stringify(line.text)} at ${formatPoint(centre(line.box))}.`;
}
