import { centre, gap, grow, right, sameRow, union, type Region } from '../../core/geometry.ts';
import type { Scene } from '../scene.ts';
import type { Control } from './control.ts';
import { doubtfulField } from './likely-field.ts';

// A unit is the height of the screen's usual text.
const REACH_UNITS = { fromField: 2, fromText: 16 }; // To the arrow that opens a list.
const SURE = 0.5; // The probability from which an icon is an arrow.

function arrowAfter(scene: Scene, box: Region, reachUnits: number): Region | undefined {
  const [next] = scene
    .pictures()
    .filter(
      (each) => each.box.x >= right(box) && sameRow(each.box, box) && gap(each.box, box) < reachUnits * scene.unit,
    )
    .sort((a, b) => a.box.x - b.box.x);
  return next && (next.meanings.down ?? 0) >= SURE ? next.box : undefined;
}

/** A list that can be typed in may have its arrow on a button of its own, after the field. */
export const arrowBeside = (scene: Scene, field: Region): Region | undefined =>
  arrowAfter(scene, field, REACH_UNITS.fromField);

/** For a text that names no control: the list that shows it, if only blank space parts it from an arrow. */
export function listShowing(scene: Scene, text: Region): Control | undefined {
  const arrow = arrowAfter(scene, text, REACH_UNITS.fromText);
  const isBetween = (box: Region): boolean =>
    sameRow(box, text) && box.x >= right(text) && box.x < centre(arrow!).x - REACH_UNITS.fromField * scene.unit;
  if (!arrow || [...scene.texts(), ...scene.enclosures()].some(isBetween)) return undefined;
  return { ...doubtfulField(grow(union(text, arrow), scene.unit >> 1)), role: 'dropdown', arrow };
}

/** Each arrow that may open a list, with the stretch before it that the list may take. */
export const placesOfLists = (scene: Scene): Region[] =>
  scene
    .pictures()
    .filter(({ meanings }) => (meanings.down ?? 0) >= SURE)
    .map(({ box }) => grow(union(box, { ...box, x: box.x - REACH_UNITS.fromText * scene.unit }), scene.unit));
