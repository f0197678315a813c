import type { Region } from '../core/geometry.ts';
import { edgesOf, type Run } from './edges.ts';
import { colourDistance, pixelsOf, type Frame } from './frame.ts';
import { TILE } from './texture.ts';

/** Edge pixels that touch each other: a letter or word, an icon, a border. */
export interface Shape extends Region {
  runs: Run[];
}

/** Beyond this, what lies on a photograph is taken for its grain. */
const MOST_SHAPES = 15_000;

/** Works on edges, not on ink, so that light text, dark text and coloured buttons are all alike. */
export function findShapes(frame: Frame, minContrast: number): Shape[] {
  const { runs, tiles } = edgesOf(frame, minContrast);
  const shapes = connect(runs);
  const isDrawn = ({ x, y }: Shape): boolean => tiles[Math.floor(y / TILE)]![Math.floor(x / TILE)] === minContrast;
  return shapes.length > MOST_SHAPES ? shapes.filter(isDrawn) : shapes;
}

/** `runs` must be ordered by row, then column. */
export function connect(runs: readonly Run[]): Shape[] {
  const parent = Int32Array.from(runs, (_, index) => index);
  const root = (index: number): number => {
    while (parent[index] !== index) index = parent[index] = parent[parent[index]!]!;
    return index;
  };
  let above = 0;
  runs.forEach((run, index) => {
    while (runs[above]!.y < run.y - 1 || (runs[above]!.y < run.y && runs[above]!.end < run.start)) above++;
    for (let other = above; runs[other]!.y < run.y && runs[other]!.start <= run.end; other++)
      parent[root(index)] = root(other);
  });

  const shapes = new Map<number, Shape>();
  runs.forEach((run, index) => {
    const shape = shapes.get(root(index));
    if (!shape) {
      shapes.set(root(index), { x: run.start, y: run.y, width: run.end - run.start, height: 1, runs: [run] });
      return;
    }
    const end = Math.max(shape.x + shape.width, run.end);
    shape.x = Math.min(shape.x, run.start);
    shape.width = end - shape.x;
    shape.height = run.y - shape.y + 1;
    shape.runs.push(run);
  });
  return [...shapes.values()];
}

/** The outline of a field, button, badge or checkbox, with square or round corners. */
export function isBox(shape: Shape): boolean {
  const { x, y, width, height } = shape;
  if (width < 11 || height < 11) return false;
  let [top, base] = [0, 0];
  const [leftRows, rightRows] = [new Set<number>(), new Set<number>()];
  for (const run of shape.runs) {
    if (run.y <= y + 2) top = Math.max(top, run.end - run.start);
    if (run.y >= y + height - 3) base = Math.max(base, run.end - run.start);
    if (run.start <= x + 1) leftRows.add(run.y);
    if (run.end >= x + width - 1) rightRows.add(run.y);
  }
  const flat = Math.min(top, base);
  // Small letters that run together are as straight-edged as a box, but they are not hollow.
  if (density(shape) > (height < 16 ? 0.62 : 0.75)) return false;
  if (height >= 15 && width >= 1.3 * height && flat >= Math.max(20, width - 1.2 * height)) return true;
  return flat >= 0.72 * width && Math.min(leftRows.size, rightRows.size) >= 0.72 * height;
}

export function density(shape: Shape): number {
  return shape.runs.reduce((sum, run) => sum + run.end - run.start, 0) / (shape.width * shape.height);
}

/** No letter of a size that touches its border has an edge that runs on unchanged for this long. */
const STRAIGHT = { across: 14, down: 17 };
/** A border with a gradient does change, but is longer than any word or letter. */
const LONG = { across: 90, down: 30 };

/** What is left of a border or a grid once its straight lines are gone: the letters that touched it, and its corners. */
export function withoutStraightLines(frame: Frame, shape: Shape): Shape[] {
  const pixels = pixelsOf(frame);
  const isStraight = (at: number, along: number, beside: number, length: number): boolean => {
    const [pixel, other] = [pixels[at]!, pixels[at + beside]!];
    let found = pixel === other ? -Infinity : 1;
    for (const step of [along, -along])
      for (
        let next = at + step;
        found > 0 && found < length && pixels[next] === pixel && pixels[next + beside] === other;
        next += step
      )
        found++;
    return found >= length;
  };
  const columns: { length: number; lastRow: number }[] = [];
  const spots: { x: number; y: number; column: { length: number } }[] = [];
  for (const { y, start, end } of shape.runs)
    for (let x = start; x < end; x++) {
      const column =
        columns[x - shape.x]?.lastRow === y - 1
          ? columns[x - shape.x]!
          : (columns[x - shape.x] = { length: 0, lastRow: y });
      [column.length, column.lastRow] = [column.length + 1, y];
      const at = y * frame.width + x;
      if (end - start < LONG.across || pixels[at] !== pixels[at + 1])
        if (!isStraight(at, 1, frame.width, STRAIGHT.across) && !isStraight(at, frame.width, 1, STRAIGHT.down))
          spots.push({ x, y, column });
    }
  const longest = Math.min(LONG.down, Math.max(STRAIGHT.down, 0.6 * shape.height));
  const rest: Run[] = [];
  for (const { x, y } of spots.filter(({ column }) => column.length < longest)) {
    const last = rest.at(-1);
    if (last?.y === y && last.end === x) last.end++;
    else rest.push({ y, start: x, end: x + 1 });
  }
  return connect(rest);
}

/** Whether an upright line, such as the side of a table cell, runs all the way down `region`. */
export function hasDivider(frame: Frame, { x, y, width, height }: Region): boolean {
  const pixels = pixelsOf(frame);
  for (let at = y * frame.width + x; at < y * frame.width + x + width; at++) {
    // Where it crosses a level line, it has no edge of its own.
    let gaps = 0;
    for (let row = 0; row < height && gaps <= 2; row++)
      if (colourDistance(pixels[at + row * frame.width] ?? 0, pixels[at + row * frame.width + 1] ?? 0) < 22) gaps++;
    if (gaps <= 2) return true;
  }
  return false;
}
