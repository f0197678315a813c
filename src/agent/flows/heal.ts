import { isByHand, syntaxOf } from '../../language/actions.ts';
import type { Flow } from '../../language/playbook.ts';
import { describeAction, describeStep, outlineOf } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import type { Model } from '../../models/model.ts';
import { promptText } from '../../models/prompts.ts';
import { hintsFor } from '../../playbook/hints.ts';
import { noteFiles } from '../actions/files.ts';
import { withScope, type Context } from '../context.ts';
import { refuse } from '../gate/gate.ts';
import { finalize, type LearntSteps } from '../navigator/finalize.ts';
import { navigate } from '../navigator/navigate.ts';
import { instructionFrom } from '../navigator/propose.ts';
import { freshState, type Task } from '../navigator/task.ts';
import { perceive } from '../screen/perceive.ts';
import { StepChecks } from '../step/checks.ts';
import { requireWorkingApp, TargetNotFound } from '../step/not-found.ts';
import { isShowing } from '../step/target.ts';
import { irreversibleIn } from './irreversible.ts';
import { isDismissal } from './recovery.ts';

export interface Repair {
  /** How many of the flow's steps the navigator took over. With none, it only cleared the way. */
  replaced: number;
  /** Missing if what it did cannot be replayed by sight. */
  written?: { steps: Step[]; images: LearntSteps['images'] };
}

/** Has the navigator carry on from the step at `index`, whose target is missing, up to the flow's next check. */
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
  const { stretch, singleAction } = stretchOf(rest, (await irreversibleIn(context, rest)).length > 0);
  const [first, last] = [stretch[0]!, stretch.at(-1)!];
  if (singleAction && syntaxOf(first.action!).by !== 'input') throw missing;
  const checks = new StepChecks(
    withScope(context, { timeoutMs: last.timeoutMs ?? scope.timeoutMs }),
    last.checks,
    'proof',
  );
  const isQuick = last.checks.every(({ kind }) => kind !== 'expect' && kind !== 'file');
  const endsWithCheck = last.checks.length > 0 && isQuick && !(await checks.holdNow());
  const start = await perceive(context);
  let [onlyCleared, wayCleared] = [true, false];
  const task: Task = {
    goal: [flow.goal, ...stretch.map(describeStep)].join('\n'),
    instruction: instructionFor(context, flow, index, stretch),
    budget: scope.suite.budget,
    enter: first.enter ?? scope.playbook.enter,
    async vet(move, seen) {
      if (singleAction && move.kind !== first.action!.kind)
        refuse('healing', 'In this part of the flow the navigator may only replace the missing target.');
      // The same label on the next page is no sign that something was merely in the way.
      onlyCleared &&= move.kind === 'scroll' || (await isDismissal(move, seen));
    },
    async isDone(seen, log) {
      wayCleared = onlyCleared && (await isShowing(context, seen, missing.target));
      return wayCleared || (singleAction ? log.length > 0 : endsWithCheck && checks.holdNow());
    },
  };
  const state = freshState();
  await noteFiles(context, last.checks);
  await navigate(context, navigator, task, state);
  if (state.log.length === 0) throw missing;

  const learnt = await finalize(context, task.goal, state.log, describeStep(first));
  const steps = (learnt?.steps ?? []).map(({ action, checks: own }): Step => {
    // Steps that the navigator repeated keep the form that a person gave them.
    const same = stretch.slice(1).find((old) => describeAction(old.action) === describeAction(action));
    return { ...(same ?? { position: last.position, action }), checks: own };
  });
  if (wayCleared) return { replaced: 0, written: learnt && { steps, images: learnt.images } };
  attempt.frames.backdate({ flow: start.frame });
  await checks.await();
  const closing = learnt && last.action ? { ...last, action: steps.pop()!.action } : last;
  return { replaced: stretch.length, written: learnt && { steps: [...steps, closing], images: learnt.images } };
}

/** A model never takes over a check, a guest command or a condition, and near an irreversible step only one action. */
function stretchOf(rest: Step[], nearIrreversible: boolean): { stretch: Step[]; singleAction: boolean } {
  const end = rest.findIndex(({ checks }) => checks.length > 0);
  const stretch = end < 0 ? rest : rest.slice(0, end + 1);
  const isPlain = ({ action, condition, requires, service, heal: allowed }: Step): boolean =>
    !condition && !requires && allowed !== false && !service && (!action || isByHand(action));
  const singleAction = !stretch.every(isPlain) || nearIrreversible;
  return { stretch: singleAction ? rest.slice(0, 1) : stretch, singleAction };
}

function instructionFor(context: Context, flow: Flow, index: number, stretch: Step[]): string {
  const [{ fill }, { playbook }] = [context.scope.variables, context.scope];
  const done = fill(outlineOf(flow.steps.slice(0, index)));
  const task = promptText('healing.md', { steps: fill(outlineOf(stretch)) });
  const parts = [fill(flow.goal), done && `Already done, and not to be repeated: ${done}`, task];
  return instructionFrom(context, parts, hintsFor({ ...playbook, flows: new Map() }, flow.goal));
}
