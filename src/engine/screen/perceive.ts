import { clock } from '../../core/clock.ts';
import { hasCode } from '../../core/errors.ts';
import { intersection, union, whole } from '../../core/geometry.ts';
import type { SettledFrame } from '../../desktop/screen.ts';
import { attachCache } from '../../image/frame-cache.ts';
import { masked, type Frame } from '../../image/frame.ts';
import type { View } from '../../reader/reader.ts';
import type { Context } from '../context.ts';
import type { AllowedArea } from '../gate/gate.ts';
import type { Observation } from './observation.ts';
import { readAhead } from './read-ahead.ts';
import type { ReadingLimit } from './reading-limit.ts';

export const QUIET_FOR_MODEL_MS = 500; // A model call costs seconds, so it is worth waiting for a finished page.

/** Whether a frame shows all that a wait is for, so that the screen need not settle. It must be quick, and go by pixels alone. */
export type IsEnough = (frame: Frame) => boolean;

/** Waits for the screen to settle. One that still moves at the deadline of `limit` is taken as it is. */
export async function perceive(
  context: Context,
  quietMs?: number,
  limit?: ReadingLimit,
  isEnough?: IsEnough,
): Promise<Observation> {
  const { services, scope, attempt } = context;
  const inLull = isEnough ?? ((frame): boolean => (readAhead(context, frame), false));
  const settled = await reconnecting(context, () =>
    services.desktop.screen.settle(scope.progress, quietMs, limit?.deadline, inLull),
  );
  const seen = await observe(context, settled);
  const limited = limit ? { ...seen, reader: limit.on(seen.reader) } : seen;
  for (const scanner of scope.origin === 'dismissal' ? [] : attempt.scanners) await scanner.scan(limited);
  return seen;
}

async function observe(context: Context, settled: SettledFrame): Promise<Observation> {
  const time = clock.now();
  const area = await allowedArea(context);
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
  const { apps, region } = scope.suite.window;
  const screen = whole(services.desktop.screen.size);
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
