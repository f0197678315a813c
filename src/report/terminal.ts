import { join } from 'node:path';
import { styleText } from 'node:util';
import { asDeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { count } from '../core/names.ts';
import { formatDuration } from '../core/progress.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import { REPORT_FILE } from '../runner/results-file.ts';
import {
  asFailure,
  breaksFailOn,
  decidingAttempt,
  exitCodeOf,
  failureOf,
  isGreen,
  type RunEvent,
  type RunResult,
  type Status,
} from '../runner/results.ts';
import { writeReports } from './files.ts';
import { handOverFailures } from './on-failure.ts';
import { describeTrend } from './trend.ts';
import { describeCalls, describeFailure, describeMeans, describeRun, describeUpdate } from './wording.ts';

type Colour = 'green' | 'yellow' | 'red' | 'dim' | 'bold';

const MARKS = { passed: ['✓', 'green'], healed: ['~', 'yellow'], skipped: ['-', 'dim'], failed: ['✗', 'red'] } as const;
const colourOf = (status: Status): Colour =>
  status === 'passed' ? 'green' : isGreen(status) || status === 'skipped' ? 'yellow' : 'red';

/** Prints a run as it goes, a line at a time, so that a CI log reads like a terminal. */
export class Terminal {
  private file: string | undefined;

  constructor(
    private readonly stream: NodeJS.WriteStream,
    private readonly out: string,
  ) {}

  readonly show = (event: RunEvent): void => {
    switch (event.kind) {
      case 'notice':
        return this.line(0, [event.text, 'dim']);
      case 'test-started':
        if (event.file !== this.file) this.line(0, [(this.file = event.file), 'bold']);
        return this.line(1, [event.name], [event.attempt > 1 ? `attempt ${event.attempt}` : '', 'yellow']);
      case 'step-started':
        if (/^(do|use):/.test(event.step.text)) this.line(2 + event.depth, [`> ${event.step.text}`, 'dim']);
        return;
      case 'step-ended':
        return this.step(event.step, 2 + event.depth);
      case 'warning':
        return this.line(3, [`Warning, for ${event.step.text}: ${event.text}`, 'yellow']);
      case 'test-ended': {
        const cost = `${formatDuration(event.test.durationMs)}, ${describeCalls([event.test])}\n`;
        return this.line(1, [event.test.status, colourOf(event.test.status)], [cost, 'dim']);
      }
    }
  };

  private summarise(result: RunResult, hasReport: boolean): void {
    const { tests, playbooks, frozen, failOn } = result;
    const told = new Set<string>();
    for (const test of tests) {
      const failure = failureOf(test);
      if (test.skipReason) this.line(0, [`skipped: ${test.name}.`, 'yellow'], [test.skipReason]);
      if (breaksFailOn(test, failOn))
        this.line(0, [`${test.name} is ${test.status}, which --fail-on does not allow.`, 'red']);
      const trend = describeTrend(test.history);
      if (test.status === 'flaky') this.line(0, [`flaky: ${test.name}`, 'yellow'], [trend && `(${trend})`]);
      if (!failure || failure.code === 'INTERRUPTED') continue;
      const text = describeFailure(failure, failure.screenshot && displayPath(join(this.out, failure.screenshot)));
      this.line(0, [`${test.status}: ${test.name}`, 'red'], [trend && `(${trend})`]);
      this.line(0, told.has(text) ? ['  As above.\n', 'dim'] : [`${text}\n`]);
      told.add(text);
      for (const later of decidingAttempt(test)!.laterErrors ?? []) this.line(0, [`${describeFailure(later)}\n`]);
    }
    for (const warning of result.warnings) this.line(0, [`Warning: ${warning}`, 'yellow']);
    for (const update of playbooks.filter(describeUpdate)) {
      this.line(0, [`${update.file}${frozen ? ' (not written)' : ''}: ${describeUpdate(update)}`]);
      if (tests.some(({ attempts }) => attempts.at(-1)?.status === 'healed') && update.diff)
        this.line(1, [update.diff.trimEnd(), 'dim']);
    }
    if (frozen && playbooks.length > 0)
      this.line(0, [`To take that in after review, run: deskhand playbook apply ${displayPath(this.out)}`]);
    if (result.shard)
      this.line(0, [
        `Shard ${result.shard.index}/${result.shard.count}. To take in what the shards learnt, run: deskhand merge DIR...`,
      ]);
    if (result.baselinesAdded > 0) this.line(0, [`baselines: ${count(result.baselinesAdded, 'new frame')}`]);
    if (tests.length === 0) return;
    this.line(0, [describeRun(result), result.exitCode === 0 ? 'green' : 'red']);
    if (result.recording) this.line(0, [`Recording: ${displayPath(join(this.out, result.recording))}`, 'dim']);
    if (hasReport) this.line(0, [`Report: ${displayPath(join(this.out, REPORT_FILE))}`, 'dim']);
  }

  /** The end of a run or a merge. Returns the exit code. */
  async conclude(result: RunResult, onFailure?: string): Promise<number> {
    const unwritten = await writeReports(result, this.out).catch((error: unknown) => asDeskhandError(error));
    if (unwritten && !result.errors.some(({ message }) => message === unwritten.message))
      result.errors.push(asFailure(unwritten));
    result.exitCode = exitCodeOf(result);
    this.summarise(result, !unwritten);
    for (const error of result.errors) console.error(printable(describeFailure(error)));
    if (onFailure && !result.interrupted)
      for (const problem of await handOverFailures(onFailure, result, this.out)) console.error(printable(problem));
    return result.exitCode;
  }

  private step(step: StepRecord, depth: number): void {
    const [mark, colour] = MARKS[step.status];
    const details = [step.hook, describeMeans(step), formatDuration(step.durationMs)].filter(Boolean).join(', ');
    this.line(depth, [mark, colour], [step.text], [`(${details})`, 'dim']);
    for (const [name, value] of Object.entries(step.values ?? {}))
      this.line(depth + 1, [`${name} = ${JSON.stringify(value)}`, 'dim']);
    for (const note of step.notes) this.line(depth + 1, [note, 'dim']);
    for (const warning of step.warnings) this.line(depth + 1, [`Warning: ${warning}`, 'yellow']);
  }

  private line(depth: number, ...parts: [string, Colour?][]): void {
    const coloured = this.stream.isTTY && this.stream.hasColors();
    const text = parts
      .filter(([part]) => part)
      .map(([part, colour]) => (coloured && colour ? styleText(colour, printable(part)) : printable(part)));
    this.stream.write(`${text.join(' ').replace(/^(?=.)/gm, '  '.repeat(depth))}\n`);
  }
}

/** Text from a screen, a model or a command must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}
