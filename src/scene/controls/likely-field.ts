import {
  area,
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  overlapX,
  right,
  smallest,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { chromaOf, fillOf } from '../../image/colours.ts';
import type { Scene } from '../scene.ts';
import { codeBoxesAt } from './code-boxes.ts';
import { BARE_FIELD_UNITS, isCaptioned, isInput, ONE_LINE_UNITS, UNKNOWN_LOOK, type Control } from './control.ts';
import { signIn } from './signs.ts';
import { underlinedBoxesOf } from './underlined.ts';

// A unit is the height of the screen's usual text.
const REACH_UNITS = { after: 14, below: 2.5 }; // From a label to its field. A column of labels is as wide as its longest.
const ALIGNED_UNITS = 1.6; // Between the sides, or the tops, of a label and its field.
const CENTRED_UNITS = 0.6; // A button's text is no further than this from its middle.
const BUTTON_CHROMA = 40; // Of 255. Fields are grey or white.
const GUTTERS = 3; // A field is at least as wide as this many of its gutter.
const TOOLBAR_ICONS = 4;
export const INDENT_UNITS = 3.5; // From a field's side to its text, with room for an icon.
const CONFIDENCE = 0.05;

/** A place that may be a field. Only the focus can confirm it. */
export const doubtfulField = (box: Region): Control => ({
  role: 'field',
  box,
  confidence: CONFIDENCE,
  ...UNKNOWN_LOOK,
  isDoubtful: true,
  labels: [],
});

const boxesOf = (scene: Scene): Region[] => [...scene.enclosures(), ...underlinedBoxesOf(scene)];

/** For a label that names no known control: the box after or under it, if that is surely no button. */
export function likelyFieldOf(scene: Scene, label: Region): Control | undefined {
  const { unit } = scene;
  const isAfter = (box: Region): boolean =>
    box.x >= right(label) &&
    gap(box, label) < REACH_UNITS.after * unit &&
    (Math.abs(box.y - label.y) < ALIGNED_UNITS * unit || Math.abs(centre(box).y - centre(label).y) < unit / 2);
  const isUnder = (box: Region): boolean =>
    box.y >= bottom(label) - 2 &&
    gap(box, label) < REACH_UNITS.below * unit &&
    Math.abs(box.x - label.x) < ALIGNED_UNITS * unit;
  const isNext = (box: Region): boolean =>
    !scene
      .words()
      .some((text) =>
        isUnder(box)
          ? text.y >= bottom(label) && bottom(text) <= box.y && overlapX(text, box) > 0
          : text.x >= right(label) && right(text) <= box.x && Math.abs(text.y - label.y) < unit,
      );
  const [first] = boxesOf(scene)
    .filter((box) => (isAfter(box) || isUnder(box)) && isNext(box) && scene.roleAt(centre(box)) !== 'tab')
    .sort((a, b) => gap(a, label) - gap(b, label) || area(b) - area(a));
  // Boxes that all hold a digit could be the buttons of a pager.
  const isEmpty = (box: Region): boolean => !signIn(scene.frame, grow(box, -Math.round(unit / 2)));
  if (first && codeBoxesAt(scene, first).some(isEmpty)) return doubtfulField(first);
  const nearest = first && pastGutter(scene, first);
  const tools = [...scene.texts(), ...scene.pictures().map((each) => each.box)].filter(
    (each) => nearest && contains(nearest, centre(each)),
  );
  const box =
    nearest &&
    underToolbar(scene, nearest, tools.length >= TOOLBAR_ICONS - 1 && nearest.height < ONE_LINE_UNITS * unit);
  const isField = box && (isSurelyNoButton(scene, box) || isInColumnOfFields(scene, box));
  return isField ? (inputAt(scene, box) ?? doubtfulField(box)) : undefined;
}

/** Whether a box that is no known control has a field of its size right above or below it. */
const isInColumnOfFields = (scene: Scene, box: Region): boolean =>
  !scene.controlAt(centre(box)) &&
  scene.controls().some(({ role, box: other, isDoubtful }) => {
    const level = { ...other, y: box.y };
    const isAlike = encloses(grow(level, 2), box) && encloses(grow(box, 2), level);
    return role === 'field' && !isDoubtful && isAlike && gap(other, box) < box.height;
  });

/** A narrow box that touches a wide one holds that field's line numbers or its unit. */
function pastGutter(scene: Scene, box: Region): Region {
  const isBody = (other: Region): boolean =>
    Math.abs(other.x - right(box)) <= 2 && Math.abs(other.y - box.y) <= 2 && other.width > GUTTERS * box.width;
  return scene.enclosures().find(isBody) ?? box;
}

/** For a pale text that names no known control: the box that it stands at the start of, as a placeholder does. */
export function fieldHolding(scene: Scene, text: Region): Control | undefined {
  const box = smallest(boxesOf(scene).filter((each) => encloses(grow(each, 1), text)));
  if (!box || box.height > ONE_LINE_UNITS * scene.unit) return undefined;
  const end = Math.max(
    ...scene
      .words()
      .filter((each) => contains(box, centre(each)))
      .map(right),
    right(text),
  );
  const isAtStart = text.x - box.x < INDENT_UNITS * scene.unit && right(box) - end > 2 * (text.x - box.x);
  return isAtStart ? doubtfulField(box) : undefined;
}

/** The tall box under the row of icons that stands right under a label, as an editor's toolbar does. */
export function editorUnder(scene: Scene, label: Region): Control | undefined {
  const { unit } = scene;
  const icons = scene
    .pictures()
    .filter(({ box }) => box.y >= bottom(label) && box.y - bottom(label) < REACH_UNITS.below * unit);
  const isBody = (box: Region): boolean =>
    box.y > bottom(label) + unit &&
    box.y - bottom(label) < 2 * ONE_LINE_UNITS * unit &&
    Math.abs(box.x - label.x) < INDENT_UNITS * unit &&
    box.height > ONE_LINE_UNITS * unit &&
    icons.filter((icon) => overlapX(icon.box, box) > 0 && bottom(icon.box) <= box.y).length >= TOOLBAR_ICONS;
  const body = scene.enclosures().find(isBody);
  return body && isSurelyNoButton(scene, body) ? doubtfulField(body) : undefined;
}

/** The boxes that the networks do not know, and that may be a list, with a text and an arrow, or a field. */
export function likelyInputs(scene: Scene, role: 'field' | 'dropdown'): Control[] {
  // A list that can be typed in looks like any other.
  const lists = role === 'field' ? scene.controls().filter((each) => each.role === 'dropdown' && !each.isDoubtful) : [];
  const boxes = boxesOf(scene).flatMap((box): Control | [] => {
    if (inputAt(scene, box) || scene.enclosures().some((other) => other !== box && encloses(box, other))) return [];
    if (role === 'field')
      return box.width > BARE_FIELD_UNITS * scene.unit && isSurelyNoButton(scene, box) ? doubtfulField(box) : [];
    const [arrow, other] = scene.pictures().filter((each) => contains(box, centre(each.box)));
    const isArrow = arrow && !other && (arrow.meanings.down ?? 0) > 1 / 2 && arrow.box.x > centre(box).x;
    return isArrow && box.height < ONE_LINE_UNITS * scene.unit ? { ...doubtfulField(box), role, arrow: arrow.box } : [];
  });
  return [...boxes, ...lists];
}

/** An editor's text is in a taller box of the same width, under its row of buttons. */
export function underToolbar(scene: Scene, box: Region, mayBeToolbar = false): Region {
  const { unit } = scene;
  const isBody = (other: Region): boolean =>
    Math.abs(other.x - box.x) < unit &&
    Math.abs(other.width - box.width) < 2 * unit &&
    other.y > box.y + unit &&
    other.y < Math.min(bottom(box), box.y + 2 * ONE_LINE_UNITS * unit) + unit / 2 &&
    other.height > other.y - box.y &&
    (bottom(other) <= bottom(box) + 2 || mayBeToolbar);
  return scene.enclosures().find(isBody) ?? box;
}

const inputAt = (scene: Scene, box: Region): Control | undefined =>
  scene
    .controls()
    .find(
      (each) =>
        isInput(each) && encloses(grow(each.box, scene.unit / 2), box) && encloses(grow(box, scene.unit / 2), each.box),
    );

export function isSurelyNoButton(scene: Scene, box: Region): boolean {
  const texts = scene.texts().filter((text) => contains(box, centre(text)));
  const isCentred = (text: Region): boolean => Math.abs(centre(text).x - centre(box).x) < CENTRED_UNITS * scene.unit;
  const controls = scene.controls().filter((each) => !each.isDoubtful && contains(box, centre(each.box)));
  const own = inputAt(scene, box) ?? controls.find((each) => isInput(each) && encloses(grow(each.box, 2), box));
  return (
    (chromaOf(fillOf(scene.frame, box)) < BUTTON_CHROMA || box.height > ONE_LINE_UNITS * scene.unit) &&
    !(texts.length > 0 && texts.every(isCentred) && box.width > 2 * box.height) &&
    // A field that has a label of its own is that label's, and a box with fields in it is a panel.
    !own?.labels.some(({ confidence }) => confidence >= 1 / 2) &&
    !controls.some(
      (each) => each !== own && (isInput(each) || each.state || (isCaptioned(each) && area(each.box) > area(box) / 2)),
    ) &&
    !!blankPointIn(scene, box)
  );
}

/** A point of the box that is on no text, icon or button, as near as can be to where a field is clicked. */
export function blankPointIn(scene: Scene, box: Region, wanted = centre(box)): Point | undefined {
  const margin = Math.round(scene.unit / 2);
  const inner = scene.controls().filter((each) => area(each.box) < area(box) / 2);
  const things = [...scene.texts(), ...inner.map((each) => each.box)].filter((each) => !encloses(each, box));
  const points: Point[] = [wanted];
  for (let x = wanted.x + margin; x < right(box) - margin; x += margin) points.push({ x, y: wanted.y });
  for (let y = wanted.y + margin; y < bottom(box) - margin; y += margin) points.push({ x: wanted.x, y });
  return points.find((point) => !things.some((each) => contains(grow(each, margin, 1), point)));
}

/** What a point that something else has found may be the field of. */
export function fieldAround(scene: Scene, box: Region): Control {
  const known = scene.controls().find((each) => isInput(each) && contains(each.box, centre(box)));
  const [holder] = scene
    .enclosures()
    .filter((each) => encloses(grow(each, 2), box))
    .sort((a, b) => area(a) - area(b));
  const row = grow(box, REACH_UNITS.after * scene.unit, scene.unit);
  return known ?? doubtfulField(holder && area(holder) < area(scene.frame) / 2 ? holder : row);
}
