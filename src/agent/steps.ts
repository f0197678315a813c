import { DeskhandError } from '../core/errors.ts';
import { describeStep } from '../language/step-text.ts';
import { isFormAction, isGuestAction, onlyLooks, type Action, type Step } from '../language/step.ts';
import { Requirement } from './checks/requirement.ts';
import { conditionAllows, StepChecks } from './checks/step-checks.ts';
import type { Context, StepContext } from './context.ts';
import { extract } from './extract.ts';
import { pursue, useFlow } from './flows/goal.ts';
import { wayClearer } from './flows/interruptions.ts';
import { followedBy } from './flows/irreversible.ts';
import { recover } from './flows/recovery.ts';
import { performOnForm } from './form-actions.ts';
import { refuse } from './gate/gate.ts';
import { performInGuest } from './guest-actions.ts';
import { getFile, noteFiles, putFile } from './guest-files.ts';
import { runOnHost } from './host-command.ts';
import { mayHurry } from './hurry.ts';
import { performInput } from './input-actions.ts';
import { Claim } from './proof.ts';
import { TargetNotFound } from './targets.ts';
import type { StepRecord } from './trace.ts';

/** Runs one step of a suite or a flow: its condition, its action, then its checks. */
export function runStep(outer: Context, step: Step, hook?: string): Promise<void> {
  return outer.attempt.trace.step({ text: describeStep(step), position: step.position, hook }, async (record) => {
    const context = await contextForStep(outer, step, record);
    const checks = new StepChecks(context, step.checks, 'check');
    if (step.condition && !(await conditionAllows(context, step.condition))) {
      record.status = 'skipped';
      return checks.markDone();
    }
    if (step.irreversible && !context.policy.allowIrreversible)
      refuse('irreversible', 'This step cannot be undone. Run with --allow-irreversible to permit it.');
    const requirement = step.requires && new Requirement(context, step.requires);
    await requirement?.await();
    const { action } = step;
    if (!action || onlyLooks(step)) {
      await checks.await();
      return action && act(context, step, action);
    }

    if (!outer.record) context.attempt.typedEarlier.push(...context.attempt.typed.splice(0));
    await noteFiles(context, [...step.checks, ...context.checksAhead]);
    await act(context, step, action, requirement, () => {
      if (step.irreversible) demandProof(context);
      return checks.await();
    });
  });
}

export async function runSteps(context: Context, steps: readonly Step[], hook?: string): Promise<void> {
  for (const [index, step] of steps.entries())
    await runStep(await followedBy(context, steps.slice(index + 1)), step, hook);
}

export function skipStep({ attempt, owner }: Context, step: Step, why: string): Promise<void> {
  for (const check of step.checks) if (check.kind === 'expect') attempt.countStatement(owner, check.statement);
  return attempt.trace.skip({ text: describeStep(step), position: step.position }, why);
}

export async function contextForStep(outer: Context, step: Step, record: StepRecord): Promise<StepContext> {
  const { service = outer.service } = step;
  const isOwn = service === outer.service;
  const playbook = isOwn ? outer.playbook : await outer.memory.store.load(service);
  const context: StepContext = {
    ...{ ...outer, record, service, playbook },
    heal: outer.heal && playbook.heal && step.heal !== false && !step.irreversible,
    irreversible: outer.irreversible || step.irreversible,
    timeoutMs: step.timeoutMs ?? outer.timeoutMs,
    references: [...new Set([...(isOwn ? outer.references : []), ...(step.references ?? [])])],
  };
  context.hurries = step.action?.kind !== 'do' && step.action?.kind !== 'use' && mayHurry(context, step);
  context.clearWay = wayClearer(context, runStep);
  return context;
}

async function act(
  context: StepContext,
  step: Step,
  action: Action,
  requirement?: Requirement,
  awaitChecks = (): Promise<void> => Promise.resolve(),
): Promise<void> {
  if (action.kind === 'do') return pursue(context, step, action.goal, awaitChecks, runStep);
  if (action.kind === 'use') await useFlow(context, action, runStep);
  else if (action.kind === 'extract') await extract(context, action.values);
  else if (action.kind === 'put') await putFile(context, action);
  else if (action.kind === 'get') await getFile(context, action);
  else if (action.kind === 'host') await runOnHost(context, action);
  else if (isGuestAction(action)) await performInGuest(context, action);
  else {
    const perform = (): Promise<void> =>
      isFormAction(action)
        ? performOnForm(context, action, requirement)
        : performInput(context, action, step.enter ?? context.playbook.enter, requirement);
    await perform().catch(async (error: unknown) => {
      // No input has gone out for a target that was not found, so this repeats nothing.
      if (!(error instanceof TargetNotFound) || !(await recover(context, error))) throw error;
      await perform();
    });
  }
  await awaitChecks();
}

/** An irreversible step stands only if a check turns true after it, on the step or before the next action. */
function demandProof({ attempt, record, desktop }: StepContext): void {
  const unproven = (): never => {
    record.status = 'failed';
    const error = new DeskhandError(
      'NO_PROOF',
      'This step is irreversible, and no check turned true after it. Its input was delivered, so look at the state of the app.',
    );
    throw attempt.trace.blame(error, { step: record, frame: desktop.screen.last });
  };
  attempt.claims.add(new Claim('strict', attempt.moment?.flowStart ? undefined : attempt.moment?.before, unproven));
}
