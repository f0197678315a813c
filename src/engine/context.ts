import type { BaselineStore } from '../baseline/store.ts';
import { Cache } from '../core/cache.ts';
import { DeskhandError } from '../core/errors.ts';
import type { Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ActionOf } from '../language/actions.ts';
import type { Check } from '../language/checks.ts';
import type { Playbook } from '../language/playbook.ts';
import type { Step } from '../language/step.ts';
import type { Suite } from '../language/suite.ts';
import type { ControlRole, Target } from '../language/target.ts';
import type { Variables } from '../language/variables.ts';
import type { Model, Models } from '../models/model.ts';
import type { AnchorNames } from '../playbook/anchor-names.ts';
import type { PlaybookCache } from '../playbook/cache.ts';
import type { Skills } from '../playbook/skills.ts';
import type { Reader } from '../reader/reader.ts';
import type { AttemptState } from './attempt.ts';
import type { AllowedProcesses } from './gate/processes.ts';
import { mayRepeat } from './proof/status.ts';
import type { Redactor } from './screen/redactor.ts';
import type { Aim } from './step/aim.ts';
import type { StepRecord } from './trace/record.ts';

/** What the person who started the run allows. Nothing in a playbook, a reply or a screen can change it. */
export interface Policy {
  readonly runId: string;
  readonly frozen: boolean;
  readonly allowIrreversible: boolean;
  readonly reverify?: boolean;
  /** For `host` steps: the environment without the secrets. Missing without --allow-host. */
  readonly hostEnv?: NodeJS.ProcessEnv;
  /** Throws for a step that whoever wrote it may not run. Suites that a person starts have none. */
  readonly permit?: (step: Step, variables: Variables, os: Desktop['os']) => void;
}

/** A label that is on screen, and for which no control of these roles was found. */
export interface UnboundLabel {
  label: string;
  box: Region;
  roles: readonly ControlRole[];
}

/** The work that may need a model. The layer above the engine does it. */
export interface Agent {
  pursueGoal(context: Context, action: ActionOf<'do'>, hooks: StepHooks): Promise<void>;
  useFlow(context: Context, action: ActionOf<'use'>, hooks: StepHooks): Promise<void>;
  /** Has the navigator point at a target that is known only by its `looks`. */
  askNavigator(context: Context, target: Target): Promise<Aim>;
  /** Has the navigator point at the control of a label that is on screen. The action's read-back must confirm it. */
  pointAtControl(context: Context, label: UnboundLabel): Promise<Aim | undefined>;
  /** Tries to clear a surprise dialog off a target. True if the target shows afterwards. */
  recover(context: Context, missing: { target: Target; dimmed: boolean }): Promise<boolean>;
}

export interface Services {
  readonly agent: Agent;
  readonly policy: Policy;
  readonly reader: Reader;
  readonly cache: Cache;
  readonly models: Models;
  readonly secrets: Secrets;
  readonly playbooks: PlaybookCache;
  readonly skills: Skills;
  readonly baselines: BaselineStore;
  /** These three are replaced together. */
  readonly desktop: Desktop;
  readonly processes: AllowedProcesses;
  readonly redactor: Redactor;
}

/** Where a step stands, and what it may do. A flow's steps get a copy with its own service, variables and anchors. */
export interface Scope {
  readonly suite: Suite;
  /** The test or hook that baselines are filed under, and its folder among the results. */
  readonly owner: string;
  readonly folder: string;
  readonly service: string;
  readonly playbook: Playbook;
  readonly anchorNames: AnchorNames;
  readonly variables: Variables;
  /** The skill's references that this step, or one around it, names. */
  readonly references: string[];
  readonly timeoutMs: number;
  readonly progress: Progress;
  readonly holdMs: number;
  readonly autoScroll: boolean;
  /** A warning about proof is a failure. */
  readonly strict: boolean;
  /** The step whose action "deskhand prove" keeps from the app. */
  readonly withheld?: Step;
  readonly mayHeal: boolean;
  readonly irreversible: boolean;
  /** A `goal`'s flow can be learnt anew, so its checks are not the test's own. A `dismissal` only clears a dialog. */
  readonly origin: 'person' | 'goal' | 'dismissal';
  /** Of the steps to come: the checks up to the next action, and all irreversible targets. */
  readonly ahead: { checks: Check[]; reserved: Target[] };
}

export interface StepScope extends Scope {
  readonly step: Step;
  readonly record: StepRecord;
  /** Runs the service's `interruptions`. True if one of them acted. */
  readonly dismissDialog?: () => Promise<boolean>;
}

/** The three things that a step gets. */
export interface Context<S extends Scope = StepScope> {
  readonly services: Services;
  readonly scope: S;
  readonly attempt: AttemptState;
}

export type RunStep = (context: Context<Scope>, step: Step) => Promise<void>;

/** What an action may ask of the step that it belongs to. */
export interface StepHooks {
  /** Set if the step has `requires`, to be called just before the input goes out. */
  confirm?: () => Promise<void>;
  /** The step calls this after an action that has not. */
  awaitChecks: () => Promise<void>;
  runStep: RunStep;
}

export function withScope<S extends Scope>(context: Context<S>, changes: Partial<StepScope>): Context<S> {
  return { ...context, scope: { ...context.scope, ...changes } };
}

/** The navigator, if it may step in to repair or recover. */
export function healerOf({ services, scope, attempt }: Context): Model | undefined {
  return scope.mayHeal && mayRepeat(attempt.proof) ? services.models.navigator : undefined;
}

/** For a pass that may mean less than it seems to. */
export function warnOfProof({ scope, attempt }: Context, warning: string): void {
  if (!scope.strict) return attempt.trace.warn(scope.record, warning);
  const error = new DeskhandError('NO_PROOF', `${warning}\nTo make this a warning, add to the test: strict: false`);
  attempt.trace.fail(error, { step: scope.record, frame: attempt.frames.last });
}
