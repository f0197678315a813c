import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import { describeStep } from '../../language/step-text.ts';
import type { Move } from '../../models/dialects/dialect.ts';
import type { Model } from '../../models/model.ts';
import type { Answer } from '../../models/navigator.ts';
import { changesBetween, shareOf } from '../../verify/effect.ts';
import type { StepContext } from '../context.ts';
import { execute } from '../execute.ts';
import { admit } from '../gate/admit.ts';
import { pointsOf, refuse } from '../gate/gate.ts';
import { perceive, type Sight } from '../perceive.ts';
import { hasMovedAt, isReserved } from '../targets.ts';
import { audit, charge } from './audit.ts';
import { interpret, propose } from './propose.ts';
import type { InputMove, LoopState, Task } from './task.ts';

/** A model call costs seconds, so it is worth waiting a little longer to show it a finished page. */
const QUIET_MS = 500;
const WAIT_MS = 5000;
/** Keys go to whatever has the focus, and a change of this share of the screen may be a dialog that has taken it. */
const NEW_FOCUS = 0.03;

/** Lets the navigator drive until it has finished. What it did is in `state.log`. */
export async function navigate(outer: StepContext, navigator: Model, task: Task, state: LoopState): Promise<void> {
  const late = (): DeskhandError =>
    new DeskhandError(
      'BUDGET_SPENT',
      `The navigator has used its budget of ${formatDuration(task.budget.timeMs)}. Split the goal, or raise "budget" in the suite.`,
    );
  await outer.progress.within(task.budget.timeMs, late, async (progress) => {
    const context = { ...outer, progress };
    state.finished = false;
    while (!state.finished) {
      while (await context.clearWay?.());
      let sight = await perceive(context, QUIET_MS);
      const answer = await propose(context, navigator, task, state, sight);
      state.turns.push({ reply: answer.reply });
      for (const move of answer.moves) {
        const next = await follow(context, task, state, move, answer, sight);
        if (!next || state.finished) break;
        sight = next;
      }
    }
  });
}

/** Returns the screen after the move, or nothing if the rest of the reply no longer applies. */
async function follow(
  context: StepContext,
  task: Task,
  state: LoopState,
  move: Move,
  answer: Answer,
  sight: Sight,
): Promise<Sight | undefined> {
  if (move.kind === 'give-up')
    throw new DeskhandError('NAVIGATOR_GAVE_UP', `The navigator gave up. ${answer.thought}`.trim());
  state.finished = move.kind === 'finished';
  if (move.kind === 'finished') return undefined;
  charge(task, state, move, sight);
  if (move.kind === 'wait') await context.desktop.screen.changesFrom(sight.frame, WAIT_MS, context.progress);
  else if (!(await deliver(context, task, state, move, answer, sight))) {
    state.turns.at(-1)!.remark = 'That was not done, because the screen changed in the meantime. Look again.';
    return undefined;
  }
  const after = await perceive(context, QUIET_MS);
  audit(context, state, sight, after);
  state.finished = (await task.isDone?.(after, state.log)) ?? false;
  return after;
}

async function deliver(
  context: StepContext,
  task: Task,
  state: LoopState,
  move: InputMove,
  { thought, moves }: Answer,
  sight: Sight,
): Promise<boolean> {
  const { intent, action } = interpret(context, task, move, sight);
  const points = pointsOf(intent);
  const now = await perceive(context);
  const stale =
    points.length > 0
      ? points.some((point) => hasMovedAt(sight, now.frame, point))
      : shareOf(changesBetween(sight.frame, now.frame, now.animations), now.frame) > NEW_FOCUS;
  if (stale) return false;
  await context.attempt.trace.step(
    {
      text: points.length > 0 ? action.kind : describeStep({ action, checks: [] }),
      position: context.record.position,
      thought,
    },
    async (record) => {
      record.targets.push(...points.map((point) => ({ by: 'navigator' as const, point })));
      const permit = admit(context, intent, now, { batch: moves.length });
      if ('at' in move && move.kind !== 'hover' && move.kind !== 'scroll')
        if (!context.irreversible && (await isReserved(context, now, move.at)))
          refuse('irreversible', 'The navigator aimed at the target of an irreversible step.');
      await task.vet?.(move, now);
      await execute({ ...context, record }, permit, now.frame);
    },
  );
  state.log.push({ thought, action, points, sight });
  return true;
}
