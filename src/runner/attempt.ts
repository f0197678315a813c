import { basename, join } from 'node:path';
import { clock } from '../core/clock.ts';
import { asDeskhandError, DeskhandError, type SourcePosition } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { formatDuration, Progress, type Expiry } from '../core/progress.ts';
import { AttemptState } from '../engine/attempt.ts';
import type { Context, Scope, Services } from '../engine/context.ts';
import type { Needs } from '../engine/proof/events.ts';
import { mayRepeat } from '../engine/proof/status.ts';
import { followedBy } from '../engine/step/ahead.ts';
import { runStep, runSteps } from '../engine/step/run.ts';
import { scrubbedEvent, type StepEvent } from '../engine/trace/record.ts';
import { Trace } from '../engine/trace/trace.ts';
import { NeverWatch } from '../engine/watch/never.ts';
import { templatesOf } from '../language/step.ts';
import type { Hook, Suite } from '../language/suite.ts';
import { Variables, variablesIn } from '../language/variables.ts';
import type { Conversation } from '../models/conversation.ts';
import { anchorNamesInSuite } from '../playbook/anchor-names.ts';
import type { Outcome } from '../playbook/outcomes.ts';
import { RunRecorder } from '../recording/recorder.ts';
import { FilmRecorder } from './film/film.ts';
import { folderOf } from './results.ts';
import type { Run } from './run.ts';
import { ScreenshotWriter } from './screenshots.ts';
import type { PlannedTest } from './selection.ts';

export interface AttemptOptions {
  out: string;
  vars: ReadonlyMap<string, string>;
  progress: Progress;
  /** 1 for the first try. */
  number?: number;
  /** It is tried again if it fails in a way that allows that. */
  hasTries?: boolean;
  /** False for steps that a person watches as they run. */
  isFilmed?: boolean;
  /** Ends the test's own steps. Unlike the end of `progress`, it leaves the clean-up to run. */
  stop?: AbortSignal;
  emit?: (event: StepEvent) => void;
}

const NO_CHECK_RAN =
  'Every step with a check was skipped, so nothing shows that the app works. Add a check that always runs.';

/** What baselines made in a hook are filed under. */
export const ownerOfHook = (suite: Suite, hook: Hook): string => `${hook} in ${basename(suite.file)}`;

/** One try at one test, with its hooks. It keeps the first error. */
export class TestAttempt {
  readonly state: AttemptState;
  readonly number: number;
  readonly startedAt = clock.now();
  /** Relative to `out`. */
  readonly folder: string;
  readonly screenshots: ScreenshotWriter | undefined;
  readonly film: FilmRecorder | undefined;
  readonly recorder: RunRecorder | undefined;
  /** The failures of flows that its errors count as. */
  readonly blamed: Outcome[] = [];
  error: DeskhandError | undefined;
  /** What ended the test after a `soft` check had failed. */
  errorAfterSoft: DeskhandError | undefined;
  failedHook: Hook | undefined;
  hookError: DeskhandError | undefined;
  modelCalls = 0;
  private watch: NeverWatch | undefined;

  constructor(
    readonly run: Run,
    readonly planned: PlannedTest,
    readonly options: AttemptOptions,
    readonly services: Services,
    /** What its steps have extracted or captured. */
    readonly found: Map<string, string>,
  ) {
    const { suite } = planned;
    const { desktop, secrets, redactor } = services;
    this.number = options.number ?? 1;
    this.folder = folderOf({ id: planned.id, name: planned.test.name });
    if (run.settings.screenshots === true && suite.screenshots) {
      this.screenshots = new ScreenshotWriter(options.out, `${this.folder}/frames/${this.number}-`, services);
      this.film =
        options.isFilmed === false || planned.withheld ? undefined : new FilmRecorder(services, () => run.hidden);
    }
    const redacted = suite.redact.map((name): [string, string] => [name, this.vars.get(name) ?? '']);
    run.hidden = run.hidden.including(redacted);
    this.recorder = run.recording && new RunRecorder(run.recording, secrets.including(redacted), redactor);
    const emit = (event: StepEvent): void => options.emit?.(scrubbedEvent(event, secrets));
    const trace = new Trace(desktop.screen, {
      emit,
      record: this.recorder?.record,
      screenshots: this.screenshots,
      film: this.film,
    });
    this.state = new AttemptState(desktop.screen, trace);
    const ended = (conversation: Conversation): void => trace.record({ kind: 'consultation', conversation });
    for (const model of Object.values(services.models))
      model.observer = { beforeCall: () => this.countModelCall(), ended };
  }

  /** The suite's variables, those of --var, and those of the test's row. */
  get vars(): Map<string, string> {
    const { suite, test } = this.planned;
    return new Map([...suite.vars, ...this.options.vars, ...(test.row?.values ?? [])]);
  }

  get mayBeFrozen(): boolean {
    return this.error?.code === 'VNC_TIMEOUT' || this.error?.code === 'INPUT_UNCERTAIN';
  }

  get hasLeftDesktopUnfit(): boolean {
    return !!this.failedHook || this.mayBeFrozen || !this.services.desktop.screen.alive;
  }

  get willRetry(): boolean {
    const { proof } = this.state;
    const hasTries = !!this.options.hasTries && !this.options.progress.signal.aborted;
    return hasTries && (proof.fault === 'failed' || proof.fault === 'infrastructure') && mayRepeat(proof);
  }

  /** A test of a suite, between its `before` and `after`. */
  async runAsWritten(): Promise<void> {
    const { test, resumption } = this.planned;
    if (this.error) return;
    await this.body(
      async (progress) => {
        await this.watchForTexts(progress);
        if (!resumption && (await this.guard(() => this.hook('before', progress), 'before'))) return;
        const context = await this.contextFor(test.name, progress);
        for (const [name, value] of resumption?.values ?? []) this.found.set(name, value);
        for (const step of test.steps.slice(0, resumption?.index ?? 0)) {
          this.state.countStatements(test.name, step.checks);
          await this.state.trace.skip(step, 'It is before --from.');
        }
        this.state.apply({ kind: 'start' });
        await runSteps(context, test.steps.slice(resumption?.index));
        await this.conclude();
        this.finish('check', NO_CHECK_RAN, test.position);
      },
      resumption ? undefined : test.timeoutMs,
    );
    await this.cleanUp('after');
  }

  /** The test's own work, unless beforeAll has failed. */
  async body(
    work: (progress: Progress) => Promise<void>,
    timeoutMs?: number,
    late = 'The test did not end within its timeout of',
  ): Promise<void> {
    const { stop, progress: outer } = this.options;
    const progress = stop ? new Progress(AbortSignal.any([outer.signal, stop])) : outer;
    const expiry: Expiry = ['TIMEOUT', `${late} ${formatDuration(timeoutMs ?? 0)}.`];
    if (!this.error) await this.guard(() => (timeoutMs ? progress.within(timeoutMs, expiry, work) : work(progress)));
    this.stopWatchingForTexts();
  }

  stopWatchingForTexts(): void {
    this.watch?.close();
  }

  /** Puts the `never` of the suite and the test in force. */
  async watchForTexts(progress = this.options.progress): Promise<void> {
    const { suite, test } = this.planned;
    const checks = [...(suite.never ?? []), ...(test.never ?? [])];
    if (checks.length > 0) this.watch = new NeverWatch(await this.contextFor(test.name, progress), checks);
  }

  /** After the last step: fails for the `soft` checks that did, and waits until every watch is over. */
  async conclude({ mustStay = false } = {}): Promise<void> {
    const { lastStep, softFailures } = this.state;
    if (softFailures[0]) throw softFailures[0];
    await lastStep?.conclude(mustStay);
    this.stopWatchingForTexts();
  }

  /** Ends the test's own steps. It throws `problem` if the proof lacks what the test `needs`. */
  finish(needs: Needs, problem = '', position?: SourcePosition): void {
    this.state.apply({ kind: 'end', needs });
    const { missing } = this.state.proof;
    if (missing === 'check' || missing === 'effect') throw new DeskhandError('NO_PROOF', problem, position);
  }

  async hook(hook: 'beforeAll' | 'before', progress = this.options.progress): Promise<void> {
    const { suite } = this.planned;
    await runSteps(await this.contextFor(ownerOfHook(suite, hook), progress), suite[hook], hook);
  }

  /** Runs after a failure too. Its `host` steps run whatever has become of the desktop, the run or the other steps. */
  async cleanUp(hook: 'after' | 'afterAll', steps = this.planned.suite[hook]): Promise<void> {
    const { screen } = this.services.desktop;
    const { progress } = this.options;
    const { suite, resumption } = this.planned;
    let hasFailed = false;
    for (const [index, step] of resumption ? [] : steps.entries()) {
      const onHost = step.action?.kind === 'host';
      const canSee = screen.alive && !progress.signal.aborted;
      const work = async (): Promise<void> => {
        // The step cannot run, and this throws the reason.
        if (!onHost && !canSee) return screen.confirmAlive(progress).then(() => progress.signal.throwIfAborted());
        const context = await this.contextFor(ownerOfHook(suite, hook), onHost ? new Progress() : progress);
        const unset = Object.values(templatesOf(step))
          .flat()
          .flatMap(variablesIn)
          .find((name) => !context.scope.variables.has(name));
        if (unset) return this.state.trace.skip(step, `No step has set \${${unset}}.`, hook);
        // Without a screen its checks cannot be made. One that is conditional fails, rather than run unasked.
        await runStep(await followedBy(context, steps.slice(index + 1)), canSee ? step : { ...step, checks: [] }, hook);
      };
      if (onHost || (!hasFailed && (canSee || !this.error))) hasFailed = !!(await this.guard(work, hook)) || hasFailed;
    }
    await this.guard(() => {
      this.state.apply({ kind: 'end', needs: 'nothing' });
      if (!this.error && this.state.softFailures[0]) throw this.state.softFailures[0];
    }, hook);
  }

  /** Notes the error that `work` throws, and returns it. */
  async guard(work: () => unknown, hook?: Hook): Promise<DeskhandError | undefined> {
    const { state } = this;
    try {
      return void (await work());
    } catch (thrown) {
      let error = asDeskhandError(thrown);
      const step = state.trace.detailOf(error)?.step;
      // Whatever failed as the desktop died says nothing about the app.
      if (error.fault === 'failed' && !this.services.desktop.screen.alive)
        error = new DeskhandError('VNC_CLOSED', `The desktop has gone. ${error.message}`);
      if (this.error && step && hook) state.trace.warn(step, `The clean-up failed too. ${error.message}`);
      // What follows a failed check may have failed because of it.
      const [soft] = error.fault === 'failed' ? state.softFailures : [];
      if (!this.error && soft && soft !== error) {
        step?.notes.push(error.message);
        this.errorAfterSoft = error;
      }
      if (!this.error || error.fault === 'uncertain') this.error = soft ?? error;
      if (hook && !this.failedHook) {
        this.failedHook = hook;
        this.hookError = error;
      }
      const blamed = state.lessons.takeBlame(state.proof);
      if (error.fault === 'failed') this.blamed.push(...blamed);
      state.apply({ kind: 'error', fault: error.fault });
      return error;
    }
  }

  async contextFor(owner: string, progress = this.options.progress): Promise<Context<Scope>> {
    const { suite, id, test } = this.planned;
    const { services, options } = this;
    const { service, timeoutMs } = suite;
    const playbook = await services.playbooks.store.load(service);
    const isForAllTests = [ownerOfHook(suite, 'beforeAll'), ownerOfHook(suite, 'afterAll')].includes(owner);
    const vars: [string, string][] = [
      ...(isForAllTests ? [...suite.vars, ...options.vars] : this.vars),
      ['run.id', services.policy.runId],
      ['test.id', id],
    ];
    const scope: Scope = {
      suite,
      owner,
      service,
      playbook,
      timeoutMs,
      progress,
      references: [],
      irreversible: false,
      origin: 'person',
      folder: join(options.out, this.folder),
      anchorNames: anchorNamesInSuite(suite, [test]),
      variables: Variables.of(vars, suite.secrets, this.found),
      holdMs: suite.holdMs,
      autoScroll: suite.autoScroll,
      strict: this.run.settings.strict || (test.strict ?? suite.strict ?? true),
      withheld: this.planned.withheld,
      // A repair would do the very thing that was withheld.
      mayHeal: suite.heal && playbook.heal && !this.planned.withheld,
      ahead: { checks: [], reserved: [] },
    };
    return { services, scope, attempt: this.state };
  }

  private countModelCall(): void {
    const budget = this.planned.suite.budget.modelCalls;
    const problem = `The test has used its budget of ${count(budget, 'model call')}.`;
    if (this.modelCalls >= budget)
      throw new DeskhandError('BUDGET_SPENT', `${problem} Raise "budget.modelCalls" in the suite.`);
    this.modelCalls++;
  }
}
