import { DeskhandError } from '../../core/errors.ts';
import { usesKeyboardOrPointer, type Action } from '../../language/actions.ts';
import { describeStep } from '../../language/step-text.ts';
import { isReadOnly, type Step } from '../../language/step.ts';
import { noteFiles } from '../actions/files.ts';
import { performAction } from '../actions/table.ts';
import { withScope, type Context, type Scope, type StepHooks, type StepScope } from '../context.ts';
import { dialogDismisser } from '../flows/interruptions.ts';
import { followedBy } from '../flows/irreversible.ts';
import { recover } from '../flows/recovery.ts';
import { refuse } from '../gate/gate.ts';
import { awaitRequirements, conditionAllows, StepChecks } from './checks.ts';
import { TargetNotFound } from './target.ts';

/** One step from start to verdict: its condition, its requirements, its action, then its checks. */
export function runStep(outer: Context<Scope>, step: Step, hook?: string): Promise<void> {
  return inStep(outer, step, hook, async (context) => {
    const { services, scope, attempt } = context;
    const checks = new StepChecks(context, step.checks, 'proof');
    if (step.condition && !(await conditionAllows(context, step.condition))) {
      scope.record.status = 'skipped';
      return attempt.countStatements(scope.owner, step.checks);
    }
    if (step.irreversible && !services.policy.allowIrreversible)
      refuse('irreversible', 'This step cannot be undone. Run with --allow-irreversible to permit it.');
    const confirm = step.requires && (await awaitRequirements(context, step.requires));
    let isChecked = false;
    const awaitChecks = (): Promise<void> => {
      isChecked = true;
      if (step.irreversible && !isReadOnly(step)) demandProof(context);
      return checks.await();
    };

    if (isReadOnly(step)) await awaitChecks();
    else {
      if (!attempt.trace.isInStep) attempt.frames.noteStep();
      await noteFiles(context, [...step.checks, ...scope.ahead.checks]);
    }
    if (step.action) await act(context, step.action, { confirm, awaitChecks, runStep });
    if (!isChecked) await awaitChecks();
  });
}

export async function runSteps(context: Context<Scope>, steps: readonly Step[], hook?: string): Promise<void> {
  for (const [index, step] of steps.entries())
    await runStep(await followedBy(context, steps.slice(index + 1)), step, hook);
}

/** Gives `work` the step's own scope, and its record in the trace. */
export function inStep<T>(
  outer: Context<Scope>,
  step: Step,
  hook: string | undefined,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  return outer.attempt.trace.step({ text: describeStep(step), position: step.position, hook }, async (record) => {
    const { service = outer.scope.service, timeoutMs = outer.scope.timeoutMs } = step;
    const isOwn = service === outer.scope.service;
    const playbook = isOwn ? outer.scope.playbook : await outer.services.playbooks.store.load(service);
    const scope: StepScope = {
      ...{ ...outer.scope, step, record, service, playbook, timeoutMs },
      mayHeal: outer.scope.mayHeal && playbook.heal && step.heal !== false && !step.irreversible,
      irreversible: outer.scope.irreversible || !!step.irreversible,
      references: [...new Set([...(isOwn ? outer.scope.references : []), ...(step.references ?? [])])],
    };
    const context = { ...outer, scope };
    return work(withScope(context, { dismissDialog: dialogDismisser(context, runStep) }));
  });
}

async function act(context: Context, action: Action, hooks: StepHooks): Promise<void> {
  if (!usesKeyboardOrPointer(action)) return performAction(context, action, hooks);
  const perform = async (): Promise<void> => {
    while (await context.scope.dismissDialog?.());
    await performAction(context, action, hooks);
  };
  await perform().catch(async (error: unknown) => {
    // No input has gone out for a target that was not found, so this repeats nothing.
    if (!(error instanceof TargetNotFound) || !(await recover(context, error))) throw error;
    await perform();
  });
}

/** An irreversible step stands only if a check turns true after it, on the step or before the next action. */
function demandProof({ services, scope, attempt }: Context): void {
  const { before } = attempt.frames;
  attempt.frames.backdate({ irreversible: before?.flow ? undefined : before?.action });
  attempt.pendingCheck('irreversible', () => {
    scope.record.status = 'failed';
    const problem = 'This step is irreversible, and no check turned true after it.';
    const error = new DeskhandError('NO_PROOF', `${problem} Its input was delivered, so look at the state of the app.`);
    throw attempt.trace.attribute(error, { step: scope.record, frame: services.desktop.screen.last });
  });
}
