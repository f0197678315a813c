import { movesOf, POINTER_NAMES, pointIn, pressOf, taggedCalls, typingOf, type Call } from './calls.ts';
import type { ModelMove, Proposal } from './dialect.ts';

const ARGUMENT = /\s*,?\s*(\w+)\s*=\s*/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', "'": "'", '"': '"', '\\': '\\' };
const OPENING = /^(?:(?!Action\s*[:：]\s*\w+\().)*?<(Output|computer_env|answer|seed:tool_call)\w*>/s;
const CLOSING = /(\s*(<\/(Output|computer_env|answer)>|\[EOS\]|```))+\s*$/;
const LABELS =
  /^\s*(Thought|Reflection|Action_Summary)\s*[:：]|<\/?([Tt]hought|think|Output|computer_env|answer|seed:\w+)\w*>|```|\[EOS\]/gm;

/** Reads left to right, so that typed text may itself hold "Action:", quotes or "point=". */
export function parseUiTarsReply(reply: string): Proposal<ModelMove> | string {
  const whole = reply.trim().replace(CLOSING, '');
  // What a model drafts while it thinks is not its answer.
  const [thinking = ''] = /^<(think|Thought)\w*>.*?<\/\1\w*>/s.exec(whole) ?? [];
  const answer = whole.slice(thinking.length).trimStart();
  const [opening = '', envelope] = (/^\w+\(/.test(answer) ? undefined : OPENING.exec(answer)) ?? [];
  const text = answer.slice(opening.length).trim();
  const start =
    /^(?=\w+\()|(?:^|\n)[ \t]*Action\s*[:：]\s*`*\s*(?=\w+\()/.exec(text) ??
    /Action\s*[:：]\s*(?=\w+\()|\n(?=\w+\([^\n]*$)/.exec(text);
  const isTagged = envelope === 'seed:tool_call';
  const thought = `${thinking}\n${opening}\n${isTagged ? '' : text.slice(0, start?.index)}`.replace(LABELS, '').trim();
  if (envelope === 'answer' && !start) return { thought, moves: [{ kind: 'finished' }] };
  const calls = isTagged ? taggedCalls(text) : start ? readCalls(text.slice(start.index + start[0].length)) : [];
  const moves = movesOf(calls, toMoves);
  return typeof moves === 'string' ? moves : { thought, moves };
}

function readCalls(source: string): Call[] {
  const calls: Call[] = [];
  for (let call, rest = source; (call = /^\s*(?:Action\s*[:：]\s*)?(\w+)\(/.exec(rest));) {
    const { values, length } = readArguments(rest.slice(call[0].length));
    calls.push({ name: call[1]!, values });
    rest = rest.slice(call[0].length + length);
  }
  return calls;
}

function readArguments(source: string): { values: Call['values']; length: number } {
  const values: Call['values'] = new Map();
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

function toMoves({ name, values }: Call): ModelMove[] | string {
  const first = (...keys: string[]): string | undefined => keys.map((key) => values.get(key)).find((value) => value);
  const at = pointIn(first('start_box', 'point', 'start_point'));
  const to = pointIn(first('end_box', 'end_point'));
  const text = first('content', 'text');
  const pointer = POINTER_NAMES.get(name);
  if (pointer) return (at ?? to) ? [{ kind: pointer, at: (at ?? to)! }] : `${name} has no coordinates`;
  if (name === 'select' && at && text && !to) return typingOf(`${text}\n`, at);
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
    case 'type':
      return typingOf(text, at);
    case 'hotkey':
    case 'press':
    case 'keydown': {
      const keys = (first('key', 'hotkey') ?? '').trim().replace(/(page|arrow) (?=\w)/gi, '$1');
      return pressOf(keys.split(/\s+\+\s+|\s+/));
    }
    // No key is ever left down: it came up as it was pressed.
    case 'release':
    case 'keyup':
    case 'wait':
      return [{ kind: 'wait' }];
    case 'finished':
      return [{ kind: 'finished' }];
    case 'call_user':
      return [{ kind: 'give-up' }];
    case 'long_press':
    case 'open_app':
    case 'press_home':
    case 'press_back':
      return `${name} is for phones, and this is a desktop`;
    default:
      return `${name} is not one of the actions`;
  }
}
