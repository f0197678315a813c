import {
  bottom,
  centre,
  contains,
  encloses,
  gap,
  overlaps,
  overlapX,
  right,
  sameRow,
  type Region,
} from '../../core/geometry.ts';
import { colourDistance, type Frame, pixelsOf } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';
import { sceneOf } from '../scene.ts';

const ALIGNED_PX = 2; // By which the edges of two texts that are set flush can differ.
const NEAR_ROWS_HEIGHTS = 12; // Rows this far from a cell are taken to be of its table.
const ARROW_HEIGHTS = 1.5; // Of a heading. A narrower mark in its box shows how the column is sorted.
const GRID = { levels: 10, share: 0.9 }; // A line between columns is faint, and broken only where another crosses it.
export const COLUMN_REACH_HEIGHTS = 6; // A cell aligned to the other side of its column is this far from its heading.

/** Below the heading, with no line of a grid between them, and with no better claim by another cell or heading. */
export function inColumn(frame: Frame, box: Region, heading: Region): boolean {
  if (centre(box).y <= heading.y + heading.height) return false;
  const cell = headingCellOf(frame, heading);
  if (cell && cellsUnder(frame, cell).some((each) => contains(each, centre(box)))) return true;
  if (overlapX(heading, box) <= -COLUMN_REACH_HEIGHTS * heading.height || hasGridBetween(frame, box, heading))
    return false;
  const { lines } = layoutOf(frame);
  const own = lines.find((line) => overlaps(line, box)) ?? box;
  const isText = (line: Region): boolean => line.width > line.height;
  // The arrow of a sorted column is at the far end of its heading's box.
  const [head] = boxesOfHeading(frame, heading);
  const isIconOf = (part: Region): boolean =>
    (!!head && encloses(head, part)) ||
    (gap(part, heading) < heading.height &&
      sceneOf(frame)
        .pictures()
        .some((icon) => overlapX(icon.box, part) > part.width / 2 && sameRow(icon.box, part)));
  const level = lines
    .filter((line) => sameRow(line, heading))
    .flatMap((line) => partsBeside(line, heading))
    .filter((part) => !isIconOf(part));
  const rivals = level.filter(isText);
  // Beside an empty cell, the number of a narrow column can reach under the heading of that cell.
  if (!linesUp(box, heading) && (level.some((other) => linesUp(box, other)) || hasColumnOfItsOwn(frame, box, heading)))
    return false;
  if (overlapX(heading, box) > 0) return rivals.every((other) => overlapX(other, box) < overlapX(heading, box));
  if (rivals.some((other) => overlapX(other, box) > 0)) return false;
  if (overlapX(heading, own) > 0)
    return rivals.every((other) => overlapX(other, box) < overlapX(heading, box) || overlapX(other, own) <= 0);
  const hasCell = (above: Region): boolean =>
    lines.some((line) => line !== own && sameRow(line, box) && overlapX(line, above) > 0 && isText(line));
  if (hasCell(heading)) return false;
  const isRight = box.x > heading.x;
  const beyond = rivals.filter((other) => other.x > heading.x === isRight);
  if (beyond.some((other) => other.x < box.x === isRight)) return false;
  const [next] = beyond.sort((a, b) => gap(a, box) - gap(b, box));
  // A number is set to the right under a heading that is set to the left, and so can stand nearer to the next one.
  return !next || hasCell(next) || isRight;
}

/** The box that a heading has to itself, if the table has a grid. */
export const headingCellOf = (frame: Frame, heading: Region): Region | undefined =>
  boxesOfHeading(frame, heading).find((cell) => cellsUnder(frame, cell).length > 0);

/** The boxes that hold a heading and no other word, in a row of such boxes. */
function boxesOfHeading(frame: Frame, heading: Region): Region[] {
  const scene = sceneOf(frame);
  const isArrow = ({ width }: Region): boolean => width < ARROW_HEIGHTS * heading.height;
  const isOwn = (cell: Region): boolean =>
    scene.words().every((text) => !contains(cell, centre(text)) || overlaps(text, heading) || isArrow(text));
  return scene.enclosures().filter((cell) => encloses(cell, heading) && isOwn(cell) && hasNeighbour(frame, cell));
}

const cellsUnder = (frame: Frame, cell: Region): Region[] =>
  sceneOf(frame)
    .enclosures()
    .filter(
      (other) =>
        other.y > cell.y &&
        Math.abs(other.x - cell.x) <= ALIGNED_PX &&
        Math.abs(right(other) - right(cell)) <= ALIGNED_PX,
    );

const hasNeighbour = (frame: Frame, cell: Region): boolean =>
  sceneOf(frame)
    .enclosures()
    .some(
      (other) =>
        Math.abs(other.y - cell.y) <= ALIGNED_PX && overlapX(other, cell) <= 0 && gap(other, cell) <= ALIGNED_PX,
    );

const linesUp = (a: Region, b: Region): boolean =>
  [a.x - b.x, centre(a).x - centre(b).x, right(a) - right(b)].some((off) => Math.abs(off) <= ALIGNED_PX);

/** The headings of narrow columns are found as one line. */
function partsBeside(line: Region, heading: Region): Region[] {
  if (!overlaps(line, heading)) return [line];
  const space = Math.round(heading.height / 2);
  const before = { ...line, width: heading.x - space - line.x };
  const after = { ...line, x: right(heading) + space, width: right(line) - right(heading) - space };
  return [before, after].filter(({ width }) => width > 0);
}

/** Whether another row has a cell that lines up with `box`, and beside it one that lines up with the heading. */
function hasColumnOfItsOwn(frame: Frame, box: Region, heading: Region): boolean {
  const cells = layoutOf(frame).lines.filter(
    (line) =>
      line.y > bottom(heading) && !sameRow(line, box) && Math.abs(line.y - box.y) < NEAR_ROWS_HEIGHTS * box.height,
  );
  const hasCellUnderHeading = (cell: Region): boolean =>
    cells.some(
      (other) => other !== cell && sameRow(other, cell) && linesUp(other, heading) && other.width > other.height / 2,
    );
  const isOwnRowEmpty = !layoutOf(frame).lines.some((line) => sameRow(line, box) && linesUp(line, heading));
  return (
    isOwnRowEmpty && cells.some((cell) => Math.abs(right(cell) - right(box)) <= ALIGNED_PX && hasCellUnderHeading(cell))
  );
}

function hasGridBetween(frame: Frame, box: Region, heading: Region): boolean {
  const pixels = pixelsOf(frame);
  const { width } = frame;
  const [from = 0, to = 0] = [centre(box).x, centre(heading).x].sort((a, b) => a - b);
  const rows = Array.from({ length: bottom(box) - heading.y }, (_, step) => heading.y + step);
  const isEdge = (at: number): boolean => colourDistance(pixels[at]!, pixels[at + 1]!) >= GRID.levels;
  for (let x = from; x < to; x++)
    if (rows.filter((y) => isEdge(y * width + x)).length >= GRID.share * rows.length) return true;
  return false;
}
