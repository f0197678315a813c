import { rm } from 'node:fs/promises';
import type { LiveSettings } from '../../authoring/live.ts';
import type { SuiteSource } from '../../authoring/suite-source.ts';
import { messageOf } from '../../core/errors.ts';
import type { Point } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { statusOf } from '../../engine/proof/status.ts';
import type { Test } from '../../language/suite.ts';
import { describeFailure, describeRun } from '../../report/wording.ts';
import type { Stage } from '../stage.ts';
import { Batch, batchFolderOf } from './batch.ts';
import { Debugger, type PlannedStep } from './debugger.ts';
import { Outcomes } from './outcomes.ts';
import { retargeted } from './retarget.ts';
import { StepEdits } from './step-edits.ts';

interface Listener {
  changed(): void;
  tell(text: string, isProblem?: boolean): void;
  /** A key or a button was pressed while a test ran. */
  refused(): void;
}

/** The tests that the studio runs: one under the debugger, or several in a batch. */
export class Runs {
  debugger: Debugger | undefined;
  batch: Batch | undefined;
  /** How many have been started. */
  batches = 0;
  readonly edits = new StepEdits();
  readonly outcomes: Outcomes;
  private batchEnded = Promise.resolve();

  constructor(
    private readonly stage: Stage,
    private readonly settings: LiveSettings,
    private readonly progress: Progress,
    private readonly listener: Listener,
  ) {
    this.outcomes = new Outcomes([settings.out, batchFolderOf(settings.out)]);
  }

  get isRunning(): boolean {
    return !!this.batch || this.debugger?.state === 'running';
  }

  /** Running, or paused. */
  get isUnderWay(): boolean {
    return this.isRunning || this.debugger?.state === 'paused';
  }

  /** On the stage's desktop, which is new. */
  async debug(source: SuiteSource, test: Test): Promise<Debugger> {
    this.debugger = await Debugger.start(this.stage.live!, source, test, this.progress, {
      changed: () => {
        this.noteVerdict();
        this.listener.changed();
      },
      passed: ({ address, text }) => this.edits.notePassed(source.file, address, text),
    });
    return this.debugger;
  }

  /** Takes the paused step as it stands in the page's editor. Gives nothing if the debugger has moved on since. */
  pausedAt({ index, text }: { index: number; text: string }): Debugger | undefined {
    const running = this.debugger;
    if (running?.state !== 'paused' || running.next !== index) return undefined;
    const planned = running.plan[index]!;
    const isEdited = text !== planned.text;
    if (isEdited || this.edits.at(running.source.file, planned.address)) {
      const step = this.edits.note(running.source, planned.address, text);
      if (isEdited) running.replaceNext(step, text);
    }
    return running;
  }

  async retarget(next: { index: number; text: string }, point: Point): Promise<void> {
    const running = this.pausedAt(next);
    if (!running) return;
    const { step, text } = running.plan[next.index]!;
    const { file } = running.source;
    const { context } = this.stage.requireDesktop();
    const pointed = await retargeted(context!, await this.stage.view(), point, { action: step.action, text, file });
    this.pausedAt({ index: next.index, text: pointed });
    this.listener.tell('The step has its new target. Press Continue to try it.');
  }

  discardEdit(id: string): void {
    const { address, before, file } = this.edits.discard(id);
    const running = this.debugger;
    const isOwn = (planned?: PlannedStep): boolean => planned?.address === address;
    if (running?.source.file === file && isOwn(running.plan[running.next]))
      this.pausedAt({ index: running.next, text: before });
  }

  /** Returns once it has started. The stage must have no desktop. */
  startBatch(paths: string[], only?: Set<string>): void {
    const { stage, listener, outcomes } = this;
    const out = batchFolderOf(this.settings.out);
    const send = (message: Buffer): Promise<void> => Promise.resolve(message[1] ? listener.refused() : undefined);
    outcomes.forgetAttemptsIn(out);
    this.batches++;
    this.batch = new Batch({ ...this.settings, secretValues: stage.typedSecrets }, this.progress, {
      changed: () => listener.changed(),
      show: (desktop) => stage.viewers.show({ desktop, input: { send } }),
      ended: (test) => outcomes.take(test, out),
    });
    this.batchEnded = this.batch
      .run(paths, only)
      .then((result) => {
        const problems = result.errors.map((error) => describeFailure(error));
        listener.tell(problems.join('\n') || describeRun(result), result.exitCode !== 0);
      })
      .catch((error: unknown) => listener.tell(messageOf(error), true))
      .finally(() => {
        this.batch = undefined;
        stage.viewers.show(undefined);
        listener.changed();
      });
  }

  whenBatchEnds(): Promise<void> {
    return this.batchEnded;
  }

  /** Whatever is running cleans up first. */
  async stop(): Promise<void> {
    this.batch?.stop();
    await this.batchEnded;
    await this.debugger?.stop();
  }

  async leaveDesktop(): Promise<void> {
    await this.stop();
    const out = this.debugger?.attempt.options.out;
    this.debugger = undefined;
    if (!out) return;
    this.outcomes.forgetAttemptsIn(out);
    await rm(out, { recursive: true, force: true });
  }

  /** The first failure of a test that ran as it is written is its outcome, whatever a person then makes of it. */
  private noteVerdict(): void {
    const { attempt, verdict, failure, isAsWritten } = this.debugger ?? {};
    const status = verdict ?? (failure && isAsWritten ? statusOf(attempt!.state.proof) : undefined);
    if (attempt && status) this.outcomes.set(attempt.planned.id, { status, out: attempt.options.out });
  }
}
