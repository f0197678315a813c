import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { osOf } from '../language/desktop-config.ts';
import { Schedule, type ModelLoad } from '../models/memory/schedule.ts';
import { createModels, type Model } from '../models/model.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { Recording, RECORDINGS } from '../recording/format.ts';
import { Recorder } from '../recording/recorder.ts';
import { capacityOf, memoryOf } from '../vm/start.ts';
import { untried } from './attempt-result.ts';
import { toolsFor } from './ground.ts';
import { applyOrphans, Learning, LEARNT } from './learning.ts';
import { planRun, type Plan, type RunOptions } from './plan.ts';
import { PLAYBOOKS } from './project.ts';
import { Queue } from './queue.ts';
import { readResults, removeResults } from './results-file.ts';
import { asFailure, emptyResult, exitCodeOf, type RunEvent, type RunResult } from './results.ts';
import { resumedAt } from './resume.ts';
import { lastFailed } from './selection.ts';
import { recordTimes } from './shards.ts';
import { hiddenIn } from './trial.ts';
import { Worker, type Run } from './worker.ts';

/** Runs suites and writes what they taught. Whatever goes wrong once `out` exists is in the result. */
export async function runSuites(
  options: RunOptions,
  progress: Progress,
  emit: (event: RunEvent) => void,
): Promise<RunResult> {
  const { frozen, failOn, out } = options;
  await mkdir(out, { recursive: true }).catch((error: unknown) => {
    throw new DeskhandError('BAD_OPTION', `Cannot use ${out} for --out: ${messageOf(error)}.`);
  });
  const only = options.lastFailed ? await lastFailed(out) : undefined;
  const last = options.from === undefined ? undefined : await readResults(out).catch(() => undefined);
  await removeResults(out);
  const start = performance.now();
  // The steps that are left out have made their data under the last run's id.
  const result = { ...emptyResult(last?.runId), frozen, failOn };
  try {
    if (options.shard) await rm(join(out, LEARNT), { recursive: true, force: true });
    else if (!frozen) result.playbooks.push(...(await applyOrphans(out, new PlaybookStore(resolve(PLAYBOOKS)))));
    const plan = await planRun({ ...options, only });
    if (Array.isArray(plan)) result.errors.push(...plan.map(asFailure));
    else {
      result.shard = plan.shard;
      result.secrets = [...new Set(plan.tests.flatMap(({ suite }) => suite.secrets))];
      if (options.from !== undefined) {
        plan.tests = [resumedAt(options.from, plan, last)];
        result.warnings.push(
          'With --from, no hook ran and nothing was learnt. Run the whole test before you trust it.',
        );
      }
      if (plan.tests.length === 0)
        throw new DeskhandError('NO_TESTS', 'There are more shards than tests, and this one has none.');
      await carryOut(plan, options, result, progress, emit);
    }
  } catch (error) {
    result.errors.push(asFailure(asDeskhandError(error)));
  }
  result.durationMs = Math.round(performance.now() - start);
  result.interrupted = progress.signal.aborted;
  return { ...result, exitCode: exitCodeOf(result) };
}

async function carryOut(
  plan: Plan,
  options: RunOptions,
  result: RunResult,
  progress: Progress,
  emit: (event: RunEvent) => void,
): Promise<void> {
  const { runId, warnings } = result;
  const results = new Map(plan.tests.map((planned) => [planned, untried(planned, osOf(plan.desktop))]));
  result.tests = [...results.values()];
  const runnable = plan.tests.filter((planned) => !results.get(planned)!.skipReason);

  const tools = toolsFor(plan, options, runId);
  const { reader, memory, baselines } = tools;
  const learning = new Learning(options, runId, memory, baselines);
  const folder = `${RECORDINGS}/${runId}`;
  const manifest = { version: 1 as const, runId, startedAt: result.startedAt, parts: [] };
  const recording = options.record ? new Recording(join(options.out, folder), manifest) : undefined;
  const run: Run = {
    recording,
    options,
    plan,
    queue: new Queue(runnable),
    results,
    broken: new Map(),
    workers: new Set(),
    learning,
    progress,
    warnings,
  };
  const count = await workerCount(Math.min(options.workers, runnable.length), plan, progress, emit);
  // The desktops' room stays set aside after the tests, since what is loaded then is still loaded for the next run.
  const desktopBytes = async (): Promise<number> => count * (await memoryOf(plan.desktop, plan.env, progress));
  const schedule = new Schedule(plan.models, desktopBytes, (load) =>
    emit({ kind: 'notice', text: describeLoad(load) }),
  );
  result.modelLoads = schedule.loads;
  // Each has models of its own, so that a call counts for the test that made it.
  const workers = Array.from(
    { length: count },
    () =>
      new Worker(
        run,
        { ...tools, models: createModels(plan.models, plan.secrets, schedule) },
        count > 1 ? inOnePiece(emit) : emit,
      ),
  );
  // With anchors it may never be needed, and loading it slows the desktop's start.
  if (runnable.some(({ suite }) => !existsSync(join(plan.playbooks.folder, suite.service)))) reader.warmUp();
  const ends = await Promise.allSettled(workers.map((worker) => worker.work()));
  await reader.close();
  for (const end of ends) if (end.status === 'rejected') result.errors.push(asFailure(asDeskhandError(end.reason)));

  result.baselinesAdded = learning.baselinesAdded;
  try {
    const { reasoner } = createModels(plan.models, plan.secrets, schedule);
    if (reasoner && !progress.signal.aborted) await consultReasoner(run, reasoner);
  } finally {
    if (manifest.parts.length > 0) result.recording = folder;
    result.playbooks.push(...(await learning.finish()));
  }
  // Shards must all go by the same times, so only "merge" records theirs.
  if (!options.shard && options.from === undefined) await recordTimes(options.out, result.tests);
}

async function consultReasoner(run: Run, reasoner: Model): Promise<void> {
  const { recording, plan, learning, warnings, progress } = run;
  const recorder =
    recording &&
    new Recorder(
      recording,
      hiddenIn(
        run,
        plan.tests.map(({ suite }) => suite),
      ),
    );
  reasoner.overseer = {
    admit: () => undefined,
    witness: (consultation) => recorder?.witness({ kind: 'consultation', consultation }),
  };
  warnings.push(...(await learning.consultReasoner(reasoner, progress)));
  await recorder?.finish('write-back.jsonl');
}

function describeLoad({ role, model, unloaded }: ModelLoad): string {
  return `Loaded the ${role}, ${model}${unloaded.length > 0 ? `, in place of ${unloaded.join(' and ')}` : ''}`;
}

async function workerCount(
  wanted: number,
  plan: Plan,
  progress: Progress,
  emit: (event: RunEvent) => void,
): Promise<number> {
  if (wanted <= 1) return 1;
  const { desktops, because } = await capacityOf(plan.desktop, plan.env, progress);
  if (desktops < wanted) emit({ kind: 'notice', text: `Using ${desktops} of ${wanted} workers: ${because}` });
  return Math.min(wanted, desktops);
}

/** Holds a test's events back until it ends, so that those of several workers do not mix. */
function inOnePiece(emit: (event: RunEvent) => void): (event: RunEvent) => void {
  const held: RunEvent[] = [];
  return (event) => {
    if (event.kind === 'notice') return emit(event);
    held.push(event);
    if (event.kind === 'test-ended') held.splice(0).forEach(emit);
  };
}
