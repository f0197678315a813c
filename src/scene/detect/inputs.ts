import { centre, contains, right } from '../../core/geometry.ts';
import type { Control } from '../controls/control.ts';
import type { Picture } from '../parts.ts';

// A unit is the height of the screen's usual text.
const ARROW = { probability: 0.8, reachUnits: 2.8, offCentreUnits: 0.35 }; // A spin box has its arrow lower down.

/** A field that ends in an icon that means "down" is a list. */
export function asListIfArrowed(control: Control, pictures: readonly Picture[], unit: number): Control {
  const { role, box } = control;
  const isArrow = ({ box: own, meanings }: Picture): boolean =>
    contains(box, centre(own)) &&
    (meanings.down ?? 0) >= ARROW.probability &&
    right(box) - own.x < ARROW.reachUnits * unit &&
    Math.abs(centre(own).y - centre(box).y) <= ARROW.offCentreUnits * unit;
  const arrow = role === 'field' ? pictures.find(isArrow)?.box : undefined;
  return arrow ? { ...control, role: 'dropdown', arrow } : control;
}
