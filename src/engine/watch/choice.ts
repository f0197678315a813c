import type { Context } from '../context.ts';
import { startWatch } from './report.ts';
import { waitUntilInputAllowed } from './review.ts';

const REVERT_MS = 700; // An app that refuses a choice puts the old one back within about this.

/**
 * Waits to see that a choice stays, and fails the step if it does not. `objection` waits for the choice to show on a
 * screen that has been still for so long, and says what shows if it does not.
 */
export async function watchChoice(
  context: Context,
  objection: (stillMs: number) => Promise<string | undefined>,
): Promise<void> {
  const { attempt, scope, services } = context;
  const since = services.desktop.screen.quietSince;
  startWatch(
    attempt,
    { id: attempt.newId(), kind: 'choice', since, requiredMs: REVERT_MS, holdMs: REVERT_MS, lengthMs: REVERT_MS },
    {
      step: scope.record,
      async observe() {
        const reason = await objection(REVERT_MS);
        return reason === undefined ? { kind: 'stayed' } : { kind: 'violated', reason };
      },
      describe: (outcome) => (outcome.kind === 'violated' ? outcome.reason : ''),
    },
  );
  await waitUntilInputAllowed(context);
}
