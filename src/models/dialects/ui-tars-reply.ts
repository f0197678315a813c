import { parseChord } from '../../core/keys.ts';
import type { PointerKind } from '../../language/step.ts';
import type { ModelPoint, Move, Proposal } from './dialect.ts';

type Arguments = Map<string, string>;

const POINTER_NAMES = new Map<string, PointerKind>([
  ...['click', 'left_click', 'left_single'].map((name) => [name, 'click'] as const),
  ...['left_double', 'double_click'].map((name) => [name, 'doubleClick'] as const),
  ...['right_single', 'right_click'].map((name) => [name, 'rightClick'] as const),
  ...['hover', 'mouse_move'].map((name) => [name, 'hover'] as const),
]);
const ARGUMENT = /\s*,?\s*(\w+)\s*=\s*/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', "'": "'", '"': '"', '\\': '\\' };

/** Reads left to right, so that typed text may itself hold "Action:", quotes or "point=". */
export function parseUiTarsReply(reply: string): Proposal<ModelPoint> | string {
  const text = reply.replace(/\[EOS\]\s*$/, '').trim();
  const start =
    /^(?=\w+\()|(?:^|\n)[ \t]*Action\s*[:：]\s*`*\s*(?=\w+\()/.exec(text) ??
    /Action\s*[:：]\s*(?=\w+\()|\n(?=\w+\([^\n]*$)/.exec(text);
  if (!start) return 'it holds no action';
  const thought = text
    .slice(0, start.index)
    .replace(/^(Thought|Reflection|Action_Summary)\s*[:：]/gm, '')
    .trim();
  const moves: Move<ModelPoint>[] = [];
  let rest = text.slice(start.index + start[0].length);
  for (let call; (call = /^\s*(?:Action\s*[:：]\s*)?(\w+)\(/.exec(rest));) {
    const { values, length } = readArguments(rest.slice(call[0].length));
    const made = toMoves(call[1]!, values);
    if (typeof made === 'string') return made;
    moves.push(...made);
    rest = rest.slice(call[0].length + length);
  }
  return { thought, moves };
}

function readArguments(source: string): { values: Arguments; length: number } {
  const values: Arguments = new Map();
  let at = 0;
  for (let name; (ARGUMENT.lastIndex = at), (name = ARGUMENT.exec(source));) {
    at += name[0].length;
    const quote = /['"]/.exec(source[at] ?? '')?.[0];
    // A quote closes the value only before another argument or the end of the call: models leave apostrophes bare.
    const closing = `${quote}(?=\\s*,\\s*(?:start_box|end_box|point|start_point|end_point|direction|content)\\s*=|\\s*\\)[ \\t]*(?:$|\\n)|\\s*$)`;
    const pattern = quote
      ? new RegExp(`^${quote}((?:\\\\.|[^\\\\])*?)(?:${closing}|(?=\\)?$))`, 's')
      : /^(\([^)]*\)|\[[^\]]*\]|[^,)]*)/;
    const [whole = '', value = ''] = pattern.exec(source.slice(at)) ?? [];
    values.set(
      name[1]!,
      value.replace(/\\(.)/gs, (escape, letter: string) => ESCAPES[letter] ?? escape),
    );
    at += whole.length;
  }
  return { values, length: at + (/^\s*\)/.exec(source.slice(at))?.[0].length ?? 0) };
}

function toMoves(name: string, values: Arguments): Move<ModelPoint>[] | string {
  const first = (...keys: string[]): string | undefined => keys.map((key) => values.get(key)).find((value) => value);
  const [at, to] = [pointIn(first('start_box', 'point', 'start_point')), pointIn(first('end_box', 'end_point'))];
  const pointer = POINTER_NAMES.get(name);
  if (pointer) return (at ?? to) ? [{ kind: pointer, at: (at ?? to)! }] : `${name} has no coordinates`;
  switch (name) {
    case 'drag':
    case 'left_click_drag':
    case 'select':
      return at && to ? [{ kind: 'drag', from: at, to }] : `${name} needs a start and an end`;
    case 'scroll': {
      const direction = (['up', 'down', 'left', 'right'] as const).find(
        (each) => each === values.get('direction')?.trim().toLowerCase(),
      );
      return direction ? [{ kind: 'scroll', direction, at }] : 'scroll has no direction';
    }
    case 'type': {
      const text = first('content', 'text');
      return text ? [...(at ? [{ kind: 'click' as const, at }] : []), { kind: 'type', text }] : 'type has no content';
    }
    case 'hotkey':
    case 'press': {
      const keys = (first('key', 'hotkey') ?? '').trim().replace(/page (up|down)/i, 'page$1');
      const chord = parseChord(
        keys.includes('+') && !keys.includes(' ')
          ? keys
          : keys
              .split(/\s+\+\s+|\s+/)
              .map((key) => (key === '+' ? 'plus' : key))
              .join('+'),
      );
      return typeof chord === 'string' ? chord : [{ kind: 'press', chord }];
    }
    case 'wait':
    case 'finished':
      return [{ kind: name }];
    case 'call_user':
      return [{ kind: 'give-up' }];
    default:
      return `${name} is not one of the actions`;
  }
}

/** Two numbers, or the middle of four, in any of the brackets and tags that models use. */
function pointIn(value: string | undefined): ModelPoint | undefined {
  const bare = value?.replace(/<[^<>]*>/g, ' ') ?? '';
  if (/[^\d\s.,()[\]-]/.test(bare)) return undefined;
  const numbers = (bare.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
  const [left = 0, top = 0, right = left, bottom = top] = numbers;
  return numbers.length === 2 || numbers.length === 4
    ? { across: (left + right) / 2, down: (top + bottom) / 2 }
    : undefined;
}
