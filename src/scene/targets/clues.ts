import type { Region } from '../../core/geometry.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';

/** What is known of a click, besides its frame. */
export interface Clues {
  /** How much of a text is the value of a variable that the goal names. */
  shareOfValues: (text: string) => number;
  /** Whether the goal has this word itself. */
  isInGoal?: (word: string) => boolean;
  /** Texts that must not be written down. */
  isPrivate: (text: string) => boolean;
  /** The description must hold when the app has other data. Only data that the goal names may then be part of it. */
  mustOutlastData?: boolean;
  /** Whether keys followed. Undefined if that is not known. */
  isTypedInto?: boolean;
  /** The texts in and at the edges of the field, once it had its value. */
  textsOnceFilled?: readonly string[];
  /** The click has shown that it is no checkbox or radio button, however much it looks like one. */
  isNoToggle?: boolean;
  /** Those that the step's action can work on. */
  roles?: readonly ControlRole[];
  /** The same page before it was scrolled, oldest first. */
  unscrolled?: readonly View[];
  /** The dialog that the guest has reported. */
  dialog?: Region;
}

/** A target, and the box that it must find. */
export interface Description {
  target: Target;
  box: Region;
  /** It leans on what a field or a cell shows, or on a text of another panel. That can be another thing tomorrow. */
  isLastResort?: true;
}

const KEY_SHARE = 0.5; // Of a text. With less of it a variable's value, the text only mentions that.

export const isValue = (text: string, { shareOfValues }: Clues): boolean => shareOfValues(text) >= KEY_SHARE;

/** Whether a text is a variable's value, or most of its words are in the goal, in the singular or the plural. */
export function isNamedByGoal(text: string, clues: Clues): boolean {
  const words = text.match(/\p{L}+|\p{N}+/gu) ?? [];
  const named = words.filter((word) =>
    [word, word.replace(/s$/i, ''), `${word}s`].some((form) => clues.isInGoal?.(form)),
  );
  return isValue(text, clues) || 2 * named.length > words.length;
}
