import { centre, contains, gap, grow, overlaps, sameRow, type Region } from '../../core/geometry.ts';
import type { Scene } from '../scene.ts';
import { isInput } from './control.ts';

const LEAST_BOXES = 4;
const MAX_ASPECT = 1.7; // A wider box holds more than one character.
const SAME_UNITS = 0.5; // Of the usual text's height. A focus ring makes one box this much smaller.

/** The row of like boxes, one for each character of a code, that `box` is in. From the left, and empty if there is none. */
export function codeBoxesAt(scene: Scene, box: Region): Region[] {
  const fields = scene.controls().filter(isInput);
  const all = [...fields.map((each) => each.box), ...scene.enclosures()].filter(
    (each) => sameRow(each, box) && each.width <= MAX_ASPECT * each.height,
  );
  const own = all.find((each) => contains(grow(each, 2), centre(box))) ?? all.find((each) => overlaps(each, box));
  const isAlike = (each: Region): boolean =>
    !!own && Math.max(Math.abs(each.width - own.width), Math.abs(each.height - own.height)) <= SAME_UNITS * scene.unit;
  const alike = all.filter(isAlike);
  const distinct = alike.filter((each, at) => !alike.slice(0, at).some((other) => contains(other, centre(each))));
  const rows: Region[][] = [];
  for (const each of distinct.sort((a, b) => a.x - b.x)) {
    const last = rows.at(-1)?.at(-1);
    if (last && gap(last, each) < each.width + scene.unit) rows.at(-1)!.push(each);
    else rows.push([each]);
  }
  return rows.find((row) => row.length >= LEAST_BOXES && row.some((each) => overlaps(each, box))) ?? [];
}
