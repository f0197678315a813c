import type { Fault } from '../../core/errors.ts';
import type { Receipt } from '../../desktop/input.ts';
import type { ActionKind } from '../../language/actions.ts';
import type { EvidenceOutcome, Watch } from './watches.ts';

/** What a check says of one frame. `unknown` means that the screen could not be judged. */
export type Answer = 'holds' | 'fails' | 'unknown';

/** What an action did to the screen. */
export type Effect = 'changed' | 'unchanged' | 'unknown';

export interface CheckResult {
  answer: Answer;
  /** When the frame that it judged was on screen. */
  frameTime: number;
  /** Its answer for the frame before the action, or before the flow. `moot` if it could prove nothing either way. */
  before: Answer | 'moot';
  /** Its answer for the frame before an irreversible action, if that is another frame. */
  beforeIrreversible?: Answer;
}

/**
 * Why a check that turns true is being waited for. `irreversible`, `new-flow` and `change` need one before the next action.
 * `anchor` and `replay` need one among the next checks, and for `replay` one since the last input counts too.
 */
export type PendingReason = 'irreversible' | 'new-flow' | 'change' | 'anchor' | 'replay';

/** What a test must have shown by its end: a check of its own, or also one that turned true after its last input. */
export type Needs = 'nothing' | 'check' | 'effect';

export type ProofEvent =
  /** The hooks before the test are over. */
  | { kind: 'start' }
  /** An action is about to begin, so no later check can be about the one before it. */
  | { kind: 'action' }
  /** One that is `withheld` is not sent, to learn whether the test notices. */
  | { kind: 'input'; action: ActionKind; time: number; withheld?: boolean }
  /** The last input was a reload, and the page has come anew. */
  | { kind: 'page' }
  /** How far a batch of input got. A dismissal only clears a dialog away. */
  | { kind: 'receipt'; status: Receipt['status']; irreversible: boolean; dismissal: boolean }
  /** A command or a file is about to be sent. There is no receipt for those. */
  | { kind: 'command'; irreversible: boolean }
  /** The last action has read its own result back, as `fill` does. */
  | { kind: 'read-back' }
  | { kind: 'effect'; effect: Effect }
  /** The checks of one step, up to the first that did not hold. They are `own` if a person wrote them for the test. */
  | { kind: 'checks'; id: number; own: boolean; results: CheckResult[] }
  /** A watch begins. One that has the id of another takes its place. */
  | { kind: 'watch'; watch: Watch }
  /** What a frame of that time showed of a watch. Nothing undoes an outcome that is void. */
  | { kind: 'observed'; id: number; time: number; outcome: EvidenceOutcome; isStrict: boolean }
  /** These watches no longer apply, as when a known dialog has been cleared from over a result. */
  | { kind: 'released'; ids: readonly number[] }
  /** A `soft` step has failed, and the test goes on. */
  | { kind: 'soft-failure' }
  | { kind: 'flow-start'; time: number }
  | { kind: 'flow-end'; byName: boolean }
  | { kind: 'pending'; id: number; reason: PendingReason }
  | { kind: 'withdrawn'; id: number }
  | { kind: 'healed' }
  | { kind: 'error'; fault: Fault }
  | { kind: 'end'; needs: Needs };
