import type { SourcePosition } from '../core/errors.ts';
import type { Direction } from '../core/geometry.ts';
import { formatChord, type Chord } from '../core/keys.ts';
import { fileToPut, pageToOpen } from './commands.ts';
import { extractionShape, writeExtraction, type Extraction } from './extraction.ts';
import * as s from './shapes.ts';
import {
  fieldShape,
  isCell,
  queryShape,
  targetShape,
  textsOf,
  writeTarget,
  type Target,
  type TextQuery,
  type WrittenTarget,
  type WrittenText,
} from './target.ts';

export type PointerKind = 'click' | 'doubleClick' | 'tripleClick' | 'rightClick' | 'middleClick' | 'hover';

/** The actions that are nothing but keyboard and pointer. Only these can be proposed by a model, or learnt. */
export type InputAction =
  | { kind: PointerKind; target: Target }
  | { kind: 'drag'; from: Target; to: Target }
  | { kind: 'scroll'; direction: Direction; until?: TextQuery; over?: Target; amount?: number }
  /** With `totp`, the text names a secret, and a one-time code is typed in its place. */
  | { kind: 'type'; text: string; totp?: true }
  | { kind: 'press'; chord: Chord };

export type Action =
  | InputAction
  /** With no target, it is the field that has the focus. */
  | { kind: 'fill'; target?: Target; text: string }
  | { kind: 'select' | 'deselect'; target: Target; option: string }
  | { kind: 'slide'; target: Target; percent: number }
  | { kind: 'upload'; target: Target; file: string }
  | { kind: 'check' | 'uncheck'; target: Target }
  | { kind: 'menu'; items: string[] }
  | { kind: 'open'; url: string }
  | { kind: 'launch'; app: string; args?: string[]; env?: Map<string, string> }
  | { kind: 'activate' | 'quit'; app: string }
  | { kind: 'shell'; command: string }
  | { kind: 'extract'; values: Map<string, Extraction> }
  | { kind: 'put'; from: string; to?: string }
  | { kind: 'get'; from: string; as?: string }
  /** With one name, `capture` takes all the output. With a list, it takes those keys of its JSON. */
  | { kind: 'host'; run: string[]; env?: Map<string, string>; capture?: string | string[] }
  | { kind: 'do'; goal: string }
  | { kind: 'use'; service?: string; flow: string; with: Map<string, string> };

export type ActionKind = Action['kind'];
export type ActionOf<Kind extends ActionKind> = Action & { kind: Kind };

/** What code passes to the method of the same name. */
export interface WrittenActions extends Record<PointerKind | 'check' | 'uncheck', WrittenTarget> {
  do: string;
  use: string | { flow: string; with?: Record<string, string> };
  drag: { from: WrittenTarget; to: WrittenTarget };
  scroll: Direction | { direction?: Direction; until?: WrittenText; over?: WrittenTarget; amount?: number };
  type: string | { totp: string };
  fill: { target?: WrittenTarget; text: string };
  select: { target: WrittenTarget; option: string };
  deselect: { target: WrittenTarget; option: string };
  slide: { target: WrittenTarget; to: `${number}%` };
  upload: { target: WrittenTarget; file: string };
  menu: string | string[];
  put: string | { from: string; to?: string };
  activate: string;
  quit: string;
  press: string;
  open: string;
  launch: string | { app: string; args?: string[]; env?: Record<string, string> };
  shell: string;
}

interface Syntax<A> {
  /** For editors. */
  about?: string;
  /** `input` is one gesture, and `form` several that belong together. */
  by: 'input' | 'form' | 'guest' | 'host' | 'reader' | 'flow';
  shape: s.Shape<Omit<A, 'kind'>>;
  /** The inverse of `shape`. Playbooks store a fingerprint of this, so it must not change. */
  write(action: A, folder?: string): unknown;
  /** It changes nothing in the app, so the checks after it are still about the action before it. */
  readOnly?: true;
  /** It uses guest commands, although it is not one. */
  needsGuest?: true;
  targets?(action: A): Target[];
  /** Its texts that may name a variable or a secret. */
  typed?(action: A): string[];
  /** Its other texts that may name a variable, apart from those of its targets. */
  shown?(action: A): string[];
  /** The texts that the reader must find for it, apart from those of its targets. */
  read?(action: A): string[];
  /** The variables that it gives values to. */
  sets?(action: A): string[];
  /** Throws before the run for a file that is missing. Called only if the first of `shown` names no variable. */
  findFile?(path: string, position: SourcePosition): unknown;
}

const direction = s.choice('up', 'down', 'left', 'right');
const flowName = s.matching('FLOW or SERVICE/FLOW', /^([A-Za-z0-9][\w.-]*\/)?[^/]+$/);
const environmentName = s.matching('names of environment variables', /^[A-Za-z_]\w*$/);
const mapOrNothing = (map?: Map<string, string>): unknown => (map?.size ? Object.fromEntries(map) : undefined);

const pointer: Syntax<{ target: Target }> = {
  by: 'input',
  shape: s.named('target', targetShape),
  write: ({ target }, folder) => writeTarget(target, folder),
  targets: ({ target }) => [target],
};

const toggle = (about: string): Syntax<{ target: Target }> => ({
  about,
  by: 'form',
  shape: s.named('target', fieldShape),
  write: ({ target }, folder) => writeTarget(target, folder, 'label'),
  targets: ({ target }) => [target],
});

const choice = (about: string): Syntax<{ target: Target; option: string }> => ({
  about,
  by: 'form',
  shape: s.object({ target: fieldShape, option: s.text }, 'target', 'option'),
  write: ({ target, option }, folder) => ({ target: writeTarget(target, folder, 'label'), option }),
  targets: ({ target }) => [target],
  shown: ({ option }) => [option],
  read: ({ option }) => [option],
});

const percentage = s.scalar('a share from 0% to 100%', { type: 'string', pattern: '^\\d+([.,]\\d+)? ?%$' }, (text) => {
  const percent = Number(/^(\d+([.,]\d+)?)\s?%$/.exec(text.trim())?.[1]?.replace(',', '.'));
  return percent <= 100 ? percent : undefined;
});

const textToType = s.refine(s.anyText, (text, tree) => {
  if (text === '') s.refuse(tree, '"type" has nothing to type.');
  if (/[^\P{Cc}\n\t]/u.test(text)) s.refuse(tree, 'This text holds a control character. Use "press" for keys.');
  if (tree.kind === 'text' && !tree.quoted && text.endsWith('\\n'))
    s.refuse(tree, `Write "${text}" to press Enter at the end, or '${text}' to type the backslash.`);
  return { text };
});
const codeToType = s.refine(
  s.object({ totp: s.described("The secret that holds a one-time code's key", s.text) }, 'totp'),
  ({ totp }) => ({ text: `\${${totp.replace(/^\$\{(.*)\}$/, '$1')}}`, totp: true as const }),
);

/** An action whose whole value is one text. */
function plain<Key extends string>(key: Key, about: string): Syntax<Record<Key, string>> {
  const shape = s.named(key, s.text);
  return { about, by: 'guest', shape, write: (action) => action[key], shown: (action) => [action[key]] };
}

/** Every action of the language. engine/actions/table.ts says how each is performed. */
export const ACTIONS: { [Kind in ActionKind]: Syntax<ActionOf<Kind>> } = {
  do: {
    about: 'A goal: replayed from the playbook, or worked out by the navigator',
    by: 'flow',
    shape: s.named('goal', s.text),
    write: ({ goal }) => goal,
    typed: ({ goal }) => [goal],
  },
  click: pointer,
  doubleClick: pointer,
  tripleClick: pointer,
  rightClick: pointer,
  middleClick: pointer,
  hover: pointer,
  drag: {
    by: 'input',
    shape: s.object({ from: targetShape, to: targetShape }, 'from', 'to'),
    write: ({ from, to }, folder) => ({ from: writeTarget(from, folder), to: writeTarget(to, folder) }),
    targets: ({ from, to }) => [from, to],
  },
  scroll: {
    by: 'input',
    shape: s.refine(
      s.shortOr(direction, s.object({ direction, until: queryShape, over: targetShape, amount: s.number(1, 100) })),
      (value) => (typeof value === 'string' ? { direction: value } : { direction: 'down', ...value }),
    ),
    write({ direction, until, over, amount }, folder) {
      return { direction, until: until && writeTarget(until), over: over && writeTarget(over, folder), amount };
    },
    targets: ({ over }) => (over ? [over] : []),
    shown: ({ until }) => (until ? textsOf(until) : []),
    read: ({ until }) => (until ? textsOf(until) : []),
  },
  type: {
    about: 'Text to type. A final newline presses Enter',
    by: 'input',
    shape: s.shortOr(textToType, codeToType),
    write: ({ text, totp }) => (totp ? { totp: text.slice(2, -1) } : text),
    typed: ({ text }) => [text],
  },
  fill: {
    about: "Replace a field's content, and read it back",
    by: 'form',
    shape: s.refine(s.object({ target: fieldShape, text: s.anyText }, 'text'), (value, tree) =>
      /[^\P{Cc}\n]|\n$/u.test(value.text)
        ? s.refuse(
            tree,
            '"fill" presses no key, so its text has no tab and no final line break. Use "type" or "press" after it.',
          )
        : value,
    ),
    write: ({ target, text }, folder) => ({ target: target && writeTarget(target, folder, 'label'), text }),
    targets: ({ target }) => (target ? [target] : []),
    typed: ({ text }) => [text],
    // The text of a field can be copied, and that of a cell cannot.
    read: ({ target, text }) => (target && isCell(target) ? [text] : []),
  },
  select: choice('Pick from a drop-down list, or add to one that takes several, and read it back'),
  deselect: choice('Take an option away from a list that takes several, and read that back'),
  slide: {
    about: 'Move a slider to a share of its track, and read it back',
    by: 'form',
    shape: s.refine(s.object({ target: fieldShape, to: percentage }, 'target', 'to'), ({ target, to }) => {
      return { target, percent: to };
    }),
    write: ({ target, percent }, folder) => ({ target: writeTarget(target, folder, 'label'), to: `${percent}%` }),
    targets: ({ target }) => [target],
  },
  upload: {
    about: "Click the target, and choose a file from beside this one in the system's dialog",
    by: 'form',
    needsGuest: true,
    shape: s.object({ target: targetShape, file: s.text }, 'target', 'file'),
    write: ({ target, file }, folder) => ({ target: writeTarget(target, folder), file }),
    targets: ({ target }) => [target],
    shown: ({ file }) => [file],
    findFile: fileToPut,
  },
  check: toggle('Switch a checkbox, radio button or switch on, and read it back'),
  uncheck: toggle('Switch a checkbox or switch off, and read it back'),
  menu: {
    about: 'A menu and its items, such as [File, Save As]',
    by: 'form',
    shape: s.named('items', s.oneOrMore(s.text)),
    write: ({ items }) => items,
    shown: ({ items }) => items,
    read: ({ items }) => items,
  },
  extract: {
    about: 'Read values off the screen into variables',
    by: 'reader',
    readOnly: true,
    shape: s.refine(s.dictionary(s.variableName, extractionShape), (values, tree) =>
      values.size > 0 ? { values } : s.refuse(tree, '"extract" needs a name and a type, such as { total: number }.'),
    ),
    write: ({ values }) => Object.fromEntries([...values].map(([name, value]) => [name, writeExtraction(value)])),
    shown: ({ values }) => [...values.values()].flatMap(textsOf),
    read: ({ values }) => [...values.values()].flatMap((value) => textsOf({ ...value, about: undefined })),
    sets: ({ values }) => [...values.keys()],
  },
  put: {
    about: 'Copy a file from beside this one into the guest',
    by: 'guest',
    shape: s.shortFor('from', s.text, { to: s.text }),
    write: ({ from, to }) => (to === undefined ? from : { from, to }),
    shown: ({ from, to = '' }) => [from, to],
    findFile: fileToPut,
  },
  get: {
    about: 'Copy a file from the guest into the results',
    by: 'guest',
    readOnly: true,
    shape: s.shortFor('from', s.text, { as: s.variableName }),
    write: ({ from, as }) => (as === undefined ? from : { from, as }),
    shown: ({ from }) => [from],
    sets: ({ as }) => (as ? [as] : []),
  },
  host: {
    about: 'A program to run on this machine. Needs --allow-host',
    by: 'host',
    shape: s.object(
      {
        run: s.list(s.anyText, 1),
        env: s.dictionary(environmentName, s.anyText),
        capture: s.shortOr(s.variableName, s.list(s.variableName, 1)),
      },
      'run',
    ),
    write: ({ run, env, capture }) => ({ run, env: mapOrNothing(env), capture }),
    shown: ({ run, env }) => [...run, ...(env?.values() ?? [])],
    sets: ({ capture = [] }) => [capture].flat(),
  },
  activate: plain('app', 'Bring a running app to the front'),
  quit: plain('app', 'Ask an app to quit, and wait until it has'),
  press: {
    about: 'A key or chord, such as escape or mod+s',
    by: 'input',
    shape: s.named('chord', s.chord),
    write: ({ chord }) => formatChord(chord),
  },
  open: { ...plain('url', 'A URL, or the path of a page beside this file'), findFile: pageToOpen },
  launch: {
    by: 'guest',
    shape: s.shortFor('app', s.text, { args: s.list(s.anyText), env: s.dictionary(environmentName, s.anyText) }),
    write: ({ app, args, env }) => ((args ?? env?.size) ? { app, args, env: mapOrNothing(env) } : app),
    shown: ({ app, args = [], env }) => [app, ...args, ...(env?.values() ?? [])],
  },
  shell: plain('command', 'A command for the guest. A non-zero exit fails'),
  use: {
    by: 'flow',
    shape: s.refine(s.shortFor('flow', flowName, { with: s.dictionary(s.variableName, s.anyText) }), (value) => {
      const [flow = '', service] = value.flow.split('/').reverse();
      return { service, flow, with: value.with ?? new Map<string, string>() };
    }),
    write(action) {
      const flow = action.service ? `${action.service}/${action.flow}` : action.flow;
      return action.with.size > 0 ? { flow, with: mapOrNothing(action.with) } : flow;
    },
    typed: (action) => [...action.with.values()],
  },
};

export const syntaxOf = ({ kind }: Action): Syntax<Action> => ACTIONS[kind];
export const targetsOf = (action?: Action): Target[] => (action && syntaxOf(action).targets?.(action)) ?? [];
export const namesSetBy = (action?: Action): string[] => (action && syntaxOf(action).sets?.(action)) ?? [];
export const isFlow = (action?: Action): action is ActionOf<'do' | 'use'> => !!action && syntaxOf(action).by === 'flow';

export const isPointerAction = (action: Action): boolean =>
  syntaxOf(action).by === 'input' && !!syntaxOf(action).targets;

export const usesKeyboardOrPointer = (action: Action): boolean => ['input', 'form'].includes(syntaxOf(action).by);
/** Whether the navigator could do the same. Nothing else is shown to it, or left to it. */
export const isByHand = (action: Action): boolean =>
  usesKeyboardOrPointer(action) && !syntaxOf(action).needsGuest && !('totp' in action);
