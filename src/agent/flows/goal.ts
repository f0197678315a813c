import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { displayPath } from '../../core/files.ts';
import { didYouMean } from '../../core/names.ts';
import { withScope, type Context, type StepHooks } from '../../engine/context.ts';
import { perceive } from '../../engine/screen/perceive.ts';
import { reviewWatches } from '../../engine/watch/review.ts';
import type { Frame } from '../../image/frame.ts';
import type { ActionOf } from '../../language/actions.ts';
import { stepLines } from '../../language/step-text.ts';
import { variablesIn } from '../../language/variables.ts';
import type { KnownFlow } from '../../playbook/cache.ts';
import { flowFingerprint, isReplayed } from '../../playbook/confidence.ts';
import { hintsFor } from '../../playbook/hints.ts';
import { choicesFor } from '../learning/choices.ts';
import type { Done } from '../learning/demonstration.ts';
import { learnSteps } from '../learning/steps.ts';
import { navigate } from '../navigator/navigate.ts';
import { instructionFrom } from '../navigator/propose.ts';
import { freshState, type Task } from '../navigator/task.ts';
import { checkOrEscalate } from './escalate.ts';
import { replay, type Replayed } from './replay.ts';

const NOT_LEARNT =
  'No flow is learnt from this, because no check turned true before the next action. Add one to the step.';

/** A `do:` step with its checks: replayed if the playbook has a trusted flow, and otherwise left to the navigator. */
export async function pursueGoal(context: Context, { goal }: ActionOf<'do'>, hooks: StepHooks): Promise<void> {
  const { services, scope, attempt } = context;
  const { playbooks, policy } = services;
  const { navigator } = services.models;
  const { playbook, service, record } = scope;
  const flow = playbooks.flowFor(service, playbook, goal);
  const run = { frozen: policy.frozen, hasNavigator: !!navigator };
  const isTrusted = flow && (flow.unsaved ?? isReplayed(flow, playbooks.store.folder, run));
  const start = await startFlow(context);
  const state = freshState();
  const instruction = instructionFrom(context, [scope.variables.fill(goal)], hintsFor(playbook, goal, flow));
  const task: Task = { goal, instruction, budget: scope.suite.budget, enter: scope.step.enter ?? playbook.enter };

  let replayed: Replayed | undefined;
  if (isTrusted) {
    record.notes.push(`Replayed the flow "${flow.name}".`);
    const inGoal = withScope(context, { origin: 'goal', playbook: { ...playbook, enter: task.enter } });
    replayed = await replay(inGoal, flow, hooks.runStep);
  } else if (navigator) await navigate(context, navigator, task, state);
  else {
    const hint = didYouMean(
      goal,
      Array.from(playbook.flows.values(), (each) => each.goal),
    );
    const remedy = `Add a navigator to models.config.yaml, or write the flow in ${displayPath(playbooks.store.pathOf(service))}.`;
    throw new DeskhandError(
      'MODEL_MISSING',
      `No flow has this goal, and there is no navigator to find one.${hint} ${remedy}`,
    );
  }

  const retry = async (failure: DeskhandError): Promise<void> => {
    const remark = `The goal is not reached yet: ${failure.message.split('\n').slice(0, 2).join(' ')} Look at the screen and do what is missing.`;
    if (isTrusted) task.instruction += `\nThe usual steps have just been done. ${remark}`;
    else state.turns.at(-1)!.remark = remark;
    await navigate(context, navigator!, task, state);
  };
  const id = attempt.newId();
  const check = async (): Promise<void> => {
    endFlow(context, start, false);
    if (!isTrusted && state.log.length > 0)
      attempt.pendingCheck('new-flow', () => attempt.trace.warn(record, NOT_LEARNT), id);
    await hooks.awaitChecks().catch((error: unknown) => {
      attempt.apply({ kind: 'withdrawn', id });
      throw error;
    });
  };
  const mayRetry = navigator && (playbook.escalate.navigator ?? !isTrusted);
  const tried = await checkOrEscalate(context, check, mayRetry ? retry : undefined);
  replayed?.passedOwnChecks();
  // A flow that needed help has not earned a success, and keys or a command cannot be part of a new one.
  if (tried.length > 0 && replayed) attempt.apply({ kind: 'withdrawn', id: replayed.success });
  if (!isTrusted && tried.every((way) => way === 'navigator')) await proposeFlow(context, goal, flow, state.log, id);
}

export async function useFlow(outer: Context, action: ActionOf<'use'>, hooks: StepHooks): Promise<void> {
  const { playbooks } = outer.services;
  const { scope } = outer;
  const service = action.service ?? scope.service;
  const playbook = await playbooks.store.load(service);
  const references = service === scope.service ? scope.references : [];
  const variables = scope.variables.with(action.with);
  const context = withScope(outer, {
    service,
    playbook,
    references,
    variables,
    mayHeal: scope.mayHeal && playbook.heal,
  });
  const start = await startFlow(context);
  const flow = playbooks.flowFor(service, playbook, playbook.flows.get(action.flow)!.goal)!;
  const replayed = await replay(context, flow, hooks.runStep);
  endFlow(context, start, true);
  await hooks.awaitChecks();
  replayed.passedOwnChecks();
}

async function startFlow(context: Context): Promise<Frame> {
  const { attempt } = context;
  attempt.apply({ kind: 'action' });
  const seen = await perceive(context);
  const { frame } = seen;
  await reviewWatches(context, seen);
  attempt.apply({ kind: 'flow-start', time: clock.now() });
  attempt.frames.restart(frame, attempt.proof.action?.kind === 'do' ? frame : attempt.frames.before!.lastBatch);
  return frame;
}

function endFlow({ attempt }: Context, start: Frame, byName: boolean): void {
  attempt.apply({ kind: 'flow-end', byName });
  attempt.frames.backdate({ flow: start });
}

async function proposeFlow(
  context: Context,
  goal: string,
  old: KnownFlow | undefined,
  done: Done[],
  needs: number,
): Promise<void> {
  const { trace, lessons } = context.attempt;
  const { service, record } = context.scope;
  if (done.length === 0) return;
  const learnt = await learnSteps(context, { goal, done, end: await perceive(context), needs: variablesIn(goal) });
  if ('reason' in learnt) return trace.warn(record, `No flow is learnt from this: ${learnt.reason}.`);
  const { folder } = context.services.playbooks.store;
  const { images } = learnt;
  const log = learnt.steps.map((step) => ({ lines: stepLines(step, folder), thought: step.thought }));
  const variables = context.scope.variables.valuesIn(goal);
  const replaces = old && flowFingerprint(old, folder);
  const open = { goal, choices: await choicesFor(context, [learnt.describer], learnt.steps) };
  lessons.propose({ outcome: { kind: 'discovered', service, goal, replaces, variables, log, images }, open }, needs);
}
