import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import type { Context, Scope } from '../context.ts';

export const CRASH_POLL_MS = 1000; // Each question can cost a call to the guest.

/** Fails the test if an app that a step has launched has crashed. */
export async function requireNoCrash({ services, scope, attempt }: Context<Scope>): Promise<void> {
  const crash = await services.desktop.guest?.takeCrash(scope.progress);
  attempt.askedOfCrashAt = clock.now();
  if (crash) throw new DeskhandError('APP_CRASHED', crash);
}

/** The same, unless the guest has just been asked. */
export async function pollForCrash(context: Context<Scope>): Promise<void> {
  if (clock.now() - context.attempt.askedOfCrashAt >= CRASH_POLL_MS) await requireNoCrash(context);
}
