import { area, encloses, grow, overlapY, right, totalArea, type Region } from '../../core/geometry.ts';
import { density, isBox, type Shape } from '../../image/shapes.ts';
import { borderOf } from './outline.ts';
import type { Surface } from './surfaces.ts';

/** Something with four sides that may be a field, a list, a button or a panel. */
export interface Enclosure extends Region {
  radius: number;
  /** It shares its top or bottom with another of the same width, as the rows of a table do. */
  isStacked: boolean;
}

// A unit is the height of the screen's usual text.
const MIN_UNITS = { height: 1.05, width: 1.1 }; // With room for one letter.
const SAME_UNITS = 0.45; // A border and its focus ring are together this thick.
const MAIN_SHARE = 0.6; // Of an outline, which the surfaces inside it cover unless text breaks them up.
const BORDER_PX = 4; // Between two that touch.
const RULE_UNITS = 0.075; // Rows share one line. Two fields have one each.
const TEXT_DENSITY = 0.6; // Of a shape's pixels. With more of them edges, it is a word.

/** Surfaces, and the outlines in which no surface was found. */
export function findEnclosures(surfaces: readonly Surface[], shapes: readonly Shape[], unit: number): Enclosure[] {
  const isLarge = ({ width, height }: Region): boolean =>
    height >= MIN_UNITS.height * unit && width >= MIN_UNITS.width * unit;
  const slack = Math.ceil(SAME_UNITS * unit);
  const large = surfaces.filter(isLarge);
  // A thick border or a focus ring is a surface too, around the one that counts.
  const inner = large.filter(
    (each) => !large.some((other) => other !== each && encloses(each, other) && encloses(grow(other, slack), each)),
  );
  const outlines = shapes
    .filter((shape) => isLarge(shape) && density(shape) < TEXT_DENSITY)
    .flatMap((shape) => (isBox(shape) ? shape : (borderOf(shape) ?? [])))
    .map(({ x, y, width, height }) => ({ ...grow({ x, y, width, height }, -1), radius: 0 }))
    .filter((box) => totalArea(inner.filter((each) => encloses(grow(box, 2), each))) < MAIN_SHARE * area(box));
  const isPieceOf = (outline: Region, each: Region): boolean =>
    encloses(grow(outline, 2), each) && each.height >= outline.height - 2 * slack;
  const all = [...inner.filter((each) => !outlines.some((outline) => isPieceOf(outline, each))), ...outlines];
  const byColumn = new Map<string, Region[]>();
  const columnOf = ({ x, width }: Region): string => `${x} ${width}`;
  for (const box of all) byColumn.set(columnOf(box), [...(byColumn.get(columnOf(box)) ?? []), box]);
  return all.map((box) => ({
    ...box,
    isStacked: byColumn
      .get(columnOf(box))!
      .some((other) => other !== box && overlapY(other, box) >= -Math.round(RULE_UNITS * unit)),
  }));
}

/** Whether `next` is the part of the same control that follows `box`, such as its arrow. */
export const adjoins = (box: Region, next: Region): boolean =>
  Math.abs(next.x - right(box)) <= BORDER_PX &&
  Math.abs(next.y - box.y) <= BORDER_PX &&
  Math.abs(next.height - box.height) <= 2 * BORDER_PX;
