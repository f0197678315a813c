import type { Flow } from '../../language/playbook.ts';
import { describeStep } from '../../language/step-text.ts';
import { isByHand, isInputAction, type Step } from '../../language/step.ts';
import type { Model } from '../../models/model.ts';
import { promptText } from '../../models/prompts.ts';
import { briefing } from '../../playbook/briefing.ts';
import { StepChecks } from '../checks/step-checks.ts';
import { knowledgeOf, type StepContext } from '../context.ts';
import { refuse } from '../gate/gate.ts';
import { noteFiles } from '../guest-files.ts';
import { finalize, type Trail } from '../loop/finalize.ts';
import { navigate } from '../loop/navigate.ts';
import { freshState, type Task } from '../loop/task.ts';
import { perceive } from '../perceive.ts';
import { isShowing, requireWorkingApp, type TargetNotFound } from '../targets.ts';
import { isDismissal } from './dismiss.ts';
import { irreversibleIn } from './irreversible.ts';

export interface Repair {
  /** How many of the flow's steps the navigator took over. With none, it only cleared the way. */
  replaced: number;
  /** Missing if what it did cannot be replayed by sight. */
  written?: { steps: Step[]; images: Trail['images'] };
}

/** Has the navigator carry on from the step at `index`, whose target is missing, up to the flow's next check. */
export async function heal(
  context: StepContext,
  navigator: Model,
  flow: Flow,
  index: number,
  missing: TargetNotFound,
): Promise<Repair> {
  await requireWorkingApp(context, missing.message, context.attempt.trace.sceneOf(missing)!.step);
  const rest = flow.steps.slice(index);
  const { stretch, singleAction } = stretchOf(rest, (await irreversibleIn(context, rest)).length > 0);
  if (singleAction && !isInputAction(rest[0]!.action!)) throw missing;
  const last = stretch.at(-1)!;
  const checks = new StepChecks({ ...context, timeoutMs: last.timeoutMs ?? context.timeoutMs }, last.checks, 'check');
  const endsWithCheck =
    last.checks.length > 0 &&
    last.checks.every(({ kind }) => kind !== 'expect' && kind !== 'file') &&
    !(await checks.holdNow());
  const start = await perceive(context);
  let [onlyCleared, wayCleared] = [true, false];
  const task: Task = {
    goal: [flow.goal, ...stretch.map(describeStep)].join('\n'),
    instruction: instructionFor(context, flow, index, stretch),
    budget: context.suite.budget,
    enter: rest[0]!.enter ?? context.playbook.enter,
    async vet(move, sight) {
      if (singleAction && move.kind !== rest[0]!.action!.kind)
        refuse('healing', 'In this part of the flow the navigator may only replace the missing target.');
      // The same label on the next page is no sign that something was merely in the way.
      onlyCleared &&= move.kind === 'scroll' || (await isDismissal(move, sight));
    },
    async isDone(sight, log) {
      wayCleared = onlyCleared && !!(await isShowing(context, sight, missing.target));
      return wayCleared || (singleAction ? log.length > 0 : endsWithCheck && checks.holdNow());
    },
  };
  const state = freshState();
  await noteFiles(context, last.checks);
  await navigate(context, navigator, task, state);
  if (state.log.length === 0) throw missing;

  const trail = await finalize(context, task.goal, state.log, describeStep(rest[0]!));
  const steps = trail?.steps.map(({ action, checks: own }): Step => {
    // Steps that the navigator repeated keep the form that a person gave them.
    const same = stretch
      .slice(1)
      .find(
        (old) =>
          old.action && describeStep({ action: old.action, checks: [] }) === describeStep({ action, checks: [] }),
      );
    return { ...(same ?? { position: last.position, action }), checks: own };
  });
  if (wayCleared) return { replaced: 0, written: steps && trail && { steps, images: trail.images } };
  if (context.attempt.moment) context.attempt.moment.flowStart = start.frame;
  await checks.await();
  if (!steps || !trail) return { replaced: stretch.length };
  const closing = last.action ? [{ ...last, action: steps.pop()!.action }] : [last];
  return { replaced: stretch.length, written: { steps: [...steps, ...closing], images: trail.images } };
}

/** A model never takes over a check, a guest command, a condition or an irreversible step, nor goes near the last. */
function stretchOf(rest: Step[], nearIrreversible: boolean): { stretch: Step[]; singleAction: boolean } {
  const end = rest.findIndex(({ checks }) => checks.length > 0);
  const stretch = end < 0 ? rest : rest.slice(0, end + 1);
  const isPlain = ({ action, condition, requires, service, heal: allowed }: Step): boolean =>
    !condition && !requires && allowed !== false && !service && (!action || isByHand(action));
  const singleAction = !stretch.every(isPlain) || nearIrreversible;
  return { stretch: singleAction ? rest.slice(0, 1) : stretch, singleAction };
}

function instructionFor(context: StepContext, flow: Flow, index: number, stretch: Step[]): string {
  const { scope, playbook } = context;
  const outline = (steps: Step[]): string =>
    steps
      .flatMap(({ action }) => (action && isByHand(action) ? [scope.fill(describeStep({ action, checks: [] }))] : []))
      .join('; ');
  const done = outline(flow.steps.slice(0, index));
  return [
    scope.fill(flow.goal),
    done && `Already done, and not to be repeated: ${done}`,
    promptText('healing.md', { steps: outline(stretch) }),
    knowledgeOf(context),
    briefing({ ...playbook, flows: new Map() }, flow.goal),
  ]
    .filter(Boolean)
    .join('\n');
}
