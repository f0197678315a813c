import { asDeskhandError, DeskhandError, ignoring } from '../core/errors.ts';
import { takeLock } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { mayRepeat } from '../engine/proof/status.ts';
import { statePath } from '../vm/host.ts';
import { addAttempt, notRun } from './attempt-result.ts';
import { packSteps } from './packed-steps.ts';
import type { Queue } from './queue.ts';
import type { RunEvent, TestResult } from './results.ts';
import type { Run } from './run.ts';
import type { PlannedTest } from './selection.ts';
import { DesktopSession } from './session.ts';

/** What the workers of one run share. */
export interface Workload {
  run: Run;
  vars: ReadonlyMap<string, string>;
  queue: Queue;
  results: Map<PlannedTest, TestResult>;
  progress: Progress;
  /** How many workers are still taking tests. */
  workers: number;
}

interface Try {
  /** Why no desktop is ready for it. */
  unready: DeskhandError | undefined;
  hasTries: boolean;
  /** It is the last of its group. */
  isLast: boolean;
}

/** A test that is `green for good` has sent input that must not be sent again. */
type Outcome = 'green' | 'green for good' | 'red' | 'retry';

/** Takes tests from the queue and runs them in one session, with their locks and retries. */
export async function runWorker(workload: Workload, emit: (event: RunEvent) => void): Promise<void> {
  const { run, vars, queue, results, progress } = workload;
  const session = new DesktopSession(run);
  // The next group of the same suite, once it has been taken. Knowing that there is none lets afterAll run.
  let next: PlannedTest[] | undefined;

  const tryTest = async (planned: PlannedTest, { unready, hasTries, isLast }: Try): Promise<Outcome> => {
    const result = results.get(planned)!;
    const { suite, resumption } = planned;
    const number = result.attempts.length + 1;
    emit({ kind: 'test-started', file: result.file, name: result.name, attempt: number });
    const options = { out: run.settings.out, vars, progress, number, hasTries, emit, stop: run.settings.stop };
    const attempt =
      unready ?? (await session.begin(planned, options).catch((error: unknown) => asDeskhandError(error)));
    if (attempt instanceof DeskhandError) {
      addAttempt(result, notRun(attempt, run.shared.secrets));
      return attempt === session.startFailure && !session.hasGivenUp && hasTries ? 'retry' : 'red';
    }
    await attempt.runAsWritten();
    const isLeaving = suite.isolation === 'test' || (isLast && !(next ??= queue.takeFrom(suite)));
    await session.end(attempt, isLeaving, result);
    result.values = { ...Object.fromEntries(resumption?.values ?? []), ...result.values };
    if (attempt.willRetry) return 'retry';
    if (attempt.error) return 'red';
    return mayRepeat(attempt.state.proof) ? 'green' : 'green for good';
  };

  const endTest = (test: TestResult): void => {
    emit({ kind: 'test-ended', test });
    for (const attempt of test.attempts) packSteps(attempt);
  };

  /** A retry starts again with the first test of the group, on a new desktop. */
  const runGroup = async (group: PlannedTest[], unready: DeskhandError | undefined): Promise<void> => {
    let retries = run.settings.retries ?? 0;
    for (let at = 0; at < group.length; unready = undefined) {
      const planned = group[at]!;
      const outcome = await tryTest(planned, { unready, hasTries: retries > 0, isLast: at === group.length - 1 });
      if (outcome !== 'retry') endTest(results.get(planned)!);
      if (outcome === 'red' || progress.signal.aborted) return skipAfter(planned, group, workload);
      if (outcome === 'green for good') retries = 0;
      if (outcome === 'retry') retries--;
      at = outcome === 'retry' ? 0 : at + 1;
    }
  };

  try {
    for (let group; !progress.signal.aborted && (group = next ?? queue.take());) {
      next = undefined;
      const unready = await session.ready(group[0]!.suite, progress);
      if (session.startFailure && workload.workers > 1 && !progress.signal.aborted) {
        run.listener.warn(`A worker got no desktop, and left its tests to the others. ${session.startFailure.message}`);
        return queue.putBack(group);
      }
      const locks = group.flatMap(({ test }) => test.locks);
      await holding(locks, workload, runGroup.bind(undefined, group, unready)).catch(ignoring('INTERRUPTED'));
    }
  } finally {
    workload.workers--;
    await session.close();
  }
}

function skipAfter(failed: PlannedTest, group: readonly PlannedTest[], { results, progress }: Workload): void {
  for (const result of group.map((each) => results.get(each)!))
    if (result.attempts.length === 0 && !progress.signal.aborted)
      result.skipReason = `The suite is serial, and "${failed.test.name}" did not pass.`;
}

/** Other runs on this machine wait too. All take locks in one order, so that none waits for ever. */
async function holding(locks: string[], { run, progress }: Workload, work: () => Promise<void>): Promise<void> {
  const releases: (() => Promise<void>)[] = [];
  try {
    for (const name of [...new Set(locks.map((each) => each.toLowerCase()))].sort()) {
      const tell = (): void => run.listener.notify?.(`Waiting for the lock "${name}"`);
      releases.push(await takeLock(statePath('locks', name), progress, tell));
    }
    await work();
  } finally {
    for (const release of releases) await release();
  }
}
