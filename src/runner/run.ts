import { join, resolve } from 'node:path';
import { AGENT } from '../agent/agent.ts';
import { BaselineStore } from '../baseline/store.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Policy, Services } from '../engine/context.ts';
import type { Suite } from '../language/suite.ts';
import { Schedule } from '../models/memory/schedule.ts';
import { createModels, type Model, type Models } from '../models/model.ts';
import { PlaybookCache } from '../playbook/cache.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
import { Recording, RECORDINGS } from '../recording/format.ts';
import { RunRecorder } from '../recording/recorder.ts';
import { memoryOf } from '../vm/providers.ts';
import { environmentFor, loadConfiguration, type Environment } from './environment.ts';
import { finishKilledRuns, Learning, type ScoreGuard } from './learning.ts';
import { BASELINES, type DesktopChoice } from './project.ts';
import { emptyResult } from './results.ts';
import type { Shard } from './shards.ts';
import type { Validator } from './validate.ts';

export interface RunSettings extends DesktopChoice {
  models?: string;
  out: string;
  frozen: boolean;
  allowIrreversible: boolean;
  allowHost: boolean;
  /** "failure": only the frame that a failure happened on. */
  screenshots: boolean | 'failure';
  reverify?: boolean;
  strict?: boolean;
  retries?: number;
  shard?: Shard;
  record?: boolean;
  isFirst?: ScoreGuard;
  /** Secrets that were typed in the studio, and are not in the environment. */
  secretValues?: Record<string, string>;
  /** Neither a desktop that will not start nor a beforeAll that fails is ever given up on. */
  keepsTrying?: boolean;
  /** Ends the running test's own steps, and leaves its clean-up to run. */
  stop?: AbortSignal;
  permit?: Policy['permit'];
  /** Throws for a file of rows that whoever started the run may not read. */
  permitFile?: (path: string) => void;
}

export interface RunListener {
  notify?(text: string): void;
  /** An attempt is about to run its first hook or step. */
  began?(desktop: Desktop): void;
  warn(text: string): void;
  /** For an error that belongs to no test, and changes no verdict. Without this it is a warning. */
  fail?(error: DeskhandError): void;
}

/** What the sessions of one run share: the project, the reader, and what is learnt. */
export class Run {
  readonly shared: Omit<Services, 'models' | 'desktop' | 'processes' | 'redactor'>;
  readonly learning: Learning;
  readonly schedule: Schedule;
  readonly recording: Recording | undefined;
  /** The suites whose beforeAll has failed, and how. */
  readonly broken = new Map<Suite, DeskhandError>();
  /** Memory is set aside for this many, also after the tests: what is loaded then stays loaded for the next run. */
  desktops = 0;
  /** The secrets, and the variables under "redact" of every suite so far. */
  hidden: Secrets;

  constructor(
    readonly environment: Environment,
    readonly settings: RunSettings,
    readonly listener: RunListener,
    { runId, startedAt } = emptyResult(),
  ) {
    const { skills, secrets, env, desktop } = environment;
    const { frozen, allowIrreversible, reverify, permit } = settings;
    const policy = {
      runId,
      frozen,
      allowIrreversible,
      reverify,
      permit,
      hostEnv: settings.allowHost ? env : undefined,
    };
    const playbooks = new PlaybookCache(environment.playbooks);
    const baselines = new BaselineStore(resolve(BASELINES));
    this.shared = {
      agent: AGENT,
      reader: environment.reader,
      cache: environment.cache,
      playbooks,
      baselines,
      skills,
      secrets,
      policy,
    };
    this.learning = new Learning(settings, runId, playbooks, baselines);
    this.hidden = secrets;
    const desktopBytes = async (): Promise<number> => this.desktops * (await memoryOf(desktop, env, new Progress()));
    this.schedule = new Schedule(environment.models, desktopBytes, ({ role, model, unloaded }) =>
      listener.notify?.(
        `Loaded the ${role}, ${model}${unloaded.length > 0 ? `, in place of ${unloaded.join(' and ')}` : ''}`,
      ),
    );
    const folder = join(settings.out, RECORDINGS, runId);
    if (settings.record)
      this.recording = new Recording(folder, {
        version: 1,
        runId,
        startedAt,
        reader: environment.models.reader?.engine,
        parts: [],
      });
  }

  /** For tests that arrive one at a time, from code or over HTTP. It throws with every mistake that `validate` finds. */
  static async open(
    suite: Suite,
    settings: RunSettings,
    listener: RunListener,
    validate: (validator: Validator) => Promise<void>,
  ): Promise<Run> {
    if (!settings.frozen) await finishKilledRuns(settings.out);
    const { validator, desktop, models } = await loadConfiguration(settings);
    await validate(validator);
    const found =
      desktop && models ? await environmentFor({ validator, desktop, models }, [suite], settings) : validator.problems;
    if (!Array.isArray(found)) return new Run(found, settings, listener);
    throw new DeskhandError(found[0]!.code, found.map((problem) => problem.describe()).join('\n'));
  }

  /** Each attempt has models of its own, so that a call counts for the test that made it. */
  newModels(): Models {
    return createModels(this.environment.models, this.environment.secrets, this.schedule);
  }

  readonly fail = (thrown: unknown): void => {
    const error = asDeskhandError(thrown);
    return this.listener.fail ? this.listener.fail(error) : this.listener.warn(error.message);
  };

  /** Once its sessions are closed: has the reasoner edit the new flows, and writes what was learnt. */
  async finish(progress = new Progress()): Promise<PlaybookUpdate[]> {
    await this.shared.reader.close();
    const { reasoner } = this.newModels();
    if (reasoner && !progress.signal.aborted) await this.askReasoner(reasoner, progress).catch(this.fail);
    return this.learning.finish();
  }

  private async askReasoner(reasoner: Model, progress: Progress): Promise<void> {
    const recorder = this.recording && new RunRecorder(this.recording, this.hidden);
    reasoner.observer = { ended: (conversation) => recorder?.record({ kind: 'consultation', conversation }) };
    for (const warning of await this.learning.askReasoner(reasoner, progress)) this.listener.warn(warning);
    await recorder?.finish('write-back.jsonl');
  }
}
