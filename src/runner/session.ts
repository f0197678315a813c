import { resolve } from 'node:path';
import type { Tools } from '../agent/context.ts';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import type { Suite } from '../language/suite.ts';
import { Schedule } from '../models/memory/schedule.ts';
import { callsOf, createModels, tokensOf, type ModelCalls } from '../models/model.ts';
import type { Tokens } from '../models/servers/chat.ts';
import { PlaybookStore } from '../playbook/store.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
import { memoryOf } from '../vm/start.ts';
import { resultOf, untried } from './attempt-result.ts';
import { TestAttempt, type Setting } from './attempt.ts';
import { Berth } from './berth.ts';
import { groundFor, surveyProject, toolsFor, type Ground } from './ground.ts';
import { applyOrphans, Learning, type ScoreKeeper } from './learning.ts';
import type { PlannedTest } from './plan.ts';
import { PLAYBOOKS, type DesktopChoice } from './project.ts';
import { emptyResult, valuesIn, type TestResult } from './results.ts';
import { Validator } from './validate.ts';

export interface SessionSettings extends DesktopChoice {
  models?: string;
  out: string;
  frozen: boolean;
  allowIrreversible: boolean;
  allowHost: boolean;
  screenshots: Setting['screenshots'];
  isFirst?: ScoreKeeper;
  /** Whether to go on starting desktops, however many have failed. */
  patience: 'limited' | 'endless';
  notify?: (text: string) => void;
  warn: (text: string) => void;
}

/** The runner's engine for tests that arrive one at a time, from code or over HTTP. It learns as one run. */
export class Session {
  readonly runId = emptyResult().runId;
  readonly berth: Berth;
  private readonly tools: Tools;
  private readonly learning: Learning;
  private readonly warnings: string[] = [];
  private readonly counts = new WeakMap<TestAttempt, { calls: ModelCalls; tokens: Tokens }>();

  private constructor(
    readonly ground: Ground,
    private readonly settings: SessionSettings,
  ) {
    const tools = toolsFor(ground, { ...settings, reverify: false }, this.runId);
    const schedule = new Schedule(ground.models, () => memoryOf(ground.desktop, ground.env, new Progress()));
    this.tools = { ...tools, models: createModels(ground.models, ground.secrets, schedule) };
    this.learning = new Learning(settings, this.runId, tools.memory, tools.baselines);
    this.berth = new Berth(ground, tools.reader, (text) => settings.notify?.(text), this.warnings, settings.patience);
  }

  /** Starts no desktop. It throws with every mistake that `validate` finds. */
  static async open(
    suite: Suite,
    settings: SessionSettings,
    validate: (validator: Validator) => Promise<void>,
  ): Promise<Session> {
    if (!settings.frozen) await applyOrphans(settings.out, new PlaybookStore(resolve(PLAYBOOKS)));
    const { validator, desktop, models } = await surveyProject(settings);
    await validate(validator);
    const ground =
      desktop && models ? await groundFor({ validator, desktop, models }, [suite], settings) : validator.problems;
    if (Array.isArray(ground))
      throw new DeskhandError(ground[0]!.code, ground.map((problem) => problem.describe()).join('\n'));
    return new Session(ground, settings);
  }

  /** Rejects if there is no desktop. */
  async begin(
    planned: PlannedTest,
    {
      vars,
      progress,
      number = 1,
      runId = this.runId,
      out,
    }: Pick<Setting, 'vars' | 'progress' | 'out'> & { number?: number; runId?: string },
  ): Promise<TestAttempt> {
    this.tools.reader.warmUp();
    const station = await this.berth.ready(progress);
    if (station instanceof DeskhandError) throw station;
    const tools = { ...this.tools, policy: { ...this.tools.policy, runId } };
    const attempt = new TestAttempt(
      { ...this.settings, tools, station, vars, number, out, progress, emit: () => undefined },
      planned,
    );
    this.counts.set(attempt, { calls: callsOf(tools.models), tokens: tokensOf(tools.models) });
    return attempt;
  }

  async end(attempt: TestAttempt): Promise<TestResult> {
    const [{ models }, { calls, tokens }] = [this.tools, this.counts.get(attempt)!];
    const outcome = await resultOf(attempt, this.warnings);
    const result = {
      ...untried(attempt.planned, undefined),
      ...{
        status: outcome.status,
        durationMs: outcome.durationMs,
        values: valuesIn(outcome.steps),
        attempts: [outcome],
      },
      ...{ modelCalls: callsOf(models, calls), tokens: tokensOf(models, tokens) },
    };
    await this.learning.take(attempt, result);
    for (const warning of this.warnings.splice(0)) this.settings.warn(warning);
    return result;
  }

  /** Stops the desktop, and writes what was learnt. */
  async close(): Promise<PlaybookUpdate[]> {
    const { reader, models } = this.tools;
    await this.berth.close();
    await reader.close();
    try {
      if (models.reasoner) {
        models.reasoner.overseer = undefined;
        this.warnings.push(...(await this.learning.consultReasoner(models.reasoner, new Progress())));
      }
    } catch (error) {
      this.warnings.push(messageOf(error));
    }
    for (const warning of this.warnings.splice(0)) this.settings.warn(warning);
    return this.learning.finish();
  }
}
