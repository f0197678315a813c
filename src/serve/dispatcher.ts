import { join } from 'node:path';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { Progress } from '../core/progress.ts';
import { runSteps } from '../engine/step/run.ts';
import type { Test } from '../language/suite.ts';
import type { Workflow, Workflows } from '../language/workflows.ts';
import { writeFailureReport } from '../report/files.ts';
import { describeFailure } from '../report/wording.ts';
import type { TestAttempt } from '../runner/attempt.ts';
import { failureOf } from '../runner/results.ts';
import type { DesktopSession } from '../runner/session.ts';
import { perform, type Verdict } from './perform.ts';

const WATCH_MS = 200; // How soon a desktop that dies while idle is noticed.
// After a failed reset. A login that keeps failing is tried seldom, so that it does not lock the account.
const PAUSES = {
  reset: { firstMs: 500, growth: 2, maxMs: 30_000 },
  beforeAll: { firstMs: 5000, growth: 4, maxMs: 900_000 },
};

type State = 'starting' | 'ready' | 'busy' | 'unhealthy' | 'stopping';

interface Setup {
  file: Workflows;
  vars: ReadonlyMap<string, string>;
  out: string;
  log: (text: string) => void;
}

/** Gives the session one request at a time, and only when the app has been reset. */
export class Dispatcher {
  private phase: State = 'starting';
  private work: Promise<void> = Promise.resolve();
  private readonly stopper = new AbortController();
  private readonly watch = setInterval(() => this.state, WATCH_MS).unref();

  constructor(
    private readonly session: DesktopSession,
    private readonly setup: Setup,
  ) {}

  /** Asking notices a desktop that has died while it was idle. */
  get state(): State {
    if (this.stopper.signal.aborted) return 'stopping';
    if (this.phase === 'ready' && !this.session.isAlive) {
      this.setup.log('The desktop has gone.');
      this.phase = 'unhealthy';
      this.work = this.restore();
    }
    return this.phase;
  }

  /** Rejects if there is no desktop to begin with. The first reset goes on afterwards. */
  async start(progress: Progress): Promise<void> {
    const failure = await this.session.ready(this.setup.file.suite, progress);
    if (failure) throw failure;
    this.work = this.restore();
  }

  /** Only while the state is "ready". The verdict comes first, and the reset after it. */
  take(workflow: Workflow, values: Map<string, string>, id: string, answer: (verdict: Verdict) => void): void {
    this.phase = 'busy';
    this.work = this.begin(workflow, id, values, new Progress())
      .then(
        (attempt) =>
          perform(attempt, workflow)
            .then(answer)
            .finally(() => this.end(attempt)),
        ({ code, message }: DeskhandError) => answer({ kind: 'untouched', error: { code, message } }),
      )
      .catch((error: unknown) => this.setup.log(messageOf(error)))
      .then(() => this.restore());
  }

  /** A request that is running is finished, with its reset. */
  async stop(): Promise<void> {
    this.stopper.abort(new DeskhandError('INTERRUPTED', 'The server is stopping.'));
    clearInterval(this.watch);
    await this.work;
    await this.session.close();
  }

  private async restore(): Promise<void> {
    const stopping = new Progress(this.stopper.signal);
    for (let failures = 0; ; failures++) {
      const isAfterRequest = this.phase === 'busy' && this.session.isAlive;
      if (stopping.signal.aborted && !isAfterRequest) return;
      if (this.phase === 'busy' && !isAfterRequest) this.phase = 'unhealthy';
      const failed = await this.reset(isAfterRequest ? new Progress() : stopping);
      if (!failed) break;
      this.phase = 'unhealthy';
      // The same desktop gets a second chance, in case the app was merely slow.
      if (failures > 0) await this.session.releaseDesktop();
      const { firstMs, growth, maxMs } = PAUSES[failed];
      await stopping.pause(Math.min(firstMs * growth ** failures, maxMs)).catch(() => undefined);
    }
    if (this.phase !== 'busy') this.setup.log('Ready.');
    this.phase = 'ready';
  }

  /** Returns what failed. */
  private async reset(progress: Progress): Promise<'reset' | 'beforeAll' | undefined> {
    const { reset } = this.setup.file;
    try {
      const attempt = await this.begin(reset, 'latest', new Map(), progress);
      await attempt.body(async () => {
        await runSteps(await attempt.contextFor(reset.name), reset.steps);
        await attempt.services.desktop.screen.confirmAlive(progress);
        attempt.finish('nothing');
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
    const options = { vars: new Map([...vars, ...values]), progress, runId, out: join(out, 'requests', id) };
    return this.session.begin({ id, suite: file.suite, test }, options);
  }

  private async end(attempt: TestAttempt): Promise<void> {
    const test = await this.session.end(attempt);

    const failure = failureOf(test);
    if (!failure || failure.code === 'INTERRUPTED') return;
    const { out } = attempt.options;
    this.setup.log(describeFailure(failure, failure.screenshot && displayPath(join(out, failure.screenshot))));
    await writeFailureReport(test, attempt.services.policy.runId, out);
  }
}
