import { bottom, centre, contains, overlapX, right, type Region } from '../../core/geometry.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { Scene } from '../scene.ts';
import { BARE_FIELD_UNITS, ONE_LINE_UNITS } from './control.ts';

// A unit is the height of the screen's usual text.
const HEIGHT_UNITS = 2;
const SAME_PX = 4; // Between a rule and the edge that it is, or the ends of two rules of one list.

/** The room over each rule that may be all that is drawn of a field: no box has it as an edge, and no list repeats it. */
export function underlinedBoxesOf(scene: Scene): Region[] {
  const { unit } = scene;
  const height = Math.round(HEIGHT_UNITS * unit);
  const rules = layoutOf(scene.frame, 'faint').rules.filter(({ width }) => width > BARE_FIELD_UNITS * unit);
  const isEdge = (rule: Region): boolean =>
    scene
      .enclosures()
      .some(
        (box) =>
          overlapX(box, rule) > rule.width / 2 && [box.y, bottom(box)].some((y) => Math.abs(y - rule.y) <= SAME_PX),
      );
  const isRepeated = (rule: Region): boolean =>
    rules.some(
      (other) =>
        Math.abs(other.x - rule.x) <= SAME_PX &&
        Math.abs(right(other) - right(rule)) <= SAME_PX &&
        Math.abs(other.y - rule.y) > SAME_PX &&
        Math.abs(other.y - rule.y) < ONE_LINE_UNITS * unit,
    );
  return rules
    .filter((rule) => rule.y >= height && !isEdge(rule) && !isRepeated(rule))
    .map((rule) => ({ ...rule, y: rule.y - height, height }))
    .filter((box) => scene.texts().filter((text) => contains(box, centre(text))).length <= 1);
}
