import { resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import type { Action } from '../language/actions.ts';
import { mapCheck } from '../language/checks.ts';
import { flowForGoal } from '../language/playbook.ts';
import { Recogniser } from '../language/recognise.ts';
import { stepLines } from '../language/step-text.ts';
import { mapTexts } from '../language/target.ts';
import { Variables, variablesIn } from '../language/variables.ts';
import { Journal } from '../playbook/journal.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { writeBack } from '../playbook/write-back.ts';
import { journalPath, JOURNALS } from '../runner/learning.ts';
import { PLAYBOOKS } from '../runner/project.ts';
import type { WrittenStep } from './suite-file.ts';

export interface NewFlow {
  service: string;
  /** With `${name}` for each variable. */
  goal: string;
  /** What each variable was while the steps were made. */
  values: ReadonlyMap<string, string>;
  secrets: readonly string[];
  steps: readonly WrittenStep[];
}

function refuse(problem: string): never {
  throw new DeskhandError('BAD_OPTION', problem);
}

export const startsApp = ({ action }: WrittenStep): boolean => action?.kind === 'open' || action?.kind === 'launch';

/** As with a flow that is learnt, the suite starts the app and the flow works in it. */
export function afterStart<T extends WrittenStep>(steps: readonly T[]): T[] {
  const first = steps.findIndex((step) => step.action && !startsApp(step));
  return first < 0 ? [] : steps.slice(first);
}

/** The steps with the goal's variables in place of their values. */
export function withVariables({ goal, values, secrets, steps }: NewFlow): WrittenStep[] {
  const names = variablesIn(goal).filter((name) => !secrets.includes(name));
  const unset = names.find((name) => !values.get(name)?.trim());
  if (unset) refuse(`Say what \${${unset}} was in these steps, as ${unset}=VALUE.`);
  const recogniser = new Recogniser(Variables.of(values), names.map((name) => `\${${name}}`).join(' '));
  // What is a reference already stays as it is.
  const within =
    (change: (text: string) => string) =>
    (template: string): string =>
      template
        .split(/(\$?\$\{[^{}]*\}?)/)
        .map((part, at) => (at % 2 ? part : change(part)))
        .join('');
  const shown = within(recogniser.shown);
  const typed = within(recogniser.typed);
  const mapAction = (action: Action): Action =>
    ({
      ...action,
      ...('target' in action && action.target && { target: mapTexts(action.target, shown) }),
      ...(action.kind === 'drag' && { from: mapTexts(action.from, shown), to: mapTexts(action.to, shown) }),
      ...(action.kind === 'scroll' && action.until && { until: mapTexts(action.until, shown) }),
      ...('text' in action && { text: typed(action.text) }),
      ...('option' in action && { option: shown(action.option) }),
    }) as Action;
  const mapped = steps.map((step) => ({
    ...step,
    action: step.action && mapAction(step.action),
    checks: step.checks.map((check) => mapCheck(check, shown)),
  }));
  const used = variablesIn(mapped.flatMap(({ action }) => stepLines({ action, checks: [] })).join('\n'));
  const unused = names.find((name) => !used.includes(name));
  if (unused)
    refuse(
      `No action holds ${JSON.stringify(values.get(unused))}, so the flow would do the same for any \${${unused}}.`,
    );
  return mapped;
}

/** Returns the playbook's file. */
export async function addFlow(flow: NewFlow, out: string): Promise<string> {
  const { service, goal } = flow;
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  const existing = flowForGoal(await store.load(service), goal);
  if (existing) refuse(`The flow "${existing.name}" has this goal already. Remove it, or give another goal.`);
  if (flow.steps.slice(flow.steps.findLastIndex(({ action }) => action)).every(({ checks }) => checks.length === 0))
    refuse('Nothing checks the last action, so the flow could not tell that it had worked. Add a check.');
  const log = withVariables(flow).map((step) => ({ lines: stepLines(step, store.folder), thought: '' }));
  const journal = new Journal(journalPath(out, JOURNALS, 'flow'));
  journal.add({ kind: 'discovered', service, goal, variables: {}, log, images: {} });
  const [update] = await writeBack(store, journal);
  return update?.diff ? update.file : refuse(`The flow was not written. ${update?.remarks.join(' ') ?? ''}`);
}
