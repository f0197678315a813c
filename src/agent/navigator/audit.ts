import { DeskhandError } from '../../core/errors.ts';
import { count, fingerprint } from '../../core/names.ts';
import type { Expiry } from '../../core/progress.ts';
import type { Context } from '../../engine/context.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import type { Move } from '../../models/dialects/dialect.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { sceneOf } from '../../scene/scene.ts';

import type { LoopState, Task } from './task.ts';

const MAX_REPEATS = 2; // Of one move on one screen. The second can be a fair retry.
const MAX_IDLE_MOVES = 5; // In a row that change nothing.

export function overBudget(budget: string): Expiry {
  return [
    'BUDGET_SPENT',
    `The navigator has used its budget of ${budget}. Split the goal, or raise "budget" in the suite.`,
  ];
}

/** Counts a move that is about to be made, and stops a navigator that is over budget or repeats itself. */
export function countMove({ budget }: Task, state: LoopState, move: Move, { frame }: Observation): void {
  if (++state.spent > budget.actions) throw new DeskhandError(...overBudget(count(budget.actions, 'action')));
  const key = fingerprint([move, layoutOf(frame).lines.map((line) => digestOf(frame, line))]);
  const repeats = state.tried.get(key) ?? 0;
  state.tried.set(key, repeats + 1);
  // Some keys, such as Tab, are pressed again and again with little to show for it.
  const isRepeating = repeats >= MAX_REPEATS && (move.kind !== 'press' || state.idle >= MAX_REPEATS);
  if (!isRepeating && state.idle < MAX_IDLE_MOVES) return;
  const problem = 'The navigator makes no progress: its actions leave the screen as it was.';
  throw new DeskhandError('NO_PROGRESS', `${problem} The app may be broken, or the goal unclear.`);
}

/** Such a click shows no more than a caret, and has worked all the same. */
export function isIntoField(move: Move, { frame }: Observation): boolean {
  return move.kind === 'click' && sceneOf(frame).controlAt(move.at)?.role === 'field';
}

/** Notes what a move did, for the navigator's next turn. Returns whether the moves after it can still apply. */
export function audit(
  { attempt }: Context,
  state: LoopState,
  move: Move,
  before: Observation,
  { frame, animations }: Observation,
): boolean {
  const changed = changesBetween(before.frame, frame, animations).length > 0;
  attempt.trace.record({ kind: 'effect', before: before.frame, after: frame, animations, changed });
  state.idle = changed ? 0 : state.idle + 1;
  const remarks: Partial<Record<Move['kind'], string>> = {
    scroll: 'Nothing moved. That is the end, or that place does not scroll.',
    type: 'Nothing that was typed shows. No field may have the focus.',
    press: 'The key was pressed, and the screen did not change. Some keys, such as that for saving, work unseen.',
  };
  const isFocus = !changed && isIntoField(move, before);
  const remark = isFocus ? 'The click was in a field, where typing can follow.' : remarks[move.kind];
  state.turns.at(-1)!.remark = changed ? undefined : (remark ?? 'The screen did not change. Try another way.');
  // Keys can work unseen, as in a password prompt.
  return changed || isFocus || !('at' in move) || move.kind === 'hover';
}
