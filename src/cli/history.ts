import { displayPath } from '../core/files.ts';
import { count } from '../core/names.ts';
import { formatDuration } from '../core/progress.ts';
import { printable } from '../report/terminal.ts';
import { describeTrend, unsteadinessOf } from '../report/trend.ts';
import { historyPath, readHistory, type TestHistory } from '../runner/history.ts';
import { isGreen } from '../runner/results.ts';

const LISTED = 10;

export async function history(flags: { out: string; history?: string; json?: boolean }): Promise<void> {
  const path = historyPath(flags);
  const { tests, unread } = await readHistory(path);
  for (const line of unread.slice(0, LISTED))
    console.error(`${displayPath(path)}:${line}  This line is damaged, or from a newer Deskhand. It is left out.`);
  if (flags.json) return console.log(JSON.stringify({ tests }, null, 2));
  if (tests.length === 0) return console.log(`There is no run in ${displayPath(path)}. "deskhand run" adds one.`);
  console.log(`${count(tests.length, 'test')} in ${displayPath(path)}`);
  const failing = tests.filter(({ runs }) => !isGreen(runs.at(-1)!.status));
  printList('Failing', failing, ({ runs }) => describeTrend(runs) || runs.at(-1)!.status);
  printList('Flakiest', highestFirst(tests, flakinessOf), describeFlakiness);
  printList('Slowest', highestFirst(tests, usualTimeOf), (test) => formatDuration(usualTimeOf(test)));
}

function printList(title: string, tests: readonly TestHistory[], describe: (test: TestHistory) => string): void {
  console.log(`\n${title}${tests.length === 0 ? ': none' : ''}`);
  for (const test of tests.slice(0, LISTED)) console.log(printable(`  ${test.name} (${test.file}): ${describe(test)}`));
  if (tests.length > LISTED) console.log(`  and ${tests.length - LISTED} more`);
}

const highestFirst = (tests: readonly TestHistory[], measure: (test: TestHistory) => number): TestHistory[] =>
  tests.filter((test) => measure(test) > 0).sort((a, b) => measure(b) - measure(a));

/** To have been red once and then mended is not flaky. */
function flakinessOf({ runs }: TestHistory): number {
  const { flaky, recovered, of } = unsteadinessOf(runs);
  return (flaky + (recovered > 1 ? recovered : 0)) / of;
}

function describeFlakiness({ runs }: TestHistory): string {
  const { flaky, recovered, of } = unsteadinessOf(runs);
  const parts = [
    flaky > 0 && `flaky in ${flaky} of the last ${of}`,
    recovered > 1 && `red and then green ${recovered} times in the last ${of}`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** The median of the runs that passed at once, if there are any. A red run waits out its timeout, and a flaky one runs twice. */
function usualTimeOf({ runs }: TestHistory): number {
  const passed = runs.filter(({ status }) => status === 'passed');
  const times = (passed.length > 0 ? passed : runs).map(({ durationMs }) => durationMs).sort((a, b) => a - b);
  return times[times.length >> 1]!;
}
