import { DeskhandError } from '../core/errors.ts';
import { contains, formatPoint, type Direction, type Point } from '../core/geometry.ts';
import type { Chord } from '../core/keys.ts';
import type { Secrets } from '../core/secrets.ts';
import type { Gesture } from '../desktop/gestures.ts';
import type { EnterMode, PointerKind } from '../language/step.ts';
import type { Piece } from '../language/variables.ts';
import type { Sight } from './perceive.ts';

/** Input that someone wants: a suite, a playbook or a model. */
export type Intent =
  | { kind: PointerKind; at: Point }
  | { kind: 'drag'; from: Point; to: Point }
  | { kind: 'scroll'; direction: Direction; at: Point; notches: number }
  | { kind: 'type'; pieces: Piece[]; enter: EnterMode }
  | { kind: 'press'; chord: Chord };

declare const permitted: unique symbol;

/** Only the gate makes one, and `execute` takes nothing else. */
export interface Permit {
  readonly [permitted]: true;
  readonly intent: Intent;
  /** The screen settles between batches. */
  readonly batches: Gesture[][];
}

const MAX_TEXT_LENGTH = 2000;
const CLICKS = {
  click: { button: 'left', count: 1 },
  doubleClick: { button: 'left', count: 2 },
  tripleClick: { button: 'left', count: 3 },
  rightClick: { button: 'right', count: 1 },
  middleClick: { button: 'middle', count: 1 },
} as const;

export function refuse(rule: string, problem: string): never {
  throw new DeskhandError('REFUSED', `Refused by the rule "${rule}". ${problem}`);
}

export function gate(intent: Intent, sight: Sight, secrets: Secrets): Permit {
  if (sight.obstacle) refuse('window', sight.obstacle);
  for (const point of pointsOf(intent))
    if (!sight.windows.some((window) => contains(window, point)))
      refuse('window', `${formatPoint(point)} is outside the screen, or the suite's "window".`);
  return {
    intent,
    batches: intent.kind === 'type' ? typing(intent.pieces, intent.enter, secrets) : [[gestureFor(intent)]],
  } as Permit;
}

export function pointsOf(intent: Intent): Point[] {
  return intent.kind === 'drag' ? [intent.from, intent.to] : 'at' in intent ? [intent.at] : [];
}

function gestureFor(intent: Exclude<Intent, { kind: 'type' }>): Gesture {
  if (intent.kind === 'drag' || intent.kind === 'scroll' || intent.kind === 'press') return intent;
  return intent.kind === 'hover'
    ? { kind: 'move', at: intent.at }
    : { kind: 'click', at: intent.at, ...CLICKS[intent.kind] };
}

const key = (name: string): Gesture => ({ kind: 'press', chord: { modifiers: [], key: name } });

function typing(pieces: Piece[], enter: EnterMode, secrets: Secrets): Gesture[][] {
  const length = pieces.reduce((sum, piece) => sum + (piece.kind === 'secret' ? 0 : piece.text.length), 0);
  if (length > MAX_TEXT_LENGTH)
    refuse('text length', `One step types at most ${MAX_TEXT_LENGTH} characters, and this has ${length}. Split it.`);
  const gestures = pieces.flatMap((piece): Gesture[] => {
    if (piece.kind === 'secret') return [{ kind: 'type', text: secrets.reveal(piece.name), secret: true }];
    if (piece.kind === 'value' && /\p{Cc}/u.test(piece.text))
      refuse('values press no key', 'A variable holds a line break, tab or control character. Remove it.');
    if (/[^\P{Cc}\n\t]/u.test(piece.text)) refuse('control characters', 'The text holds a control character.');
    return piece.text
      .split(/([\n\t])/)
      .filter(Boolean)
      .map((text) => (text === '\n' ? key('enter') : text === '\t' ? key('tab') : { kind: 'type', text }));
  });
  const last = pieces.at(-1);
  if (last?.kind !== 'written' || !last.text.endsWith('\n')) return [gestures];
  // An autocomplete list opens only once the app has caught up with the typing.
  return [gestures.slice(0, -1), enter === 'escape_enter' ? [key('escape')] : [], [key('enter')]].filter(
    (batch) => batch.length > 0,
  );
}
