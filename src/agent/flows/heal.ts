import { noteFiles } from '../../engine/actions/files.ts';
import { withScope, type Context } from '../../engine/context.ts';
import { noteData } from '../../engine/data/ask.ts';
import { refuse } from '../../engine/gate/gate.ts';
import { perceive } from '../../engine/screen/perceive.ts';
import { reportedDialog } from '../../engine/screen/reported-dialog.ts';
import { irreversibleIn } from '../../engine/step/ahead.ts';
import { StepChecks } from '../../engine/step/checks.ts';
import { requireWorkingApp, TargetNotFound } from '../../engine/step/not-found.ts';
import { isShowing } from '../../engine/step/target.ts';
import { isByHand, syntaxOf } from '../../language/actions.ts';
import type { Flow } from '../../language/playbook.ts';
import { describeAction, describeStep } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import type { Model } from '../../models/model.ts';
import { personsChecks } from '../../playbook/own-checks.ts';
import type { Done, Seen } from '../learning/demonstration.ts';
import { learnSteps, type LearntSteps } from '../learning/steps.ts';
import { navigate } from '../navigator/navigate.ts';
import { freshState, type Task } from '../navigator/task.ts';
import { HandBack } from './hand-back.ts';
import { healingInstruction } from './instruction.ts';
import { isDismissal } from './recovery.ts';

export interface Repair {
  /** How many of the flow's steps the navigator took over. With none, it only cleared the way. */
  replaced: number;
  written: (Omit<LearntSteps, 'steps'> & { steps: Step[] }) | { reason: string };
}

/** Has the navigator mend the step at `index`, whose target is missing. */
export async function heal(
  context: Context,
  navigator: Model,
  flow: Flow,
  index: number,
  missing: TargetNotFound,
): Promise<Repair> {
  const { scope, attempt } = context;
  await requireWorkingApp(context, missing.message, attempt.trace.detailOf(missing)!.step);
  const rest = flow.steps.slice(index);
  const { stretch, singleAction } = stretchOf(
    rest,
    (await irreversibleIn(context, rest)).length > 0,
    personsChecks(flow).length > 0,
  );
  const first = stretch[0]!;
  if (singleAction && syntaxOf(first.action!).by !== 'input') throw missing;
  const start: Seen = await perceive(context);
  start.dialog = await reportedDialog(context, start);
  const handBack = await HandBack.from(context, rest, stretch.length, start);
  const state = freshState();
  let onlyCleared = true;
  let wayCleared = false;
  const task: Task = {
    goal: [flow.goal, ...stretch.map(describeStep)].join('\n'),
    instruction: await healingInstruction(context, flow, index, start),
    budget: scope.suite.budget,
    enter: first.enter ?? scope.playbook.enter,
    async vet(move, seen) {
      if (singleAction && move.kind !== first.action!.kind)
        refuse('healing', 'In this part of the flow the navigator may only replace the missing target.');
      // The same label on the next page is no sign that something was merely in the way.
      onlyCleared &&= move.kind === 'scroll' || (await isDismissal(move, seen));
    },
    isBeyond: (action, seen) => handBack.isLater(action, seen, state.log),
    async isDone(seen, log) {
      wayCleared = onlyCleared && (await isShowing(context, seen, missing.target));
      return wayCleared || (singleAction ? log.length > 0 : handBack.isDue(seen, log));
    },
  };
  const checks = stretch.flatMap((step) => step.checks);
  await noteFiles(context, checks);
  await noteData(context, checks);
  await navigate(context, navigator, task, state);
  if (state.log.length === 0) throw missing;

  const end: Seen = await perceive(context);
  end.dialog = await reportedDialog(context, end);
  const count = wayCleared ? 0 : await handBack.settle(end, state.log);
  if (count === undefined) throw missing;
  const replaced = stretch.slice(0, count);
  const last = replaced.at(-1);
  const needs = variablesIn(replaced.map(({ action }) => describeAction(action)).join('\n'));
  if (last) {
    attempt.frames.backdate({ flow: start.frame });
    await new StepChecks(
      withScope(context, { timeoutMs: last.timeoutMs ?? scope.timeoutMs }),
      last.checks,
      'proof',
    ).await();
  }
  const next = last?.checks.length ? undefined : rest[count]?.action;
  const salt = describeStep(first);
  const learnt = await learnSteps(context, { goal: task.goal, done: state.log, end, needs, salt, next });
  const objection = objectionTo(learnt, replaced, needs, state.log);
  if (objection) {
    missing.message += `\nThe navigator tried to repair the step, but the flow does not go on from there: ${objection}.`;
    throw missing;
  }
  if ('reason' in learnt) return { replaced: count, written: learnt };
  const steps = learnt.steps.map(({ action, checks, modifiers }): Step => ({
    position: first.position,
    action,
    checks,
    modifiers,
  }));
  // The step that closes the repair keeps its checks and options.
  if (last?.action) {
    const { action, checks } = steps.pop()!;
    steps.push({ ...last, action, checks: [...last.checks, ...checks] });
  } else if (last) steps.push(last);
  return { replaced: count, written: { ...learnt, steps } };
}

/** A model never takes over a person's check, a guest command or a condition, and near an irreversible step only one action. */
function stretchOf(
  rest: Step[],
  nearIrreversible: boolean,
  hasOwnChecks: boolean,
): { stretch: Step[]; singleAction: boolean } {
  const end = rest.findIndex(({ checks }) => hasOwnChecks && checks.length > 0);
  const stretch = end < 0 ? rest : rest.slice(0, end + 1);
  const isPlain = ({ action, condition, requires, service, heal: allowed }: Step): boolean =>
    !condition && !requires && allowed !== false && !service && (!action || isByHand(action));
  const singleAction = !stretch.every(isPlain) || nearIrreversible;
  return { stretch: singleAction ? rest.slice(0, 1) : stretch, singleAction };
}

/** Why the navigator may have done another thing than the `replaced` steps would have, or done it to another record. */
function objectionTo(
  learnt: LearntSteps | { reason: string },
  replaced: readonly Step[],
  needs: readonly string[],
  log: readonly Done[],
): string | undefined {
  if ('reason' in learnt && needs.length > 0) return learnt.reason;
  const done = JSON.stringify(('reason' in learnt ? log : learnt.steps).map(({ action }) => action));
  const entries = replaced.flatMap(({ action }) =>
    action?.kind === 'select' ? action.option : action?.kind === 'fill' || action?.kind === 'type' ? action.text : [],
  );
  const lost = entries.find((text) => !done.includes(JSON.stringify(text).slice(1, -1)));
  return lost && `it did not enter ${JSON.stringify(lost)}`;
}
