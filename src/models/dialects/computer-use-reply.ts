import { z } from 'zod';
import { parseChord, type Modifier } from '../../core/keys.ts';
import { movesOf, POINTER_NAMES, pointIn, pressOf, taggedCalls, typingOf, type Call } from './calls.ts';
import type { ModelMove, Proposal } from './dialect.ts';
import type { ModelPoint } from './grid.ts';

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
  if (pointer && !at && (values.has('coordinate') || pointer === 'hover')) return `${action} has no coordinate`;
  const held = pointer || action.endsWith('scroll') ? heldKeysIn(values) : {};
  if (typeof held === 'string') return held;
  if (pointer) return [at ? { kind: pointer, at, ...held } : { kind: 'in-place', gesture: pointer, ...held }];
  switch (action) {
    case 'left_click_drag':
    case 'drag': {
      const from = pointIn(values.get('start_coordinate'));
      const to = pointIn(values.get('coordinate2'));
      if (!at || (values.has('coordinate2') && !to)) return `${action} has no coordinate`;
      // GUI-Owl 1 names both ends.
      if (to) return [{ kind: 'drag', from: at, to }];
      return [from ? { kind: 'drag', from, to: at } : { kind: 'pull', to: at }];
    }
    case 'key':
    case 'hotkey':
      return pressOf(keysIn(values.get('keys') ?? ''));
    case 'type':
      return typingWith(values, at);
    case 'scroll':
    case 'hscroll': {
      const pixels = Number(values.get('pixels'));
      if (!pixels) return `${action} has no pixels`;
      const [positive, negative] = action === 'scroll' ? (['up', 'down'] as const) : (['right', 'left'] as const);
      return [{ kind: 'scroll', direction: pixels > 0 ? positive : negative, at, ...held }];
    }
    case 'wait':
      return [{ kind: 'wait' }];
    case 'answer':
      return [{ kind: 'finished' }];
    case 'terminate':
      return [{ kind: values.get('status')?.trim().toLowerCase() === 'success' ? 'finished' : 'give-up' }];
    case 'interact':
    case 'call_user':
      return [{ kind: 'give-up' }];
    default:
      return `"${action}" is not one of the actions`;
  }
}

/** Qwen3.5 names the keys to hold as the `text` of a click or a scroll. Other models put the target's label there. */
function heldKeysIn(values: Call['values']): { modifiers?: Modifier[] } | string {
  const names = keysIn(values.get('text') ?? values.get('keys') ?? '').join('+');
  const chord = parseChord(names);
  if (typeof chord === 'string' || chord.modifiers.length === 0) return {};
  return chord.key === undefined ? { modifiers: chord.modifiers } : `only modifiers can be held, and not ${names}`;
}

/** GUI-Owl 1 can ask for the field to be emptied first, and for Enter afterwards. */
function typingWith(values: Call['values'], at: ModelPoint | undefined): ModelMove[] | string {
  const isSet = (key: string): boolean => /^(1|true)$/i.test(values.get(key)?.trim() ?? '');
  const text = values.get('text');
  const moves = typingOf(text && isSet('enter') ? text.replace(/\n?$/, '\n') : text, at);
  const selectAll: ModelMove = { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } };
  return typeof moves === 'string' || !isSet('clear') ? moves : moves.toSpliced(-1, 0, selectAll);
}

/** A list in JSON's quotes or Python's, or one key alone. */
function keysIn(value: string): string[] {
  const quoted = [...value.matchAll(/(["'])((?:\\.|[^\\])+?)\1/g)].map(([, , key]) => key!.replace(/\\(.)/, '$1'));
  return quoted.length > 0 ? quoted : [value.trim()];
}
