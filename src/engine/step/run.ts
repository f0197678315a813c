import { DeskhandError, hasCode } from '../../core/errors.ts';
import { usesKeyboardOrPointer, type Action } from '../../language/actions.ts';
import { describeStep } from '../../language/step-text.ts';
import { isReadOnly, type Step } from '../../language/step.ts';
import { noteFiles } from '../actions/files.ts';
import { performAction } from '../actions/table.ts';
import { withScope, type Context, type Scope, type StepHooks, type StepScope } from '../context.ts';
import { noteData } from '../data/ask.ts';
import { refuse } from '../gate/gate.ts';
import { mayRepeat } from '../proof/status.ts';
import { pollForCrash, requireNoCrash } from '../screen/crash.ts';
import { TargetMoved } from '../screen/moved.ts';
import { perceive } from '../screen/perceive.ts';
import { NeverWatch } from '../watch/never.ts';
import { releaseResults, waitUntilExpired } from '../watch/review.ts';
import { followedBy } from './ahead.ts';
import { leadWithCause } from './cause.ts';
import { StepChecks } from './checks.ts';
import { awaitRequirements, conditionAllows } from './guards.ts';
import { dialogDismisser } from './interruptions.ts';
import { TargetNotFound } from './not-found.ts';

const MAX_AIMS = 6; // A target that moves before every click is on a screen that will not hold still.

/** One step from start to verdict: its condition, its requirements, its action, then its checks. */
export function runStep(outer: Context<Scope>, step: Step, hook?: string): Promise<void> {
  return inStep(outer, step, hook, async (context) => {
    const { services, scope, attempt } = context;
    services.policy.permit?.(step, scope.variables, services.desktop.os);
    if (step.action?.kind !== 'host') await pollForCrash(context);
    if (step.condition && !(await conditionAllows(context, step.condition))) {
      scope.record.status = 'skipped';
      return attempt.countStatements(scope.owner, step.checks);
    }
    if (step.irreversible && !services.policy.allowIrreversible)
      refuse('irreversible', 'This step cannot be undone. Run with --allow-irreversible to permit it.');
    if (step.irreversible && attempt.softFailures[0]) throw attempt.softFailures[0];
    if (step.irreversible) await waitUntilExpired(context);
    const nevers = step.checks.filter((check) => check.kind === 'never');
    const watch = nevers.length > 0 ? new NeverWatch(context, nevers, scope.record) : undefined;
    try {
      await actAndCheck(context, watch);
    } catch (error) {
      await leadWithCause(context, error);
      const isOwnCheck =
        hasCode(error, 'CHECK_FAILED') && (attempt.trace.detailOf(error)?.step ?? scope.record) === scope.record;
      if (!step.soft || !isOwnCheck || !mayRepeat(attempt.proof)) throw error;
      attempt.apply({ kind: 'soft-failure' });
      scope.record.status = 'failed';
      attempt.softFailures.push(attempt.trace.attribute(error, { step: scope.record, frame: attempt.frames.last }));
      if (attempt.softFailures.length > 1) scope.record.notes.push(error.message);
    } finally {
      watch?.close();
    }
  });
}

async function actAndCheck(context: Context, watch: NeverWatch | undefined): Promise<void> {
  const { scope, attempt } = context;
  const { step } = scope;
  // The checks of a step that only reads come first, but an assertion is about what it has read.
  const assertions = step.action && isReadOnly(step) ? step.checks.filter(({ kind }) => kind === 'assert') : [];
  const checks = new StepChecks(
    context,
    step.checks.filter((check) => !assertions.includes(check)),
    'proof',
    watch,
  );
  const confirm = step.requires && (await awaitRequirements(context, step.requires));
  const isWithheld = step === scope.withheld;
  let isChecked = false;
  const awaitChecks = (): Promise<void> => {
    isChecked = true;
    if (step.irreversible && !isReadOnly(step) && !isWithheld) demandProof(context);
    return checks.await();
  };
  if (isReadOnly(step)) {
    if (scope.origin !== 'dismissal') for (const scanner of attempt.scanners) scanner.begin();
    await watch?.catchUp(await perceive(context));
    await awaitChecks();
  } else {
    if (!attempt.trace.isInStep) attempt.frames.noteStep();
    const about = [...step.checks, ...scope.ahead.checks];
    await noteFiles(context, about);
    await noteData(context, about);
  }
  if (isWithheld) await withhold(context, step.action!);
  else if (step.action) await act(context, step.action, { confirm, awaitChecks, runStep });
  if (!isChecked) await awaitChecks();
  await new StepChecks(context, assertions, 'proof').await();
}

/** To the checks, it is as if the app had ignored the action. */
async function withhold(context: Context, { kind }: Action): Promise<void> {
  const { frame } = await perceive(context);
  context.attempt.apply({ kind: 'action' });
  context.attempt.beginInput(kind, frame, frame, true);
  context.scope.record.notes.push('Its action was withheld.');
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
    const { service = outer.scope.service, timeoutMs = outer.scope.timeoutMs, holdMs = outer.scope.holdMs } = step;
    const isOwn = service === outer.scope.service;
    const playbook = isOwn ? outer.scope.playbook : await outer.services.playbooks.store.load(service);
    const scope: StepScope = {
      ...outer.scope,
      step,
      record,
      service,
      playbook,
      timeoutMs,
      holdMs,
      mayHeal: outer.scope.mayHeal && playbook.heal && step.heal !== false && !step.irreversible,
      autoScroll: step.autoScroll ?? outer.scope.autoScroll,
      irreversible: outer.scope.irreversible || !!step.irreversible,
      references: [...new Set([...(isOwn ? outer.scope.references : []), ...(step.references ?? [])])],
    };
    const context = { ...outer, scope };
    const own = withScope(context, { dismissDialog: dialogDismisser(context, runStep) });
    if (scope.origin !== 'dismissal')
      outer.attempt.lastStep = { record, conclude: (mustStay) => conclude(own, mustStay) };
    return work(own);
  });
}

async function conclude(context: Context, mustStay: boolean): Promise<void> {
  for (const scanner of context.attempt.scanners) scanner.startCountdown();
  await waitUntilExpired(context, mustStay || context.scope.strict);
  await requireNoCrash(context);
}

async function act(context: Context, action: Action, hooks: StepHooks): Promise<void> {
  // A program on this machine may change what the app shows.
  if (action.kind === 'host' || action.kind === 'put') releaseResults(context);
  if (!usesKeyboardOrPointer(action)) return performAction(context, action, hooks);
  let hasRecovered = false;
  for (let aims = 1; ; aims++) {
    try {
      while (await context.scope.dismissDialog?.());
      return await performAction(context, action, hooks);
    } catch (error) {
      // No input has gone out for a target that has moved or was not found, so another try repeats nothing.
      if (error instanceof TargetMoved && aims < MAX_AIMS) continue;
      if (!(error instanceof TargetNotFound) || hasRecovered) throw error;
      hasRecovered = await context.services.agent.recover(context, error);
      if (!hasRecovered) throw error;
    }
  }
}

/** An irreversible step stands only if a check turns true after it, on the step or before the next action. */
function demandProof({ services, scope, attempt }: Context): void {
  const { before } = attempt.frames;
  attempt.frames.backdate({ irreversible: before?.flow ? undefined : before?.action });
  attempt.pendingCheck('irreversible', () => {
    const problem = 'This step is irreversible, and no check turned true after it.';
    const error = new DeskhandError('NO_PROOF', `${problem} Its input was delivered, so look at the state of the app.`);
    attempt.trace.fail(error, { step: scope.record, frame: services.desktop.screen.last });
  });
}
