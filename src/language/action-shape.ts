import { parseChord } from '../core/keys.ts';
import * as s from './shapes.ts';
import type { Action, Extraction, PointerKind } from './step.ts';
import { field, narrowing, query, target } from './target-shape.ts';

const pointer = (kind: PointerKind): s.Shape<Action> => s.refine(target, (value) => ({ kind, target: value }));
const direction = s.choice('up', 'down', 'left', 'right');
const flowName = s.matching('FLOW or SERVICE/FLOW', /^([A-Za-z0-9][\w.-]*\/)?[^/]+$/);
export const variableName = s.matching('names of letters, digits, "_" and "-"', /^[A-Za-z_][\w-]*$/);

export const keys = s.refine(s.text, (text, tree) => {
  const chord = parseChord(text);
  return typeof chord === 'string' ? s.refuse(tree, chord) : chord;
});

const valueType = s.refine(s.choice('text', 'string', 'number', 'integer', 'id'), (type) =>
  type === 'string' ? 'text' : type,
);
const { row, column, near, within, nth } = narrowing;
const extraction: s.Shape<Extraction> = s.shortOr(
  s.refine(valueType, (type) => ({ type })),
  s.refine(
    s.object({
      type: valueType,
      about: s.described('For the verifier: which value is meant', s.text),
      like: s.described('For an id: an example, which tells O from 0 and I from 1', s.text),
      after: s.described('The text that it follows in its row', s.text),
      below: s.described('The text that it stands under', s.text),
      label: s.described('The label of the field that holds it', s.text),
      ...{ row, column, near, within, nth },
    }),
    ({ like, type = like ? 'id' : 'text', ...place }, tree) => {
      if (like && type !== 'id') s.refuse(tree, '"like" goes with the type "id".');
      if (['after', 'below', 'label', 'about'].filter((key) => key in place).length > 1)
        s.refuse(tree, 'A value takes one of after, below, label and about.');
      if (place.about && Object.keys(place).length > 1)
        s.refuse(tree, '"about" is for the verifier, and takes no place.');
      return { type, ...(like && { like }), ...place };
    },
  ),
);

export const actions = {
  do: s.described(
    'A goal: replayed from the playbook, or worked out by the navigator',
    s.refine(s.text, (goal): Action => ({ kind: 'do', goal })),
  ),
  click: pointer('click'),
  doubleClick: pointer('doubleClick'),
  tripleClick: pointer('tripleClick'),
  rightClick: pointer('rightClick'),
  middleClick: pointer('middleClick'),
  hover: pointer('hover'),
  drag: s.refine(s.object({ from: target, to: target }, 'from', 'to'), (ends): Action => ({ kind: 'drag', ...ends })),
  scroll: s.refine(
    s.shortOr(direction, s.object({ direction, until: query, over: target, amount: s.number(1, 100) })),
    (value): Action =>
      typeof value === 'string'
        ? { kind: 'scroll', direction: value }
        : { kind: 'scroll', direction: 'down', ...value },
  ),
  type: s.described(
    'Text to type. A final newline presses Enter',
    s.shortOr(
      s.refine(s.anyText, (text, tree): Action => {
        if (text === '') s.refuse(tree, '"type" has nothing to type.');
        if (/[^\P{Cc}\n\t]/u.test(text)) s.refuse(tree, 'This text holds a control character. Use "press" for keys.');
        if (tree.kind === 'text' && !tree.quoted && text.endsWith('\\n'))
          s.refuse(tree, `Write "${text}" to press Enter at the end, or '${text}' to type the backslash.`);
        return { kind: 'type', text };
      }),
      s.refine(
        s.object({ totp: s.described("The secret that holds a one-time code's key", s.text) }, 'totp'),
        ({ totp }): Action => ({ kind: 'totp', secret: totp.replace(/^\$\{(.*)\}$/, '$1') }),
      ),
    ),
  ),
  fill: s.described(
    "Replace a field's content, and read it back",
    s.refine(s.object({ target: field, text: s.anyText }, 'target', 'text'), (value, tree): Action =>
      /\p{Cc}/u.test(value.text)
        ? s.refuse(tree, '"fill" presses no key, so its text is one line. Use "type" or "press" after it.')
        : { kind: 'fill', ...value },
    ),
  ),
  select: s.described(
    'Pick from a drop-down list, and read it back',
    s.refine(s.object({ target: field, option: s.text }, 'target', 'option'), (value): Action => ({
      kind: 'select',
      ...value,
    })),
  ),
  menu: s.described(
    'A menu and its items, such as [File, Save As]',
    s.refine(s.oneOrMore(s.text), (items): Action => ({ kind: 'menu', items })),
  ),
  extract: s.described(
    'Read values off the screen into variables',
    s.refine(s.dictionary(variableName, extraction), (values, tree): Action =>
      values.size > 0
        ? { kind: 'extract', values }
        : s.refuse(tree, '"extract" needs a name and a type, such as { total: number }.'),
    ),
  ),
  put: s.described(
    'Copy a file from beside this one into the guest',
    s.refine(s.shortOr(s.text, s.object({ from: s.text, to: s.text }, 'from')), (value): Action =>
      typeof value === 'string' ? { kind: 'put', from: value } : { kind: 'put', ...value },
    ),
  ),
  get: s.described(
    'Copy a file from the guest into the results',
    s.refine(s.shortOr(s.text, s.object({ from: s.text, as: variableName }, 'from')), (value): Action =>
      typeof value === 'string' ? { kind: 'get', from: value } : { kind: 'get', ...value },
    ),
  ),
  host: s.described(
    'A program to run on this machine. Needs --allow-host',
    s.refine(
      s.object(
        {
          run: s.list(s.anyText, 1),
          env: s.dictionary(s.matching('names of environment variables', /^[A-Za-z_]\w*$/), s.anyText),
          capture: s.shortOr(variableName, s.list(variableName, 1)),
        },
        'run',
      ),
      ({ env = new Map<string, string>(), ...rest }): Action => ({ kind: 'host', env, ...rest }),
    ),
  ),
  activate: s.described(
    'Bring a running app to the front',
    s.refine(s.text, (app): Action => ({ kind: 'activate', app })),
  ),
  press: s.described(
    'A key or chord, such as escape or mod+s',
    s.refine(keys, (chord): Action => ({ kind: 'press', chord })),
  ),
  open: s.described(
    'A URL, or the path of a page beside this file',
    s.refine(s.text, (url): Action => ({ kind: 'open', url })),
  ),
  launch: s.refine(s.shortOr(s.text, s.object({ app: s.text, args: s.list(s.anyText) }, 'app')), (value): Action => {
    return typeof value === 'string' ? { kind: 'launch', app: value } : { kind: 'launch', ...value };
  }),
  shell: s.described(
    'A command for the guest. A non-zero exit fails',
    s.refine(s.text, (command): Action => ({ kind: 'shell', command })),
  ),
  use: s.refine(
    s.shortOr(flowName, s.object({ flow: flowName, with: s.dictionary(variableName, s.anyText) }, 'flow')),
    (value): Action => {
      const { flow: path, with: values = new Map<string, string>() } =
        typeof value === 'string' ? { flow: value, with: undefined } : value;
      const [flow = '', service] = path.split('/').reverse();
      return { kind: 'use', service, flow, with: values };
    },
  ),
};
