import { join } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import { evaluate, type Evaluation, type Figures } from '../eval/runs.ts';
import type { Rate } from '../eval/statistics.ts';
import { Recording } from '../recording/format.ts';
import { writeReports } from '../report/files.ts';
import { printable } from '../report/terminal.ts';
import { describeRun } from '../report/wording.ts';
import { findSuites } from '../runner/project.ts';
import { withResultsFolder } from '../runner/results-file.ts';
import { failureOf } from '../runner/results.ts';
import { runSuites } from '../runner/suites.ts';
import { interruptibleProgress } from './interrupt.ts';
import { printJson, printTable } from './print.ts';
import { optionsOf, type RunFlags } from './run.ts';

type Flags = RunFlags & { repeat?: number; json?: boolean };

const DEFAULT_REPEATS = 5;

/** Reads the recordings under `paths`, or if those hold suites, makes some first. */
export async function evalRuns(paths: string[], { repeat, json, ...flags }: Flags): Promise<void> {
  const hasSuites = repeat !== undefined || (await findSuites(paths)).length > 0;
  const record = (): Promise<string[]> => repeatSuites(paths, repeat ?? DEFAULT_REPEATS, flags);
  const evaluation = await evaluate(
    await Recording.under(hasSuites ? await withResultsFolder(flags.out, record) : paths),
  );
  if (json) printJson(evaluation);
  else print(evaluation);
  const nothing = `There is no run with input under ${paths.join(', ')}. Give suites, or recordings.`;
  if (evaluation.groups.length === 0) throw new DeskhandError('NO_TESTS', nothing);
}

/** Returns the folders of the recordings. */
async function repeatSuites(paths: string[], times: number, flags: RunFlags): Promise<string[]> {
  const folders: string[] = [];
  const progress: Progress = interruptibleProgress();
  for (let number = 1; number <= times && !progress.signal.aborted; number++) {
    const result = await runSuites({ ...optionsOf(paths, flags), record: true }, progress, () => undefined);
    console.error(`Run ${number} of ${times}: ${describeRun(result)}`);
    await writeReports(result, flags.out);
    // Neither a bad file nor a missing desktop is a fact about the suite.
    const failures = [...result.errors, ...result.tests.flatMap((test) => failureOf(test) ?? [])];
    const stop = failures.find(({ fault }) => fault === 'config') ?? (result.recording ? undefined : failures[0]);
    if (stop) throw new DeskhandError(stop.code, printable(stop.message), stop.position);
    if (result.recording) folders.push(join(flags.out, result.recording));
  }
  if (progress.signal.aborted) process.exitCode = 130;
  return folders;
}

function print({ groups, ignored }: Evaluation): void {
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const rate = ({ hits, total, interval }: Rate): string =>
    `${hits} of ${total} (${interval.map(percent).join(' to ')})`;
  const listed = (amounts: Record<string, number>): string =>
    Object.entries(amounts)
      .map(([name, amount]) => `${amount} ${name}`)
      .join(', ');
  const row = (label: string, each: Figures): (string | number)[] => [
    `  ${label}`,
    ...[rate(each.completed), rate(each.blocked), formatDuration(each.medianMs), formatDuration(each.p95Ms)],
    ...[each.modelCalls, Math.round(each.tokens), each.recoveries],
  ];
  for (const group of groups) {
    const marks = Object.entries(group.fingerprints).map(([name, value]) => `${name} ${value.slice(0, 8)}`);
    console.log(`\n${printable(group.name)}\n  ${[group.geometry, ...marks].join(', ')}`);
    printTable([
      ['', 'Completed', 'Blocked', 'Median', '95th', 'Calls', 'Tokens', 'Recoveries'],
      row('All runs', group),
      ...group.maturity.map((each) => row(each.confidence ? `Confidence ${each.confidence}` : 'No flow yet', each)),
    ]);
    const { hits, total } = group.receiptsIntact;
    console.log(
      `  Runs: ${listed(group.statuses)}. Receipts: ${listed(group.receipts)}; intact in ${hits} of ${count(total, 'run')}.`,
    );
  }
  if (groups.length > 0)
    console.log('\nIn brackets: the 95% interval. Calls, tokens and recoveries are means for one run.');
  if (ignored.copies > 0) console.log(`Ignored as copies: ${ignored.copies}.`);
  if (listed(ignored.withoutInput)) console.log(`Ignored for sending no input: ${listed(ignored.withoutInput)}.`);
}
