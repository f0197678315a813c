import type { BaselineKey, NewSample } from '../../baseline/store.ts';
import type { SourcePosition } from '../../core/errors.ts';
import type { Point, Region, Size } from '../../core/geometry.ts';
import type { Secrets } from '../../core/secrets.ts';
import type { Receipt } from '../../desktop/input.ts';
import type { Frame } from '../../image/frame.ts';

export interface Screenshot extends Size {
  /** Relative to results.json. The size is that of the screen, and the file may be smaller. */
  file: string;
}

export interface StepRecord {
  /** As it is written, with its variables unfilled. */
  text: string;
  position: SourcePosition;
  hook?: string;
  status: 'passed' | 'healed' | 'skipped' | 'failed';
  /** Since the attempt began. A run that keeps no screenshots leaves it out. */
  startMs?: number;
  durationMs: number;
  /** `on` is the screen that it was found on. */
  targets: { by: 'anchor' | 'reader' | 'image' | 'position' | 'navigator'; point: Point; on?: Screenshot }[];
  /** The matches of a target that was ambiguous. */
  rivals?: Point[];
  /** What `get` saved, relative to results.json. */
  file?: string;
  checks: {
    text: string;
    by: 'anchor' | 'reader' | 'pixels' | 'file' | 'data' | 'value' | 'baseline' | 'verifier';
    turnedTrue: boolean;
    /** What it went by: a place, a file, or the verifier's words. */
    on?: string;
    box?: Region;
  }[];
  before?: Screenshot;
  after?: Screenshot;
  /** For an `expect` that matched no baseline: the closest, and where `after` differs from it. */
  comparison?: { baseline: Screenshot; differences: Region[] };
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

/** Where an error happened, and what the screen showed. */
export interface FailureDetail {
  step: StepRecord;
  frame: Frame;
  /** The region that could not be read. */
  unread?: Region;
  /** For `expect`: how the frame differs from its closest baseline, and what `baseline approve` would store. */
  differences?: Region[];
  candidate?: { key: BaselineKey; sample: Omit<NewSample, 'frame'> };
}

export function scrubbedStep(step: StepRecord, secrets: Secrets): StepRecord {
  const scrub = (text: string): string => secrets.scrub(text);
  return {
    ...step,
    text: scrub(step.text),
    thought: step.thought && scrub(step.thought),
    notes: step.notes.map(scrub),
    warnings: step.warnings.map(scrub),
    checks: step.checks.map((check) => ({ ...check, text: scrub(check.text), on: check.on && scrub(check.on) })),
    steps: step.steps.map((each) => scrubbedStep(each, secrets)),
  };
}

export function scrubbedEvent(event: StepEvent, secrets: Secrets): StepEvent {
  const step = scrubbedStep(event.step, secrets);
  return event.kind === 'warning' ? { ...event, step, text: secrets.scrub(event.text) } : { ...event, step };
}
