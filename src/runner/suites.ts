import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { clock } from '../core/clock.ts';
import { asDeskhandError, DeskhandError, hasCode } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { osOf, passwordVariablesOf } from '../language/desktop-config.ts';
import { RECORDINGS } from '../recording/format.ts';
import { providerOf } from '../vm/providers.ts';
import { untried } from './attempt-result.ts';
import { addFailureContext } from './failure-context.ts';
import { finishKilledRuns, LEARNT } from './learning.ts';
import { planRun, type Plan, type RunOptions } from './plan.ts';
import { followWriteBack } from './positions.ts';
import { Queue } from './queue.ts';
import { readResults, removeResults } from './results-file.ts';
import { asFailure, emptyResult, exitCodeOf, type RunEvent, type RunResult } from './results.ts';
import { resumedAt } from './resume.ts';
import { Run, type RunListener } from './run.ts';
import { lastFailed } from './selection.ts';
import { recordTimes } from './shards.ts';
import { runWorker } from './worker.ts';
import { detector } from '../scene/detect/detector.ts';

type Emit = (event: RunEvent) => void;

/** Runs suites and writes what they taught. Whatever goes wrong once they are chosen is in the result. */
export async function runSuites(
  options: RunOptions,
  progress: Progress,
  emit: Emit,
  began?: RunListener['began'],
): Promise<RunResult> {
  const { frozen, failOn, out, from } = options;
  const only = options.lastFailed ? await lastFailed(out) : options.only;
  const last = from === undefined ? undefined : await readResults(out).catch(() => undefined);
  // The steps that --from leaves out have made their data under the last run's id.
  const result = { ...emptyResult(last?.runId), frozen, failOn };
  const start = clock.now();
  const fail = (thrown: unknown): void => {
    const failure = asFailure(asDeskhandError(thrown));
    if (!result.errors.some(({ message }) => message === failure.message)) result.errors.push(failure);
  };
  // The tests can still run, and give their verdicts on the terminal.
  const despiteDisk = (error: unknown): [] => {
    if (asDeskhandError(error).code !== 'DISK_UNUSABLE') throw error;
    return (fail(error), []);
  };
  try {
    await removeResults(out).catch(despiteDisk);
    if (options.shard) await rm(join(out, LEARNT), { recursive: true, force: true });
    else if (!frozen) result.playbooks.push(...(await finishKilledRuns(out).catch(despiteDisk)));
    const plan = await planRun({ ...options, only });
    if (Array.isArray(plan)) result.errors.push(...plan.map(asFailure));
    else {
      result.shard = plan.shard;
      const secrets = plan.tests.flatMap(({ suite }) => suite.secrets);
      result.secrets = [...new Set([...secrets, ...passwordVariablesOf(plan.desktop)])];
      if (from !== undefined) {
        plan.tests = [resumedAt(from, plan, last)];
        result.warnings.push(
          'With --from, no hook ran and nothing was learnt. Run the whole test before you trust it.',
        );
      }
      if (plan.tests.length === 0)
        throw new DeskhandError('NO_TESTS', 'There are more shards than tests, and this one has none.');
      const warn = (text: string): void => void (result.warnings.includes(text) || result.warnings.push(text));
      const notify = (text: string): void => emit({ kind: 'notice', text });
      await runPlan(
        new Run(plan, options, { notify, warn, fail, began }, result),
        plan,
        options,
        result,
        progress,
        emit,
      );
    }
  } catch (error) {
    fail(error);
  }
  result.durationMs = Math.round(clock.now() - start);
  result.interrupted = hasCode(progress.signal.reason, 'INTERRUPTED');
  if (progress.signal.aborted && !result.interrupted) fail(progress.signal.reason);
  return { ...result, exitCode: exitCodeOf(result) };
}

async function runPlan(
  run: Run,
  plan: Plan,
  options: RunOptions,
  result: RunResult,
  progress: Progress,
  emit: Emit,
): Promise<void> {
  const results = new Map(plan.tests.map((planned) => [planned, untried(planned, osOf(plan.desktop))]));
  const runnable = plan.tests.filter((planned) => !results.get(planned)!.skipReason);
  result.tests = [...results.values()];
  result.modelLoads = run.schedule.loads;
  const workers = await workerCount(run, Math.min(options.workers, runnable.length), progress);
  const workload = { run, vars: options.vars, queue: new Queue(runnable), results, progress, workers };
  run.shared.reader.warmUp();
  detector();
  const work = (): Promise<void> => runWorker(workload, workers > 1 ? inOnePiece(emit) : emit).catch(run.fail);
  await Promise.all(Array.from({ length: workers }, work));

  result.baselinesAdded = run.learning.baselinesAdded;
  await run.finish(progress).then((updates) => result.playbooks.push(...updates), run.fail);
  await followWriteBack(result.tests, result.playbooks);
  for (const [{ suite }, test] of results) {
    const variables = plan.variables.get(suite) ?? new Set();
    await addFailureContext(test, { options, variables, redacted: suite.redact, hidden: run.hidden });
  }
  if (run.recording?.manifest.parts.length) result.recording = `${RECORDINGS}/${result.runId}`;
  // Shards must all go by the same times, so only "merge" records theirs.
  if (!options.shard && options.from === undefined) await recordTimes(options.out, result.tests);
}

async function workerCount({ environment, listener }: Run, wanted: number, progress: Progress): Promise<number> {
  const kept = { desktops: 1, because: 'the desktop is the one that "vm start" keeps', free: undefined };
  const limit = environment.keptAs ? kept : providerOf(environment.desktop).limit?.(environment.desktop);
  if (wanted <= 1 || !limit) return Math.max(1, wanted);
  // With none free, or no answer, starting one gives the better message.
  const desktops = Math.max(1, (await limit.free?.(environment.env, progress).catch(() => 0)) ?? limit.desktops);
  if (desktops < wanted) listener.notify?.(`Using ${desktops} of ${wanted} workers: ${limit.because}`);
  return Math.min(wanted, desktops);
}

/** Holds a test's events back until it ends, so that those of several workers do not mix. */
function inOnePiece(emit: Emit): Emit {
  const held: RunEvent[] = [];
  return (event) => {
    held.push(event);
    if (event.kind === 'test-ended') held.splice(0).forEach(emit);
  };
}
