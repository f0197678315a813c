import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import { withScope, type Context } from '../../engine/context.ts';
import { approve, execute } from '../../engine/gate/execute.ts';
import { pointsOf, Refusal, type Approval } from '../../engine/gate/gate.ts';
import { hasMoved } from '../../engine/screen/moved.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import { perceive, QUIET_FOR_MODEL_MS } from '../../engine/screen/perceive.ts';
import { reportedDialog } from '../../engine/screen/reported-dialog.ts';
import { fails, HOLDS, waitFor, withoutDismissing } from '../../engine/screen/wait.ts';
import { describeAction } from '../../language/step-text.ts';
import type { Move } from '../../models/dialects/dialect.ts';
import type { Model } from '../../models/model.ts';
import type { NavigatorReply } from '../../models/navigator.ts';
import { changesBetween, shareOf } from '../../scene/changes/effect.ts';
import { audit, countMove, isIntoField, overBudget } from './audit.ts';
import { requireUnreserved } from './point.ts';
import { interpret, propose } from './propose.ts';
import type { InputMove, LoopState, Task } from './task.ts';

const WAIT_MS = 5000; // The longest that the navigator's "wait" lasts, as its prompt says.
const NEW_FOCUS_SHARE = 0.03; // Of the screen. A change this large may be a dialog that has taken the keyboard.

const SLOW_APP_MS = 2000; // A move that has changed nothing by then is reported as such.
const MAX_REFUSED_KEYS = 3; // In one goal. The last blocks the test.

/** One move of a reply, and the frame that it was decided on. */
interface Decided<M = Move> {
  move: M;
  reply: NavigatorReply;
  seen: Observation;
}

/** Lets the navigator drive until it has finished. What it did is in `state.log`. */
export async function navigate(outer: Context, navigator: Model, task: Task, state: LoopState): Promise<void> {
  await outer.scope.progress.within(
    task.budget.timeMs,
    overBudget(formatDuration(task.budget.timeMs)),
    async (progress) => {
      const context = withScope(outer, { progress });
      for (state.finished = false; !state.finished;) {
        while (await context.scope.dismissDialog?.());
        let seen = await perceive(context, QUIET_FOR_MODEL_MS);
        const reply = await propose(context, navigator, task, state, seen);
        state.turns.push({ reply: reply.reply });
        for (const move of reply.moves) {
          const next = await follow(context, task, state, { move, reply, seen });
          if (!next || state.finished) break;
          seen = next;
        }
      }
    },
  );
}

/** Returns the screen after the move, or nothing if the rest of the reply no longer applies. */
async function follow(
  context: Context,
  task: Task,
  state: LoopState,
  { move, reply, seen }: Decided,
): Promise<Observation | undefined> {
  if (move.kind === 'give-up')
    throw new DeskhandError('NAVIGATOR_GAVE_UP', `The navigator gave up. ${reply.thought}`.trim());
  state.finished = move.kind === 'finished';
  if (move.kind === 'finished') return undefined;
  countMove(task, state, move, seen);
  if (move.kind === 'wait')
    await context.services.desktop.screen.changesFrom(seen.frame, WAIT_MS, context.scope.progress);
  else {
    const unsent = await send(context, task, state, { move, reply, seen });
    if (unsent !== undefined) return void (state.turns.at(-1)!.remark = unsent);
  }
  const after = await reactionTo(context, move, seen);
  const hadEffect = audit(context, state, move, seen, after);
  state.finished = (await task.isDone?.(after, state.log)) ?? false;
  return hadEffect ? after : undefined;
}

/** An app that is merely slow must not be said to have ignored the move, which would then be made twice. */
async function reactionTo(context: Context, move: Move, seen: Observation): Promise<Observation> {
  const after = await perceive(context, QUIET_FOR_MODEL_MS);
  const isQuick = move.kind === 'wait' || move.kind === 'scroll' || move.kind === 'hover' || isIntoField(move, seen);
  const hasReacted = ({ frame, animations }: Observation): boolean =>
    changesBetween(seen.frame, frame, animations).length > 0;
  if (isQuick || hasReacted(after)) return after;
  await waitFor(withoutDismissing(context), (poll) => (hasReacted(poll) ? HOLDS : fails()), { timeoutMs: SLOW_APP_MS });
  return perceive(context, QUIET_FOR_MODEL_MS);
}

/** If the move is not sent, this gives what to tell the navigator. */
async function send(
  context: Context,
  task: Task,
  state: LoopState,
  { move, reply, seen }: Decided<InputMove>,
): Promise<string | undefined> {
  const { intent, action } = interpret(context, task, move, seen);
  const { thought } = reply;
  const points = pointsOf(intent);
  const dialog = await reportedDialog(context, seen);
  const now = { ...(await perceive(context)), dialog };
  const mayHaveLostFocus = (): boolean =>
    shareOf(changesBetween(seen.frame, now.frame, now.animations), now.frame) > NEW_FOCUS_SHARE;
  if (points.length > 0 ? points.some((point) => hasMoved(seen, now.frame, point)) : mayHaveLostFocus())
    return 'That was not done, because the screen changed in the meantime. Look again.';
  state.finished = (await task.isBeyond?.(action, now)) ?? false;
  if (state.finished) return '';
  const text = points.length > 0 ? action.kind : describeAction(action);
  return context.attempt.trace.step({ text, position: context.scope.record.position, thought }, async (record) => {
    record.targets.push(...points.map((point) => ({ by: 'navigator' as const, point })));
    let approval: Approval;
    try {
      approval = approve(context, intent, now, { batch: reply.moves.length });
    } catch (error) {
      if (!(error instanceof Refusal) || error.rule !== 'keys' || ++state.refusedKeys === MAX_REFUSED_KEYS) throw error;
      record.status = 'skipped';
      record.notes.push(error.message);
      return 'That key is not allowed, and was not pressed. Use the menus or buttons instead.';
    }
    if ('at' in move && move.kind !== 'hover' && move.kind !== 'scroll') await requireUnreserved(context, now, move.at);
    await task.vet?.(move, now);
    await execute(withScope(context, { record }), approval, now);
    state.log.push({ thought, action, points, seen: now, modifiers: 'modifiers' in move ? move.modifiers : undefined });
    return undefined;
  });
}
