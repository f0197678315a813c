import type { SourcePosition } from '../core/errors.ts';
import { isFlow } from './actions.ts';
import * as s from './shapes.ts';
import { enterMode, stepReference, type EnterMode, type Step } from './step.ts';
import { parseTree } from './yaml-tree.ts';

export const FLOW_KINDS = ['login', 'discovery', 'execution'] as const;
export type FlowKind = (typeof FLOW_KINDS)[number];

export interface Flow {
  name: string;
  position: SourcePosition;
  kind?: FlowKind;
  goal: string;
  confidence?: number;
  streak?: number;
  locked?: boolean;
  /** A fingerprint of the steps as they last ran. Steps that no longer have it were edited by a person. */
  ran?: string;
  /** A fingerprint of its checks, if Deskhand wrote them all. Any others are a person's. */
  learntChecks?: string;
  steps: Step[];
  /** All that the navigator did, kept until the reasoner's shorter `steps` have replayed once. */
  fullLog?: Step[];
}

/** What a service allows to be tried when the check of a `do:` step fails. */
export interface Escalation {
  navigator?: boolean;
  keys?: boolean;
  activate?: boolean;
  shell?: string[];
}

export interface Playbook {
  enter: EnterMode;
  notes: string[];
  heal: boolean;
  escalate: Escalation;
  /** Conditional steps that clear dialogs which may turn up at any time. */
  interruptions: Step[];
  flows: Map<string, Flow>;
}

const flow = s.refine(
  s.object(
    {
      kind: s.choice(...FLOW_KINDS),
      goal: s.described('Matched against "do" steps, with its variables unfilled', s.text),
      confidence: s.described('Replayed at 0.3 or more', s.number(0, 1, 'number')),
      streak: s.number(0, 1_000_000),
      locked: s.described('true: write-back never changes the steps', s.flag),
      ran: s.described('Written by Deskhand, to notice edits', s.text),
      learntChecks: s.described('Written by Deskhand, to tell its own checks from yours', s.text),
      steps: s.list(stepReference, 1),
      fullLog: s.described('Written by Deskhand; removed once the steps have replayed', s.list(stepReference, 1)),
    },
    'goal',
    'steps',
  ),
  (fields, { position }, name): Flow => ({ name, position, ...fields }),
);

const interruption = s.refine(stepReference, (each) => {
  const example = '{ if: { see: We use cookies }, click: Reject }';
  if (each.condition && each.action && !isFlow(each.action)) return each;
  return s.refuse(each, `An interruption needs "if" and a plain action, such as ${example}.`);
});

export const playbookShape = s.object({
  version: s.version,
  service: s.name,
  enter: enterMode,
  notes: s.described('Given to the navigator', s.list(s.text)),
  heal: s.flag,
  escalate: s.object({ navigator: s.flag, keys: s.flag, activate: s.flag, shell: s.oneOrMore(s.text) }),
  interruptions: s.list(interruption),
  flows: s.dictionary(s.matching('names with no "/"', /^[^/]+$/), flow),
});

/** Goals are the same whatever their spacing, and the case of their first letter. */
export function goalKey(goal: string): string {
  return goal
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^./, (first) => first.toLowerCase());
}

export function parsePlaybook(source: string, path: string): Playbook {
  const tree = parseTree(source, path);
  const fields = tree.kind === 'empty' ? {} : playbookShape.read(tree, 'A playbook');
  const { enter = 'enter', notes = [], heal = true, escalate = {}, interruptions = [] } = fields;
  const flows = fields.flows ?? new Map<string, Flow>();
  const byGoal = new Map<string, Flow>();
  for (const each of flows.values()) {
    const twin = byGoal.get(goalKey(each.goal));
    if (twin)
      s.refuse(each, `The flows "${twin.name}" and "${each.name}" have the same goal. Remove one, or change its goal.`);
    byGoal.set(goalKey(each.goal), each);
  }
  return { enter, notes, heal, escalate, interruptions, flows };
}

export function flowForGoal(playbook: Playbook, goal: string): Flow | undefined {
  const wanted = goalKey(goal);
  return [...playbook.flows.values()].find((each) => goalKey(each.goal) === wanted);
}
