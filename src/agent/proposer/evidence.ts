import { bottom, centre, contains, sameRow, type Point, type Region } from '../../core/geometry.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { Frame } from '../../image/frame.ts';
import type { Check } from '../../language/checks.ts';
import type { Target } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isSure, type View } from '../../reader/reader.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { isInput, type Control } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textsOn } from '../../scene/targets/describe.ts';

/** The screen at some time after an action, and where the pointer was then. */
export interface Sample {
  frame: Frame;
  pointer: Point | undefined;
}

/** What one action did to the screen, and what is known from before it. */
export interface ScreenChange {
  before: Observation;
  after: Observation;
  samples: readonly Sample[];
  /** The screens before this action, oldest first. */
  earlier: readonly Frame[];
  /** What was typed or chosen so far, newest first. */
  entered: readonly { text: string; field?: Target }[];
  toggled: readonly { target: Target; state: 'checked' | 'unchecked' }[];
  /** The action was a button, or a key that saves. */
  maySubmit: boolean;
  /** The texts that earlier steps picked something by. */
  named: readonly string[];
  /** The text of the control that the action clicked. */
  clicked?: string;
  /** A secret, or a text that has been seen to go by itself. */
  isRuledOut: (text: string) => boolean;
  /** The check must hold for other values and other data, so it can only be about the app's own wording. */
  mustOutlastData?: boolean;
  /** The dialogs that the guest reported on the two screens. */
  dialogs?: { before?: Region; after?: Region };
}

/** A check, and where its text stands. */
export interface Proposal {
  check: Check;
  box?: Region;
  /** It is about the title of the page or dialog that came. */
  isTitle?: boolean;
}

const SAME_TEXTS_SHARE = 0.6; // Two pages of one app share their menus, and so up to about half of their texts.
export const MIN_LETTERS = 4; // A shorter word turns up anywhere.
export const AGE = /\b(ago|just|now|today|yesterday|seconds?|minutes?|hours?)\b/i;
export const TIME = /\d[:h]\d\d|\b(loading|please wait)\b|ing(…|\.\.\.)/i;

const fieldAround = (frame: Frame, box: Region): Control | undefined =>
  sceneOf(frame)
    .controls()
    .find((control) => isInput(control) && !control.isDoubtful && contains(control.box, centre(box)));

export const isInField = (frame: Frame, box: Region): boolean => !!fieldAround(frame, box);

/** A terminal looks like a field, but answers below what was typed. A placeholder comes back in the first row. */
export function isOutput({ before, after, maySubmit }: ScreenChange, box: Region): boolean {
  const field = maySubmit ? fieldAround(after.frame, box) : undefined;
  if (!field) return false;
  const isAbove = (line: Region): boolean => contains(field.box, centre(line)) && bottom(line) <= centre(box).y;
  return layoutOf(before.frame).lines.some(isAbove) && layoutOf(after.frame).lines.some(isAbove);
}

/** A row that is highlighted can look like a field, so only buttons are told from a list's data. */
export const isOnButton = (frame: Frame, box: Region): boolean =>
  sceneOf(frame).controlAt(centre(box))?.role === 'button';

export const areOnePage = (a: Frame, b: Frame): boolean => isSamePage(a, b) && isSamePage(b, a);

/** The last of these frames that shows the same page. It goes by the words too, since a table's columns shift with its rows. */
export async function lastVisitOf(after: View, frames: readonly Frame[]): Promise<Frame | undefined> {
  const textsOf = async (frame: Frame): Promise<Set<string>> =>
    new Set((await textsOn({ ...after, frame })).filter(({ box }) => box.y > pageTopOf(frame)).map(({ text }) => text));
  for (const frame of frames.toReversed()) {
    if (areOnePage(frame, after.frame)) return frame;
    const old = await textsOf(frame);
    const now = await textsOf(after.frame);
    if ([...old].filter((text) => now.has(text)).length > SAME_TEXTS_SHARE * Math.max(old.size, now.size)) return frame;
  }
  return undefined;
}

/** The texts after this one in its row that will be the same tomorrow, the nearest first. */
export async function restOfRow(view: View, box: Region, { isRuledOut }: ScreenChange): Promise<string[]> {
  const lines = await textsOn({ ...view, bounds: { ...view.bounds, y: box.y, height: box.height } });
  return lines
    .filter((line) => line.box.x > box.x + box.width && sameRow(line.box, box) && isSure(line))
    .filter((line) => !isOnButton(view.frame, line.box))
    .sort((a, b) => a.box.x - b.box.x)
    .map(({ text }) => text)
    .filter(
      (text) => /\p{L}{3}/u.test(text) && !/\d/.test(text) && !TIME.test(text) && !AGE.test(text) && !isRuledOut(text),
    );
}
