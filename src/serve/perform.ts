import { isAlreadyThere } from '../agent/checks/existence.ts';
import { followedBy } from '../agent/flows/irreversible.ts';
import { runSteps } from '../agent/steps.ts';
import { DeskhandError } from '../core/errors.ts';
import { formatDuration, Progress } from '../core/progress.ts';
import { onlyLooks } from '../language/step.ts';
import type { Workflow } from '../language/workflows.ts';
import { TestAttempt } from '../runner/attempt.ts';
import { valuesIn, type TestResult } from '../runner/results.ts';

export type Verdict =
  | { kind: 'created' | 'existed'; values: TestResult['values'] }
  | { kind: 'untouched' | 'unconfirmed'; error: { code: string; message: string } };

const DEFAULT_TIMEOUT_MS = 15 * 60_000;

/** Runs one request's steps. */
export async function perform(attempt: TestAttempt, workflow: Workflow): Promise<Verdict> {
  const { state, setting } = attempt;
  const [lookups, steps] = [
    workflow.steps.slice(0, workflow.existsLength),
    workflow.steps.slice(workflow.existsLength),
  ];
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = workflow;
  let [existed, actionsBefore] = [false, Infinity];
  const work = async (progress: Progress): Promise<void> => {
    const context = await attempt.contextFor(workflow.name, progress);
    const lookingUp = await followedBy(context, steps);
    await runSteps(lookingUp, lookups.slice(0, -1));
    if (lookups.length > 0 && (existed = await isAlreadyThere(lookingUp, lookups.at(-1)!))) return;
    actionsBefore = state.actions;
    const checksBefore = state.ownChecks;
    await runSteps(context, steps);
    state.turnPage('end of test');
    const onlyReads = steps.every(onlyLooks);
    if (
      state.ownChecks === checksBefore ||
      (!onlyReads && (state.actions === actionsBefore || !(state.moment?.proven || state.moment?.provenInFlow)))
    )
      throw new DeskhandError(
        'NO_PROOF',
        'No check turned true after the last action, so nothing shows that it worked.',
      );
    existed = onlyReads;
  };
  const late = (): DeskhandError =>
    new DeskhandError('TIMEOUT', `The workflow did not end within ${formatDuration(timeoutMs)}.`);
  await attempt.prepare(false);
  await attempt.guarded(undefined, () => setting.progress.within(timeoutMs, late, work));
  if (!attempt.error) return { kind: existed ? 'existed' : 'created', values: valuesIn(state.trace.steps) };
  const error = { code: attempt.error.code, message: setting.tools.secrets.scrub(attempt.error.message) };
  return { kind: state.actions > actionsBefore || state.sentIrreversible ? 'unconfirmed' : 'untouched', error };
}
