import { asDeskhandError, type DeskhandError, type SourcePosition } from '../core/errors.ts';
import type { Point, Region } from '../core/geometry.ts';
import type { Receipt } from '../desktop/input.ts';
import type { Screen } from '../desktop/screen.ts';
import type { BaselineKey, NewSample } from '../verify/baseline-store.ts';
import type { Frame } from '../vision/frame.ts';
import { Filmstrip, type Camera, type Picture } from './filmstrip.ts';

export interface StepRecord {
  /** As it is written, with its variables unfilled. */
  text: string;
  position: SourcePosition;
  hook?: string;
  status: 'passed' | 'healed' | 'skipped' | 'failed';
  durationMs: number;
  targets: { by: 'anchor' | 'reader' | 'image' | 'position' | 'navigator'; point: Point }[];
  checks: {
    text: string;
    by: 'anchor' | 'reader' | 'pixels' | 'file' | 'baseline' | 'verifier';
    turnedTrue: boolean;
    /** What it went by: a place, a file, or the verifier's words. */
    on?: string;
    box?: Region;
  }[];
  before?: Picture;
  after?: Picture;
  /** For an `expect` that matched no baseline: the closest, and where `after` differs from it. */
  comparison?: { baseline: Picture; differences: Region[] };
  /** One for each batch of input, and for each time that one was sent again. */
  receipts: Receipt['status'][];
  /** The flow that it replayed, and how far that was trusted then. */
  flow?: { name: string; confidence: number };
  values?: Record<string, string | number>;
  thought?: string;
  notes: string[];
  warnings: string[];
  /** The steps of its flow, or the navigator's actions. */
  steps: StepRecord[];
}

export type StepEvent =
  | { kind: 'step-started' | 'step-ended'; step: StepRecord; depth: number }
  | { kind: 'warning'; step: StepRecord; text: string };

/** Where an error struck, and what the screen showed. */
export interface Scene {
  step: StepRecord;
  frame: Frame;
  /** For `expect`: how the frame differs from its closest baseline, and what `baseline approve` would store. */
  differences?: Region[];
  candidate?: { key: BaselineKey; sample: Omit<NewSample, 'frame'> };
}

/** The account of one attempt, step by step. */
export class Trace {
  readonly steps: StepRecord[] = [];
  /** How many repairs, recoveries and escalations there were. */
  recoveries = 0;
  private readonly open: StepRecord[] = [];
  private readonly scenes = new WeakMap<DeskhandError, Scene>();
  readonly film: Filmstrip;

  constructor(
    private readonly screen: Screen,
    private readonly emit: (event: StepEvent) => void,
    camera?: Camera,
  ) {
    this.film = new Filmstrip(camera, this.open);
  }

  get running(): StepRecord | undefined {
    return this.open.at(-1);
  }

  get healed(): boolean {
    return this.recoveries > 0;
  }

  async step<T>(
    about: Pick<StepRecord, 'text' | 'position' | 'hook' | 'thought'>,
    work: (record: StepRecord) => Promise<T>,
  ): Promise<T> {
    const step: StepRecord = {
      ...about,
      status: 'passed',
      durationMs: 0,
      targets: [],
      checks: [],
      receipts: [],
      notes: [],
      warnings: [],
      steps: [],
    };
    (this.open.at(-1)?.steps ?? this.steps).push(step);
    const [depth, start] = [this.open.push(step) - 1, performance.now()];
    this.emit({ kind: 'step-started', step, depth });
    try {
      return await work(step);
    } catch (error) {
      step.status = 'failed';
      throw this.blame(asDeskhandError(error), { step, frame: this.screen.last });
    } finally {
      this.open.pop();
      step.durationMs = Math.round(performance.now() - start);
      this.emit({ kind: 'step-ended', step, depth });
      await this.film.ended(step);
    }
  }

  skip(about: Pick<StepRecord, 'text' | 'position' | 'hook'>, why: string): Promise<void> {
    return this.step(about, (record) =>
      Promise.resolve(void Object.assign(record, { status: 'skipped', notes: [why] })),
    );
  }

  /** The first scene given for an error stands: it is the innermost. */
  blame(error: DeskhandError, scene: Scene): DeskhandError {
    if (this.scenes.has(error)) return error;
    this.scenes.set(error, scene);
    this.film.decided(scene.step, scene.frame);
    return error;
  }

  sceneOf(error: DeskhandError): Scene | undefined {
    return this.scenes.get(error);
  }

  /** Marks the running step, those around it and the test as healed. */
  heal(how: string): void {
    this.recoveries++;
    this.open.at(-1)?.notes.push(how);
    for (const step of this.open) step.status = 'healed';
  }

  warn(step: StepRecord, text: string): void {
    step.warnings.push(text);
    if (!this.open.includes(step)) this.emit({ kind: 'warning', step, text });
  }
}
