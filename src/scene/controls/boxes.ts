import { area, encloses, grow, totalArea, type Region } from '../../core/geometry.ts';
import { density, isBox, type Shape } from '../../image/shapes.ts';
import { borderOf } from './outline.ts';
import type { Surface } from './surfaces.ts';

// A unit is the height of the screen's usual text.
const MIN_UNITS = { height: 1.05, width: 1.1 }; // With room for one letter.
const SAME_UNITS = 0.45; // A border and its focus ring are together this thick.
const MAIN_SHARE = 0.6; // Of an outline, which the surfaces inside it cover unless text breaks them up.
const TEXT_DENSITY = 0.6; // Of a shape's pixels. With more of them edges, it is a word.

/** Everything with four sides: surfaces, and the outlines in which no surface was found. */
export function findEnclosures(surfaces: readonly Surface[], shapes: readonly Shape[], unit: number): Region[] {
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
    .map(({ x, y, width, height }) => grow({ x, y, width, height }, -1))
    .filter((box) => totalArea(inner.filter((each) => encloses(grow(box, 2), each))) < MAIN_SHARE * area(box));
  const isPieceOf = (outline: Region, each: Region): boolean =>
    encloses(grow(outline, 2), each) && each.height >= outline.height - 2 * slack;
  const all = [...inner.filter((each) => !outlines.some((outline) => isPieceOf(outline, each))), ...outlines];
  return all.map(({ x, y, width, height }) => ({ x, y, width, height }));
}
