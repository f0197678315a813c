import { centre } from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import { DEFAULT_NOTCHES } from '../../engine/actions/scroll.ts';
import type { Context, Scope } from '../../engine/context.ts';
import { refuse, requireWindow, type Intent } from '../../engine/gate/gate.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import { frameForModel } from '../../engine/screen/perceive.ts';
import type { InputAction } from '../../language/actions.ts';
import { Recogniser } from '../../language/recognise.ts';
import { variablesIn } from '../../language/variables.ts';
import type { Model } from '../../models/model.ts';
import { nextMoves, type NavigatorReply } from '../../models/navigator.ts';
import { promptText } from '../../models/prompts.ts';
import type { InputMove, LoopState, Task } from './task.ts';

/** The task, the keys that the gate will pass, what the service's skill says, and hints from its playbook. */
export function instructionFrom({ services, scope }: Context, task: string[], hints: string): string {
  const more = scope.suite.limits.keys.map((chord) => `, ${formatChord(chord)}`).join('');
  const keys = promptText('keys.md', { mod: services.desktop.os === 'macos' ? 'cmd' : 'ctrl', more });
  return [...task, keys, services.skills.knowledge(scope.service, scope.references), hints].filter(Boolean).join('\n');
}

export async function propose(
  context: Context,
  navigator: Model,
  task: Task,
  { turns }: LoopState,
  seen: Observation,
): Promise<NavigatorReply> {
  const { services, scope, attempt } = context;
  attempt.trace.record({ kind: 'sight', seen });
  requireWindow(seen);
  const situation = {
    instruction: task.instruction,
    turns,
    os: services.desktop.os,
    pointer: attempt.frames.points.at(-1),
  };
  return nextMoves(navigator, situation, await frameForModel(context, seen), scope.progress);
}

/** A move as the gate takes it, and as a playbook would write it. */
export function interpret(
  { scope }: Context,
  task: Task,
  move: InputMove,
  seen: Observation,
): { intent: Intent; action: InputAction } {
  switch (move.kind) {
    case 'type': {
      const text = templateOf(scope, task.goal, move.text);
      const intent = { kind: 'type', pieces: scope.variables.pieces(text), enter: task.enter } as const;
      return { intent, action: { kind: 'type', text } };
    }
    case 'press':
      return { intent: move, action: move };
    case 'scroll': {
      const at = move.at ?? centre(seen.bounds);
      const action = { kind: 'scroll', direction: move.direction, over: { at } } as const;
      return { intent: { ...move, at, notches: DEFAULT_NOTCHES }, action };
    }
    case 'drag':
      return { intent: move, action: { kind: 'drag', from: { at: move.from }, to: { at: move.to } } };
    default:
      return { intent: move, action: { kind: move.kind, target: { at: move.at } } };
  }
}

/** The navigator sees secrets, and the variables in hints, as `${NAME}`. It may type those that its goal names. */
function templateOf({ variables, suite }: Scope, goal: string, typed: string): string {
  let template = new Recogniser(variables, goal).typed(typed);
  for (const name of variablesIn(goal)) template = template.replaceAll(`$\${${name}}`, () => `\${${name}}`);
  const forbidden = suite.secrets.find((name) => template.includes(`$\${${name}}`));
  if (forbidden) refuse('secrets', `The navigator asked for \${${forbidden}}, which its goal does not name.`);
  return template;
}
