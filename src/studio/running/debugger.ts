import type { LiveDesktop } from '../../authoring/live.ts';
import type { StepAddress, SuiteSource } from '../../authoring/suite-source.ts';
import { asDeskhandError, DeskhandError } from '../../core/errors.ts';
import { Progress } from '../../core/progress.ts';
import { describeAction } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { HOOKS, type Hook, type Test } from '../../language/suite.ts';
import { placedFailure } from '../../runner/attempt-result.ts';
import { ownerOfHook, type TestAttempt } from '../../runner/attempt.ts';
import type { Failure, Status } from '../../runner/results.ts';

export interface PlannedStep {
  address: StepAddress;
  step: Step;
  /** As it will run, which is as it is written until a person edits it. */
  text: string;
  outcome?: 'passed' | 'skipped';
}

interface Listener {
  changed(): void;
  passed(planned: PlannedStep): void;
}

const ALTERED = 'It reached the end, but not as it is written. Run it again for a verdict.';
const isCleanUp = (hook?: Hook): boolean => hook === 'after' || hook === 'afterAll';

const checksAloneOf = ({ position, checks, timeoutMs, holdMs, service }: Step): Step => ({
  position,
  checks,
  timeoutMs,
  holdMs,
  service,
});

/** Runs one test with its hooks, a step at a time. At a failure it stays, so that the step can be edited and tried again. */
export class Debugger {
  readonly plan: PlannedStep[];
  /** The index of the step that runs next. */
  next = 0;
  state: 'paused' | 'running' | 'ended' = 'paused';
  failure: Failure | undefined;
  /** Whether `failure` is that of the step that runs next, and not that of the test's end. */
  hasNextFailed = false;
  /** Once it has ended, it has one of these two. */
  verdict: Status | undefined;
  remark: string | undefined;
  /** No step has been changed, left out or tried again, and no person has acted. */
  isAsWritten = true;
  /** The action of the next step, as it is written, if that was carried out and only a check then failed. */
  sentAction: string | undefined;
  private isPausing = false;
  private work = Promise.resolve();
  private readonly stopper = new AbortController();

  private constructor(
    private readonly live: LiveDesktop,
    readonly source: SuiteSource,
    readonly test: Test,
    readonly attempt: TestAttempt,
    private readonly listener: Listener,
  ) {
    const planned = (steps: readonly Step[], hook?: Hook): PlannedStep[] =>
      steps.map((step, index) => {
        const address = { test: test.name, hook, index };
        return { address, step, text: source.textOf(address) ?? '' };
      });
    const ofHook = (hook: Hook): PlannedStep[] => planned(live.suite[hook], hook);
    this.plan = [
      ...HOOKS.filter((hook) => !isCleanUp(hook)).flatMap(ofHook),
      ...planned(test.steps),
      ...HOOKS.filter(isCleanUp).flatMap(ofHook),
    ];
  }

  static async start(
    live: LiveDesktop,
    source: SuiteSource,
    test: Test,
    progress: Progress,
    listener: Listener,
  ): Promise<Debugger> {
    const attempt = await live.begin(test.name, progress, () => listener.changed());
    await attempt.watchForTexts();
    return new Debugger(live, source, test, attempt, listener);
  }

  replaceNext(step: Step, text: string): void {
    Object.assign(this.plan[this.next]!, { step, text });
    this.isAsWritten = false;
  }

  /** Runs on to the end, or for one step. With `leftOut`, the next step is not run, and that says why. */
  go(extent: 'step' | 'all', leftOut?: string): void {
    if (this.state !== 'paused') return;
    if (leftOut ?? this.hasNextFailed) this.isAsWritten = false;
    this.state = 'running';
    this.isPausing = extent === 'step';
    this.failure = undefined;
    this.hasNextFailed = false;
    this.work = this.run(leftOut).finally(() => this.listener.changed());
  }

  pause(): void {
    this.isPausing = true;
  }

  noteInput(): void {
    this.sentAction = undefined;
    this.isAsWritten = false;
  }

  /** Ends the running step, and then cleans up as a failed test does. */
  async stop(): Promise<void> {
    this.isPausing = true;
    if (!isCleanUp(this.plan[this.next]?.address.hook))
      this.stopper.abort(new DeskhandError('INTERRUPTED', 'The test was stopped.'));
    await this.work;
    if (this.state === 'ended') return;
    this.state = 'running';
    this.attempt.stopWatchingForTexts();
    // A step of the clean-up that has failed may have sent its input, so it is not run again.
    const from = this.next + Number(this.hasNextFailed);
    const left = this.attempt.state.trace.steps.length > 0 ? this.plan.slice(from) : [];
    for (const hook of ['after', 'afterAll'] as const)
      await this.attempt.cleanUp(
        hook,
        left.flatMap(({ address, step }) => (address.hook === hook ? step : [])),
      );
    await this.end('Stopped.');
  }

  private async run(leftOut: string | undefined): Promise<void> {
    const from = this.next;
    try {
      do await this.runNext(this.next === from ? leftOut : undefined);
      while (this.next < this.plan.length && !this.isPausing);
    } catch (thrown) {
      const error = asDeskhandError(thrown);
      if (error.code !== 'INTERRUPTED') this.failure = placedFailure(this.attempt, error);
    }
    if (this.next < this.plan.length) this.state = 'paused';
    else await this.end(this.isAsWritten ? undefined : ALTERED);
  }

  private async runNext(leftOut: string | undefined): Promise<void> {
    const { attempt, live, test } = this;
    const planned = this.plan[this.next]!;
    const { hook, index } = planned.address;
    const ahead = this.plan.slice(this.next + 1).flatMap(({ address, step }) => (address.hook === hook ? step : []));
    const progress = new Progress(AbortSignal.any([attempt.options.progress.signal, this.stopper.signal]));
    if (!hook && index === 0) attempt.state.apply({ kind: 'start' });
    const action = describeAction(planned.step.action);
    const step = action === this.sentAction ? checksAloneOf(planned.step) : planned.step;
    const unmet = attempt.state.proof.unmet.length;
    this.sentAction = undefined;
    try {
      if (leftOut) await attempt.state.trace.skip(planned.step, leftOut, hook);
      else await live.step(attempt, step, ahead, hook ? ownerOfHook(live.suite, hook) : test.name, hook, progress);
    } catch (error) {
      const { proof, trace } = attempt.state;
      const isOwnCheck =
        proof.unmet.length > unmet && trace.detailOf(asDeskhandError(error))?.step === trace.steps.at(-1);
      const hasActed = step !== planned.step || !!trace.steps.at(-1)?.receipts.includes('executed');
      if (isOwnCheck && hasActed) this.sentAction = action;
      this.hasNextFailed = true;
      throw error;
    }
    planned.outcome = leftOut ? 'skipped' : 'passed';
    if (attempt.state.trace.steps.at(-1)?.status === 'passed') this.listener.passed(planned);
    this.next++;
    if (hook ?? ahead.length > 0) return;
    const error = await attempt.guard(async () => {
      await attempt.conclude();
      if (this.isAsWritten)
        attempt.finish('check', 'No check ran, so nothing shows that the app works.', test.position);
    });
    if (error) throw error;
  }

  private async end(remark?: string): Promise<void> {
    if (remark) await this.live.abandon(this.attempt, remark);
    else this.verdict = (await this.live.end(this.attempt)).status;
    this.remark = remark;
    this.state = 'ended';
  }
}
