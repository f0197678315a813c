import type { Region, Size } from '../core/geometry.ts';
import type { Frame } from '../vision/frame.ts';
import type { StepRecord } from './trace.ts';

export interface Picture extends Size {
  /** Relative to results.json. The size is that of the screen, and the file may be smaller. */
  file: string;
}

/** Stores frames for the report. */
export interface Camera {
  take(frame: Frame): Picture;
  /** Resolves when few enough frames wait to be stored. */
  ready(): Promise<void>;
}

/** Gives each step its before and after, from frames that the agent looks at anyway. */
export class Filmstrip {
  /** Steps that did not wait for their effect. The next settled frame shows it. */
  private waiting: StepRecord[] = [];

  constructor(
    private readonly camera: Camera | undefined,
    private readonly open: readonly StepRecord[],
  ) {}

  /** The frame on which the running step acts. */
  acting(frame: Frame): void {
    this.settled(frame);
    for (const step of this.open) step.before ??= this.camera?.take(frame);
  }

  /** The frame on which a step passed or failed. */
  decided(step: StepRecord, frame: Frame): void {
    this.settled(frame);
    step.after = this.camera?.take(frame);
  }

  compared(step: StepRecord, baseline: Frame, differences: Region[]): void {
    step.comparison = this.camera && { baseline: this.camera.take(baseline), differences };
  }

  async ended(step: StepRecord): Promise<void> {
    if (step.before && !step.after) this.waiting.push(step);
    await this.camera?.ready();
  }

  settled(frame: Frame): void {
    for (const step of this.waiting.splice(0)) step.after = this.camera?.take(frame);
  }
}
