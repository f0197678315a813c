import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError, hasCode } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { osOf } from '../language/desktop-config.ts';
import { isReadOnly, type Step } from '../language/step.ts';
import { planRun, type RunOptions } from './plan.ts';
import { emptyResult, isGreen, type TestResult } from './results.ts';
import { Run, type RunListener } from './run.ts';
import { skipReasonOf, type PlannedTest } from './selection.ts';
import { DesktopSession } from './session.ts';

export interface ProvenAction {
  step: Step;
  noticed: boolean;
}

export interface ProvenTest {
  planned: PlannedTest;
  /** Of the test as it is. Unless that is green, no action is withheld. */
  result: TestResult;
  actions: ProvenAction[];
  /** False if an interruption left some of its actions untried. */
  isComplete: boolean;
  /** A run with an action withheld that says nothing of the test, because the desktop or a model gave out. */
  broken?: TestResult;
}

export interface ProveListener extends RunListener {
  progress(done: number, total: number, doing: string): void;
}

/** Tests the tests: runs each as it is, and then once without each of its actions. Nothing is learnt. Interrupted, it gives what it has. */
export async function proveTests(
  options: RunOptions,
  progress: Progress,
  listener: ProveListener,
): Promise<ProvenTest[]> {
  const plan = await planRun(options);
  if (Array.isArray(plan)) throw new DeskhandError(plan[0]!.code, plan.map((problem) => problem.describe()).join('\n'));
  const run = new Run(plan, { ...options, frozen: true, retries: 0 }, listener);
  const session = new DesktopSession(run);
  const proven = [] as ProvenTest[];
  const tests = plan.tests.filter((planned) => !skipReasonOf(planned, osOf(plan.desktop)));
  let done = 0;
  let total = tests.reduce((sum, { test }) => sum + 1 + test.steps.filter(mayBeWithheld).length, 0);

  // Each try has a desktop and a ${run.id} of its own, or what the last one left would stand in for the action.
  const attempt = async (planned: PlannedTest, withheld?: Step): Promise<TestResult> => {
    progress.signal.throwIfAborted();
    listener.progress(
      done++,
      total,
      withheld ? `${planned.test.name}, without line ${withheld.position.line}` : planned.test.name,
    );
    const out = join(options.out, 'prove', withheld ? `line-${withheld.position.line}` : 'whole');
    const own = { out, vars: options.vars, progress, runId: emptyResult().runId };
    for (const earlier of tests.slice(0, tests.indexOf(planned))) {
      if (!earlier.suite.serial || earlier.suite !== planned.suite) continue;
      const first = await session.begin(earlier, own);
      await first.runAsWritten();
      const { status, attempts, ...rest } = await session.end(first);
      if (!isGreen(status)) return { ...rest, status, attempts: attempts.map((each) => ({ ...each, steps: [] })) };
    }
    const begun = await session.begin({ ...planned, withheld }, own);
    await begun.runAsWritten();
    const result = await session.end(begun, true);
    progress.signal.throwIfAborted();
    return result;
  };
  try {
    await rm(join(options.out, 'prove'), { recursive: true, force: true });
    for (const planned of tests) {
      const own: ProvenTest = { planned, result: await attempt(planned), actions: [], isComplete: false };
      proven.push(own);
      const records = own.result.attempts[0]!.steps.filter(({ hook }) => !hook);
      for (const [index, step] of planned.test.steps.entries()) {
        if (!mayBeWithheld(step)) continue;
        if (!isGreen(own.result.status) || own.broken || records[index]?.status === 'skipped') {
          total--;
          continue;
        }
        const result = await attempt(planned, step);
        const noticed = wasNoticed(result, index);
        if (noticed === undefined) own.broken = result;
        else own.actions.push({ step, noticed });
      }
      own.isComplete = true;
    }
    listener.progress(total, total, '');
    return proven;
  } catch (error) {
    if (hasCode(error, 'INTERRUPTED')) return proven;
    throw error;
  } finally {
    await session.close();
    await run.shared.reader.close();
  }
}

/** Undefined if the run never came to the step at `index`, or gave out for a reason that is not the test's. */
function wasNoticed(result: TestResult, index: number): boolean | undefined {
  const { steps, error } = result.attempts[0]!;
  const own = steps.filter(({ hook }) => !hook);
  // A value that the action would have captured is missing, or its screen has no baseline.
  const isOwnError = error?.code === 'BAD_FILE' || error?.code === 'MODEL_MISSING';
  if (own.length <= index || result.status === 'uncertain' || (result.status === 'error' && !isOwnError))
    return undefined;
  // A clean-up that finds nothing to clean up is no check of the test.
  const failed = steps.filter(({ status }) => status === 'failed');
  return !isGreen(result.status) && !(failed.length > 0 && failed.every(({ hook }) => hook));
}

const mayBeWithheld = (step: Step): boolean => !isReadOnly(step) && step.prove !== false;
