import type { Tools } from '../agent/context.ts';
import type { StepEvent } from '../agent/trace.ts';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { osOf } from '../language/desktop-config.ts';
import { callsOf } from '../models/model.ts';
import { startDesktop } from '../vm/start.ts';
import { notRun, resultOf, scrubbed } from './attempt-result.ts';
import { TestAttempt } from './attempt.ts';
import type { Learning } from './learning.ts';
import type { Plan, PlannedTest, RunOptions } from './plan.ts';
import { isGreen, type AttemptResult, type RunEvent, type TestResult } from './results.ts';

export interface Run {
  options: RunOptions;
  plan: Plan;
  learning: Learning;
  progress: Progress;
  warnings: string[];
  emit(event: RunEvent): void;
}

/** Runs tests one after another, on one desktop at a time. */
export class Worker {
  private desktop: Desktop | undefined;
  /** Whether the suite's beforeAll has run on the desktop. */
  private prepared = false;
  private startFailure: DeskhandError | undefined;

  constructor(
    private readonly run: Run,
    private readonly tools: Tools,
  ) {}

  /** `batch` holds tests of one suite, which share a desktop while it stays sound. */
  async runBatch(batch: readonly PlannedTest[]): Promise<TestResult[]> {
    const results: TestResult[] = [];
    const suiteState: { broken?: DeskhandError } = {};
    for (const planned of batch) {
      const { id, suite, test } = planned;
      const result: TestResult = {
        id,
        file: suite.file,
        line: test.position.line,
        name: test.name,
        service: suite.service,
        status: 'skipped',
        durationMs: 0,
        modelCalls: callsOf({}),
        attempts: [],
      };
      results.push(result);
      if (this.run.progress.signal.aborted || (suite.os && suite.os !== (osOf(this.run.plan.desktop) ?? suite.os)))
        continue;
      const calls = callsOf(this.tools.models);
      await this.runTest(planned, result, planned === batch.at(-1), suiteState);
      const last = result.attempts.at(-1)!;
      result.status = isGreen(last.status) && result.attempts.length > 1 ? 'flaky' : last.status;
      result.durationMs = result.attempts.reduce((sum, { durationMs }) => sum + durationMs, 0);
      result.modelCalls = callsOf(this.tools.models, calls);
      this.run.emit({ kind: 'test-ended', test: result });
    }
    return results;
  }

  async close(): Promise<void> {
    const { desktop } = this;
    [this.desktop, this.prepared] = [undefined, false];
    await desktop?.close().catch((error: unknown) => this.run.warnings.push(messageOf(error)));
  }

  private async runTest(
    planned: PlannedTest,
    result: TestResult,
    isLast: boolean,
    suiteState: { broken?: DeskhandError },
  ): Promise<void> {
    const { options, plan, learning, progress } = this.run;
    for (let number = 1; ; number++) {
      const desktop = suiteState.broken ?? (await this.readyDesktop());
      this.run.emit({ kind: 'test-started', file: result.file, name: result.name, attempt: number });
      if (desktop instanceof DeskhandError) return void result.attempts.push(notRun(desktop, plan.secrets));

      const start = performance.now();
      const emit = (event: StepEvent): void =>
        this.run.emit({
          ...event,
          step: scrubbed(event.step, plan.secrets),
          ...(event.kind === 'warning' && { text: plan.secrets.scrub(event.text) }),
        });
      const attempt = new TestAttempt({ tools: this.tools, desktop, vars: options.vars, progress, emit }, planned);
      await attempt.run(!this.prepared);
      this.prepared = true;
      const willRetry = (): boolean => number <= options.retries && mayRetry(attempt) && !progress.signal.aborted;
      const isSpoilt =
        !!attempt.failedHook ||
        attempt.error?.fault === 'uncertain' ||
        !desktop.screen.alive ||
        attempt.error?.code === 'VNC_TIMEOUT';
      const leaving = isLast || isSpoilt || willRetry();
      if (leaving) await attempt.cleanUp('afterAll');
      attempt.state.end();

      const durationMs = Math.round(performance.now() - start);
      const outcome: AttemptResult = await resultOf(attempt, {
        planned,
        number,
        durationMs,
        lastFrame: desktop.screen.last,
        out: options.out,
        secrets: plan.secrets,
      });
      result.attempts.push(outcome);
      await learning.take(attempt, result);
      if (leaving) await this.leaveDesktop(attempt.error);
      if (willRetry()) continue;
      // A login that fails would fail for every test, and could lock the account.
      if (attempt.failedHook === 'beforeAll' && attempt.error!.fault !== 'infrastructure')
        suiteState.broken = new DeskhandError(
          attempt.error!.code,
          `Not run, because beforeAll failed. ${attempt.error!.message}`,
          outcome.error!.position,
        );
      return;
    }
  }

  private async readyDesktop(): Promise<Desktop | DeskhandError> {
    if (this.desktop?.screen.alive) return this.desktop;
    if (this.startFailure) return this.startFailure;
    await this.close();
    this.run.emit({ kind: 'desktop-starting' });
    try {
      return (this.desktop = await startDesktop(this.run.plan.desktop, this.run.plan.env, this.run.progress));
    } catch (error) {
      return (this.startFailure = asDeskhandError(error));
    }
  }

  /** Connecting again would not make a desktop of someone else's any cleaner, and can crash Apple's server. */
  private async leaveDesktop(error: DeskhandError | undefined): Promise<void> {
    this.prepared = false;
    const mayBeFrozen = error?.code === 'VNC_TIMEOUT' || error?.code === 'INPUT_UNCERTAIN';
    if (this.run.plan.desktop.provider !== 'vnc' || mayBeFrozen) await this.close();
  }
}

function mayRetry({ error, state }: TestAttempt): boolean {
  return (error?.fault === 'failed' || error?.fault === 'infrastructure') && !state.sentIrreversible;
}
