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
  | { kind: 'file'; path: string; contains: string[] }
  | { kind: 'expect'; statement: string; within?: Region; ignore: Region[] };

export type PointerKind = 'click' | 'doubleClick' | 'tripleClick' | 'rightClick' | 'middleClick' | 'hover';

/** The actions that are nothing but keyboard and pointer. Only these can be proposed by a model, or learnt. */
export type InputAction =
  | { kind: PointerKind; target: Target }
  | { kind: 'drag'; from: Target; to: Target }
  | { kind: 'scroll'; direction: Direction; until?: TextQuery; over?: Target; amount?: number }
  | { kind: 'type'; text: string }
  | { kind: 'press'; chord: Chord };

/** Several inputs that belong together. */
export type FormAction =
  | { kind: 'fill'; target: Target; text: string }
  | { kind: 'select'; target: Target; option: string }
  | { kind: 'menu'; items: string[] };

export type GuestAction =
  | { kind: 'open'; url: string }
  | { kind: 'launch'; app: string; args?: string[] }
  | { kind: 'activate'; app: string }
  | { kind: 'shell'; command: string };

export type ValueType = 'text' | 'number' | 'integer' | 'id';

/** A value to read off the screen: by the reader if its place is given, and otherwise by the verifier. */
export interface Extraction extends Narrowing {
  type: ValueType;
  about?: string;
  /** For an identifier: an example, which shows where it has letters and where digits. */
  like?: string;
  after?: string;
  below?: string;
  label?: string;
}

export type Action =
  | InputAction
  | FormAction
  | GuestAction
  | { kind: 'totp'; secret: string }
  | { kind: 'extract'; values: Map<string, Extraction> }
  | { kind: 'put'; from: string; to?: string }
  | { kind: 'get'; from: string; as?: string }
  /** With one name, `capture` takes all the output. With a list, it takes those keys of its JSON. */
  | { kind: 'host'; run: string[]; env: Map<string, string>; capture?: string | string[] }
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
  /** In place of the suite's. */
  service?: string;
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
  return ['open', 'launch', 'activate', 'shell'].includes(action.kind);
}

export function isFormAction(action: Action): action is FormAction {
  return ['fill', 'select', 'menu'].includes(action.kind);
}

export function isInputAction(action: Action): action is InputAction {
  return !isFormAction(action) && ('target' in action || ['drag', 'scroll', 'type', 'press'].includes(action.kind));
}

/** Whether the navigator could do the same with keyboard and pointer. Nothing else is shown to it, or left to it. */
export const isByHand = (action: Action): boolean => isInputAction(action) || isFormAction(action);

/** Such a step changes nothing in the app, so the checks after it are still about the action before it. */
export const onlyLooks = ({ action }: Step): boolean => !action || action.kind === 'extract' || action.kind === 'get';

/** The variables that an action gives values to. */
export function namesSetBy(action: Action): string[] {
  if (action.kind === 'extract') return [...action.values.keys()];
  return [(action.kind === 'host' ? action.capture : action.kind === 'get' ? action.as : undefined) ?? []].flat();
}

export function targetsOf(action: Action): Target[] {
  if ('target' in action) return [action.target];
  if (action.kind === 'drag') return [action.from, action.to];
  return action.kind === 'scroll' && action.over ? [action.over] : [];
}

const TEXT_KEYS = ['text', 'label', 'looks', 'after', 'below', 'about', 'row', 'column', 'near', 'within'] as const;

type HasTexts = Partial<Record<(typeof TEXT_KEYS)[number], unknown>>;

/** A copy in which `change` has been applied to every text that may hold a variable. */
export function mapTexts<T extends HasTexts>(target: T, change: (text: string) => string): T {
  const changed = TEXT_KEYS.flatMap((key) => {
    const text = target[key];
    return typeof text === 'string' ? [[key, change(text)]] : [];
  });
  return { ...target, ...(Object.fromEntries(changed) as HasTexts) };
}

export function textsOf(target: HasTexts): string[] {
  return TEXT_KEYS.map((key) => target[key]).filter((value) => typeof value === 'string');
}
