import { bottom, encloses, grow, overlapX, overlapY, right, sameRow, union, type Region } from '../core/geometry.ts';
import type { Frame } from './frame.ts';
import { inkOf } from './ink.ts';
import { joinRegions, TALLEST_TEXT } from './join.ts';
import { density, findShapes, hasDivider, isBox, withoutStraightLines, type Shape } from './shapes.ts';

/** What can be told about a screen without reading it. */
export interface Layout {
  /** Stretches of text, or icons, with no wide gap inside. */
  lines: Region[];
  /** The pieces that lines are made of: letters, words, icons. */
  marks: Region[];
  /** Outlines of fields, buttons, checkboxes and panels. */
  boxes: Region[];
  /** Horizontal lines: table rules, and fields that have only an underline. */
  rules: Region[];
}

/** The weakest edge that counts, out of 255. `faint` is at the limit of what a person can make out. */
const MIN_CONTRAST = { normal: 22, faint: 6 };
export type Sensitivity = keyof typeof MIN_CONTRAST;

const layouts = { normal: new WeakMap<Frame, Layout>(), faint: new WeakMap<Frame, Layout>() };

export function layoutOf(frame: Frame, sensitivity: Sensitivity = 'normal'): Layout {
  let layout = layouts[sensitivity].get(frame);
  if (!layout) layouts[sensitivity].set(frame, (layout = analyse(frame, sensitivity)));
  return layout;
}

function analyse(frame: Frame, sensitivity: Sensitivity): Layout {
  const marks: Region[] = [];
  const boxes: Region[] = [];
  const rules: Region[] = [];
  const bars: Region[] = [];
  const shapes = findShapes(frame, MIN_CONTRAST[sensitivity]);
  for (const shape of shapes) {
    const region = { x: shape.x, y: shape.y, width: shape.width, height: shape.height };
    if (shape.height <= 5 && shape.width >= 36) rules.push(region);
    else if (shape.height >= 24 && shape.width <= shape.height / 5) bars.push(region);
    else if (isBox(shape)) {
      boxes.push(region);
      // A small one is a checkbox, an icon or a hollow word, unless it is a button with a label of its own inside.
      const isSmall = shape.height < 26 && shape.width <= 2 * shape.height;
      const touching = isSmall && shape.height < 19 ? [] : lettersTouching(frame, shape, shapes);
      const hasLabel =
        isSmall && shape.height >= 19 && [...touching, ...shapes].some((other) => isLabelIn(shape, other));
      marks.push(...(isSmall && !hasLabel ? [region] : touching));
    } else if (
      shape.height > TALLEST_TEXT ||
      (shape.height > 20 && shape.width > 40 && density(shape) < (shape.width > 1.3 * shape.height ? 0.2 : 0.09))
    )
      marks.push(...lettersTouching(frame, shape, shapes));
    else if (sensitivity === 'faint' || !isPieceOfBorder(frame, shape)) marks.push(region);
  }
  marks.push(...bars.filter((bar) => isLetter(bar, marks)));
  const words = joinRegions(marks, (a, b) => inOneLine(a, b, 0.3) && !isDivided(frame, a, b));
  const lines = joinRegions(
    words,
    (a, b) => inOneLine(a, b, 0.85) && !isIconBeside(a, b) && !separated(a, b, boxes) && !isDivided(frame, a, b),
  );
  return { lines: lines.filter((line) => line.height >= 6 && line.width >= 3), marks, boxes, rules };
}

/** In large text, l and I are bars too. Unlike a caret or a border, they stand on the baseline of the letters beside them. */
function isLetter(bar: Region, marks: Region[]): boolean {
  const sharesBaseline = (mark: Region): boolean =>
    Math.abs(bottom(mark) - bottom(bar)) <= 1 + bar.height / 25 && mark.height > 0.6 * bar.height;
  return (
    bar.height <= TALLEST_TEXT && marks.some((mark) => overlapX(mark, bar) > -0.8 * bar.height && sharesBaseline(mark))
  );
}

/** The round corners of a pale outline fall apart into arcs. Letters as pale as that are denser. */
function isPieceOfBorder(frame: Frame, shape: Shape): boolean {
  return shape.height >= 6 && shape.width >= 6 && density(shape) < 0.42 && inkOf(frame, shape).contrast < 50;
}

function isLabelIn(box: Shape, other: Region): boolean {
  return encloses(grow(box, -1), other) && other.height >= 0.3 * box.height;
}

function lettersTouching(frame: Frame, border: Shape, shapes: Shape[]): Region[] {
  // Without letters that a caret ties to the border, "1205" would read as "12".
  const endsWord = (piece: Shape): boolean =>
    border.height > TALLEST_TEXT &&
    shapes.some(
      (other) =>
        Math.abs(right(other) - piece.x) <= 2 &&
        other.height <= piece.height &&
        other.height >= 7 &&
        sameRow(other, piece),
    );
  return withoutStraightLines(frame, border)
    .filter(
      (piece) =>
        piece.height >= 7 &&
        piece.height < 40 &&
        piece.width >= 4 &&
        density(piece) > 0.35 &&
        (density(piece) > 0.5 || piece.width > 1.5 * piece.height || endsWord(piece)),
    )
    .map(({ x, y, width, height }) => ({ x, y, width, height }));
}

function inOneLine(a: Region, b: Region, widestGap: number): boolean {
  const [small, large] = a.height < b.height ? [a, b] : [b, a];
  const space = -overlapX(a, b);
  // Dots, accents and commas sit above or below the letters that they belong to.
  if (small.height <= Math.max(5, 0.36 * large.height) && small.width <= 1.5 * large.height && large.height < 70) {
    if (space < 0)
      return overlapY(a, b) >= -Math.max(1, 0.15 * large.height) && (small.y < large.y || overlapY(a, b) > 0);
    return overlapY(a, b) >= 0 && space <= widestGap * large.height;
  }
  if (large.height > 2.1 * small.height)
    return encloses(large, small) && large.height < 70 && small.width > 0.25 * large.width;
  return overlapY(a, b) >= 0.6 * small.height && space <= widestGap * Math.min(large.height, 1.4 * small.height);
}

/** An icon that is taller than its label would make the recogniser misjudge the size of the letters. */
function isIconBeside(a: Region, b: Region): boolean {
  const [text, icon] = a.height < b.height ? [a, b] : [b, a];
  const squarish = icon.width > 0.7 * icon.height && icon.width < 1.5 * icon.height;
  return squarish && text.width > 2 * text.height && icon.y < text.y && bottom(icon) > bottom(text);
}

function isDivided(frame: Frame, a: Region, b: Region): boolean {
  const both = grow(union(a, b), 0, 2);
  return overlapX(a, b) < 0 && hasDivider(frame, { ...both, x: Math.min(right(a), right(b)), width: -overlapX(a, b) });
}

function separated(a: Region, b: Region, boxes: Region[]): boolean {
  return boxes.some((box) => encloses(box, a) !== encloses(box, b));
}
