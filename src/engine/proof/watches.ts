export const SHORTEST_RESULT_MS = 250; // Anything briefer is a page on its way to another.
export const LATE_ERROR_MS = 3000; // A server that refuses what the page has confirmed mostly does so within this.

/** Something that must stay as it is for a while: the result of a check, a choice, or the absence of a `never` text. */
export interface Watch {
  id: number;
  kind: 'result' | 'choice' | 'never';
  /** The three spans below count from this time. */
  since: number;
  /** No input may go out before the watch has run this long. */
  requiredMs: number;
  /** A result must not vanish, nor give way to another text, within this. */
  holdMs: number;
  /** No error may take a result's place within this, and the test may not end. Infinity while the end is open. */
  lengthMs: number;
  /** How much of the watch has been seen on screen. */
  observedMs: number;
}

/** What became of the thing that is watched. `shownMs` is how long it stood. */
export type EvidenceOutcome =
  | { kind: 'stayed' }
  /** The test itself moved on: by later input, or to a text that a later check names. */
  | { kind: 'superseded'; shownMs: number }
  | { kind: 'vanished'; shownMs: number }
  /** `by` is the text that took its place, `afterMs` from when the result first showed. */
  | { kind: 'replaced'; shownMs: number; afterMs: number; by: string; isError: boolean }
  /** A `never` text has shown, or a choice has been taken back. */
  | { kind: 'violated'; reason: string };

export type Weight = 'counts' | 'warns' | 'void';

/** Whether evidence with this outcome counts. Only a result that merely vanished can be let off with a warning. */
export function weigh(watch: Watch, outcome: EvidenceOutcome, isStrict: boolean): Weight {
  if (outcome.kind === 'stayed') return 'counts';
  if (outcome.kind === 'violated') return 'void';
  if (outcome.shownMs < Math.min(SHORTEST_RESULT_MS, watch.requiredMs)) return 'void';
  if (outcome.kind === 'replaced') {
    const isLateError = outcome.isError && outcome.afterMs < watch.lengthMs;
    return isLateError || outcome.shownMs < watch.holdMs ? 'void' : 'counts';
  }
  const neededMs = outcome.kind === 'superseded' ? watch.requiredMs : watch.holdMs;
  if (outcome.shownMs >= neededMs) return 'counts';
  return isStrict ? 'void' : 'warns';
}

/** The watch as it goes on after an outcome that counts, or nothing if it is over. */
export function continued(watch: Watch, outcome: EvidenceOutcome, time: number): Watch | undefined {
  // Where a result has vanished, an error may yet show.
  const isOpen = outcome.kind === 'stayed' || outcome.kind === 'vanished';
  if (!isOpen || time >= watch.since + watch.lengthMs) return undefined;
  const hasRunAsRequired = time >= watch.since + watch.requiredMs;
  return {
    ...watch,
    observedMs: Math.max(watch.observedMs, time - watch.since, hasRunAsRequired ? watch.requiredMs : 0),
  };
}

export const blocksInput = ({ observedMs, requiredMs }: Watch): boolean => observedMs < requiredMs;
export const isOpenEnded = ({ lengthMs }: Watch): boolean => lengthMs === Infinity;

/** The spans of a check's result. One that held before the action is no news, so no late error is waited for. */
export function spansOfResult(
  holdMs: number,
  { turnedTrue, isHeldAtOnce }: { turnedTrue: boolean; isHeldAtOnce: boolean },
): Pick<Watch, 'requiredMs' | 'holdMs' | 'lengthMs'> {
  const requiredMs = Math.max(turnedTrue ? SHORTEST_RESULT_MS : 0, isHeldAtOnce ? holdMs : 0);
  const lateErrorMs = turnedTrue && holdMs > 0 ? LATE_ERROR_MS : 0;
  return { requiredMs, holdMs, lengthMs: Math.max(requiredMs, holdMs, lateErrorMs) };
}
