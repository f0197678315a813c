import { basename, join } from 'node:path';
import { Attempt } from '../agent/attempt.ts';
import type { Context, Station, Tools } from '../agent/context.ts';
import { isInDoubt, type Ending } from '../agent/ending.ts';
import type { Witness } from '../agent/events.ts';
import { followedBy } from '../agent/flows/irreversible.ts';
import { runStep, runSteps, skipStep } from '../agent/steps.ts';
import type { StepEvent } from '../agent/trace.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { formatDuration, Progress } from '../core/progress.ts';
import { templatesOf } from '../language/step-templates.ts';
import { describeStep } from '../language/step-text.ts';
import type { Hook, Suite } from '../language/suite.ts';
import { Scope, variablesIn } from '../language/variables.ts';
import { anchorNamesInSuite } from '../playbook/anchor-names.ts';
import type { Outcome } from '../playbook/outcomes.ts';
import type { Recorder } from '../recording/recorder.ts';
import { Album } from './album.ts';
import { scrubbedEvent } from './attempt-result.ts';
import type { PlannedTest } from './plan.ts';
import { folderOf } from './results.ts';

export interface Setting {
  tools: Tools;
  station: Station;
  recorder?: Recorder;
  out: string;
  /** "failure": only the frame that a failure happened on. */
  screenshots: boolean | 'failure';
  /** 1 for the first try. */
  number: number;
  vars: ReadonlyMap<string, string>;
  progress: Progress;
  emit: (event: StepEvent) => void;
}

/** What baselines made in a hook are filed under. */
export const ownerOfHook = (suite: Suite, hook: Hook): string => `${hook} in ${basename(suite.file)}`;

/** One try at one test, with its hooks. It keeps the first error, and throws none. */
export class TestAttempt {
  readonly state: Attempt;
  readonly startedAt = performance.now();
  /** Relative to `out`. */
  readonly folder: string;
  readonly album: Album | undefined;
  error: DeskhandError | undefined;
  failedHook: Hook | undefined;
  modelCalls = 0;
  private readonly found = new Map<string, string>();
  /** The flows that the error counts against. */
  blamed: Outcome[] = [];

  constructor(
    readonly setting: Setting,
    readonly planned: PlannedTest,
  ) {
    const { station, recorder, tools, out, screenshots, number } = setting;
    this.folder = folderOf({ id: planned.id, name: planned.test.name });
    if (screenshots === true && planned.suite.screenshots)
      this.album = new Album(out, `${this.folder}/frames/${number}-`, station.curtain);
    const emit = (event: StepEvent): void => setting.emit(scrubbedEvent(event, tools.secrets));
    const witness: Witness = (event) => recorder?.witness(event, this.state.trace.running?.text);
    this.state = new Attempt(station.desktop.screen, emit, witness, this.album);
    const { modelCalls } = planned.suite.budget;
    const admit = (): void => {
      if (this.modelCalls >= modelCalls)
        throw new DeskhandError(
          'BUDGET_SPENT',
          `The test has used its budget of ${count(modelCalls, 'model call')}. Raise "budget.modelCalls" in the suite.`,
        );
      this.modelCalls++;
    };
    for (const model of Object.values(tools.models))
      model.overseer = { admit, witness: (consultation) => witness({ kind: 'consultation', consultation }) };
  }

  get ending(): Ending {
    return { fault: this.error?.fault, healed: this.state.trace.healed, receipts: this.state.receipts };
  }

  get mayBeFrozen(): boolean {
    return this.error?.code === 'VNC_TIMEOUT' || this.error?.code === 'INPUT_UNCERTAIN';
  }

  /** If so, the test must not be tried again. */
  get mayHaveLanded(): boolean {
    return this.state.sentIrreversible || this.state.receipts.some(isInDoubt);
  }

  /** `inCode` stands in for the suite's beforeAll. */
  async prepare(isFirstOnDesktop: boolean, inCode?: () => Promise<void>): Promise<void> {
    const { station, progress } = this.setting;
    if (isFirstOnDesktop) {
      await (inCode ? this.guarded('beforeAll', inCode) : this.hook('beforeAll', progress));
      station.prepared = new Map(this.found);
    } else for (const [name, value] of station.prepared) this.found.set(name, value);
  }

  async run(isFirstOnDesktop: boolean): Promise<void> {
    const { test, resumption } = this.planned;
    const { progress } = this.setting;
    if (resumption) return void (await this.guarded(undefined, () => this.steps(progress)));
    await this.prepare(isFirstOnDesktop);
    if (this.error) return;
    const body = async (limited: Progress): Promise<void> => {
      await this.hook('before', limited);
      if (!this.error) await this.guarded(undefined, () => this.steps(limited));
    };
    const late = (): DeskhandError =>
      new DeskhandError('TIMEOUT', `The test did not end within its timeout of ${formatDuration(test.timeoutMs!)}.`);
    await (test.timeoutMs
      ? this.guarded(undefined, () => progress.within(test.timeoutMs!, late, body))
      : body(progress));
    await this.cleanUp('after');
  }

  /** Runs after a failure too. Its `host` steps run whatever has become of the desktop, the run or the steps before them. */
  async cleanUp(hook: 'after' | 'afterAll'): Promise<void> {
    const { station, progress } = this.setting;
    const { suite } = this.planned;
    let hasFailed = false;
    for (const [index, step] of this.planned.resumption ? [] : suite[hook].entries()) {
      const onHost = step.action?.kind === 'host';
      const canSee = station.desktop.screen.alive && !progress.signal.aborted;
      if (!onHost && (hasFailed || !canSee)) {
        if (!hasFailed && !this.error)
          await this.guarded(hook, () =>
            station.desktop.screen.confirmAlive(progress).then(() => progress.signal.throwIfAborted()),
          );
        continue;
      }
      const isDone = await this.guarded(hook, async () => {
        const context = await this.contextFor(ownerOfHook(suite, hook), onHost ? new Progress() : progress);
        const { typed, shown } = templatesOf(step);
        const unset = [...typed, ...shown].flatMap(variablesIn).find((name) => !context.scope.has(name));
        if (unset)
          return this.state.trace.skip(
            { text: describeStep(step), position: step.position, hook },
            `No step has set \${${unset}}.`,
          );
        // Without a screen its checks cannot be made. One that is conditional fails, rather than run unasked.
        const blind = { ...step, checks: [] };
        await runStep(await followedBy(context, suite[hook].slice(index + 1)), canSee ? step : blind, hook);
      });
      hasFailed ||= !isDone;
    }
    await this.guarded(hook, () => Promise.resolve(this.state.turnPage('end of test')));
  }

  private async steps(progress: Progress): Promise<void> {
    const { test, resumption } = this.planned;
    const context = await this.contextFor(test.name, progress);
    const checksBefore = this.state.ownChecks;
    for (const [name, value] of resumption?.values ?? []) this.found.set(name, value);
    for (const step of test.steps.slice(0, resumption?.index ?? 0))
      await skipStep(context, step, 'It is before --from.');
    await runSteps(context, test.steps.slice(resumption?.index));
    this.state.turnPage('end of test');
    if (this.state.ownChecks === checksBefore)
      throw new DeskhandError(
        'NO_PROOF',
        'Every step with a check was skipped, so nothing shows that the app works. Add a check that always runs.',
        test.position,
      );
  }

  private hook(hook: 'beforeAll' | 'before', progress: Progress): Promise<boolean> {
    const { suite } = this.planned;
    return this.guarded(hook, async () => {
      await runSteps(await this.contextFor(ownerOfHook(suite, hook), progress), suite[hook], hook);
    });
  }

  /** Like `guarded`, but it rejects too. */
  async insist(work: () => Promise<void>): Promise<void> {
    const earlier = this.error;
    let own: unknown;
    const noting = (): Promise<void> => work().catch((error: unknown) => Promise.reject((own = error) as Error));
    if (!(await this.guarded(undefined, noting))) throw earlier ? own : this.error;
  }

  /** Returns whether it went well. */
  async guarded(hook: Hook | undefined, work: () => Promise<void>): Promise<boolean> {
    const { state } = this;
    try {
      await work();
      return true;
    } catch (thrown) {
      let error = asDeskhandError(thrown);
      const step = state.trace.sceneOf(error)?.step;
      // Whatever failed as the desktop died says nothing about the app.
      if (error.fault === 'failed' && !this.setting.station.desktop.screen.alive)
        error = new DeskhandError('VNC_CLOSED', `The desktop has gone. ${error.message}`);
      if (this.error && step && hook) state.trace.warn(step, `The clean-up failed too. ${error.message}`);
      if (!this.error || error.code === 'INPUT_UNCERTAIN') this.error = error;
      this.failedHook ??= hook;
      if (error.fault === 'failed') this.blamed.push(...[...state.atStake].map(({ failure }) => failure));
      state.atStake.clear();
      state.claims.abandon();
      return false;
    }
  }

  async contextFor(owner: string, progress: Progress): Promise<Context> {
    const { tools, station, vars } = this.setting;
    const { suite, id, test } = this.planned;
    const { service, timeoutMs } = suite;
    const playbook = await tools.memory.store.load(service);
    const scope = Scope.of(
      [...suite.vars, ...vars, ['run.id', tools.policy.runId], ['test.id', id]],
      suite.secrets,
      this.found,
    );
    const heal = suite.heal && playbook.heal;
    return {
      ...tools,
      ...station,
      suite,
      attempt: this.state,
      owner,
      service,
      playbook,
      anchorNames: anchorNamesInSuite(suite, [test]),
      scope,
      timeoutMs,
      heal,
      references: [],
      reserved: [],
      checksAhead: [],
      folder: join(this.setting.out, this.folder),
      progress,
    };
  }
}
