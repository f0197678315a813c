import { basename } from 'node:path';
import { count } from '../core/names.ts';
import { shellLine } from '../core/shell.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import { decidingAttempt, errorsOf, type RunResult, type TestResult } from '../runner/results.ts';
import { describeTrend } from './trend.ts';
import { describeAttempt, describeFailure } from './wording.ts';

export const BUG_FILE = 'bug.md';

const MAX_STEPS = 40; // A ticket with more is not read.

/** A fence that nothing in the text can close. */
const fenceFor = (text: string, least: number): string =>
  '`'.repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
const block = (text: string): string => [fenceFor(text, 3), text, fenceFor(text, 3)].join('\n');
const code = (text: string): string => [fenceFor(text, 1), oneLine(text), fenceFor(text, 1)].join(' ');
const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** The same every night, so that a tracker can be searched for it. */
export const bugTitle = ({ name, id }: TestResult): string =>
  `UI test fails: ${oneLine(name).slice(0, 180)} [deskhand-${id}]`;

/** For a test that has a failure. All that came from people, screens or models is in code, where it is only text. */
export function bugReport(test: TestResult, { runId, startedAt }: RunResult): string {
  const attempt = decidingAttempt(test)!;
  const { steps, error } = attempt;
  const errors = errorsOf(attempt);
  const hasFailed = (step: StepRecord): boolean =>
    step.status === 'failed' && errors.some((each) => each.step === step.text);
  const outline = (records: readonly StepRecord[], depth: number): string[] =>
    records
      .filter(({ status }) => status !== 'skipped')
      .flatMap((step, index) => [
        `${'   '.repeat(depth)}${index + 1}. ${oneLine(step.text)}${hasFailed(step) ? '   <- failed here' : ''}`,
        ...outline(step.steps, depth + 1),
      ]);
  const lines = outline(steps, 0);
  const end = lines.findLastIndex((line) => line.endsWith('<- failed here')) + 1 || lines.length;
  const shown = [
    ...(end > MAX_STEPS ? [`(${count(end - MAX_STEPS, 'step')} before these)`] : []),
    ...lines.slice(Math.max(0, end - MAX_STEPS), end),
  ];
  const trend = describeTrend(test.history);
  const grep = test.serial ? '' : ` --grep ${shellLine(test.name)}`;
  const flags = (test.flags ?? []).map((word) => (/^--[a-z-]+$/.test(word) ? ` ${word}` : ` ${shellLine(word)}`));
  const parts = [
    `## ${test.status}: ${code(test.name)}`,
    ...errors.map((each) => block(describeFailure(each))),
    shown.length > 0 && `### Steps\n\n${block(shown.join('\n'))}`,
    error!.screenshot && `![The screen when it failed](${basename(error!.screenshot)})`,
    [
      `- Test: ${code(`${test.file}:${test.line}`)}, deskhand-${test.id}`,
      `- Run ${runId} of ${startedAt}, ${describeAttempt(test, attempt).toLowerCase()}, ${error!.code}`,
      ...(trend ? [`- History: ${trend}`] : []),
      ...Object.entries(test.values).map(([name, value]) => `- ${code(`${name} = ${value}`)}`),
      `- To run it again: ${code(`deskhand run ${shellLine(test.file)}${grep}${flags.join('')}`)}`,
    ].join('\n'),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
