import { clock } from '../../core/clock.ts';
import { asDeskhandError, type DeskhandError } from '../../core/errors.ts';
import type { Region } from '../../core/geometry.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import type { Screen } from '../../desktop/screen.ts';
import type { Frame } from '../../image/frame.ts';
import { describeStep } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import type { PhaseEvent } from './events.ts';
import type { FailureDetail, Screenshot, StepEvent, StepRecord } from './record.ts';

/** Where a trace goes: the terminal, the recording, and the pictures of the report. */
interface Sinks {
  emit: (event: StepEvent) => void;
  record?: (event: PhaseEvent, step: string | undefined) => void;
  /** `ready` resolves when few enough frames wait to be stored. */
  screenshots?: { take(frame: Frame): Screenshot; takeInFull(frame: Frame): Screenshot; ready(): Promise<void> };
  film?: { timeMs: number; noteInput(gestures: readonly Gesture[]): void };
}

type About = Pick<StepRecord, 'text' | 'position' | 'hook' | 'thought'>;

/** The account of one attempt, step by step. Its pictures are frames that the agent looks at anyway. */
export class Trace {
  readonly steps: StepRecord[] = [];
  /** How many repairs, recoveries and escalations there were. */
  recoveries = 0;
  private readonly open: StepRecord[] = [];
  /** Steps that did not wait for their effect. The next settled frame shows it. */
  private readonly withoutAfter: StepRecord[] = [];
  private readonly details = new WeakMap<DeskhandError, FailureDetail>();

  constructor(
    private readonly screen: Screen,
    private readonly sinks: Sinks,
  ) {}

  get isInStep(): boolean {
    return this.open.length > 1;
  }

  isRunning(step: StepRecord): boolean {
    return this.open.includes(step);
  }

  async step<T>(about: About, work: (record: StepRecord) => T | Promise<T>): Promise<T> {
    const lists = { targets: [], checks: [], receipts: [], notes: [], warnings: [], steps: [] };
    const step: StepRecord = { ...about, status: 'passed', startMs: this.sinks.film?.timeMs, durationMs: 0, ...lists };
    (this.open.at(-1)?.steps ?? this.steps).push(step);
    const depth = this.open.push(step) - 1;
    const start = clock.now();
    this.sinks.emit({ kind: 'step-started', step, depth });
    try {
      return await work(step);
    } catch (error) {
      step.status = 'failed';
      throw this.attribute(asDeskhandError(error), { step, frame: this.screen.last });
    } finally {
      this.open.pop();
      step.durationMs = Math.round(clock.now() - start);
      this.sinks.emit({ kind: 'step-ended', step, depth });
      if (step.before && !step.after) this.withoutAfter.push(step);
      await this.sinks.screenshots?.ready();
    }
  }

  async skip(step: Step, why: string, hook?: string): Promise<void> {
    const about = { text: describeStep(step), position: step.position, hook };
    await this.step(about, (record) => Object.assign(record, { status: 'skipped', notes: [why] }));
  }

  /** The first detail given for an error stands, because it is the innermost. */
  attribute(error: DeskhandError, detail: FailureDetail): DeskhandError {
    if (this.details.has(error)) return error;
    this.details.set(error, detail);
    this.decidedOn(detail.step, detail.frame);
    return error;
  }

  /** Fails a step, which may have ended already. */
  fail(error: DeskhandError, detail: FailureDetail): never {
    detail.step.status = 'failed';
    throw this.attribute(error, detail);
  }

  detailOf(error: DeskhandError): FailureDetail | undefined {
    return this.details.get(error);
  }

  /** Marks the running step and those around it. */
  healed(how: string): void {
    this.recoveries++;
    this.open.at(-1)?.notes.push(how);
    for (const step of this.open) step.status = 'healed';
  }

  warn(step: StepRecord, text: string): void {
    step.warnings.push(text);
    if (!this.isRunning(step)) this.sinks.emit({ kind: 'warning', step, text });
  }

  record(event: PhaseEvent): void {
    this.sinks.record?.(event, this.open.at(-1)?.text);
  }

  sending(gestures: readonly Gesture[]): void {
    this.sinks.film?.noteInput(gestures);
  }

  aimedAt(step: StepRecord, target: StepRecord['targets'][number], frame: Frame): void {
    step.targets.push({ ...target, on: this.sinks.screenshots?.take(frame) });
  }

  actingOn(frame: Frame): void {
    this.settledOn(frame);
    for (const step of this.open) step.before ??= this.sinks.screenshots?.take(frame);
  }

  decidedOn(step: StepRecord, frame: Frame): void {
    this.settledOn(frame);
    const { screenshots } = this.sinks;
    step.after = step.comparison ? screenshots?.takeInFull(frame) : screenshots?.take(frame);
  }

  settledOn(frame: Frame): void {
    for (const step of this.withoutAfter.splice(0)) step.after = this.sinks.screenshots?.take(frame);
  }

  comparedWith(step: StepRecord, baseline: Frame, differences: Region[]): void {
    step.comparison = this.sinks.screenshots && { baseline: this.sinks.screenshots.takeInFull(baseline), differences };
  }
}
