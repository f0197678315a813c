import { join } from 'node:path';
import { runSteps } from '../agent/steps.ts';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { Progress } from '../core/progress.ts';
import type { Test } from '../language/suite.ts';
import type { Workflow, Workflows } from '../language/workflows.ts';
import { writeReports } from '../report/files.ts';
import { describeFailure } from '../report/wording.ts';
import { TestAttempt } from '../runner/attempt.ts';
import { emptyResult, failureOf } from '../runner/results.ts';
import type { Session } from '../runner/session.ts';
import { perform, type Verdict } from './perform.ts';

const WATCH_MS = 200;
const FIRST_PAUSE_MS = 500;
/** A login that keeps failing is tried seldom, so that it does not lock the account. */
const LONGEST_PAUSE_MS = { reset: 30_000, beforeAll: 900_000 };

type State = 'starting' | 'ready' | 'busy' | 'unhealthy' | 'stopping';

interface Setup {
  file: Workflows;
  vars: ReadonlyMap<string, string>;
  out: string;
  log: (text: string) => void;
}

/** Has the one desktop. It takes a request only when the app has been reset, and repairs whatever goes wrong. */
export class Operator {
  private phase: State = 'starting';
  private work: Promise<void> = Promise.resolve();
  private readonly stopper = new AbortController();
  private readonly watch = setInterval(() => this.state, WATCH_MS).unref();

  constructor(
    private readonly session: Session,
    private readonly setup: Setup,
  ) {}

  /** Asking notices a desktop that has died while it was idle. */
  get state(): State {
    if (this.stopper.signal.aborted) return 'stopping';
    if (this.phase === 'ready' && !this.session.berth.isAlive) {
      this.setup.log('The desktop has gone.');
      this.phase = 'unhealthy';
      this.work = this.restore();
    }
    return this.phase;
  }

  /** Rejects if there is no desktop to begin with. The first reset goes on afterwards. */
  async start(progress: Progress): Promise<void> {
    const station = await this.session.berth.ready(progress);
    if (station instanceof DeskhandError) throw station;
    this.work = this.restore();
  }

  /** Only while the state is "ready". The verdict comes first, and the reset after it. */
  take(
    workflow: Workflow,
    values: ReadonlyMap<string, string>,
    requestId: string,
    answer: (verdict: Verdict) => void,
  ): void {
    this.phase = 'busy';
    this.work = this.serve(workflow, values, requestId, answer)
      .catch((error: unknown) => this.setup.log(messageOf(error)))
      .then(() => this.restore());
  }

  /** A request that is running is finished, with its reset. */
  async stop(): Promise<void> {
    this.stopper.abort(new DeskhandError('INTERRUPTED', 'The server is stopping.'));
    clearInterval(this.watch);
    await this.work;
  }

  private async serve(
    workflow: Workflow,
    values: ReadonlyMap<string, string>,
    requestId: string,
    answer: (verdict: Verdict) => void,
  ): Promise<void> {
    const attempt = await this.begin(workflow, requestId, values, new Progress()).catch(asDeskhandError);
    if (attempt instanceof DeskhandError)
      return answer({ kind: 'untouched', error: { code: attempt.code, message: attempt.message } });
    answer(await perform(attempt, workflow));
    await this.end(attempt);
  }

  private async restore(): Promise<void> {
    const { berth } = this.session;
    const stopping = new Progress(this.stopper.signal);
    for (let failures = 0; ; failures++) {
      const isAfterRequest = this.phase === 'busy' && berth.isAlive;
      if (stopping.signal.aborted && !isAfterRequest) return;
      if (this.phase === 'busy' && !isAfterRequest) this.phase = 'unhealthy';
      const failed = await this.reset(isAfterRequest ? new Progress() : stopping);
      if (!failed) break;
      this.phase = 'unhealthy';
      // The same desktop gets a second chance, in case the app was merely slow.
      if (failures > 0 || failed === 'beforeAll') await berth.leave(false);
      const pauseMs = failed === 'beforeAll' ? 5000 * 4 ** failures : FIRST_PAUSE_MS * 2 ** failures;
      await stopping.pause(Math.min(pauseMs, LONGEST_PAUSE_MS[failed])).catch(() => undefined);
    }
    if (this.phase !== 'busy') this.setup.log('Ready.');
    this.phase = 'ready';
  }

  /** Returns what failed. */
  private async reset(progress: Progress): Promise<'reset' | 'beforeAll' | undefined> {
    const [{ berth }, { reset }] = [this.session, this.setup.file];
    try {
      const attempt = await this.begin(reset, 'latest', new Map(), progress);
      await attempt.prepare(!berth.prepared);
      berth.prepared = true;
      if (!attempt.error)
        await attempt.guarded(undefined, async () => {
          await runSteps(await attempt.contextFor(reset.name, progress), reset.steps);
          await attempt.setting.station.desktop.screen.confirmAlive(progress);
        });
      await this.end(attempt);
      return attempt.error && (attempt.failedHook && attempt.error.fault !== 'infrastructure' ? 'beforeAll' : 'reset');
    } catch (error) {
      this.setup.log(messageOf(error));
      return 'reset';
    }
  }

  private begin(test: Test, id: string, values: ReadonlyMap<string, string>, progress: Progress): Promise<TestAttempt> {
    const { file, vars, out } = this.setup;
    const runId = test === file.reset ? undefined : id;
    return this.session.begin(
      { id, suite: file.suite, test },
      { vars: new Map([...vars, ...values]), progress, runId, out: join(out, 'requests', id) },
    );
  }

  private async end(attempt: TestAttempt): Promise<void> {
    const test = await this.session.end(attempt);
    if (attempt.error?.code === 'VNC_TIMEOUT') await this.session.berth.leave(true);
    const failure = failureOf(test);
    if (!failure || failure.code === 'INTERRUPTED') return;
    const { out } = attempt.setting;
    await writeReports({ ...emptyResult(), tests: [test], durationMs: test.durationMs, exitCode: 1 }, out);
    this.setup.log(describeFailure(failure, failure.screenshot && displayPath(join(out, failure.screenshot))));
  }
}
