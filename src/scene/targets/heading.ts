import { bottom, centre, gap, overlaps, overlapX, right, sameRow, type Region } from '../../core/geometry.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf, type Ink } from '../../image/ink.ts';
import type { ReadLine } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import { rowOf } from './relations.ts';

// A unit is the height of the screen's usual text.
const ROWS = { gapUnits: 5, alignedUnits: 1, cellsShare: 0.5 }; // So many of a row's cells line up with those of the next.
const STYLE = { colourLevels: 60, weightRatio: 1.25, backgroundLevels: 12 }; // A stripe differs less from its neighbour.

/** The heading of a cell's column: in the first row above that is worded and styled as the table's rows are not. */
export function headingOver(frame: Frame, cell: Region, texts: readonly ReadLine[]): ReadLine | undefined {
  const { unit } = sceneOf(frame);
  const linesUp = (a: Region, b: Region): boolean =>
    [a.x - b.x, centre(a).x - centre(b).x, right(a) - right(b)].some(
      (off) => Math.abs(off) <= ROWS.alignedUnits * unit,
    );
  const own = texts.find(({ box }) => overlaps(box, cell));
  const others = texts.filter((line) => line !== own && rowOf(frame, cell).includes(line.box));
  const above = texts.filter(({ box }) => bottom(box) <= cell.y && overlapX(box, cell) > 0 && linesUp(box, cell));
  let last = cell;
  for (const line of above.sort((a, b) => b.box.y - a.box.y)) {
    if (!own || last.y - bottom(line.box) > ROWS.gapUnits * unit) break;
    last = line.box;
    const level = texts.filter(({ box }) => sameRow(box, line.box));
    const pairs = others.flatMap((other) =>
      level
        .filter(({ box }) => linesUp(box, other.box))
        .slice(0, 1)
        .map((each) => [each, other] as const),
    );
    const columns = [[line, own] as const, ...pairs];
    const isWorded = columns.every(
      ([heading, below]) => /^[^\d.:@]+$/.test(heading.text) && heading.text !== below.text,
    );
    // The weight of a single short word is hard to measure.
    const isStyled = 2 * columns.filter((pair) => isStyledApart(frame, ...pair)).length > columns.length;
    // A selected row is styled apart too, but has rows like this one above it.
    const isTop = !above.some(
      (other) => other.box.y < line.box.y && gap(other.box, line.box) < 2 * unit && !isStyledApart(frame, other, own),
    );
    if (pairs.length >= Math.max(1, ROWS.cellsShare * others.length) && isWorded && isStyled && isTop) return line;
  }
  return undefined;
}

export function isStyledApart(frame: Frame, heading: ReadLine, cell: ReadLine): boolean {
  const own = inkOf(frame, heading.box);
  const other = inkOf(frame, cell.box);
  const isCapitals = ({ text }: ReadLine): boolean => /\p{Lu}{2}/u.test(text) && !/\p{Ll}/u.test(text);
  const weightOf = ({ strength }: Ink): number =>
    strength.reduce((sum, level) => sum + level, 0) /
    strength.reduce((sum, level, at) => sum + Math.abs(level - (strength[at - 1] ?? 0)), 1);
  return (
    (isCapitals(heading) && !isCapitals(cell)) ||
    colourDistance(own.colour, other.colour) > STYLE.colourLevels ||
    colourDistance(own.background, other.background) > STYLE.backgroundLevels ||
    weightOf(own) > STYLE.weightRatio * weightOf(other)
  );
}
