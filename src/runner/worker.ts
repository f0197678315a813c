import { asDeskhandError, DeskhandError, ignoring } from '../core/errors.ts';
import { takeLock } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { statePath } from '../vm/host.ts';
import { addAttempt, notRun } from './attempt-result.ts';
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

/** Takes tests from the queue and runs them in one session, with their locks and retries. */
export async function runWorker(workload: Workload, emit: (event: RunEvent) => void): Promise<void> {
  const { run, vars, queue, results, progress } = workload;
  const session = new DesktopSession(run);
  // The next test of the same suite, once it has been taken. Knowing that there is none lets afterAll run.
  let next: PlannedTest | undefined;

  const runTest = async (planned: PlannedTest, unready: DeskhandError | undefined): Promise<void> => {
    const result = results.get(planned)!;
    const { suite, resumption } = planned;
    for (let number = 1; ; number++, unready = await session.ready(suite, progress)) {
      emit({ kind: 'test-started', file: result.file, name: result.name, attempt: number });
      const options = { out: run.settings.out, vars, progress, number, emit };
      const attempt =
        unready ?? (await session.begin(planned, options).catch((error: unknown) => asDeskhandError(error)));
      if (attempt instanceof DeskhandError) {
        addAttempt(result, notRun(attempt, run.shared.secrets));
        if (attempt !== session.startFailure || session.hasGivenUp || number > (run.settings.retries ?? 0)) break;
        continue;
      }
      await attempt.runAsWritten();
      await session.end(attempt, suite.isolation === 'test' || !(next ??= queue.takeFrom(suite)), result);
      if (!attempt.willRetry) break;
    }
    result.values = { ...Object.fromEntries(resumption?.values ?? []), ...result.values };
    emit({ kind: 'test-ended', test: result });
  };

  try {
    for (let planned; !progress.signal.aborted && (planned = next ?? queue.take());) {
      next = undefined;
      const unready = await session.ready(planned.suite, progress);
      if (session.startFailure && workload.workers > 1 && !progress.signal.aborted) {
        run.listener.warn(`A worker got no desktop, and left its tests to the others. ${session.startFailure.message}`);
        return queue.putBack(planned);
      }
      await holding(planned.test.locks, workload, runTest.bind(undefined, planned, unready)).catch(
        ignoring('INTERRUPTED'),
      );
    }
  } finally {
    workload.workers--;
    await session.close();
  }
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
