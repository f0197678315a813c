import type { Sample } from '../../agent/proposer/evidence.ts';
import type { Point } from '../../core/geometry.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import type { Frame } from '../../image/frame.ts';

/** One gesture of a recording, and what the screen did until the next. */
export interface Entry {
  id: number;
  gesture: Gesture;
  seen: Observation;
  /** The screen when the next gesture came, or as it is now. */
  after: Observation;
  /** Oldest first. Each is of a screen that had come to rest. */
  samples: Sample[];
  /** The screen while it was typed, with as much of the text as had been sent. */
  during?: { frame: Frame; text: string }[];
  /** The name of what it types, if that is a secret. */
  secret?: string;
  /** With corrections, it stands for all entries up to this one. */
  lastId?: number;
  /** Where the pointer had to rest before the gesture's target showed. */
  hover?: { at: Point; seen: Observation };
}
