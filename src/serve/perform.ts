import type { Progress } from '../core/progress.ts';
import { statusOf } from '../engine/proof/status.ts';
import { followedBy } from '../engine/step/ahead.ts';
import { isAlreadyThere } from '../engine/step/exists.ts';
import { runSteps } from '../engine/step/run.ts';
import { isReadOnly } from '../language/step.ts';
import type { Workflow } from '../language/workflows.ts';
import type { TestAttempt } from '../runner/attempt.ts';
import { isGreen, valuesIn, type TestResult } from '../runner/results.ts';

export type Verdict =
  | { kind: 'created' | 'existed'; values: TestResult['values'] }
  | { kind: 'untouched' | 'unconfirmed'; error: { code: string; message: string } };

const DEFAULT_TIMEOUT_MS = 15 * 60_000; // Long enough for the navigator to work a goal out.

/** Runs one request's steps. */
export async function perform(attempt: TestAttempt, workflow: Workflow): Promise<Verdict> {
  const { state } = attempt;
  const { existsLength, timeoutMs = DEFAULT_TIMEOUT_MS } = workflow;
  const lookups = workflow.steps.slice(0, existsLength);
  const steps = workflow.steps.slice(existsLength);
  const onlyReads = steps.every(isReadOnly);
  let hasStarted = false;
  const work = async (progress: Progress): Promise<void> => {
    const context = await attempt.contextFor(workflow.name, progress);
    await attempt.watchForTexts(progress);
    const lookingUp = await followedBy(context, steps);
    await runSteps(lookingUp, lookups.slice(0, -1));
    if (lookups.length > 0 && (await isAlreadyThere(lookingUp, lookups.at(-1)!))) return attempt.finish('nothing');
    state.apply({ kind: 'start' });
    hasStarted = true;
    await runSteps(context, steps);
    await attempt.conclude({ mustStay: !onlyReads });
    attempt.finish(
      onlyReads ? 'check' : 'effect',
      'No check turned true after the last action, so nothing shows that it worked.',
    );
  };
  await attempt.body(work, timeoutMs, 'The workflow did not end within');
  const values = valuesIn(state.trace.steps);
  if (isGreen(statusOf(state.proof))) return { kind: hasStarted && !onlyReads ? 'created' : 'existed', values };
  const error = { code: attempt.error!.code, message: attempt.services.secrets.scrub(attempt.error!.message) };
  const wasTouched = (hasStarted && state.proof.deliveries > 0) || state.proof.sentIrreversible;
  return { kind: wasTouched ? 'unconfirmed' : 'untouched', error };
}
