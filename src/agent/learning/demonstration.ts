import type { Point, Region } from '../../core/geometry.ts';
import type { Modifier } from '../../core/keys.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import type { Frame } from '../../image/frame.ts';
import type { Action, InputAction } from '../../language/actions.ts';
import type { Check } from '../../language/checks.ts';

/** A screen, with the dialog that the guest reported in front at the time. */
export interface Seen extends Observation {
  dialog?: Region;
}

/** One action that was delivered, by a navigator or by a person. */
export interface Done {
  thought: string;
  /** With `at` targets, until it has been worked out what was hit. */
  action: InputAction;
  points: Point[];
  modifiers?: Modifier[];
  /** The frame that it was aimed at. */
  seen: Seen;
}

/** With the screen as it was when the next action came. */
export interface Shown extends Done {
  after: Seen;
}

/** A step, and the screens before and after its last input. */
export interface Learnt {
  action: Action;
  checks: Check[];
  modifiers?: Modifier[];
  thought: string;
  /** The screens before all earlier inputs, oldest first. */
  earlier: Frame[];
  before: Seen;
  after: Seen;
}

/** Thrown with the reason why what was done cannot be written as steps that would do it again. */
export class Unlearnable extends Error {}
