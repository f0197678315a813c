import {
  area,
  bottom,
  centre,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  overlapY,
  right,
  sameRow,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../frame.ts';
import { layoutOf } from '../layout.ts';

// A unit is the height of the label's text.
const MIN_UNIT_PX = 12; // Text with no tall letters is lower than its font.
export const FIELD_UNITS = { minHeight: 1.2, maxHeight: 4.5, minWidth: 2.5, minUnderline: 5 }; // For a field of one line.
const MAX_FIELD_SHARE = 0.6; // Of the screen's height. A taller box is a panel.
const NESTED_SHARE = 0.1; // Of its area. A box with a larger one inside is a group, not a field.
const BELOW_UNITS = { gap: 2.2, indent: 3 }; // How far a field can be under its label.
const BESIDE = { overlapShare: 0.7, cheaper: 6 }; // Level with its label, a field can be this many times as far off.
const NARROW_LIST_UNITS = { width: 4, gap: 12 }; // A drop-down list that looks like a button.
const TOGGLE_UNITS = { min: 0.75, max: 2.2, before: 1.3, after: 1.5, clear: 0.2 }; // Its size, and the gaps beside it.
export const TOGGLE_PX = { skew: 3, min: 11, minAfterLabel: 13 }; // It is square, and larger than a small letter.
const LABEL_ASPECT = 1.5; // Anything squarer in a button is an icon or a round corner.
const CENTRED = { px: 3, share: 0.02 }; // A button's label can be this far off its middle.
const PADDING_HEIGHTS = 3.5; // Before a field's text, with room for an icon.
const CLICK_SHARE = 0.6; // Of a field's width: past a short value, so that typing appends, and short of any button.

export interface Field {
  box: Region;
  point: Point;
}

/** The input that belongs to the text at `label`: around it, or before, beside or below it. */
export function fieldOf(frame: Frame, label: Region): Field | undefined {
  const { lines } = layoutOf(frame);
  const unit = Math.max(MIN_UNIT_PX, label.height);
  const inputs = inputsOn(frame, unit);

  const own = inputs.find(
    (box) => encloses(box, label) && box.height < FIELD_UNITS.maxHeight * unit && isLeftAligned(label, box),
  );
  if (own) return textField(own);

  const faint = layoutOf(frame, 'faint');
  const before = [...faint.boxes, ...faint.marks].filter((mark) => sameRow(mark, label) && right(mark) <= label.x + 1);
  const toggle =
    toggleAfter(faint.marks, label, unit) ??
    before.find((mark) => isToggle(mark, unit) && gap(mark, label) < TOGGLE_UNITS.before * unit);
  const isClear = (between: Region): boolean =>
    !lines.some((line) => overlapX(line, between) > 2 && overlapY(line, between) > 2);
  const beside = inputs
    .filter((box) => box.x >= right(label) && overlapY(box, label) >= BESIDE.overlapShare * label.height)
    .filter((box) => isClear({ ...label, x: right(label) + unit, width: box.x - right(label) - unit }))
    .map((box) => ({ box, cost: (box.x - right(label)) / BESIDE.cheaper }));
  const below = inputs
    .filter((box) => box.y >= bottom(label) - 2 && box.y - bottom(label) < BELOW_UNITS.gap * unit)
    .filter((box) => overlapX(box, label) > 0 && label.x - box.x < BELOW_UNITS.indent * unit)
    .map((box) => ({
      box,
      cost: box.y - bottom(label) + Math.abs(box.x - label.x) / 2 + (hasOtherLabel(box, label, lines) ? 100 * unit : 0),
    }));
  const [best] = [...beside, ...below].sort((a, b) => a.cost - b.cost);
  if (toggle && (!best || best.cost > unit || isSquareOutline(frame, toggle)))
    return { box: toggle, point: centre(toggle) };
  if (best) return textField(best.box);
  const narrow = faint.boxes
    .filter((box) => sameRow(box, label) && box.x >= right(label) && box.width < NARROW_LIST_UNITS.width * unit)
    .filter((box) => gap(box, label) < NARROW_LIST_UNITS.gap * unit)
    .find((box) => isClear({ ...label, x: right(label), width: box.x - right(label) }));
  return narrow && { box: narrow, point: centre(narrow) };
}

/** In "Yes ○ No ○" each label comes before its control. Only the end of the row tells that from "○ Yes ○ No". */
function toggleAfter(marks: Region[], label: Region, unit: number): Region | undefined {
  const inRow = marks.filter((mark) => sameRow(mark, label));
  const row: Region[] = [];
  for (const mark of inRow.filter((each) => each.x >= right(label) - 1).sort((a, b) => a.x - b.x))
    if (gap(mark, row.at(-1) ?? label) < TOGGLE_UNITS.after * unit && !row.some((other) => encloses(other, mark)))
      row.push(mark);
  // A capital O is round too, but has a letter close by.
  const isControl = (mark: Region | undefined): boolean =>
    !!mark &&
    isToggle(mark, unit) &&
    mark.height >= TOGGLE_PX.minAfterLabel &&
    inRow.every((other) => overlapX(other, mark) > 0 || gap(other, mark) > TOGGLE_UNITS.clear * unit);
  return isControl(row[0]) && isControl(row.at(-1)) ? row[0] : undefined;
}

/** Boxes that could take typing. A button is a box too, but its text is centred. */
export function inputsOn(frame: Frame, unit = MIN_UNIT_PX): Region[] {
  const { boxes, rules } = layoutOf(frame, 'faint');
  const { lines } = layoutOf(frame);
  const { minHeight, minWidth, minUnderline } = FIELD_UNITS;
  const outlined = boxes.filter(
    ({ width, height }) =>
      height >= minHeight * unit && width >= minWidth * unit && height < MAX_FIELD_SHARE * frame.height,
  );
  const innermost = outlined.filter(
    (box) => !outlined.some((other) => other !== box && encloses(box, other) && area(other) > NESTED_SHARE * area(box)),
  );
  const underlined = rules
    .filter((rule) => rule.width >= minUnderline * unit)
    .map((rule) => ({ ...rule, y: rule.y - 2 * unit, height: 2 * unit }))
    .filter((box) => !innermost.some((other) => overlaps(grow(other, 0, 2), box)));
  return [...innermost, ...underlined].filter((box) => {
    const within = lines.filter((line) => encloses(grow(box, 1), line));
    const inside = within.length > 1 ? within.filter((line) => line.width > LABEL_ASPECT * line.height) : within;
    return inside.length !== 1 || !isCentred(inside[0]!, box);
  });
}

export function isCentred(text: Region, box: Region): boolean {
  return Math.abs(centre(text).x - centre(box).x) <= CENTRED.px + box.width * CENTRED.share;
}

const isLeftAligned = (text: Region, box: Region): boolean =>
  text.x - box.x < PADDING_HEIGHTS * text.height && !isCentred(text, box);

/** Another text stands right before this box, so the box is that text's field. */
function hasOtherLabel(box: Region, label: Region, lines: Region[]): boolean {
  const before = lines.filter((line) => sameRow(line, box) && right(line) <= box.x);
  return before.some((line) => box.x - right(line) < 2 * label.height && line.width > 2 * line.height);
}

function isToggle({ width, height }: Region, unit: number): boolean {
  return (
    Math.abs(width - height) <= TOGGLE_PX.skew && height >= TOGGLE_UNITS.min * unit && height <= TOGGLE_UNITS.max * unit
  );
}

function isSquareOutline(frame: Frame, mark: Region): boolean {
  return layoutOf(frame, 'faint').boxes.some((box) => box.x === mark.x && box.y === mark.y);
}

function textField(box: Region): Field {
  return { box, point: { x: Math.round(box.x + CLICK_SHARE * box.width), y: centre(box).y } };
}
