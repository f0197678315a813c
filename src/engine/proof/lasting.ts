export const SHORTEST_EVIDENCE_MS = 250; // Anything briefer is a page on its way to another.

/** What became of the evidence on which a check held. */
export type Fate =
  | { kind: 'stayed' }
  | { kind: 'went'; shownMs: number }
  /** `by` is the text that took its place. */
  | { kind: 'replaced'; shownMs: number; by: string };

/** `stay` is for the proof of an irreversible step or a 201, and `watch` for a last check or one with `hold`. */
export type Demand = 'stay' | 'watch' | 'none';

/** Pure: whether evidence with this fate counts. */
export function weigh(fate: Fate, demand: Demand, holdMs: number): 'counts' | 'warns' | 'void' {
  if (fate.kind === 'stayed') return 'counts';
  if (fate.kind === 'replaced' || fate.shownMs < SHORTEST_EVIDENCE_MS) return 'void';
  if (fate.shownMs >= holdMs || demand === 'none') return 'counts';
  return demand === 'stay' ? 'void' : 'warns';
}
