import { centre } from '../../core/geometry.ts';
import type { InputAction } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import type { Model } from '../../models/model.ts';
import { nextMoves, type Answer } from '../../models/navigator.ts';
import type { Context } from '../context.ts';
import { refuse, type Intent } from '../gate/gate.ts';
import { NOTCHES } from '../input-actions.ts';
import { shownOf, type Sight } from '../perceive.ts';
import type { InputMove, LoopState, Task } from './task.ts';

export async function propose(
  context: Context,
  navigator: Model,
  task: Task,
  state: LoopState,
  sight: Sight,
): Promise<Answer> {
  const { desktop, progress, attempt } = context;
  attempt.witness({ kind: 'sight', sight });
  if (sight.obstacle) refuse('window', sight.obstacle);
  const situation = {
    instruction: task.instruction,
    turns: state.turns,
    os: desktop.os,
    pointer: attempt.touched.at(-1),
  };
  return nextMoves(navigator, situation, await shownOf(context, sight), progress);
}

/** A move as the gate takes it, and as a playbook would write it. */
export function interpret(
  context: Context,
  task: Task,
  move: InputMove,
  sight: Sight,
): { intent: Intent; action: InputAction } {
  switch (move.kind) {
    case 'type': {
      const text = templateOf(context, task.goal, move.text);
      return {
        intent: { kind: 'type', pieces: context.scope.pieces(text), enter: task.enter },
        action: { kind: 'type', text },
      };
    }
    case 'press':
      return { intent: move, action: move };
    case 'scroll': {
      const at = move.at ?? centre(sight.bounds);
      return {
        intent: { ...move, at, notches: NOTCHES },
        action: { kind: 'scroll', direction: move.direction, over: { at } },
      };
    }
    case 'drag':
      return { intent: move, action: { kind: 'drag', from: { at: move.from }, to: { at: move.to } } };
    default:
      return { intent: move, action: { kind: move.kind, target: { at: move.at } } };
  }
}

/** The navigator sees a secret as `${NAME}`, and variables likewise in the flows that it is shown. It may use those that its goal names. */
function templateOf({ scope, suite }: Context, goal: string, typed: string): string {
  const named = variablesIn(goal);
  const template = named.reduce(
    (text, name) => text.replaceAll(`$\${${name}}`, () => `\${${name}}`),
    scope.unfill(typed, goal),
  );
  const forbidden = suite.secrets.find((name) => template.includes(`$\${${name}}`));
  if (forbidden) refuse('secrets', `The navigator asked for \${${forbidden}}, which its goal does not name.`);
  return template;
}
