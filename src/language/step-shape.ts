import { dirname, resolve } from 'node:path';
import { parseChord } from '../core/keys.ts';
import * as s from './shapes.ts';
import type { Action, Check, PointerKind, Step, Target, TextQuery } from './step.ts';
import type { Tree } from './yaml-tree.ts';

const narrowing = {
  row: s.described('A text in the same row', s.text),
  column: s.described('The heading of the column', s.text),
  near: s.described('Take the match nearest to this text', s.text),
  within: s.described('[x, y, width, height], or a text in the same panel', s.shortOr(s.text, s.region)),
  nth: s.described('Which match, counted from 1 in reading order', s.number(1, 1000)),
  exact: s.described('The text must stand alone, not inside a longer label', s.flag),
};

const textOnly = s.refine(s.text, (text): TextQuery => ({ text }));
const query: s.Shape<TextQuery> = s.shortOr(textOnly, s.object({ text: s.text, ...narrowing }, 'text'));
const image = s.refine(s.text, (path, tree) => resolve(dirname(tree.position.file), path));

const target: s.Shape<Target> = s.shortOr(
  textOnly,
  s.refine(
    s.object({ text: s.text, label: s.text, looks: s.text, image, at: s.point, ...narrowing }),
    (value, tree) => {
      const ways = (['text', 'label', 'looks', 'at'] as const).filter((key) => key in value);
      if (ways.length > 1 || (ways.length === 0 && !value.image))
        s.refuse(tree, 'A target needs exactly one of text, label, looks, image and at.');
      if (value.at && Object.keys(value).length > 1) s.refuse(tree, '"at" is a fixed point, and takes no other key.');
      return value;
    },
  ),
);

const pointer = (kind: PointerKind): s.Shape<Action> => s.refine(target, (value) => ({ kind, target: value }));
const direction = s.choice('up', 'down', 'left', 'right');
const flowName = s.matching('FLOW or SERVICE/FLOW', /^([A-Za-z0-9][\w.-]*\/)?[^/]+$/);
export const variableName = s.matching('names of letters, digits, "_" and "-"', /^[A-Za-z_][\w-]*$/);

export const keys = s.refine(s.text, (text, tree) => {
  const chord = parseChord(text);
  return typeof chord === 'string' ? s.refuse(tree, chord) : chord;
});

const actions = {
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
    s.refine(s.anyText, (text, tree): Action => {
      if (text === '') s.refuse(tree, '"type" has nothing to type.');
      if (/[^\P{Cc}\n\t]/u.test(text)) s.refuse(tree, 'This text holds a control character. Use "press" for keys.');
      if (tree.kind === 'text' && !tree.quoted && text.endsWith('\\n'))
        s.refuse(tree, `Write "${text}" to press Enter at the end, or '${text}' to type the backslash.`);
      return { kind: 'type', text };
    }),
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

const color = s.matching('a colour such as "#1a7f37", in quotes', /^#?([0-9a-fA-F]{3}){1,2}$/);
const checks = {
  see: s.described('Text that must be on screen', s.oneOrMore(query)),
  notSee: s.described('Text that must not be on screen', s.oneOrMore(query)),
  appears: s.described('Text that was not there before the action', s.oneOrMore(query)),
  pixels: s.object(
    { region: s.region, color, atLeast: s.number(1, 100_000_000), tolerance: s.number(0, 128) },
    'region',
    'color',
    'atLeast',
  ),
  expect: s.described('A statement, decided by the baseline or the verifier', s.text),
  within: s.described('For expect: the only region that counts', s.region),
  ignore: s.described('For expect: regions that may change', s.list(s.region)),
};

function readChecks(
  fields: Partial<{ [K in keyof typeof checks]: s.ValueOf<(typeof checks)[K]> }>,
  tree: Tree,
): Check[] {
  const { pixels, expect: statement, within, ignore } = fields;
  if (!statement && (within ?? ignore))
    s.refuse(
      tree,
      'Beside a step, "within" and "ignore" belong to "expect". Narrow a text with { text: ..., within: ... }.',
    );
  const texts = (['see', 'appears', 'notSee'] as const).flatMap((kind) =>
    (fields[kind] ?? []).map((each): Check => ({ kind, query: each })),
  );
  return [
    ...texts,
    ...(pixels ? [{ kind: 'pixels' as const, tolerance: 24, ...pixels }] : []),
    ...(statement ? [{ kind: 'expect' as const, statement, within, ignore: ignore ?? [] }] : []),
  ];
}

const condition = s.shortOr(
  s.refine(textOnly, (each): Check[] => [{ kind: 'see', query: each }]),
  s.refine(s.object(checks), (fields, tree, key) => {
    if (fields.appears) s.refuse(tree, `"${key}" is judged before the action, so it cannot use "appears". Use "see".`);
    const read = readChecks(fields, tree);
    return read.length > 0 ? read : s.refuse(tree, `"${key}" needs a check, such as { see: Sign in }.`);
  }),
);

export const enterMode = s.described(
  'escape_enter closes an autocomplete list first',
  s.choice('enter', 'escape_enter'),
);

const options = {
  if: condition,
  unless: condition,
  requires: s.described('Checks that must hold on a fresh frame just before the action', condition),
  references: s.described("Files of the service's skill to show the navigator", s.oneOrMore(s.name)),
  timeout: s.duration,
  irreversible: s.described('Needs --allow-irreversible and a check that turns true', s.flag),
  enter: enterMode,
  heal: s.described('false: never ask the navigator to repair this step', s.flag),
};

export const step: s.Shape<Step> = s.refine(s.object({ ...actions, ...checks, ...options }), (fields, tree) => {
  const given = (Object.keys(actions) as (keyof typeof actions)[]).filter((key) => key in fields);
  if (given.length > 1)
    s.refuse(tree, `A step has one action, but this has ${given.join(' and ')}. Start a new step with "- ".`);
  const action = given[0] && fields[given[0]];
  const read = readChecks(fields, tree);
  if (!action && read.length === 0)
    s.refuse(tree, 'This step has neither an action nor a check. Is it indented as you meant?');
  if (!action && fields.irreversible) s.refuse(tree, '"irreversible" belongs on the step that has the action.');
  if (!action && fields.requires) s.refuse(tree, '"requires" belongs on the step that has the action.');
  if (fields.if && fields.unless) s.refuse(tree, 'A step takes "if" or "unless", not both.');
  const conditional = fields.if ?? fields.unless;
  return {
    position: tree.position,
    action,
    checks: read,
    condition: conditional && { checks: conditional, wanted: 'if' in fields },
    requires: fields.requires,
    references: fields.references,
    timeoutMs: fields.timeout,
    irreversible: fields.irreversible,
    enter: fields.enter,
    heal: fields.heal,
  };
});

export const stepReference: s.Shape<Step> = { ...step, schema: { $ref: '#/definitions/step' } };
