import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { Services } from '../engine/context.ts';
import { AllowedProcesses } from '../engine/gate/processes.ts';
import { mayRepeat } from '../engine/proof/status.ts';
import { Redactor } from '../engine/screen/redactor.ts';
import type { Suite } from '../language/suite.ts';
import { openDesktop, providerOf } from '../vm/providers.ts';
import { addAttempt, resultOf, untried } from './attempt-result.ts';
import { TestAttempt, type AttemptOptions } from './attempt.ts';
import type { TestResult } from './results.ts';
import type { Run } from './run.ts';
import type { PlannedTest } from './selection.ts';
import { trialOf } from './trial.ts';

const STARTS_IN_A_ROW = 3; // For a desktop that has started before. One that never has gets a single try.

export interface TestOptions extends AttemptOptions {
  /** In place of the run's, for `${run.id}`. */
  runId?: string;
  /** In place of the suite's. */
  beforeAll?: (attempt: TestAttempt) => Promise<void>;
}

/** One desktop, and the tests that take turns on it. Suites, the library, Vitest and `serve` all go through this. */
export class DesktopSession {
  startFailure: DeskhandError | undefined;
  private current: Pick<Services, 'desktop' | 'processes' | 'redactor'> | undefined;
  /** What beforeAll extracted or captured, once it has run on this desktop. In a serial suite, also what the tests did. */
  private prepared: Map<string, string> | undefined;
  private startsLeft = 1;
  private turn: Promise<void> = Promise.resolve();
  private endTurn = (): void => undefined;
  private isClosed = false;
  /** The ids of the tests that must not be tried again. */
  private readonly unrepeatable = new Set<string>();

  constructor(readonly run: Run) {
    run.desktops++;
  }

  get isAlive(): boolean {
    return !!this.current?.desktop.screen.alive;
  }

  get hasGivenUp(): boolean {
    return !!this.startFailure && this.startsLeft <= 0 && !this.run.settings.keepsTrying;
  }

  /** Starts a desktop if there is none. Returns why the suite's tests cannot run, if they cannot. */
  async ready(suite: Suite, progress: Progress): Promise<DeskhandError | undefined> {
    const { environment, broken, listener, shared } = this.run;
    if (broken.has(suite) || this.isAlive) return broken.get(suite);
    if (this.hasGivenUp) return this.startFailure;
    await this.stopDesktop();
    const starting = providerOf(environment.desktop).isExternal ? 'Connecting' : 'Starting a desktop';
    const { keptAs } = environment;
    listener.notify?.(keptAs ? `Using the desktop that "vm start" keeps as ${keptAs}, as it was left` : starting);
    try {
      const desktop = await openDesktop(environment.desktop, environment.env, 'drive', progress);
      if (desktop.warning) listener.warn(desktop.warning);
      this.current = {
        desktop,
        processes: new AllowedProcesses(),
        redactor: new Redactor(shared.reader, shared.secrets),
      };
      this.startsLeft = STARTS_IN_A_ROW;
      this.startFailure = undefined;
    } catch (error) {
      this.startsLeft--;
      this.startFailure = asDeskhandError(error);
    }
    return this.startFailure;
  }

  /** Waits for the test before it, and runs beforeAll on a new desktop. Unless it rejects, `end` must follow. */
  async begin(planned: PlannedTest, options: TestOptions): Promise<TestAttempt> {
    await this.takeTurn();
    const refusal = this.refusalOf(planned, options) ?? (await this.ready(planned.suite, options.progress));
    if (refusal) {
      this.endTurn();
      throw refusal;
    }
    const { shared } = this.run;
    const policy = { ...shared.policy, runId: options.runId ?? shared.policy.runId };
    const services = { ...shared, ...this.current!, policy, models: this.run.newModels() };
    const attempt = new TestAttempt(this.run, planned, options, services, new Map(this.prepared));
    this.run.listener.began?.(services.desktop);
    // What crashed after an earlier test had ended is no failure of this one.
    await attempt.guard(async () => {
      while (await services.desktop.guest?.takeCrash(options.progress));
    });
    const { beforeAll = () => attempt.hook('beforeAll') } = options;
    if (!this.prepared && !planned.resumption) await attempt.guard(() => beforeAll(attempt), 'beforeAll');
    this.prepared ??= new Map(attempt.found);
    return attempt;
  }

  /**
   * Adds the attempt to `result`, and takes in what it taught. The desktop is given up, after afterAll, if `isLast`
   * or if the attempt has left it unfit for another test.
   */
  async end(attempt: TestAttempt, isLast = false, result = untried(attempt.planned)): Promise<TestResult> {
    const { suite, id } = attempt.planned;
    const { run } = this;
    try {
      const isLeaving =
        isLast ||
        attempt.options.stop?.aborted ||
        (suite.serial && !!attempt.error) ||
        attempt.hasLeftDesktopUnfit ||
        attempt.willRetry ||
        suite.isolation === 'test';
      if (isLeaving) await attempt.cleanUp('afterAll');
      const outcome = await resultOf(attempt);
      addAttempt(result, outcome, attempt.services.models);
      const vars = [...attempt.vars].map(([name, text]) => [name, run.hidden.scrub(text)] as const);
      if (vars.length > 0) result.vars = Object.fromEntries(vars);
      run.shared.cache.save();
      await run.learning.take(attempt.state, attempt.blamed, result).catch(run.fail);
      const { fault, healed, receipts, missing, unmet } = attempt.state.proof;
      const end = attempt.recorder && {
        ending: { fault, healed, receipts, missing, unmet },
        trial: trialOf(attempt, run.environment, outcome),
      };
      await attempt.recorder?.finish(`${id}-${attempt.number}.jsonl`, end).catch(run.fail);
      if (!mayRepeat(attempt.state.proof)) this.unrepeatable.add(id);
      // A login that fails would fail for every test, and could lock the account.
      if (
        attempt.failedHook === 'beforeAll' &&
        fault !== 'infrastructure' &&
        !attempt.willRetry &&
        !run.settings.keepsTrying
      ) {
        const { code, message } = attempt.hookError!;
        run.broken.set(
          suite,
          new DeskhandError(code, `Not run, because beforeAll failed. ${message}`, outcome.error!.position),
        );
      }
      if (suite.serial) this.prepared = new Map(attempt.found);
      if (isLeaving) await this.releaseDesktop(attempt.mayBeFrozen);
      return result;
    } finally {
      this.endTurn();
    }
  }

  /** The next test gets a new desktop, or where there can be none, the hooks again. */
  async releaseDesktop(mayBeFrozen = false): Promise<void> {
    this.prepared = undefined;
    // Connecting again would not make a borrowed desktop any cleaner, and can crash Apple's server.
    if (!this.current?.desktop.borrowed || mayBeFrozen) await this.stopDesktop();
  }

  async close(): Promise<void> {
    await this.takeTurn();
    this.isClosed = true;
    await this.stopDesktop().finally(this.endTurn);
  }

  private async takeTurn(): Promise<void> {
    let endTurn = (): void => undefined;
    const earlier = this.turn;
    this.turn = new Promise((resolve) => (endTurn = resolve));
    await earlier;
    this.endTurn = endTurn;
  }

  private refusalOf({ id }: PlannedTest, { number = 1 }: TestOptions): DeskhandError | undefined {
    if (this.isClosed) return new DeskhandError('BAD_OPTION', 'The session is closed. Open another.');
    const problem = 'The last try sent input that is irreversible or in doubt, so the test is not tried again.';
    return number > 1 && this.unrepeatable.has(id)
      ? new DeskhandError('REFUSED', `${problem} Look at the app's state.`)
      : undefined;
  }

  private async stopDesktop(): Promise<void> {
    const desktop = this.current?.desktop;
    this.current = undefined;
    this.prepared = undefined;
    await desktop?.close().catch((error: unknown) => this.run.listener.warn(messageOf(error)));
  }
}
