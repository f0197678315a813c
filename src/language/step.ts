import type { SourcePosition } from '../core/errors.ts';
import { parseChord, type Modifier } from '../core/keys.ts';
import { ACTIONS, isPointerAction, syntaxOf, targetsOf, type Action, type ActionKind } from './actions.ts';
import { checkKeys, dataIn, mapCheck, readChecks, type Check } from './checks.ts';
import * as s from './shapes.ts';
import { textsOf, type Target } from './target.ts';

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
  holdMs?: number;
  soft?: boolean;
  prove?: boolean;
  /** Keys that are held during its pointer action. */
  modifiers?: Modifier[];
  autoScroll?: boolean;
}

const conditionShape = s.shortOr(
  s.refine(s.text, (text): Check[] => [{ kind: 'see', query: { text } }]),
  s.refine(s.object(checkKeys), (fields, tree, key) => {
    for (const kind of ['appears', 'still'] as const)
      if (fields[kind]) s.refuse(tree, `"${key}" is judged before the action, so it cannot use "${kind}". Use "see".`);
    if (fields.never) s.refuse(tree, `"${key}" is judged on one frame, so it cannot use "never". Use "notSee".`);
    const read = readChecks(fields, tree);
    return read.length > 0 ? read : s.refuse(tree, `"${key}" needs a check, such as { see: Sign in }.`);
  }),
);

export const enterMode = s.described(
  'escape_enter closes an autocomplete list first',
  s.choice('enter', 'escape_enter'),
);

/** Unlike a timeout, it may be nothing. */
export const holdShape: s.Shape<number> = {
  schema: { anyOf: [s.duration.schema, { enum: [0, '0s', '0ms'] }] },
  read: (tree, key) => (tree.kind === 'text' && /^0\s*(m?s)?$/i.test(tree.text) ? 0 : s.duration.read(tree, key)),
};

export const autoScroll = s.described('false: never scroll to a target that is not on screen', s.flag);

const modifier = s.refine(s.text, (name, tree): Modifier => {
  const chord = parseChord(`${name}+a`);
  const isOne = typeof chord !== 'string' && chord.modifiers.length === 1;
  return isOne ? chord.modifiers[0]! : s.refuse(tree, `"${name}" is no modifier. Use shift, mod, ctrl, alt or cmd.`);
});

const stepKeys = s.object({
  ...s.tagged<Action, ActionKind>(ACTIONS),
  ...checkKeys,
  if: conditionShape,
  unless: conditionShape,
  requires: s.described('Checks that must hold on a fresh frame just before the action', conditionShape),
  references: s.described("Files of the service's skill to show the navigator", s.oneOrMore(s.name)),
  service: s.described("The service whose playbook this step uses, if not the suite's", s.name),
  timeout: s.duration,
  irreversible: s.described('Needs --allow-irreversible and a check that turns true', s.flag),
  enter: enterMode,
  heal: s.described('false: never ask the navigator to repair this step', s.flag),
  hold: s.described('How long its checks are watched once they hold', holdShape),
  soft: s.described('true: if a check fails, the test fails, but goes on', s.flag),
  prove: s.described('false: "deskhand prove" does not withhold this action', s.flag),
  modifiers: s.described('Keys to hold during a click, drag or scroll', s.oneOrMore(modifier)),
  autoScroll,
});

export const stepShape: s.Shape<Step> = s.refine(stepKeys, (fields, tree) => {
  const { service, requires, references, timeout: timeoutMs, irreversible, enter, heal } = fields;
  const given = (Object.keys(ACTIONS) as ActionKind[]).filter((key) => key in fields);
  if (given.length > 1)
    s.refuse(tree, `A step has one action, but this has ${given.join(' and ')}. Start a new step with "- ".`);
  const action = given[0] && fields[given[0]];
  const checks = readChecks(fields, tree);
  if (!action && checks.length === 0)
    s.refuse(tree, 'This step has neither an action nor a check. Is it indented as you meant?');
  if (!action && irreversible) s.refuse(tree, '"irreversible" belongs on the step that has the action.');
  if (!action && requires) s.refuse(tree, '"requires" belongs on the step that has the action.');
  if (fields.if && fields.unless) s.refuse(tree, 'A step takes "if" or "unless", not both.');
  if (fields.soft && irreversible) s.refuse(tree, 'No step runs after an irreversible one has failed. Remove "soft".');
  if (fields.modifiers && !(action && isPointerAction(action)))
    s.refuse(tree, '"modifiers" goes with a click, hover, drag or scroll. For keys, write "press: shift+tab".');
  const conditional = fields.if ?? fields.unless;
  const condition = conditional && { checks: conditional, wanted: 'if' in fields };
  const { position } = tree;
  const options = { timeoutMs, irreversible, enter, heal, holdMs: fields.hold, soft: fields.soft, prove: fields.prove };
  return {
    position,
    action,
    checks,
    condition,
    service,
    requires,
    references,
    ...options,
    modifiers: fields.modifiers,
    autoScroll: fields.autoScroll,
  };
});

export const stepReference: s.Shape<Step> = { ...stepShape, schema: { $ref: '#/definitions/step' } };

/** All of a step's checks, those that guard it too. */
export function checksOf({ checks, condition, requires = [] }: Step): Check[] {
  return [...checks, ...(condition?.checks ?? []), ...requires];
}

export const isReadOnly = ({ action }: Step): boolean => !action || !!syntaxOf(action).readOnly;

/** A step's texts that may name variables. Only those that are typed, or sent as headers, may name a secret. */
export function templatesOf(step: Step): { typed: string[]; shown: string[] } {
  const { action } = step;
  const shown = [...((action && syntaxOf(action).shown?.(action)) ?? []), ...targetsOf(action).flatMap(textsOf)];
  for (const check of checksOf(step)) mapCheck(check, (text) => (shown.push(text), text));
  const headers = dataIn(checksOf(step)).flatMap((data) => Object.values(data.headers ?? {}));
  return { typed: [...((action && syntaxOf(action).typed?.(action)) ?? []), ...headers], shown };
}

/** The texts that the reader has to find for a step. A target with an image can do without. */
export function textsReadFor(step: Step): string[] {
  const { action } = step;
  const targets = targetsOf(action).filter(({ image, looks }) => !image && !looks);
  const queries = checksOf(step).flatMap((check): Target[] =>
    'query' in check ? [check.query] : 'target' in check ? [check.target] : [],
  );
  const values = checksOf(step).flatMap((check) =>
    check.kind === 'value'
      ? [check.is]
      : check.kind === 'order'
        ? [...check.is, ...textsOf({ ...check, is: undefined })]
        : [],
  );
  return [
    ...[...targets, ...queries].flatMap(textsOf),
    ...values,
    ...((action && syntaxOf(action).read?.(action)) ?? []),
  ];
}
