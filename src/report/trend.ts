import { count } from '../core/names.ts';
import { isGreen, type PastRun } from '../runner/results.ts';

const RECENT_RUNS = 20;

/** An `error` says nothing of the app, so it neither begins nor ends a failure. */
const verdictsIn = (runs: readonly PastRun[]): PastRun[] => runs.filter(({ status }) => status !== 'error');

/** Of the latest runs: how many passed only on a retry, and how often a red run was followed by a green one. */
export function unsteadinessOf(runs: readonly PastRun[]): { flaky: number; recovered: number; of: number } {
  const recent = verdictsIn(runs.slice(-RECENT_RUNS));
  return {
    flaky: recent.filter(({ status }) => status === 'flaky').length,
    recovered: recent.filter(({ status }, at) => at > 0 && isGreen(status) && !isGreen(recent[at - 1]!.status)).length,
    of: Math.min(runs.length, RECENT_RUNS),
  };
}

/** How the last of these runs stands among the others, such as "new" or "flaky in 3 of the last 20". Empty if there is nothing to say. */
export function describeTrend(runs: readonly PastRun[] = []): string {
  const verdicts = verdictsIn(runs);
  const streak = verdicts.slice(verdicts.findLastIndex(({ status }) => isGreen(status)) + 1);
  const isRed = streak.length > 0 && streak.at(-1) === runs.at(-1);
  const { flaky, of } = unsteadinessOf(runs);
  const red = verdictsIn(runs.slice(-RECENT_RUNS)).filter(({ status }) => !isGreen(status));
  const since = `failing since ${streak[0]?.startedAt.slice(0, 10)} (${count(streak.length, 'run')})`;
  const parts = [
    isRed && (streak.length === 1 ? 'new' : since),
    isRed && red.length > streak.length && `red in ${red.length} of the last ${of}`,
    flaky > 0 && `flaky in ${flaky} of the last ${of}`,
  ];
  return parts.filter(Boolean).join(', ');
}
