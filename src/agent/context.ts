import type { Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Playbook } from '../language/playbook.ts';
import type { Check, Target } from '../language/step.ts';
import type { Suite } from '../language/suite.ts';
import type { Scope } from '../language/variables.ts';
import type { Model, Models } from '../models/model.ts';
import type { AnchorNames } from '../playbook/anchor-names.ts';
import type { Memory } from '../playbook/memory.ts';
import type { Skills } from '../playbook/skills.ts';
import type { BaselineStore } from '../verify/baseline-store.ts';
import type { Reader } from '../vision/text/reader.ts';
import type { Attempt } from './attempt.ts';
import type { Curtain } from './curtain.ts';
import { isInDoubt } from './ending.ts';
import type { Pins } from './pins.ts';
import type { StepRecord } from './trace.ts';

/** What the person who started the run allows. Nothing in a playbook, a reply or a screen can change it. */
export interface Policy {
  readonly runId: string;
  readonly frozen: boolean;
  readonly allowIrreversible: boolean;
  readonly reverify: boolean;
  /** For `host` steps: the environment without the secrets. Missing without --allow-host. */
  readonly hostEnv?: NodeJS.ProcessEnv;
}

/** What all the tests of a run share. */
export interface Tools {
  reader: Reader;
  models: Models;
  secrets: Secrets;
  memory: Memory;
  skills: Skills;
  baselines: BaselineStore;
  policy: Policy;
}

/** A desktop, and what is known about it from one test to the next. */
export interface Station {
  desktop: Desktop;
  pins: Pins;
  curtain: Curtain;
  /** What beforeAll has extracted or captured. */
  prepared: Map<string, string>;
}

/** Where a step runs. A flow's steps get a copy with its own service, scope and anchors. */
export interface Context extends Tools, Station {
  suite: Suite;
  attempt: Attempt;
  /** The test or hook that baselines are filed under. */
  owner: string;
  service: string;
  playbook: Playbook;
  anchorNames: AnchorNames;
  scope: Scope;
  timeoutMs: number;
  heal: boolean;
  /** The skill's references that this step, or one around it, names. */
  references: string[];
  /** After any input from here, nothing heals or retries. */
  irreversible?: boolean;
  /** Inside the flow of a `do:`, which can be learnt anew. */
  inGoal?: boolean;
  /** The targets of irreversible steps that are still to come. */
  reserved: Target[];
  /** The checks of the steps that follow, up to the next action. */
  checksAhead: Check[];
  actionFollows?: boolean;
  hurries?: boolean;
  /** The test's own, among the results. */
  folder: string;
  progress: Progress;
  /** The step that is running, once there is one. */
  record?: StepRecord;
  /** Input that only clears a dialog away is not the action that checks are about. */
  aside?: boolean;
  /** Checks pass over the frames that came and went. */
  presentOnly?: boolean;
  /** Runs the service's `interruptions`. True if one of them acted. */
  clearWay?: () => Promise<boolean>;
}

/** What the navigator is given to read, beside its goal. */
export const knowledgeOf = ({ skills, service, references }: Context): string => skills.knowledge(service, references);

export type StepContext = Context & { record: StepRecord };

/** The navigator, if it may step in to repair or recover. */
export function healerOf({ models, heal, attempt }: Context): Model | undefined {
  return heal && !attempt.sentIrreversible && !attempt.receipts.some(isInDoubt) ? models.navigator : undefined;
}
