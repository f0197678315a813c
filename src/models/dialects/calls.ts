import { parseChord } from '../../core/keys.ts';
import type { PointerKind } from '../../language/actions.ts';
import type { ModelMove } from './dialect.ts';
import type { ModelPoint } from './grid.ts';

/** An action's name and arguments, whichever way the model spelt them. */
export interface Call {
  name: string;
  values: Map<string, string>;
}

export const POINTER_NAMES = new Map<string, PointerKind>([
  ['click', 'click'],
  ['left_click', 'click'],
  ['left_single', 'click'],
  ['left_double', 'doubleClick'],
  ['double_click', 'doubleClick'],
  ['triple_click', 'tripleClick'],
  ['right_single', 'rightClick'],
  ['right_click', 'rightClick'],
  ['middle_click', 'middleClick'],
  ['hover', 'hover'],
  ['mouse_move', 'hover'],
]);

/** A reply is used whole or not at all. Returns what is wrong with it as a string. */
export function movesOf(calls: readonly Call[], convert: (call: Call) => ModelMove[] | string): ModelMove[] | string {
  const made = calls.map(convert);
  const moves = made.filter((each) => typeof each !== 'string').flat();
  return made.find((each) => typeof each === 'string') ?? (moves.length > 0 ? moves : 'it holds no action');
}

/** Reads `<function=NAME><parameter=KEY>VALUE</parameter></function>`, which Qwen3.5 and Seed write. */
export function taggedCalls(text: string): Call[] {
  // Seed adds a suffix to the name of each tag.
  const tags = /<function\w*=(?<name>\w+)>|<(parameter\w*)=(?<key>\w+)>\n?(?<value>.*?)\n?<\/\2>/gs;
  const calls: Call[] = [];
  for (const { groups } of text.matchAll(tags))
    if (groups!.name) calls.push({ name: groups!.name, values: new Map() });
    else calls.at(-1)?.values.set(groups!.key!, groups!.value!);
  return calls;
}

/** Two numbers, or the middle of four, in any of the brackets and tags that models use. */
export function pointIn(value: string | undefined): ModelPoint | undefined {
  const bare = value?.replace(/<[^<>]*>/g, ' ') ?? '';
  if (/[^\d\s.,()[\]"-]/.test(bare)) return undefined;
  const numbers = (bare.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
  const [left = 0, top = 0, right = left, bottom = top] = numbers;
  return numbers.length === 2 || numbers.length === 4
    ? { across: (left + right) / 2, down: (top + bottom) / 2 }
    : undefined;
}

export function pressOf(keys: readonly string[]): ModelMove[] | string {
  if (!keys.some(Boolean)) return 'it names no key';
  const chord = parseChord(keys.map((key) => (key === '+' ? 'plus' : key === ' ' ? 'space' : key)).join('+'));
  return typeof chord === 'string' ? chord : [{ kind: 'press', chord }];
}

export function typingOf(text: string | undefined, at: ModelPoint | undefined): ModelMove[] | string {
  return text ? [...(at ? [{ kind: 'click' as const, at }] : []), { kind: 'type', text }] : 'there is no text to type';
}
