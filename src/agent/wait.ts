import type { Context } from './context.ts';
import { perceive, type Sight } from './perceive.ts';
import { despiteCuts } from './reconnect.ts';

export interface Miss {
  kind: 'miss';
  reason?: string;
  /** The screen is dimmed, as if by a dialog. */
  veiled?: boolean;
}

/** No answer yet: the screen has to stay as it is for a little longer. */
export interface Unsettled {
  kind: 'unsettled';
  ms: number;
}

export interface Look extends Sight {
  /** The time is up, and this look decides. */
  isLast: boolean;
  /** Undefined if this frame is still on screen and nothing has happened for `ms`. */
  unlessStill(ms: number): Unsettled | undefined;
}

/** A screen that will not be still, such as one with a ticking clock, is waited for this much longer and no more. */
const RESTLESS_MS = 2000;
const ANIMATED_PACE_MS = 60;

export const miss = (reason?: string): Miss => ({ kind: 'miss', reason });

/** Looks at each new settled frame until `judge` is content. A slow look is never cut short, and the last one is always made. */
export async function waitFor<T extends { kind: 'hit' }>(
  context: Context,
  timeoutMs: number,
  judge: (look: Look) => Promise<T | Miss | Unsettled>,
  /** A frame to try first. It counts only if `judge` is content with it as it is. */
  early?: Sight,
): Promise<(T | Miss) & { sight: Sight }> {
  const { progress } = context;
  const { screen } = context.desktop;
  const deadline = performance.now() + timeoutMs;
  const atOnce = early && (await judge({ ...early, isLast: false, unlessStill: () => ({ kind: 'unsettled', ms: 0 }) }));
  if (atOnce?.kind === 'hit') return { ...atOnce, sight: early! };
  let unsettledSince = Infinity;
  for (;;) {
    const sight = await perceive(context);
    const unlessStill = (ms: number): Unsettled | undefined => {
      const now = performance.now();
      const remaining = screen.quietSince > sight.time ? 1 : screen.quietSince + ms - now;
      return remaining <= 0 || now - unsettledSince > ms + RESTLESS_MS
        ? undefined
        : { kind: 'unsettled', ms: remaining };
    };
    const isLast = sight.time >= deadline;
    const answer = sight.obstacle ? miss(sight.obstacle) : await judge({ ...sight, isLast, unlessStill });
    if (answer.kind === 'hit') return { ...answer, sight };
    unsettledSince = answer.kind === 'unsettled' ? Math.min(unsettledSince, performance.now()) : Infinity;
    if (answer.kind === 'miss') {
      if (!sight.obstacle && (await context.clearWay?.())) continue;
      if (isLast) return { ...answer, sight };
    }
    const waitMs = answer.kind === 'unsettled' ? answer.ms : deadline - performance.now();
    await despiteCuts(context, () => screen.changesFrom(sight.frame, waitMs, progress));
    // Looking at every frame of an animation would starve the app of the processor.
    if (sight.animations.length > 0) await progress.pause(ANIMATED_PACE_MS);
  }
}
