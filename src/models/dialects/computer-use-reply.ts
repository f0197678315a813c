import { z } from 'zod';
import { movesOf, POINTER_NAMES, pointIn, pressOf, taggedCalls, typingOf, type Call } from './calls.ts';
import type { ModelMove, Proposal } from './dialect.ts';

export const TOOL_NAME = 'computer_use';

const toolCall = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()) });
/** A tag inside a JSON string is typed text, and ends nothing. */
const BLOCK = /<tool_call>\s*(\{(?:"(?:\\.|[^"\\])*"|[^"<])*)(?:<\/tool_call>|$)/gs;

export function parseComputerUseReply(reply: string): Proposal<ModelMove> | string {
  // What a model drafts while it thinks is not its answer.
  const [thinking = ''] = /^\s*<think>.*?<\/think>/s.exec(reply) ?? [];
  const text = reply.slice(thinking.length);
  const start = /<tool_call>|<function=/.exec(text);
  if (!start) return 'it holds no tool call';
  const rest = text.slice(start.index);
  const calls = /^(<tool_call>\s*)?<function=/.test(rest) ? taggedCalls(rest) : jsonCalls(rest);
  if (!calls) return 'its tool call is not valid JSON with "name" and "arguments"';
  const moves = movesOf(calls, toMoves);
  const thought = `${thinking}${text.slice(0, start.index)}`.replace(/<\/?think>|^\s*(Thought|Action)\s*[:：]/gm, '');
  return typeof moves === 'string' ? moves : { thought: thought.trim(), moves };
}

function jsonCalls(text: string): Call[] | undefined {
  const blocks = [...text.matchAll(BLOCK)];
  if (blocks.length === 0 || text.replace(BLOCK, '').includes('<tool_call>')) return undefined;
  try {
    return blocks.map(([, json]) => {
      const call = toolCall.parse(JSON.parse(json!));
      const given = Object.entries(call.arguments).filter(([, value]) => value !== null);
      return {
        name: call.name,
        values: new Map(given.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)])),
      };
    });
  } catch {
    return undefined;
  }
}

function toMoves({ name, values }: Call): ModelMove[] | string {
  if (name !== TOOL_NAME) return `${name} is not the tool`;
  const action = values.get('action')?.trim() ?? '';
  const at = pointIn(values.get('coordinate'));
  const pointer = POINTER_NAMES.get(action);
  if (pointer) return at ? [{ kind: pointer, at }] : `${action} has no coordinate`;
  switch (action) {
    case 'left_click_drag':
    case 'drag': {
      const from = pointIn(values.get('start_coordinate'));
      if (!at) return `${action} has no coordinate`;
      return [from ? { kind: 'drag', from, to: at } : { kind: 'pull', to: at }];
    }
    case 'key':
      return pressOf(keysIn(values.get('keys') ?? ''));
    case 'type':
      return typingOf(values.get('text'), at);
    case 'scroll':
    case 'hscroll': {
      const pixels = Number(values.get('pixels'));
      if (!pixels) return `${action} has no pixels`;
      const [positive, negative] = action === 'scroll' ? (['up', 'down'] as const) : (['right', 'left'] as const);
      return [{ kind: 'scroll', direction: pixels > 0 ? positive : negative, at }];
    }
    case 'wait':
      return [{ kind: 'wait' }];
    case 'answer':
      return [{ kind: 'finished' }];
    case 'terminate':
      return [{ kind: values.get('status')?.trim().toLowerCase() === 'failure' ? 'give-up' : 'finished' }];
    default:
      return `"${action}" is not one of the actions`;
  }
}

/** A list in JSON's quotes or Python's, or one key alone. */
function keysIn(value: string): string[] {
  const quoted = [...value.matchAll(/(["'])((?:\\.|[^\\])+?)\1/g)].map(([, , key]) => key!.replace(/\\(.)/, '$1'));
  return quoted.length > 0 ? quoted : [value.trim()];
}
