import { centre, type Point, type Region } from '../../core/geometry.ts';
import type { ControlRole } from '../../language/target.ts';

export type ToggleState = 'checked' | 'unchecked' | 'mixed' | 'unknown';
export type Enabling = 'enabled' | 'disabled' | 'unknown';
export type Selection = 'selected' | 'unselected' | 'unknown';

/** How a control or a text is drawn. */
export interface Look {
  enabling: Enabling;
  selection: Selection;
}

export const UNKNOWN_LOOK: Look = { enabling: 'unknown', selection: 'unknown' };

export interface Control extends Look {
  role: Exclude<ControlRole, 'link'>;
  box: Region;
  /** That there is a control of this role. */
  confidence: number;
  /** Only a checkbox, a radio button and a switch have one. */
  state?: ToggleState;
  /** Of a drop-down list. */
  arrow?: Region;
  /** It may be a banner or a row of a list, or its extent is not known. Only a label makes it a target. */
  isDoubtful?: boolean;
  /** It is drawn with no box, so `box` is only some room around its text. */
  isBare?: boolean;
  /** The texts that may name it, by their numbers among the scene's texts. */
  labels: { text: number; confidence: number }[];
}

export const TOGGLES: readonly ControlRole[] = ['checkbox', 'radio', 'switch'];
export const INPUTS: readonly ControlRole[] = ['field', 'dropdown'];
/** What a list of options may be drawn as. */
export const LISTS: readonly ControlRole[] = [...INPUTS, 'button'];
/** The text on one of these is its name. */
export const CAPTIONED: readonly ControlRole[] = ['button', 'tab', 'menuitem'];

export const isToggle = ({ role }: Pick<Control, 'role'>): boolean => TOGGLES.includes(role);
export const isInput = ({ role }: Pick<Control, 'role'>): boolean => INPUTS.includes(role);
export const isCaptioned = ({ role }: Pick<Control, 'role'>): boolean => CAPTIONED.includes(role);

export const ONE_LINE_UNITS = 4.6; // Of the usual text's height. A field with a floating label is nearly this high.
export const BARE_FIELD_UNITS = 8; // Of room after a placeholder that has no box.
const CLICK_SHARE = 0.6; // Of a field's width: past a short value, so that typing appends, and short of any button.

export function pointIn({ role, box }: Pick<Control, 'role' | 'box'>): Point {
  return role === 'field' ? { x: Math.round(box.x + CLICK_SHARE * box.width), y: centre(box).y } : centre(box);
}
