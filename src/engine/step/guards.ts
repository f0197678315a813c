import { DeskhandError } from '../../core/errors.ts';
import type { Check } from '../../language/checks.ts';
import type { Step } from '../../language/step.ts';
import type { View } from '../../reader/reader.ts';
import { errorOfPage } from '../../scene/page/error-page.ts';
import { addressBarOf, fullnessOf } from '../../scene/page/loading.ts';
import type { Context } from '../context.ts';
import { refuse } from '../gate/gate.ts';
import {
  HOLDS,
  unknown,
  unlessLoading,
  waitFor,
  type Finding,
  type Holds,
  type Poll,
  type Unmet,
} from '../screen/wait.ts';
import { StepChecks } from './checks.ts';

const STILL_MS = 500; // A dialog that a condition asks about often comes a moment after its page.

/** Whether a step's `if` or `unless` lets it run. It is judged once the screen has stopped loading and can be read. */
export async function conditionAllows(
  context: Context,
  { checks, wanted }: NonNullable<Step['condition']>,
): Promise<boolean> {
  const condition = new StepChecks(context, checks, 'condition');
  const judge = async (poll: Poll): Promise<Finding<Holds & { isMet: boolean }>> => {
    const unready = (await unlessLoading(poll)) ?? poll.remainingStillness(STILL_MS);
    const now = unready ?? (await condition.answerNow());
    const answer = (now.kind === 'fails' && !unready && (await unlessAppShows(context, poll))) || now;
    return unready ?? (answer.kind === 'unknown' ? answer : { ...HOLDS, isMet: answer.kind === 'holds' });
  };
  const judged = await waitFor(context, judge);
  if (judged.kind === 'holds') return judged.isMet === wanted;
  const error = new DeskhandError('CHECK_FAILED', `The condition cannot be judged. ${judged.reason ?? ''}`);
  const detail = { step: context.scope.record, frame: judged.seen.frame, unread: judged.region };
  throw context.attempt.trace.attribute(error, detail);
}

/** A browser's blank page or an error page says nothing of what the app would show. Before any action, it may be meant. */
async function unlessAppShows({ attempt, scope }: Context, view: View): Promise<Unmet | undefined> {
  if (!attempt.proof.action || scope.step.action?.kind === 'open' || !(await addressBarOf(view))) return undefined;
  const error = await errorOfPage(view);
  if (error) return unknown(`The page says "${error}".`);
  return (await fullnessOf(view)) === 'blank' ? unknown('The page is blank.') : undefined;
}

/** Waits for a step's `requires`. Returns how to confirm it on a fresh frame, once the target has been found. */
export async function awaitRequirements(context: Context, written: readonly Check[]): Promise<() => Promise<void>> {
  const checks = new StepChecks(context, written, 'requirement');
  const require = async (timeoutMs: number): Promise<void> => {
    const unmet = await checks.firstUnmet(timeoutMs);
    if (unmet) refuse('requires', `${unmet.reason}\nThe action was not sent.`);
  };
  await require(context.scope.timeoutMs);
  return () => require(0);
}
