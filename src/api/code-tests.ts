import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { DeskhandError, formatPosition, messageOf, type SourcePosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { Progress } from '../core/progress.ts';
import { mayRepeat } from '../engine/proof/status.ts';
import * as s from '../language/shapes.ts';
import { isolation, settings, suiteOf } from '../language/suite.ts';
import { writeFailureReport } from '../report/files.ts';
import { ownerOfHook, type TestAttempt } from '../runner/attempt.ts';
import type { Environment } from '../runner/environment.ts';
import type { ScoreGuard } from '../runner/learning.ts';
import { idOf } from '../runner/plan.ts';
import { REPORT_FILE } from '../runner/results-file.ts';
import { everyStep, failureOf } from '../runner/results.ts';
import { Run } from '../runner/run.ts';
import type { PlannedTest } from '../runner/selection.ts';
import { DesktopSession } from '../runner/session.ts';
import { Driver } from './desk.ts';
import { textsIn, treeOf } from './source.ts';
import type { Desk, SessionOptions } from './types.ts';
import { detector } from '../scene/detect/detector.ts';

/** A test that code is in the middle of. */
interface OpenTest {
  desk: Desk;
  /** `failure` is what the code itself failed with, and `asserted` whether it has checks of its own. */
  end(outcome: { failure?: string; asserted: boolean }): Promise<Ended>;
}

/** The `error` is one that the code has not seen. */
type Ended = { error?: DeskhandError; screenshot?: string; report?: string };

/** What the library and the Vitest fixture share. */
export interface CodeTests {
  environment: Environment;
  /** `number` is 1 for a first try. */
  begin(name: string, number?: number): Promise<OpenTest>;
  close(): Promise<void>;
}

export async function openForCode(
  options: SessionOptions,
  position: SourcePosition,
  isFirst?: ScoreGuard,
): Promise<CodeTests> {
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
  const fields = s.object({ ...settings, isolation }, 'service').read(tree, 'The options');
  const suite = { ...suiteOf({ ...fields, tests: [] }, tree), unlisted: true as const };
  const flags = { vm, vnc, models, out, frozen, allowIrreversible, allowHost, isFirst, screenshots: true };
  const run = await Run.open(suite, flags, console, (validator) => validator.suite(suite, new Map()));
  const session = new DesktopSession(run);
  let closing: Promise<unknown> | undefined;
  return {
    environment: run.environment,
    begin(name, number = 1) {
      const test = { name, position, steps: [], tags: [], locks: [] };
      return beginTest(session, { id: idOf(suite, test), suite, test }, number, options.beforeAll);
    },
    close: async () => void (await (closing ??= session.close().then(() => run.finish()))),
  };
}

async function beginTest(
  session: DesktopSession,
  planned: PlannedTest,
  number: number,
  hook: SessionOptions['beforeAll'],
): Promise<OpenTest> {
  // Each test has a results folder of its own, so that workers share no file, and "baseline approve" can be given it.
  const out = join(session.run.settings.out, 'tests', planned.id);
  const stopper = new AbortController();
  let thrown: unknown;
  const beforeAll = async (attempt: TestAttempt): Promise<void> => {
    const driver = new Driver(attempt, ownerOfHook(planned.suite, 'beforeAll'));
    await hook?.(driver.desk).catch((error: unknown) => (thrown = error));
    await driver.stop();
    if (thrown) throw new DeskhandError('CHECK_FAILED', messageOf(thrown));
  };
  if (number === 1) await rm(out, { recursive: true, force: true }).catch(session.run.fail);
  session.run.shared.reader.warmUp();
  detector();
  const progress = new Progress(stopper.signal);
  const attempt = await session.begin(planned, { vars: new Map(), progress, number, out, beforeAll });
  if (attempt.failedHook) throw withScreen(thrown ?? attempt.error, (await endTest(session, attempt)).screenshot);
  attempt.state.apply({ kind: 'start' });
  await attempt.watchForTexts();
  const driver = new Driver(attempt, planned.test.name);
  return {
    desk: driver.desk,
    async end({ failure, asserted }) {
      const wasBusy = driver.isBusy;
      const lapse =
        wasBusy || failure !== undefined || attempt.error ? undefined : await attempt.guard(() => attempt.conclude());
      stopper.abort(new DeskhandError('INTERRUPTED', 'The test ended while this step was running.'));
      await driver.stop();
      const error = await attempt.guard(() => {
        if (lapse ?? attempt.state.softFailures[0]) throw lapse ?? attempt.state.softFailures[0]!;
        if (failure !== undefined) throw new DeskhandError('CHECK_FAILED', failure);
        if (wasBusy)
          throw new DeskhandError('NO_PROOF', 'The test ended while a step was running. Is an "await" missing?');
        // Code may catch a check that fails, but not one that leaves the app's state in doubt.
        if (attempt.error && (!mayRepeat(attempt.state.proof) || attempt.error.fault !== 'failed')) throw attempt.error;
        attempt.finish(
          asserted ? 'nothing' : 'check',
          'The test has no check, so it could never fail. Add see, appears or expect.',
        );
      });
      return { ...(await endTest(session, attempt)), error: failure === undefined ? error : undefined };
    },
  };
}

async function endTest(session: DesktopSession, attempt: TestAttempt): Promise<Ended> {
  const test = await session.end(attempt, !!attempt.error);
  for (const step of everyStep(test.attempts[0]!.steps))
    for (const warning of [...step.warnings, ...(step.status === 'healed' ? step.notes : [])])
      console.warn(`${formatPosition(step.position)}  ${warning}`);
  const failure = failureOf(test);
  const folder = resolve(attempt.options.out);
  if (!failure) return {};
  const written = writeFailureReport(test, attempt.services.policy.runId, folder);
  const report = await written.then(() => join(folder, REPORT_FILE), session.run.fail);
  return { screenshot: failure.screenshot && join(folder, failure.screenshot), report: report ?? undefined };
}

export function withScreen(error: unknown, screenshot: string | undefined): unknown {
  if (error instanceof DeskhandError && screenshot) error.message += `\nScreen: ${displayPath(screenshot)}`;
  return error;
}
