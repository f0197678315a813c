import { actions } from './action-shape.ts';
import * as s from './shapes.ts';
import type { Check, Step } from './step.ts';
import { query, textOnly } from './target-shape.ts';
import type { Tree } from './yaml-tree.ts';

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
  file: s.described(
    'A file that the action has made in the guest',
    s.shortOr(s.text, s.object({ path: s.text, contains: s.oneOrMore(s.text) }, 'path')),
  ),
  expect: s.described('A statement, decided by the baseline or the verifier', s.text),
  within: s.described('For expect: the only region that counts', s.region),
  ignore: s.described('For expect: regions that may change', s.list(s.region)),
};

function readChecks(
  fields: Partial<{ [K in keyof typeof checks]: s.ValueOf<(typeof checks)[K]> }>,
  tree: Tree,
): Check[] {
  const { pixels, file, expect: statement, within, ignore } = fields;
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
    ...(file ? [{ kind: 'file' as const, contains: [], ...(typeof file === 'string' ? { path: file } : file) }] : []),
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
  service: s.described("The service whose playbook this step uses, if not the suite's", s.name),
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
    service: fields.service,
    requires: fields.requires,
    references: fields.references,
    timeoutMs: fields.timeout,
    irreversible: fields.irreversible,
    enter: fields.enter,
    heal: fields.heal,
  };
});

export const stepReference: s.Shape<Step> = { ...step, schema: { $ref: '#/definitions/step' } };
