import { DeskhandError } from '../../core/errors.ts';
import { displayPath } from '../../core/files.ts';
import { didYouMean } from '../../core/names.ts';
import { stepLines } from '../../language/step-text.ts';
import type { Action, Step } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import { briefing } from '../../playbook/briefing.ts';
import { flowFingerprint, isReplayed } from '../../playbook/confidence.ts';
import type { KnownFlow } from '../../playbook/memory.ts';
import type { Frame } from '../../vision/frame.ts';
import { knowledgeOf, type StepContext } from '../context.ts';
import { finalize } from '../loop/finalize.ts';
import { navigate } from '../loop/navigate.ts';
import { freshState, type LoopState, type Task } from '../loop/task.ts';
import { perceive } from '../perceive.ts';
import { Claim } from '../proof.ts';
import { checkOrEscalate } from './escalate.ts';
import { replay, type RunStep } from './replay.ts';

const NOT_LEARNT =
  'No flow is learnt from this, because no check turned true before the next action. Add one to the step.';

/** A `do:` step with its checks: replayed if the playbook has a trusted flow, and otherwise worked out by the navigator. */
export async function pursue(
  context: StepContext,
  step: Step,
  goal: string,
  awaitChecks: () => Promise<void>,
  run: RunStep,
): Promise<void> {
  const { memory, models, playbook, service, policy, attempt, record } = context;
  const { navigator } = models;
  const flow = memory.flowFor(service, playbook, goal);
  const trusted =
    flow &&
    (flow.unsaved ?? isReplayed(flow, memory.store.folder, { frozen: policy.frozen, hasNavigator: !!navigator }));
  const start = await startOfFlow(context);
  const state = freshState();
  const instruction = [context.scope.fill(goal), knowledgeOf(context), briefing(playbook, goal, flow)]
    .filter(Boolean)
    .join('\n');
  const task: Task = { goal, instruction, budget: context.suite.budget, enter: step.enter ?? playbook.enter };

  let success: Claim | undefined;
  if (trusted) {
    record.notes.push(`Replayed the flow "${flow.name}".`);
    success = await replay({ ...context, inGoal: true, playbook: { ...playbook, enter: task.enter } }, flow, run);
  } else if (navigator) await navigate(context, navigator, task, state);
  else {
    const goals = [...playbook.flows.values()].map((each) => each.goal);
    const remedy = `Add a navigator to models.config.yaml, or write the flow in ${displayPath(memory.store.pathOf(service))}.`;
    throw new DeskhandError(
      'MODEL_MISSING',
      `No flow has this goal, and there is no navigator to find one.${didYouMean(goal, goals)} ${remedy}`,
    );
  }

  const retry = async (failure: DeskhandError): Promise<void> => {
    const remark = `The goal is not reached yet: ${failure.message.split('\n').slice(0, 2).join(' ')} Look at the screen and do what is missing.`;
    if (trusted) task.instruction += `\nThe usual steps have just been done. ${remark}`;
    else state.turns.at(-1)!.remark = remark;
    await navigate(context, navigator!, task, state);
  };
  const mayRetry = navigator && (playbook.escalate.navigator ?? !trusted);
  const proof = new Claim('strict', undefined, () => attempt.trace.warn(record, NOT_LEARNT));
  const check = async (): Promise<void> => {
    endOfFlow(context, start);
    if (!trusted && state.log.length > 0) attempt.claims.add(proof);
    await awaitChecks().catch((error: unknown) => {
      attempt.claims.withdraw(proof);
      throw error;
    });
  };
  const rungs = await checkOrEscalate(context, check, mayRetry ? retry : undefined);
  // What needed keys or a command to get unstuck is no way to do it next time.
  if (rungs.length > 0 && success) attempt.claims.withdraw(success);
  if (!trusted && rungs.every((rung) => rung === 'navigator')) await learnFlow(context, goal, flow, state, proof);
}

/** A `use:` step, without its checks. */
export async function useFlow(outer: StepContext, action: Action & { kind: 'use' }, run: RunStep): Promise<void> {
  const service = action.service ?? outer.service;
  const playbook = await outer.memory.store.load(service);
  const context = {
    ...outer,
    service,
    playbook,
    references: service === outer.service ? outer.references : [],
    scope: outer.scope.with(action.with),
    heal: outer.heal && playbook.heal,
  };
  const start = await startOfFlow(context);
  await replay(context, outer.memory.flowFor(service, playbook, playbook.flows.get(action.flow)!.goal)!, run);
  const { moment } = context.attempt;
  moment!.provenInFlow ||= moment!.proven;
  endOfFlow(context, start);
}

async function startOfFlow(context: StepContext): Promise<Frame> {
  const { attempt } = context;
  attempt.turnPage('next action');
  const { frame } = await perceive(context);
  // Until the flow has sent input of its own, the last input is still the one that may have had no effect.
  const { action = 'do', justBefore = frame } =
    attempt.moment?.proven === false && !attempt.justOpened ? attempt.moment : {};
  attempt.beginMoment(action, frame, justBefore);
  return frame;
}

function endOfFlow({ attempt }: StepContext, start: Frame): void {
  Object.assign(attempt.moment!, { flowStart: start, proven: false });
}

async function learnFlow(
  context: StepContext,
  goal: string,
  hint: KnownFlow | undefined,
  state: LoopState,
  proof: Claim,
): Promise<void> {
  const { attempt, memory, service, scope, record } = context;
  if (state.log.length === 0) return;
  const trail = await finalize(context, goal, state.log);
  if (!trail)
    return attempt.trace.warn(
      record,
      'No flow is learnt from this: one of its targets cannot be found again by sight.',
    );
  const { folder } = memory.store;
  const log = trail.steps.map((step) => ({ lines: stepLines(step, folder), thought: step.thought }));
  const variables = Object.fromEntries(variablesIn(goal).map((name) => [name, scope.fill(`\${${name}}`)]));
  const replaces = hint && flowFingerprint(hint, folder);
  attempt.learn(
    { outcome: { kind: 'discovered', service, goal, replaces, variables, log, images: trail.images } },
    proof,
  );
}
