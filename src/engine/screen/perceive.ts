import { clock } from '../../core/clock.ts';
import { hasCode } from '../../core/errors.ts';
import { intersection, union, whole } from '../../core/geometry.ts';
import type { SettledFrame } from '../../desktop/screen.ts';
import { attachCache } from '../../image/frame-cache.ts';
import { masked, type Frame } from '../../image/frame.ts';
import { isFlow } from '../../language/actions.ts';
import type { Recalled } from '../../playbook/anchor-file.ts';
import type { View } from '../../reader/reader.ts';
import type { Context } from '../context.ts';
import type { AllowedArea } from '../gate/gate.ts';
import type { Observation } from './observation.ts';

export const QUIET_FOR_MODEL_MS = 500; // A model call costs seconds, so it is worth waiting for a finished page.

/** Waits for the screen to settle, or to show what it came to rest on after this input in an earlier run. */
export async function perceive(context: Context, quietMs?: number): Promise<Observation> {
  const [{ services, scope }, { memory }] = [context, context.attempt];
  const isKnown = quietMs === undefined && mayGoByMemory(context) ? memory.isKnown : undefined;
  const settled = await reconnecting(context, () => services.desktop.screen.settle(scope.progress, quietMs, isKnown));
  if (!settled.isEarly) memory.noteSettled(settled.frame);
  const seen = await observe(context, settled);
  for (const watch of scope.origin === 'dismissal' ? [] : context.attempt.watches) await watch.scan(seen);
  return seen;
}

export const mayGoByMemory = ({ scope, attempt }: Context): boolean =>
  attempt.memory.hasScreens && !scope.irreversible && !scope.step.requires;

/**
 * A frame in which the anchor stands pixel for pixel where it stood, if one comes before the screen settles. A late
 * repaint could spoil the frame before the next action, so this is not for a step whose verdict rests on that frame:
 * the last action of a flow or test, an irreversible one, or one with any check but `see`.
 */
export async function perceiveEarly(context: Context, anchor: Recalled | undefined): Promise<Observation | undefined> {
  const { step, ahead, irreversible, origin, progress } = context.scope;
  const isOrdinary = !irreversible && origin !== 'dismissal' && !step.requires && !isFlow(step.action);
  const onlySees = [...step.checks, ...ahead.checks].every(({ kind }) => kind === 'see');
  const cut = anchor?.sameValues && anchor.record?.cut;
  if (
    !cut ||
    context.attempt.memory.isSteady ||
    context.attempt.watches.size > 0 ||
    !isOrdinary ||
    !onlySees ||
    !ahead.hasAction
  )
    return undefined;
  const { screen } = context.services.desktop;
  const frame = await reconnecting(context, () => screen.firstShowing(anchor.image, cut, progress));
  const seen = frame && (await observe(context, { frame, animations: [] }));
  return seen?.obstacle ? undefined : seen;
}

async function observe(context: Context, settled: SettledFrame): Promise<Observation> {
  const [time, area] = [clock.now(), await allowedArea(context)];
  const { services, scope } = context;
  attachCache(settled.frame, services.cache);
  return {
    ...settled,
    ...area,
    time,
    bounds: area.windows.reduce(union),
    reader: services.reader,
    progress: scope.progress,
  };
}

/** Asks the guest what is in front. */
export async function allowedArea({ services, scope }: Context): Promise<AllowedArea> {
  const [{ apps, region }, screen] = [scope.suite.window, whole(services.desktop.screen.size)];
  const allowed = intersection(region ?? screen, screen);
  if (!apps) return { windows: [allowed] };
  const front = await services.desktop.guest?.foreground(screen, scope.progress);
  const obstacle = services.processes.obstacle(apps, front);
  return { obstacle, windows: obstacle ? [allowed] : front!.windows.map((each) => intersection(each, allowed)) };
}

export function frameForModel({ services }: Context, { frame, bounds }: View): Promise<Frame> {
  return services.redactor.redact(masked(frame, bounds));
}

/** True if `cause` is a connection that closed, and there is a new one. */
export async function reconnected({ services, scope, attempt }: Context, cause: unknown): Promise<boolean> {
  if (!hasCode(cause, 'VNC_CLOSED') || attempt.reconnectsLeft === 0) return false;
  if (!(await services.desktop.reconnect(scope.progress))) return false;
  attempt.reconnectsLeft--;
  attempt.trace.warn(scope.record, 'The VNC connection broke, and a new one was made.');
  return true;
}

/** For work that sends no input, and so can always be done again. */
export function reconnecting<T>(context: Context, work: () => Promise<T>): Promise<T> {
  return work().catch(async (error: unknown) => {
    if (!(await reconnected(context, error))) throw error;
    return reconnecting(context, work);
  });
}
