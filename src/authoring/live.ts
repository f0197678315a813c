import { resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { startOf } from '../core/files.ts';
import { union } from '../core/geometry.ts';
import { Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { SettledFrame } from '../desktop/screen.ts';
import { withScope, type Context } from '../engine/context.ts';
import type { Observation } from '../engine/screen/observation.ts';
import { allowedArea } from '../engine/screen/perceive.ts';
import { followedBy } from '../engine/step/ahead.ts';
import { inStep, runStep } from '../engine/step/run.ts';
import type { StepEvent } from '../engine/trace/record.ts';
import type { Step } from '../language/step.ts';
import type { Suite, Test } from '../language/suite.ts';
import { anchorNamesInSuite } from '../playbook/anchor-names.ts';
import type { TestAttempt } from '../runner/attempt.ts';
import { idOf } from '../runner/plan.ts';
import type { AttemptResult } from '../runner/results.ts';
import { Run, type RunListener, type RunSettings } from '../runner/run.ts';
import { DesktopSession } from '../runner/session.ts';
import { Validator } from '../runner/validate.ts';
import { detector } from '../scene/detect/detector.ts';

export interface LiveSettings extends RunSettings {
  vars: ReadonlyMap<string, string>;
}

/** A desktop on which a suite's steps run one at a time, in the same session and through the same gate as in a run. */
export class LiveDesktop {
  /** For looking at the screen, and for the gate. Undefined until the desktop has started. */
  context: Context | undefined;
  private readonly session: DesktopSession;
  /** The hooks are run as steps, so that one that fails leaves the screen there to be looked at. */
  private readonly withoutHooks: Suite;
  private attempts = 0;
  private readonly closing = new AbortController();
  /** For work that no step's time limit covers. It ends when this closes. */
  readonly idle = new Progress(this.closing.signal);

  private constructor(
    readonly suite: Suite,
    readonly run: Run,
    private readonly settings: LiveSettings,
  ) {
    this.session = new DesktopSession(run);
    this.withoutHooks = { ...suite, beforeAll: [], afterAll: [], isolation: 'suite', serial: false };
  }

  static async open(suite: Suite, settings: LiveSettings, listener: RunListener): Promise<LiveDesktop> {
    const validate = (validator: Validator): Promise<void> => validator.suite(suite, settings.vars);
    const run = await Run.open(suite, { ...settings, keepsTrying: true }, listener, validate);
    run.shared.reader.warmUp();
    detector();
    return new LiveDesktop(suite, run, settings);
  }

  get desktop(): Desktop | undefined {
    return this.context?.services.desktop;
  }

  /** Starts the desktop if there is none. `end` must follow. */
  async begin(name: string, progress: Progress, emit?: (event: StepEvent) => void): Promise<TestAttempt> {
    const position = startOf(this.suite.file);
    const test: Test = this.suite.tests.find((each) => each.name === name) ?? {
      name,
      position,
      steps: [],
      tags: [],
      locks: [],
    };
    const planned = { id: idOf(this.suite, test), suite: this.withoutHooks, test };
    // A folder for each, so that a page never shows an old picture under a new one's address.
    const out = resolve(this.settings.out, 'live', `${process.pid}-${++this.attempts}`);
    const attempt = await this.session.begin(planned, {
      out,
      vars: this.settings.vars,
      progress,
      emit,
      isFilmed: false,
    });
    if (this.desktop !== attempt.services.desktop) {
      const outer = await attempt.contextFor(name, this.idle);
      this.context = await inStep(outer, { position, checks: [] }, undefined, (context) => Promise.resolve(context));
      attempt.state.trace.steps.pop();
      attempt.state.lastStep = undefined;
    }
    return attempt;
  }

  /** `later` are the steps to come. It throws what the step fails with. */
  async step(
    attempt: TestAttempt,
    step: Step,
    later: readonly Step[],
    owner: string,
    hook?: string,
    progress?: Progress,
  ): Promise<void> {
    const outer = await attempt.contextFor(owner, progress);
    const validator = new Validator(outer.services.playbooks.store, 'optional');
    await validator.lone(step, this.suite.service, outer.scope.variables);
    validator.requireReadable(outer.services.reader);
    if (validator.problems[0]) throw validator.problems[0];
    const { test } = attempt.planned;
    const anchorNames = anchorNamesInSuite(this.suite, [{ ...test, steps: [...new Set([...test.steps, step])] }]);
    const context = await followedBy(withScope(outer, { anchorNames }), later);
    const error = await attempt.guard(() => runStep(context, step, hook));
    if (error) throw error;
  }

  async end(attempt: TestAttempt): Promise<AttemptResult> {
    return (await this.session.end(attempt)).attempts[0]!;
  }

  /** For steps that were tried out or changed by hand. They teach the playbooks nothing, and cost no flow its confidence. */
  async abandon(attempt: TestAttempt, reason: string): Promise<void> {
    await attempt.guard(() => Promise.reject(new DeskhandError('INTERRUPTED', reason)));
    attempt.blamed.length = 0;
    await this.end(attempt);
  }

  async observe(settled: SettledFrame): Promise<Observation> {
    const context = this.context!;
    const time = performance.now();
    const area = await allowedArea(context);
    const { reader } = context.services;
    return { ...settled, ...area, time, bounds: area.windows.reduce(union), reader, progress: this.idle };
  }

  async close(): Promise<void> {
    this.context = undefined;
    this.closing.abort(new DeskhandError('INTERRUPTED', 'The desktop was closed.'));
    await this.session.close();
    await this.run.finish();
  }
}
