import {
  area,
  bottom,
  centre,
  encloses,
  gap,
  grow,
  overlapX,
  overlapY,
  right,
  sameRow,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../frame.ts';
import { layoutOf } from '../layout.ts';

export interface Field {
  box: Region;
  point: Point;
}

/** The input that belongs to the text at `label`: around it, or before, beside or below it. */
export function fieldOf(frame: Frame, label: Region): Field | undefined {
  const { lines } = layoutOf(frame);
  const unit = Math.max(12, label.height);
  const inputs = inputsOn(frame, unit);

  const around = inputs.find((box) => encloses(box, label) && box.height < 4.5 * unit && isLeftAligned(label, box));
  if (around) return textField(around);

  const faint = layoutOf(frame, 'faint');
  const toggles = [...faint.boxes, ...faint.marks].filter((mark) => isToggle(mark, unit));
  const toggle =
    toggleAfter(faint.marks, label, unit) ??
    toggles.find((mark) => sameRow(mark, label) && right(mark) <= label.x + 1 && gap(mark, label) < 1.3 * unit);
  const isClear = (between: Region): boolean =>
    !lines.some((line) => overlapX(line, between) > 2 && overlapY(line, between) > 2);
  const beside = inputs
    .filter((box) => box.x >= right(label) && overlapY(box, label) >= 0.7 * label.height)
    .filter((box) => isClear({ ...label, x: right(label) + unit, width: box.x - right(label) - unit }))
    .map((box) => ({ box, cost: (box.x - right(label)) / 6 }));
  const below = inputs
    .filter(
      (box) =>
        box.y >= bottom(label) - 2 &&
        box.y - bottom(label) < 2.2 * unit &&
        overlapX(box, label) > 0 &&
        label.x - box.x < 3 * unit,
    )
    .map((box) => ({
      box,
      cost: box.y - bottom(label) + Math.abs(box.x - label.x) / 2 + (isClaimed(box, label, lines) ? 100 * unit : 0),
    }));
  const [best] = [...beside, ...below].sort((a, b) => a.cost - b.cost);
  if (toggle && (!best || best.cost > unit || isSquareOutline(frame, toggle)))
    return { box: toggle, point: centre(toggle) };
  if (best) return textField(best.box);
  // A narrow drop-down list looks just like a button.
  const narrow = faint.boxes.find(
    (box) =>
      sameRow(box, label) &&
      box.x >= right(label) &&
      box.width < 4 * unit &&
      isClear({ ...label, x: right(label), width: box.x - right(label) }) &&
      gap(box, label) < 12 * unit,
  );
  return narrow && { box: narrow, point: centre(narrow) };
}

/** In "Yes ○ No ○" each label comes before its control. Only the end of the row tells that from "○ Yes ○ No". */
function toggleAfter(marks: Region[], label: Region, unit: number): Region | undefined {
  const inRow = marks.filter((mark) => sameRow(mark, label));
  const row: Region[] = [];
  for (const mark of inRow.filter((each) => each.x >= right(label) - 1).sort((a, b) => a.x - b.x))
    if (gap(mark, row.at(-1) ?? label) < 1.5 * unit && !row.some((other) => encloses(other, mark))) row.push(mark);
  // A capital O is round too, but has a letter close by.
  const isControl = (mark: Region | undefined): boolean =>
    !!mark &&
    isToggle(mark, unit) &&
    mark.height >= 13 &&
    inRow.every((other) => overlapX(other, mark) > 0 || gap(other, mark) > 0.2 * unit);
  return isControl(row[0]) && isControl(row.at(-1)) ? row[0] : undefined;
}

/** Boxes that could take typing. A button is a box too, but its text is centred. */
export function inputsOn(frame: Frame, unit: number): Region[] {
  const { boxes, rules } = layoutOf(frame, 'faint');
  const { lines } = layoutOf(frame);
  const outlined = boxes.filter(
    (box) => box.height >= 1.2 * unit && box.width >= 2.5 * unit && box.height < 0.6 * frame.height,
  );
  const innermost = outlined.filter(
    (box) => !outlined.some((other) => other !== box && encloses(box, other) && area(other) > 0.1 * area(box)),
  );
  const underlined = rules
    .filter((rule) => rule.width >= 5 * unit)
    .map((rule) => ({ ...rule, y: rule.y - 2 * unit, height: 2 * unit }));
  return [
    ...innermost,
    ...underlined.filter(
      (box) => !innermost.some((other) => overlapX(other, box) > 0 && overlapY(grow(other, 2), box) > 0),
    ),
  ].filter((box) => {
    const within = lines.filter((line) => encloses(grow(box, 1), line));
    // A button may have an icon or a round corner beside its one label.
    const inside = within.length > 1 ? within.filter((line) => line.width > 1.5 * line.height) : within;
    return inside.length !== 1 || !isCentred(inside[0]!, box);
  });
}

export function isCentred(text: Region, box: Region): boolean {
  return Math.abs(centre(text).x - centre(box).x) <= 3 + box.width * 0.02;
}

const isLeftAligned = (text: Region, box: Region): boolean =>
  text.x - box.x < 3.5 * text.height && !isCentred(text, box);

/** Another text stands right before this box, so the box is that text's field. */
function isClaimed(box: Region, label: Region, lines: Region[]): boolean {
  return lines.some(
    (line) =>
      sameRow(line, box) &&
      right(line) <= box.x &&
      box.x - right(line) < 2 * label.height &&
      line.width > 2 * line.height,
  );
}

function isToggle(mark: Region, unit: number): boolean {
  return Math.abs(mark.width - mark.height) <= 3 && mark.height >= 0.75 * unit && mark.height <= 2.2 * unit;
}

function isSquareOutline(frame: Frame, mark: Region): boolean {
  return layoutOf(frame, 'faint').boxes.some((box) => box.x === mark.x && box.y === mark.y);
}

/** Right of the middle: past a short value, so that typing appends, and short of any button at the end. */
function textField(box: Region): Field {
  return { box, point: { x: Math.round(box.x + 0.6 * box.width), y: centre(box).y } };
}
