import { centre, type Point, type Region } from '../../core/geometry.ts';
import type { ControlRole } from '../../language/target.ts';

export type ToggleState = 'checked' | 'unchecked' | 'mixed';

export interface Control {
  role: ControlRole;
  box: Region;
  state?: ToggleState;
  /** Of a drop-down list. */
  arrow?: Region;
  /** It may be a banner, a row of a list or a rule. Only a label close by makes it a control. */
  isDoubtful?: boolean;
  /** It is one of a stack, as the rows of a list are. Only a placeholder makes it a control. */
  isStacked?: boolean;
}

export const TOGGLES: readonly ControlRole[] = ['checkbox', 'radio', 'switch'];
export const INPUTS: readonly ControlRole[] = ['field', 'dropdown'];

export const isToggle = ({ role }: Control): boolean => TOGGLES.includes(role);
export const isInput = ({ role }: Control): boolean => INPUTS.includes(role);

const CLICK_SHARE = 0.6; // Of a field's width: past a short value, so that typing appends, and short of any button.

export function pointIn({ role, box }: Control): Point {
  return role === 'field' ? { x: Math.round(box.x + CLICK_SHARE * box.width), y: centre(box).y } : centre(box);
}
