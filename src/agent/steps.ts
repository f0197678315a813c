import { DeskhandError } from '../core/errors.ts';
import { describeStep } from '../language/step-text.ts';
import { isGuestAction, type Action, type Step } from '../language/step.ts';
import { Requirement } from './checks/requirement.ts';
import { conditionAllows, StepChecks } from './checks/step-checks.ts';
import type { Context, StepContext } from './context.ts';
import { pursue, useFlow } from './flows/goal.ts';
import { wayClearer } from './flows/interruptions.ts';
import { recover } from './flows/recovery.ts';
import { refuse } from './gate/gate.ts';
import { performInGuest } from './guest-actions.ts';
import { performInput } from './input-actions.ts';
import { Claim } from './proof.ts';
import { TargetNotFound } from './targets.ts';

/** Runs one step of a suite or a flow: its condition, its action, then its checks. */
export function runStep(outer: Context, step: Step, hook?: string): Promise<void> {
  return outer.attempt.trace.step({ text: describeStep(step), position: step.position, hook }, async (record) => {
    const heal = outer.heal && step.heal !== false && !step.irreversible;
    const context: StepContext = {
      ...outer,
      record,
      heal,
      irreversible: outer.irreversible || step.irreversible,
      timeoutMs: step.timeoutMs ?? outer.timeoutMs,
      references: [...new Set([...outer.references, ...(step.references ?? [])])],
    };
    context.clearWay = wayClearer(context, runStep);
    const checks = new StepChecks(context, step.checks);
    if (step.condition && !(await conditionAllows(context, step.condition))) {
      record.status = 'skipped';
      return checks.markDone();
    }
    const { action } = step;
    if (action && !outer.record) context.attempt.typed = [];
    if (step.irreversible && !context.policy.allowIrreversible)
      refuse('irreversible', 'This step cannot be undone. Run with --allow-irreversible to permit it.');
    const requirement = step.requires && new Requirement(context, step.requires);
    await requirement?.await();
    const awaitChecks = (): Promise<void> => {
      if (step.irreversible) demandProof(context);
      return checks.await();
    };
    if (action?.kind === 'do') return pursue(context, step, action.goal, awaitChecks, runStep);
    if (action) await act(context, step, action, requirement);
    await awaitChecks();
  });
}

async function act(
  context: StepContext,
  step: Step,
  action: Exclude<Action, { kind: 'do' }>,
  requirement?: Requirement,
): Promise<void> {
  if (action.kind === 'use') return useFlow(context, action, runStep);
  if (isGuestAction(action)) return performInGuest(context, action);
  const enter = step.enter ?? context.playbook.enter;
  try {
    await performInput(context, action, enter, requirement);
  } catch (error) {
    // No input has gone out for a target that was not found, so this repeats nothing.
    if (!(error instanceof TargetNotFound) || !(await recover(context, error))) throw error;
    await performInput(context, action, enter, requirement);
  }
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
