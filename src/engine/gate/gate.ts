import { DeskhandError, hasCode } from '../../core/errors.ts';
import { contains, formatPoint, type Direction, type Point, type Region } from '../../core/geometry.ts';
import { formatChord, type Chord, type Modifier } from '../../core/keys.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import type { GuestOs } from '../../desktop/keyboard.ts';
import type { PointerKind } from '../../language/actions.ts';
import type { EnterMode } from '../../language/step.ts';
import type { Limits } from '../../language/suite.ts';
import { withoutSecrets, type Piece } from '../../language/variables.ts';
import { copies, leavesApp, sameChord, suitsModel } from './keys.ts';

/** Input that someone wants: a suite, a playbook or a model. */
export type Intent =
  | { kind: PointerKind; at: Point; modifiers?: Modifier[] }
  | { kind: 'drag'; from: Point; to: Point; modifiers?: Modifier[] }
  | { kind: 'scroll'; direction: Direction; at: Point; notches: number; modifiers?: Modifier[] }
  | { kind: 'type'; pieces: Piece[]; enter: EnterMode }
  | { kind: 'press'; chord: Chord };

/** Where input may land. */
export interface AllowedArea {
  windows: Region[];
  /** Set while none of the suite's apps is in front. */
  obstacle?: string;
}

/** All that the gate goes by. It holds no secret, and recordings store it under these keys. */
export interface GateRequest extends AllowedArea {
  intent: Intent;
  /** For a model: how many actions its reply holds. */
  by: 'person' | { batch: number };
  os: GuestOs;
  limits: Limits;
  /** What the suite's `window` names. */
  fence: 'apps' | 'region' | 'none';
  secretTyped: boolean;
}

/** A secret is a batch of its own, and has its value only at the keyboard. */
export type Batch = Gesture[] | { secret: string; totp?: true };

export type Decision = { batches: Batch[] } | { refused: string };

declare const approved: unique symbol;

/** Only the gate makes one, and `execute` takes nothing else. */
export interface Approval {
  readonly [approved]: true;
  readonly intent: Intent;
  /** The screen settles between batches. */
  readonly batches: Batch[];
}

const CLICKS = {
  click: { button: 'left', count: 1 },
  doubleClick: { button: 'left', count: 2 },
  tripleClick: { button: 'left', count: 3 },
  rightClick: { button: 'right', count: 1 },
  middleClick: { button: 'middle', count: 1 },
} as const;

export class Refusal extends DeskhandError {
  constructor(
    readonly rule: string,
    problem: string,
  ) {
    super('REFUSED', `Refused by the rule "${rule}". ${problem}`);
  }
}

export function refuse(rule: string, problem: string): never {
  throw new Refusal(rule, problem);
}

export function gate(request: GateRequest): Approval {
  const { intent, by, limits } = request;
  requireInside(intent, request);
  if (by !== 'person' && by.batch > limits.batch)
    refuse('batch', `The navigator asked for ${by.batch} actions at once, and "limits.batch" is ${limits.batch}.`);
  if (intent.kind === 'type') return { intent, batches: typing(intent.pieces, intent.enter, request) } as Approval;

  const gesture = gestureFor(intent);
  if (gesture.kind === 'press') requireKeys(gesture.chord, request);
  if (gesture.kind === 'scroll' && gesture.notches > limits.scroll)
    refuse('scroll', `This scrolls by ${gesture.notches} notches, and "limits.scroll" is ${limits.scroll}.`);
  const button = gesture.kind === 'drag' ? 'left' : gesture.kind === 'click' && gesture.button;
  // On Linux, the middle button pastes whatever was last selected.
  if (button && !(limits.buttons?.includes(button) ?? (by === 'person' || button !== 'middle')))
    refuse('buttons', `The ${button} button is not allowed. To allow it, list it under "limits.buttons".`);
  return { intent, batches: [[gesture]] } as Approval;
}

export function decisionOn(request: GateRequest): Decision {
  try {
    return { batches: gate(request).batches };
  } catch (error) {
    if (!hasCode(error, 'REFUSED')) throw error;
    return { refused: error.message };
  }
}

export function requireWindow({ obstacle }: AllowedArea): void {
  if (obstacle) refuse('window', obstacle);
}

export function requireInside(intent: Intent, area: AllowedArea): void {
  requireWindow(area);
  for (const point of pointsOf(intent))
    if (!area.windows.some((window) => contains(window, point)))
      refuse('window', `${formatPoint(point)} is outside the screen, or the suite's "window".`);
}

export function pointsOf(intent: Intent): Point[] {
  return intent.kind === 'drag' ? [intent.from, intent.to] : 'at' in intent ? [intent.at] : [];
}

function requireKeys(chord: Chord, { by, os, limits, fence, secretTyped }: GateRequest): void {
  const name = formatChord(chord);
  const remedy = 'To allow it, list it under "limits.keys".';
  if (by !== 'person' && secretTyped && copies(chord, os))
    refuse('secrets', `The navigator pressed ${name}, which could put a secret in the clipboard.`);
  if (limits.keys.some((allowed) => sameChord(allowed, chord, os))) return;
  if ((by !== 'person' || fence !== 'none') && leavesApp(chord, os))
    refuse('keys', `${name} leaves the app. ${remedy}`);
  if (by !== 'person' && !suitsModel(chord, os)) refuse('keys', `The navigator may not press ${name}. ${remedy}`);
}

function gestureFor(intent: Exclude<Intent, { kind: 'type' }>): Gesture {
  if (intent.kind === 'drag' || intent.kind === 'scroll' || intent.kind === 'press') return intent;
  const { kind, ...rest } = intent;
  return kind === 'hover' ? { kind: 'move', ...rest } : { kind: 'click', ...rest, ...CLICKS[kind] };
}

const key = (name: string): Gesture => ({ kind: 'press', chord: { modifiers: [], key: name } });

function typing(pieces: Piece[], enter: EnterMode, { limits, fence }: GateRequest): Batch[] {
  const { length } = withoutSecrets(pieces);
  if (length > limits.text)
    refuse('text length', `This types ${length} characters, and "limits.text" is ${limits.text}.`);
  const last = pieces.at(-1);
  const submits = last?.kind === 'written' && last.text.endsWith('\n');
  const batches: Batch[] = [];
  let open: Gesture[] = [];
  const end = (...next: Batch[]): void => {
    batches.push(open, ...next);
    open = [];
  };
  for (const piece of submits ? pieces.with(-1, { ...last, text: last.text.slice(0, -1) }) : pieces) {
    if (piece.kind === 'secret') {
      end({ secret: piece.name, totp: piece.totp });
      continue;
    }
    if (piece.kind === 'value' && /\p{Cc}/u.test(piece.text))
      refuse('values press no key', 'A variable holds a line break, tab or control character. Remove it.');
    if (/[^\P{Cc}\n\t]/u.test(piece.text)) refuse('control characters', 'The text holds a control character.');
    for (const text of piece.text.split(/([\n\t])/).filter(Boolean)) {
      open.push(text === '\n' ? key('enter') : text === '\t' ? key('tab') : { kind: 'type', text });
      // Enter can bring another app to the front, which must not get the rest.
      if (text === '\n' && fence === 'apps') end();
    }
  }
  // An autocomplete list opens only once the app has caught up with the typing.
  end(...(!submits ? [] : enter === 'escape_enter' ? [[key('escape')], [key('enter')]] : [[key('enter')]]));
  return batches.filter((batch) => !Array.isArray(batch) || batch.length > 0);
}
