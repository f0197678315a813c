import type { LiveDesktop } from '../authoring/live.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import { scrubbedStep } from '../engine/trace/record.ts';
import type { Step } from '../language/step.ts';
import { HOOKS, type Hook, type Test } from '../language/suite.ts';
import { ownerOfHook, type TestAttempt } from '../runner/attempt.ts';
import { asFailure, type Failure } from '../runner/results.ts';

export interface PlannedStep {
  step: Step;
  hook?: Hook;
}

/** Runs one test with its hooks, a step at a time. At a failure it stays, so that the step can be edited and tried again. */
export class Debugger {
  readonly plan: PlannedStep[];
  /** The index of the step that runs next. */
  next = 0;
  state: 'paused' | 'running' | 'ended' = 'paused';
  failure: Failure | undefined;
  /** Once it has ended. */
  verdict = '';
  private isPausing = false;
  /** A step has failed or been changed, or a person has acted, so the end says nothing about the test as it is written. */
  private isAltered = false;
  private work = Promise.resolve();

  private constructor(
    private readonly live: LiveDesktop,
    readonly test: Test,
    readonly attempt: TestAttempt,
    private readonly stopper: AbortController,
    private readonly changed: () => void,
  ) {
    const stepsOf = (hook: Hook): PlannedStep[] => live.suite[hook].map((step) => ({ step, hook }));
    this.plan = [
      ...HOOKS.slice(0, 2).flatMap(stepsOf),
      ...test.steps.map((step) => ({ step })),
      ...HOOKS.slice(2).flatMap(stepsOf),
    ];
  }

  static async start(live: LiveDesktop, test: Test, changed: () => void): Promise<Debugger> {
    const stopper = new AbortController();
    const attempt = await live.begin(test.name, new Progress(stopper.signal), changed);
    await attempt.watchForTexts();
    return new Debugger(live, test, attempt, stopper, changed);
  }

  get records(): StepRecord[] {
    return this.attempt.state.trace.steps.map((step) => scrubbedStep(step, this.attempt.services.secrets));
  }

  /** Runs on to the end, or for one step. `edited` takes the place of the next step. */
  go(extent: 'step' | 'all', edited?: Step): void {
    if (this.state !== 'paused') return;
    if (edited) {
      this.plan[this.next]!.step = edited;
      this.isAltered = true;
    }
    this.state = 'running';
    this.isPausing = extent === 'step';
    this.failure = undefined;
    this.work = this.run().finally(this.changed);
  }

  skip(): void {
    if (this.state !== 'paused' || this.next >= this.plan.length - 1) return;
    this.isAltered = true;
    this.failure = undefined;
    this.next++;
  }

  pause(): void {
    this.isPausing = true;
  }

  noteInput(): void {
    this.isAltered = true;
  }

  async stop(): Promise<void> {
    this.stopper.abort(new DeskhandError('INTERRUPTED', 'The test was stopped.'));
    await this.work;
    if (this.state !== 'ended') await this.end('Stopped.');
  }

  private async run(): Promise<void> {
    try {
      do await this.runNext();
      while (this.next < this.plan.length && !this.isPausing);
    } catch (thrown) {
      const error = asDeskhandError(thrown);
      const { services, state } = this.attempt;
      const step = state.trace.detailOf(error)?.step?.text;
      this.failure = { ...asFailure(error), message: services.secrets.scrub(error.message), step };
      this.isAltered = true;
    }
    if (this.next < this.plan.length) this.state = 'paused';
    else
      await this.end(
        this.isAltered ? 'It reached the end, but not as it is written. Run it again for a verdict.' : undefined,
      );
  }

  private async runNext(): Promise<void> {
    const { attempt, live, test } = this;
    const { step, hook } = this.plan[this.next]!;
    const isFirst = this.plan.findIndex((each) => !each.hook) === this.next;
    const later = this.plan.slice(this.next + 1);
    if (isFirst) attempt.state.apply({ kind: 'start' });
    const ahead = later.filter((each) => each.hook === hook).map((each) => each.step);
    await live.step(attempt, step, ahead, hook ? ownerOfHook(live.suite, hook) : test.name, hook);
    this.next++;
    if (hook ?? ahead.length > 0) return;
    const error = await attempt.guard(async () => {
      await attempt.conclude();
      attempt.finish('check', 'No check ran, so nothing shows that the app works.', test.position);
    });
    if (error) throw error;
  }

  private async end(verdict?: string): Promise<void> {
    if (verdict) await this.live.abandon(this.attempt, verdict);
    const status = verdict ?? (await this.live.end(this.attempt)).status;
    this.state = 'ended';
    this.verdict = this.failure && this.next === this.plan.length ? 'failed' : status;
  }
}
