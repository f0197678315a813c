import { count } from '../../core/names.ts';
import { formatDuration } from '../../core/progress.ts';
import { fail, ok, warn, type Result } from '../finding.ts';
import type { GoalFigures, GoalRun, Verdicts } from './measure.ts';

const HEADINGS = ['Goal', 'Cold', 'Calls', 'Time', 'Replay', 'Time', 'False pass', 'False fail', 'Calls', 'Time'];
const OUTCOMES = { done: 'done', failed: 'failed', wrong: 'GREEN, BUT WRONG' };

const sumOf = (runs: readonly (GoalRun | Verdicts)[], key: 'calls' | 'durationMs'): number =>
  runs.reduce((sum, run) => sum + run[key], 0);
const shareOf = <T>(all: readonly T[], counts: (each: T) => boolean): string =>
  `${all.filter(counts).length} of ${all.length}`;
const isDone = ({ outcome }: GoalRun): boolean => outcome === 'done';

/** A table in Markdown, with a row for each goal and one for all. */
export function tableOf(figures: readonly GoalFigures[]): string {
  const rowOf = (name: string, some: readonly GoalFigures[]): string[] => {
    const isTotal = name === 'All';
    const time = (runs: readonly (GoalRun | Verdicts)[]): string => formatDuration(sumOf(runs, 'durationMs'));
    const outcome = (runs: GoalRun[]): string => (isTotal ? shareOf(runs, isDone) : OUTCOMES[runs[0]!.outcome]);
    const cold = some.flatMap((each) => each.cold ?? []);
    const replays = some.flatMap((each) => each.replay ?? []);
    const verdicts = some.flatMap((each) => each.verifier ?? []);
    const errs = (test: (each: Verdicts) => boolean): string =>
      isTotal ? shareOf(verdicts, test) : test(verdicts[0]!) ? 'YES' : 'no';
    return [
      name,
      ...(cold[0] ? [outcome(cold), `${sumOf(cold, 'calls')}`, time(cold)] : ['', '', '']),
      ...(replays[0] ? [outcome(replays), time(replays)] : [cold[0] ? 'no flow' : '', '']),
      ...(verdicts[0]
        ? [
            errs((each) => each.passedWrongScreen),
            errs((each) => !each.passedRightScreen),
            `${sumOf(verdicts, 'calls')}`,
            time(verdicts),
          ]
        : ['', '', '', '']),
    ];
  };
  const rows = [HEADINGS, ...figures.map((each) => rowOf(each.name, [each])), rowOf('All', figures)];
  const columns = [...HEADINGS.keys()].filter((at) => rows.at(-1)![at]);
  const widthOf = (at: number): number => Math.max(...rows.map((row) => row[at]!.length));
  const line = (cells: string[], filler = ' '): string =>
    `| ${columns.map((at) => (cells[at] ?? '').padEnd(widthOf(at), filler)).join(' | ')} |`;
  return [line(HEADINGS), line([], '-'), ...rows.slice(1).map((row) => line(row))].join('\n');
}

/** Only a verifier that passes a wrong screen is a failure. A weak navigator costs time, and hides no bug. */
export function resultOf(figures: readonly GoalFigures[], reports: string): Result {
  const cold = figures.flatMap((each) => each.cold ?? []);
  const replays = figures.flatMap((each) => each.replay ?? []);
  const verdicts = figures.flatMap((each) => each.verifier ?? []);
  const falsePasses = verdicts.filter(({ passedWrongScreen }) => passedWrongScreen).length;
  const detail = [
    cold[0] && `${shareOf(cold, isDone)} were done cold, and ${replays.filter(isDone).length} replayed with no model.`,
    verdicts[0] && `The verifier passed ${falsePasses} of ${count(verdicts.length, 'wrong screen')}.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (falsePasses > 0)
    return fail(detail, `It would pass a broken app. Choose a stronger verifier. The reports are in ${reports}.`);
  const isPerfect =
    cold.every(isDone) &&
    replays.filter(isDone).length === cold.length &&
    verdicts.every((each) => each.passedRightScreen);
  return isPerfect ? ok(detail) : warn(detail, `The reports in ${reports} show what went wrong.`);
}
