import type { Observation } from '../../engine/screen/observation.ts';

import type { Point } from '../../core/geometry.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import type { Frame } from '../../image/frame.ts';

/** The screen at some time after a gesture, and where the pointer was then. */
export interface Sample {
  frame: Frame;
  pointer: Point | undefined;
}

/** One gesture of a recording, and what the screen did until the next. */
export interface Entry {
  id: number;
  gesture: Gesture;
  seen: Observation;
  /** The screen when the next gesture came, or as it is now. */
  after: Observation;
  /** Oldest first. Each is of a screen that had come to rest. */
  samples: Sample[];
  /** Where the pointer had to rest before the gesture's target showed. */
  hover?: { at: Point; seen: Observation };
}
