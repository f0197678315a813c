import { clock } from '../../core/clock.ts';
import type { Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { signOfLoading } from '../../scene/page/loading.ts';
import { withScope, type Context } from '../context.ts';
import type { Answer } from '../proof/events.ts';
import { CRASH_POLL_MS, pollForCrash } from './crash.ts';
import type { Observation } from './observation.ts';
import { perceive, reconnecting, type IsEnough } from './perceive.ts';
import { ReadingLimit } from './reading-limit.ts';

const EXTRA_WAIT_MS = 2000; // For a screen that is never still, such as one with a ticking clock.
const MIN_PATIENCE_MS = 3000; // A short timeout is about the app, and not about how fast this machine reads.
const ANIMATED_POLL_MS = 60; // Judging every frame of an animation would starve the app of the processor.

export interface Holds {
  kind: 'holds';
}

export interface Unmet {
  kind: Exclude<Answer, 'holds'>;
  reason?: string;
  /** What could not be read. */
  region?: Region;
  /** The screen is dimmed, as if by a dialog. */
  dimmed?: boolean;
}

/** No answer yet: the screen has to stay as it is for a little longer. */
export interface Unsettled {
  kind: 'unsettled';
  ms: number;
}

export type Finding<T extends Holds = Holds> = T | Unmet | Unsettled;

/** One of the frames of a wait. */
export interface Poll extends Observation {
  /** The time is up, and this frame decides. */
  isLast: boolean;
  /** How much longer the screen must stay as it is to have been still for `ms`. Undefined once it has. */
  remainingStillness(ms: number): Unsettled | undefined;
}

export const HOLDS: Holds = { kind: 'holds' };
export const fails = (reason?: string): Unmet => ({ kind: 'fails', reason });
export const unknown = (reason?: string): Unmet => ({ kind: 'unknown', reason });

/** Gives `judge` each new settled frame until it answers `holds`. When the time is up, it gets a last frame. */
export async function waitFor<T extends Holds>(
  context: Context,
  judge: (poll: Poll) => Finding<T> | Promise<Finding<T>>,
  { timeoutMs = context.scope.timeoutMs, isEnough }: { timeoutMs?: number; isEnough?: IsEnough } = {},
): Promise<(T | Unmet) & { seen: Observation }> {
  const limit = new ReadingLimit(clock.now() + Math.max(timeoutMs, context.scope.timeoutMs, MIN_PATIENCE_MS));
  const reader = limit.on(context.services.reader);
  const limited = (poll: Poll): ReturnType<typeof judge> => judge({ ...poll, reader });
  return pollUntil(context, limited, { timeoutMs, limit, isEnough }).finally(() => limit.lift());
}

async function pollUntil<T extends Holds>(
  context: Context,
  judge: (poll: Poll) => Finding<T> | Promise<Finding<T>>,
  { timeoutMs, limit, isEnough }: { timeoutMs: number; limit: ReadingLimit; isEnough?: IsEnough },
): Promise<(T | Unmet) & { seen: Observation }> {
  const { screen } = context.services.desktop;
  const { progress, dismissDialog } = context.scope;
  const deadline = clock.now() + timeoutMs;
  for (let unsettledSince = Infinity; ;) {
    const seen = await perceive(context, undefined, limit, isEnough);
    const remainingStillness = (ms: number): Unsettled | undefined => {
      const remaining = screen.quietSince > seen.time ? 1 : screen.quietSince + ms - clock.now();
      const hasWaitedEnough = remaining <= 0 || clock.now() - unsettledSince > ms + EXTRA_WAIT_MS;
      return hasWaitedEnough ? undefined : { kind: 'unsettled', ms: remaining };
    };
    const isLast = seen.time >= deadline;
    const finding = seen.obstacle ? unknown(seen.obstacle) : await judge({ ...seen, isLast, remainingStillness });
    if (finding.kind === 'holds') return { ...finding, seen };
    unsettledSince = finding.kind === 'unsettled' ? Math.min(unsettledSince, clock.now()) : Infinity;
    if (finding.kind !== 'unsettled') {
      if (!seen.obstacle && (await dismissDialog?.())) continue;
      if (isLast) return { ...finding, seen };
    }
    const waitMs = finding.kind === 'unsettled' ? finding.ms : deadline - clock.now();
    await awaitChange(context, seen.frame, clock.now() + waitMs);
    if (seen.animations.length > 0) await progress.pause(ANIMATED_POLL_MS);
  }
}

async function awaitChange(context: Context, frame: Frame, until: number): Promise<void> {
  const { screen } = context.services.desktop;
  const changes = (): Promise<boolean> =>
    screen.changesFrom(frame, Math.min(CRASH_POLL_MS, until - clock.now()), context.scope.progress);
  do await pollForCrash(context);
  while (!(await reconnecting(context, changes)) && clock.now() < until);
}

/** A settled screen with one of the suite's apps in front. If none comes, the gate will refuse. */
export const inFront = async (context: Context, isEnough?: IsEnough): Promise<Observation> =>
  (await waitFor(context, () => HOLDS, { isEnough })).seen;

export const withoutDismissing = (context: Context): Context => withScope(context, { dismissDialog: undefined });

export async function unlessLoading(poll: Poll): Promise<Unmet | undefined> {
  const sign = await signOfLoading(poll, poll.animations);
  return sign ? unknown(`The screen is still loading: ${sign}.`) : undefined;
}
