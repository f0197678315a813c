import { hasCode, type DeskhandError } from '../../core/errors.ts';
import type { StepContext } from '../context.ts';
import { isInDoubt } from '../ending.ts';
import { guestOf, performInGuest } from '../guest-actions.ts';
import { performInput } from '../input-actions.ts';

export type Rung = 'navigator' | 'keys' | 'activate' | 'shell';

/**
 * Awaits the checks of a `do:` step, and when they fail climbs the rungs that are allowed. Returns those it took.
 * `retry` is given if the navigator may try again.
 */
export async function checkOrEscalate(
  context: StepContext,
  check: () => Promise<void>,
  retry?: (failure: DeskhandError) => Promise<void>,
): Promise<Rung[]> {
  const { attempt, playbook, suite, progress } = context;
  const { keys, activate, shell } = playbook.escalate;
  const press = (key: string): Promise<void> =>
    performInput(context, { kind: 'press', chord: { modifiers: [], key } }, 'enter');
  const ladder: [Rung, false | undefined | ((failure: DeskhandError) => Promise<void>)][] = [
    ['navigator', retry],
    ['keys', keys && (() => press('escape').then(() => press('enter')))],
    ['activate', activate && (() => guestOf(context).activate(suite.window.apps?.[0], progress))],
    [
      'shell',
      shell &&
        (() =>
          shell.reduce(
            (done, command) => done.then(() => performInGuest(context, { kind: 'shell', command })),
            Promise.resolve(),
          )),
    ],
  ];
  const stakes = [...attempt.atStake].filter(({ ended }) => ended);
  const taken: Rung[] = [];
  for (;;) {
    try {
      await check();
      for (const stake of stakes) stake.ended = true;
      if (taken.length > 0) attempt.trace.heal(`Its check passed only after escalation: ${taken.join(', ')}.`);
      return taken;
    } catch (error) {
      const [rung, climb] = ladder.find(([name, allowed]) => allowed && !taken.includes(name)) ?? [];
      if (
        !hasCode(error, 'CHECK_FAILED') ||
        !rung ||
        !climb ||
        !context.heal ||
        attempt.sentIrreversible ||
        attempt.receipts.some(isInDoubt)
      )
        throw error;
      taken.push(rung);
      // The rung's own input must not clear the flow of blame.
      for (const stake of stakes) stake.ended = false;
      // The failure to report is the check's, not that of a navigator that could not help.
      await climb(error).catch((failure: unknown) => {
        if (!hasCode(failure, 'NAVIGATOR_GAVE_UP', 'NO_PROGRESS', 'MODEL_REPLY_UNUSABLE', 'BUDGET_SPENT'))
          throw failure;
      });
    }
  }
}
