import { existsSync } from 'node:fs';
import { cp, readdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { BaselineStore } from '../baseline/store.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { displayPath, unlessMissing } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { quoteForShell } from '../core/shell.ts';
import { Journal } from '../playbook/journal.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { preview, writeBack } from '../playbook/write-back.ts';
import { historyPath, noteHistory } from './history.ts';
import { finishKilledRuns, journalPath, JOURNALS, LEARNT, REPAIRS } from './learning.ts';
import { followWriteBack } from './positions.ts';
import { BASELINES, PLAYBOOKS } from './project.ts';
import { readResults, removeResults, RESULTS_FILE } from './results-file.ts';
import { asFailure, everyStep, exitCodeOf, folderOf, type RunResult, type TestResult } from './results.ts';
import { recordTimes } from './shards.ts';

const ONE_RUN_MS = 12 * 3_600_000; // Shards that start further apart are of two nights.

interface Part {
  folder: string;
  result: RunResult & Required<Pick<RunResult, 'shard'>>;
}

/** Joins the results of shards, and takes in what they learnt. With a shard missing it takes in nothing, so it can be run again. */
export async function mergeShards(
  paths: readonly string[],
  options: { out: string; runId?: string; history?: string },
): Promise<RunResult> {
  const { out, runId } = options;
  const parts = (await partsUnder(paths)).sort((a, b) => a.result.shard.index - b.result.shard.index);
  const remedy = 'Give the --out folders of runs with --shard.';
  if (parts.length === 0)
    throw new DeskhandError('BAD_OPTION', `There are no results of a shard under ${paths.join(', ')}. ${remedy}`);
  if (parts.some(({ folder }) => folder === resolve(out)))
    throw new DeskhandError('BAD_OPTION', `${out} holds a shard's own results. Give --out another folder.`);
  await removeResults(out);
  const results = parts.map(({ result }) => result);
  const gaps = [...gapsIn(parts), ...strangersIn(parts, runId)];
  const merged: RunResult = {
    ...results[0]!,
    shard: undefined,
    recording: undefined,
    startedAt: results.map(({ startedAt }) => startedAt).sort()[0]!,
    durationMs: Math.max(...results.map(({ durationMs }) => durationMs)),
    interrupted: false,
    frozen: results.some(({ frozen }) => frozen),
    failOn: [...new Set(results.flatMap(({ failOn }) => failOn))],
    tests: results
      .flatMap(({ tests }) => tests.map((test) => movedTo(out, test)))
      .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line),
    secrets: [...new Set(results.flatMap(({ secrets }) => secrets))],
    playbooks: [],
    baselinesAdded: 0,
    modelLoads: results.flatMap(({ modelLoads }) => modelLoads),
    // More shards than tests leaves some with none.
    errors: [
      ...gaps.map(asFailure),
      ...results.flatMap(({ errors }) => errors).filter(({ code }) => code !== 'NO_TESTS'),
    ],
    warnings: results.flatMap(({ warnings }) => warnings),
  };
  for (const { folder, result } of parts)
    for (const own of result.tests.map(folderOf))
      await unlessMissing(cp(join(folder, own), join(out, own), { recursive: true }));
  await noteHistory(historyPath(options), merged, results);
  if (gaps.length === 0) {
    const failed = (error: unknown): number => merged.errors.push(asFailure(asDeskhandError(error)));
    await recordTimes(out, merged.tests).catch(failed);
    await takeIn(parts, merged, out).catch(failed);
    await followWriteBack(merged.tests, merged.playbooks);
  }
  return { ...merged, exitCode: exitCodeOf(merged) };
}

/** Its texts name files under the shard's own --out, which may be on another machine. */
function movedTo(out: string, test: TestResult): TestResult {
  const moved = structuredClone({ ...test, history: undefined });
  const steps = everyStep(moved.attempts.flatMap((attempt) => attempt.steps));
  for (const step of steps) {
    const { file } = step;
    if (!file) continue;
    step.notes = step.notes.map((note) => (note.endsWith(file) ? `Saved ${displayPath(join(out, file))}` : note));
    for (const values of [moved.values, ...steps.map((each) => each.values ?? {})])
      for (const [name, value] of Object.entries(values))
        if (String(value).endsWith(file)) values[name] = resolve(out, file);
  }
  const flag = out === DEFAULT_OUT ? '' : ` --out ${quoteForShell(out)}`;
  for (const { error } of moved.attempts)
    if (error?.candidate) error.message = error.message.replace(/(?<= \d+)( --out '.*')?$/, () => flag);
  return moved;
}

/** Each path is a shard's folder, its results.json, or a folder of shards' folders. */
async function partsUnder(paths: readonly string[]): Promise<Part[]> {
  const parts = new Map<string, Part>();
  for (const path of paths.map((each) => resolve(each.replace(/results\.json$/, '') || '.'))) {
    const children = await readdir(path).catch(() => []);
    const folders = [path, ...children.map((child) => join(path, child))];
    for (const folder of folders.filter((each) => existsSync(join(each, RESULTS_FILE)))) {
      const { shard, ...result } = await readResults(folder);
      if (shard) parts.set(folder, { folder, result: { ...result, shard } });
    }
  }
  return [...parts.values()];
}

function gapsIn(parts: Part[]): DeskhandError[] {
  const { count, split } = parts[0]!.result.shard;
  const problems = Array.from({ length: count }, (_, at) => {
    const own = parts.filter(({ result }) => result.shard.index === at + 1);
    if (own.length > 1)
      return `is given twice, in ${own.map(({ folder }) => displayPath(folder)).join(' and ')}. Leave one out.`;
    return own.length === 0
      ? 'is missing. Run it, then merge again.'
      : own[0]!.result.interrupted && 'was interrupted. Run it again, then merge.';
  }).flatMap((problem, at) => (problem ? [`Shard ${at + 1}/${count} ${problem}`] : []));
  if (parts.some(({ result: { shard } }) => shard.count !== count || shard.split !== split))
    problems.push(
      'The shards divided the tests differently, so some may not have run. Give each the same suites, --grep, --times and number of shards.',
    );
  return problems.map((problem) => new DeskhandError('BAD_OPTION', problem));
}

/** A shard that did not start tonight leaves last night's folder in its place. */
function strangersIn(parts: Part[], runId: string | undefined): DeskhandError[] {
  const startOf = ({ result }: Part): number => Date.parse(result.startedAt);
  const newest = parts.reduce((latest, each) => (startOf(each) > startOf(latest) ? each : latest));
  const wanted = runId ?? newest.result.shard.run;
  return parts.flatMap((part) => {
    const { run, index, count } = part.result.shard;
    const isOld = wanted === undefined && startOf(newest) - startOf(part) > ONE_RUN_MS;
    if (run === wanted && !isOld) return [];
    const nameOf = (id: string | undefined): string => (id === undefined ? 'none' : JSON.stringify(id));
    const sign = isOld
      ? `it started at ${part.result.startedAt}, over 12 hours before the newest`
      : `its --run-id is ${nameOf(run)}, and not ${nameOf(wanted)}`;
    const problem = `Shard ${index}/${count} in ${displayPath(part.folder)} is of another run: ${sign}.`;
    return new DeskhandError('BAD_OPTION', `${problem} Run it again, then merge.`);
  });
}

/** One journal for them all, so that a score moves once. Each outcome names the score that it met, so a copy moves none again. */
async function takeIn(parts: Part[], merged: RunResult, out: string): Promise<void> {
  const playbooks = new PlaybookStore(resolve(PLAYBOOKS));
  const baselines = new BaselineStore(resolve(BASELINES));
  if (!merged.frozen) merged.playbooks.push(...(await finishKilledRuns(out)));
  const journal = new Journal(journalPath(out, merged.frozen ? REPAIRS : JOURNALS, merged.runId));
  for (const { folder } of parts) {
    const learnt = new BaselineStore(join(folder, LEARNT, BASELINES));
    for (const { key } of merged.frozen ? [] : await learnt.list())
      for (const sample of await learnt.load(key)) {
        const isMerged = (await baselines.load(key)).some(
          ({ file, run }) => file === sample.file && run === sample.run,
        );
        if (isMerged) continue;
        await baselines.add(key, sample);
        merged.baselinesAdded++;
      }
    for (const path of await Journal.inFolder(join(folder, LEARNT)))
      for (const outcome of (await Journal.open(path)).outcomes) journal.add(outcome);
    await rm(join(folder, LEARNT), { recursive: true, force: true });
  }
  const updates = merged.frozen ? preview(playbooks, journal.outcomes) : writeBack(playbooks, journal);
  merged.playbooks.push(...(await updates));
}
