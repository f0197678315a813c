import type { Fault } from '../../core/errors.ts';
import type { Receipt } from '../../desktop/input.ts';
import type { ActionKind } from '../../language/actions.ts';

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
 * Why a check that turns true is being waited for. `irreversible` and `new-flow` need one before the next action.
 * `anchor` and `replay` need one among the next checks, and for `replay` one since the last input counts too.
 */
export type PendingReason = 'irreversible' | 'new-flow' | 'anchor' | 'replay';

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
  | { kind: 'effect'; effect: Effect }
  /** The checks of one step, up to the first that did not hold. They are `own` if a person wrote them for the test. */
  | { kind: 'checks'; id: number; own: boolean; results: CheckResult[] }
  /** What a step's checks rested on has gone, or a text that must never show has shown. Nothing undoes this. */
  | { kind: 'refuted' }
  | { kind: 'flow-start'; time: number }
  | { kind: 'flow-end'; byName: boolean }
  | { kind: 'pending'; id: number; reason: PendingReason }
  | { kind: 'withdrawn'; id: number }
  | { kind: 'healed' }
  | { kind: 'error'; fault: Fault }
  | { kind: 'end'; needs: Needs };
