import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import { legibleNumber } from '../core/names.ts';
import type { Progress } from '../core/progress.ts';
import { createModels } from '../models/model.ts';
import { Memory } from '../playbook/memory.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { BaselineStore } from '../verify/baseline-store.ts';
import { Reader } from '../vision/text/reader.ts';
import { applyOrphans, Learning } from './learning.ts';
import { planRun, type Plan, type PlannedTest, type RunOptions } from './plan.ts';
import { BASELINES, PLAYBOOKS } from './project.ts';
import { removeResults } from './results-file.ts';
import { asFailure, exitCodeOf, type RunEvent, type RunResult } from './results.ts';
import { Worker } from './worker.ts';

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
  await removeResults(out);
  const start = performance.now();
  const result: RunResult = {
    ...{
      version: 1,
      runId: legibleNumber(randomUUID(), 10),
      startedAt: new Date().toISOString(),
      durationMs: 0,
      exitCode: 0,
      interrupted: false,
      frozen,
      failOn,
    },
    ...{ tests: [], playbooks: [], baselinesAdded: 0, errors: [], warnings: [] },
  };
  try {
    if (!frozen) result.playbooks.push(...(await applyOrphans(out, new PlaybookStore(resolve(PLAYBOOKS)))));
    const plan = await planRun(options);
    if (Array.isArray(plan)) result.errors.push(...plan.map(asFailure));
    else await carryOut(plan, options, result, progress, emit);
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
  const { frozen, allowIrreversible, reverify } = options;
  const [reader, memory, baselines] = [new Reader(), new Memory(plan.playbooks), new BaselineStore(resolve(BASELINES))];
  const learning = new Learning(options, runId, memory, baselines);
  const models = createModels(plan.models, plan.secrets);
  const tools = {
    reader,
    memory,
    baselines,
    models,
    secrets: plan.secrets,
    policy: { runId, frozen, allowIrreversible, reverify },
  };
  const worker = new Worker({ options, plan, learning, progress, warnings, emit }, tools);
  reader.warmUp();
  try {
    for (const batch of batchesOf(plan.tests)) result.tests.push(...(await worker.runBatch(batch)));
  } finally {
    await Promise.all([worker.close(), reader.close()]);
  }
  result.baselinesAdded = learning.baselinesAdded;
  try {
    if (models.reasoner && !progress.signal.aborted)
      warnings.push(...(await learning.consultReasoner(models.reasoner, progress)));
  } finally {
    result.playbooks.push(...(await learning.finish()));
  }
}

/** The tests that share a desktop. */
function batchesOf(tests: readonly PlannedTest[]): PlannedTest[][] {
  const batches: PlannedTest[][] = [];
  for (const planned of tests) {
    const last = batches.at(-1);
    if (last?.[0]!.suite === planned.suite && planned.suite.isolation === 'suite') last.push(planned);
    else batches.push([planned]);
  }
  return batches;
}
