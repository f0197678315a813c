import type { SourcePosition } from '../core/errors.ts';
import type { Direction, Point, Region } from '../core/geometry.ts';
import type { Chord } from '../core/keys.ts';

export interface Narrowing {
  row?: string;
  column?: string;
  near?: string;
  /** A region, or a text in the panel or dialog to look in. */
  within?: Region | string;
  /** Counted from 1, in reading order. */
  nth?: number;
}

export interface TextQuery extends Narrowing {
  text: string;
  /** The text must stand alone, not as part of a longer label. */
  exact?: boolean;
}

/** Has one of `text`, `label`, `looks` and `at`, or `image` alone. Beside the first three, `image` is their anchor. */
export interface Target extends Partial<TextQuery> {
  label?: string;
  looks?: string;
  at?: Point;
  /** An absolute path. */
  image?: string;
}

export type Check =
  | { kind: 'see' | 'notSee' | 'appears'; query: TextQuery }
  | { kind: 'pixels'; region: Region; color: string; atLeast: number; tolerance: number }
  | { kind: 'expect'; statement: string; within?: Region; ignore: Region[] };

export type PointerKind = 'click' | 'doubleClick' | 'tripleClick' | 'rightClick' | 'middleClick' | 'hover';

/** The actions that are nothing but keyboard and pointer. Only these can be proposed by a model, or learnt. */
export type InputAction =
  | { kind: PointerKind; target: Target }
  | { kind: 'drag'; from: Target; to: Target }
  | { kind: 'scroll'; direction: Direction; until?: TextQuery; over?: Target; amount?: number }
  | { kind: 'type'; text: string }
  | { kind: 'press'; chord: Chord };

export type GuestAction =
  { kind: 'open'; url: string } | { kind: 'launch'; app: string; args?: string[] } | { kind: 'shell'; command: string };

export type Action =
  | InputAction
  | GuestAction
  | { kind: 'do'; goal: string }
  | { kind: 'use'; service?: string; flow: string; with: Map<string, string> };

export type EnterMode = 'enter' | 'escape_enter';

/** Its texts still hold their `${variables}`. */
export interface Step {
  position: SourcePosition;
  action?: Action;
  checks: Check[];
  /** `if` wants its checks to hold, and `unless` wants them not to. */
  condition?: { checks: Check[]; wanted: boolean };
  requires?: Check[];
  /** Names under skills/SERVICE/references. */
  references?: string[];
  timeoutMs?: number;
  irreversible?: boolean;
  enter?: EnterMode;
  heal?: boolean;
}

/** All of a step's checks, those that guard it too. */
export function checksOf({ checks, condition, requires = [] }: Step): Check[] {
  return [...checks, ...(condition?.checks ?? []), ...requires];
}

export function isGuestAction(action: Action): action is GuestAction {
  return action.kind === 'open' || action.kind === 'launch' || action.kind === 'shell';
}

export function targetsOf(action: Action): Target[] {
  if ('target' in action) return [action.target];
  if (action.kind === 'drag') return [action.from, action.to];
  return action.kind === 'scroll' && action.over ? [action.over] : [];
}

const TEXT_KEYS = ['text', 'label', 'looks', 'row', 'column', 'near', 'within'] as const;

/** A copy in which `change` has been applied to every text that may hold a variable. */
export function mapTexts<T extends Target>(target: T, change: (text: string) => string): T {
  const changed = TEXT_KEYS.flatMap((key) => (typeof target[key] === 'string' ? [[key, change(target[key])]] : []));
  return { ...target, ...(Object.fromEntries(changed) as Target) };
}

export function textsOf(target: Target): string[] {
  return TEXT_KEYS.map((key) => target[key]).filter((value) => typeof value === 'string');
}
