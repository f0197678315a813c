import { DeskhandError } from '../../core/errors.ts';
import { count, fingerprint } from '../../core/names.ts';
import type { Move } from '../../models/dialects/dialect.ts';
import { changesBetween } from '../../verify/effect.ts';
import { layoutOf } from '../../vision/layout.ts';
import { digestOf } from '../../vision/text/line-reader.ts';
import type { Context } from '../context.ts';
import type { Sight } from '../perceive.ts';
import type { LoopState, Task } from './task.ts';

const MAX_REPEATS = 2;
const MAX_IDLE = 5;

/** Counts a move that is about to be made, and stops a navigator that is over budget or going round in circles. */
export function charge(task: Task, state: LoopState, move: Move, { frame }: Sight): void {
  if (++state.spent > task.budget.actions)
    throw new DeskhandError(
      'BUDGET_SPENT',
      `The navigator has used its budget of ${count(task.budget.actions, 'action')}. Split the goal, or raise "budget" in the suite.`,
    );
  const key = fingerprint([move, layoutOf(frame).lines.map((line) => digestOf(frame, line))]);
  const repeats = state.tried.get(key) ?? 0;
  state.tried.set(key, repeats + 1);
  // Some keys, such as Tab, are pressed again and again with little to show for it.
  const isCircling = repeats >= MAX_REPEATS && (move.kind !== 'press' || state.idle >= MAX_REPEATS);
  if (isCircling || state.idle >= MAX_IDLE)
    throw new DeskhandError(
      'NO_PROGRESS',
      'The navigator makes no progress: its actions leave the screen as it was. The app may be broken, or the goal unclear.',
    );
}

/** Notes what a move did, for the navigator's next turn. */
export function audit({ attempt }: Context, state: LoopState, before: Sight, after: Sight): void {
  const changed = changesBetween(before.frame, after.frame, after.animations).length > 0;
  attempt.witness({ kind: 'effect', before: before.frame, after: after.frame, animations: after.animations, changed });
  state.idle = changed ? 0 : state.idle + 1;
  state.turns.at(-1)!.remark = changed ? undefined : 'The screen did not change.';
}
