import type { Station, Tools } from '../agent/context.ts';
import { DeskhandError, hasCode } from '../core/errors.ts';
import { takeLock } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import type { Suite } from '../language/suite.ts';
import { callsOf, tokensOf } from '../models/model.ts';
import type { Recording } from '../recording/format.ts';
import { Recorder } from '../recording/recorder.ts';
import { statePath } from '../vm/host.ts';
import { notRun, resultOf } from './attempt-result.ts';
import { TestAttempt } from './attempt.ts';
import { Berth } from './berth.ts';
import type { Learning } from './learning.ts';
import type { Plan, PlannedTest, RunOptions } from './plan.ts';
import type { Queue } from './queue.ts';
import { decidingAttempt, isGreen, valuesIn, type RunEvent, type TestResult } from './results.ts';
import { confidenceIn, fingerprintsOf, hiddenIn } from './trial.ts';

/** What the workers of one run share. */
export interface Run {
  options: RunOptions;
  plan: Plan;
  queue: Queue;
  results: Map<PlannedTest, TestResult>;
  /** The suites whose beforeAll has failed, and how. */
  broken: Map<Suite, DeskhandError>;
  /** Those that are still taking tests. */
  workers: Set<Worker>;
  learning: Learning;
  recording?: Recording;
  progress: Progress;
  warnings: string[];
}

/** Runs tests one after another, on one desktop at a time. */
export class Worker {
  private readonly berth: Berth;
  /** The next test of the same suite, once it has been taken. Knowing that there is none lets afterAll run. */
  private upcoming: PlannedTest | undefined;

  constructor(
    private readonly run: Run,
    private readonly tools: Tools,
    private readonly emit: (event: RunEvent) => void,
  ) {
    run.workers.add(this);
    this.berth = new Berth(run.plan, tools.reader, (text) => emit({ kind: 'notice', text }), run.warnings);
  }

  async work(): Promise<void> {
    const { queue, progress, workers, warnings, broken } = this.run;
    try {
      for (let planned; !progress.signal.aborted && (planned = this.upcoming ?? queue.take());) {
        this.upcoming = undefined;
        const station = broken.get(planned.suite) ?? (await this.berth.ready(this.run.progress));
        if (this.berth.startFailure && workers.size > 1 && !progress.signal.aborted) {
          warnings.push(
            `A worker got no desktop, and left its tests to the others. ${this.berth.startFailure.message}`,
          );
          return queue.putBack(planned);
        }
        await this.holding(planned.test.locks, () => this.runTest(planned, station));
      }
    } finally {
      workers.delete(this);
      await this.berth.close();
    }
  }

  /** Other runs on this machine wait too. All take locks in one order, so that none waits for ever. */
  private async holding(locks: readonly string[], work: () => Promise<void>): Promise<void> {
    const releases: (() => Promise<void>)[] = [];
    try {
      for (const name of [...new Set(locks.map((each) => each.toLowerCase()))].sort()) {
        const tell = (): void => this.emit({ kind: 'notice', text: `Waiting for the lock "${name}"` });
        releases.push(await takeLock(statePath('locks', name), this.run.progress, tell));
      }
      await work();
    } catch (error) {
      if (!hasCode(error, 'INTERRUPTED')) throw error;
    } finally {
      for (const release of releases) await release();
    }
  }

  private async runTest(planned: PlannedTest, first: Station | DeskhandError): Promise<void> {
    const result = this.run.results.get(planned)!;
    const [calls, tokens] = [callsOf(this.tools.models), tokensOf(this.tools.models)];
    for (let station = first, number = 1; ; station = await this.berth.ready(this.run.progress), number++) {
      this.emit({ kind: 'test-started', file: result.file, name: result.name, attempt: number });
      if (!(station instanceof DeskhandError)) {
        if (await this.attempt(planned, result, station)) continue;
        break;
      }
      result.attempts.push(notRun(station, this.run.plan.secrets));
      if (station !== this.berth.startFailure || this.berth.hasGivenUp || number > this.run.options.retries) break;
    }
    const { status } = decidingAttempt(result)!;
    result.status = isGreen(status) && result.attempts.length > 1 ? 'flaky' : status;
    result.durationMs = result.attempts.reduce((sum, { durationMs }) => sum + durationMs, 0);
    result.modelCalls = callsOf(this.tools.models, calls);
    result.tokens = tokensOf(this.tools.models, tokens);
    result.values = {
      ...Object.fromEntries(planned.resumption?.values ?? []),
      ...valuesIn(result.attempts.at(-1)!.steps),
    };
    this.emit({ kind: 'test-ended', test: result });
  }

  /** Returns whether to try again. */
  private async attempt(planned: PlannedTest, result: TestResult, station: Station): Promise<boolean> {
    const { options, learning, recording, progress, queue, broken } = this.run;
    const [{ suite }, { desktop }] = [planned, station];
    const recorder = recording && new Recorder(recording, hiddenIn(this.run, [suite]), station.curtain);
    const tokensBefore = tokensOf(this.tools.models);
    const number = result.attempts.length + 1;
    const { tools, berth, emit } = this;
    const attempt = new TestAttempt({ ...options, tools, station, recorder, number, progress, emit }, planned);
    await attempt.run(!berth.prepared);
    berth.prepared = true;
    const willRetry = (): boolean => number <= options.retries && mayRetry(attempt) && !progress.signal.aborted;
    const isSpoilt = !!attempt.failedHook || attempt.mayBeFrozen || !desktop.screen.alive;
    const leaving = isSpoilt || willRetry() || suite.isolation === 'test' || !(this.upcoming ??= queue.takeFrom(suite));
    if (leaving) await attempt.cleanUp('afterAll');
    const outcome = await resultOf(attempt, this.run.warnings);
    const { durationMs } = outcome;
    result.attempts.push(outcome);
    await learning.take(attempt, result);
    const { input, output } = tokensOf(this.tools.models, tokensBefore);
    await recorder?.finish(`${planned.id}-${number}.jsonl`, {
      ending: attempt.ending,
      trial: {
        ...{ testId: planned.id, name: result.name, attempt: number, status: outcome.status, durationMs },
        ...{ modelCalls: attempt.modelCalls, tokens: input + output, recoveries: attempt.state.trace.recoveries },
        confidence: confidenceIn(outcome.steps),
        fingerprints: fingerprintsOf(this.run, planned),
        geometry: `${desktop.os} ${desktop.screen.size.width}x${desktop.screen.size.height}`,
      },
    });
    if (leaving) await berth.leave(attempt.mayBeFrozen);
    if (willRetry()) return true;
    // A login that fails would fail for every test, and could lock the account.
    if (attempt.failedHook === 'beforeAll' && attempt.error!.fault !== 'infrastructure')
      broken.set(
        suite,
        new DeskhandError(
          attempt.error!.code,
          `Not run, because beforeAll failed. ${attempt.error!.message}`,
          outcome.error!.position,
        ),
      );
    return false;
  }
}

function mayRetry({ error, mayHaveLanded }: TestAttempt): boolean {
  return (error?.fault === 'failed' || error?.fault === 'infrastructure') && !mayHaveLanded;
}
