import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { asDeskhandError, DeskhandError, formatPosition, messageOf, type SourcePosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { Progress } from '../core/progress.ts';
import { object } from '../language/shapes.ts';
import { isolation, settings, suiteOf, type Suite } from '../language/suite.ts';
import { writeReports } from '../report/files.ts';
import { ownerOfHook, TestAttempt } from '../runner/attempt.ts';
import type { ScoreKeeper } from '../runner/learning.ts';
import { idOf } from '../runner/plan.ts';
import { REPORT_FILE } from '../runner/results-file.ts';
import { emptyResult, everyStep, failureOf } from '../runner/results.ts';
import { Session } from '../runner/session.ts';
import { Driver } from './desk.ts';
import { textsIn, treeOf } from './source.ts';
import type { Desk, SessionOptions } from './types.ts';

/** A test that code is in the middle of. */
export interface OpenTest {
  desk: Desk;
  /**
   * `failure` is what the code itself failed with, and `asserted` whether it has checks of its own. The `error` is
   * one that the code has not seen.
   */
  end(outcome: {
    failure?: string;
    asserted: boolean;
  }): Promise<{ error?: DeskhandError; screenshot?: string; report?: string }>;
}

/** What the library and the Vitest fixture share. */
export class CodeSession {
  private turn: Promise<void> = Promise.resolve();
  private readonly mayHaveLanded = new Set<string>();
  private isClosed = false;
  /** What beforeAll failed with. */
  private broken: unknown;

  private constructor(
    readonly engine: Session,
    private readonly suite: Suite,
    private readonly position: SourcePosition,
    private readonly options: SessionOptions & { out: string },
  ) {}

  static async open(options: SessionOptions, position: SourcePosition, isFirst?: ScoreKeeper): Promise<CodeSession> {
    const {
      vm,
      vnc,
      models,
      out = DEFAULT_OUT,
      frozen = false,
      allowIrreversible = false,
      allowHost = false,
      ...rest
    } = options;
    const tree = treeOf(
      { ...rest, beforeAll: undefined, vars: Object.fromEntries(textsIn(position, rest.vars)) },
      position,
    );
    const fields = object({ ...settings, isolation }, 'service').read(tree, 'The options');
    const suite = { ...suiteOf({ ...fields, tests: [] }, tree), unlisted: true as const };
    const engine = await Session.open(
      suite,
      {
        vm,
        vnc,
        models,
        out,
        frozen,
        allowIrreversible,
        allowHost,
        isFirst,
        warn: console.warn,
        screenshots: true,
        patience: 'limited',
      },
      (validator) => validator.suite(suite, new Map()),
    );
    return new CodeSession(engine, suite, position, { ...options, out });
  }

  /** Waits for the test before it. `number` is 1 for a first try. */
  async begin(name: string, number = 1): Promise<OpenTest> {
    let release = (): void => undefined;
    const earlier = this.turn;
    this.turn = new Promise((resolve) => (release = resolve));
    await earlier;
    try {
      const test = await this.start(name, number);
      return { desk: test.desk, end: (outcome) => test.end(outcome).finally(release) };
    } catch (error) {
      release();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.turn;
    if (this.isClosed) return;
    this.isClosed = true;
    await this.engine.close();
  }

  private async start(name: string, number: number): Promise<OpenTest> {
    const { engine, suite, position, options } = this;
    if (this.isClosed) throw new DeskhandError('BAD_OPTION', 'The session is closed. Open another.');
    // A login that fails would fail for every test, and could lock the account.
    if (this.broken)
      throw new DeskhandError('CHECK_FAILED', `Not run, because beforeAll failed. ${messageOf(this.broken)}`);
    if (number > 1 && this.mayHaveLanded.has(name))
      throw new DeskhandError(
        'REFUSED',
        "The last try sent input that is irreversible or in doubt, so the test is not tried again. Look at the app's state.",
      );
    const planned = { id: idOf(suite, name), suite, test: { name, position, steps: [], tags: [], locks: [] } };
    // Each test is a run of its own, so that workers share no file, and "baseline approve" can be given its folder.
    const out = join(options.out, 'tests', planned.id);
    if (number === 1) await rm(out, { recursive: true, force: true });
    const stopper = new AbortController();
    const attempt = await engine.begin(planned, {
      vars: new Map(),
      progress: new Progress(stopper.signal),
      number,
      out,
    });
    const unprepared = await this.prepare(attempt);
    if (unprepared) throw withScreen(unprepared, (await this.conclude(attempt)).screenshot);
    const [driver, checksBefore] = [new Driver(attempt, name), attempt.state.ownChecks];
    return {
      desk: driver.desk,
      end: async ({ failure, asserted }) => {
        const wasBusy = driver.isBusy;
        stopper.abort(new DeskhandError('INTERRUPTED', 'The test ended while this step was running.'));
        await driver.stop();
        const verdict = (): Promise<void> => {
          if (failure !== undefined) throw new DeskhandError('CHECK_FAILED', failure);
          if (wasBusy)
            throw new DeskhandError('NO_PROOF', 'The test ended while a step was running. Is an "await" missing?');
          // Code may catch a check that fails, but not one that leaves the app's state in doubt.
          if (attempt.error && (attempt.mayHaveLanded || attempt.error.fault !== 'failed')) throw attempt.error;
          attempt.state.turnPage('end of test');
          if (asserted || attempt.state.ownChecks > checksBefore) return Promise.resolve();
          throw new DeskhandError(
            'NO_PROOF',
            'The test has no check, so it could never fail. Add see, appears or expect.',
          );
        };
        const error = await attempt.insist(async () => verdict()).catch(asDeskhandError);
        return { ...(await this.conclude(attempt)), error: failure === undefined ? (error ?? undefined) : undefined };
      },
    };
  }

  /** Returns what beforeAll failed with. */
  private async prepare(attempt: TestAttempt): Promise<unknown> {
    const { berth } = this.engine;
    const driver = new Driver(attempt, ownerOfHook(this.suite, 'beforeAll'));
    let failure: unknown;
    const beforeAll = async (): Promise<void> => {
      await this.options.beforeAll?.(driver.desk).catch((error: unknown) => (failure = error));
      await driver.stop();
      if (failure) throw new DeskhandError('CHECK_FAILED', messageOf(failure));
    };
    await attempt.prepare(!berth.prepared, beforeAll);
    berth.prepared = true;
    if (failure && attempt.error?.fault !== 'infrastructure') this.broken = failure;
    return failure;
  }

  private async conclude(attempt: TestAttempt): Promise<{ screenshot?: string; report?: string }> {
    const test = await this.engine.end(attempt);
    if (attempt.mayHaveLanded) this.mayHaveLanded.add(test.name);
    if (attempt.error || this.suite.isolation === 'test') await this.engine.berth.leave(attempt.mayBeFrozen);
    for (const step of everyStep(test.attempts[0]!.steps))
      for (const warning of [...step.warnings, ...(step.status === 'healed' ? step.notes : [])])
        console.warn(`${formatPosition(step.position)}  ${warning}`);
    const failure = failureOf(test);
    if (!failure) return {};
    const folder = resolve(attempt.setting.out);
    const result = { ...emptyResult(this.engine.runId), tests: [test], durationMs: test.durationMs, exitCode: 1 };
    await writeReports(result, folder);
    return { screenshot: failure.screenshot && join(folder, failure.screenshot), report: join(folder, REPORT_FILE) };
  }
}

export function withScreen(error: unknown, screenshot: string | undefined): unknown {
  if (error instanceof DeskhandError && screenshot) error.message += `\nScreen: ${displayPath(screenshot)}`;
  return error;
}
