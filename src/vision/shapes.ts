import type { Region } from '../core/geometry.ts';
import { colourDistance, pixelsOf, type Frame } from './frame.ts';

/** A horizontal stretch of edge pixels; `end` is exclusive. */
export interface Run {
  y: number;
  start: number;
  end: number;
}

/** Edge pixels that touch each other: a letter or word, an icon, a border. */
export interface Shape extends Region {
  runs: Run[];
}

/** Works on edges, not on ink, so that light text, dark text and coloured buttons are all alike. */
export function findShapes(frame: Frame, minContrast: number): Shape[] {
  const { width, height } = frame;
  const pixels = pixelsOf(frame);
  const runs: Run[] = [];
  for (let y = 0; y < height - 1; y++) {
    let start = -1;
    for (let x = 0, at = y * width; x < width - 1; x++, at++) {
      const pixel = pixels[at]!;
      const beside = pixels[at + 1]!;
      const below = pixels[at + width]!;
      const isEdge =
        (pixel !== beside && colourDistance(pixel, beside) >= minContrast) ||
        (pixel !== below && colourDistance(pixel, below) >= minContrast);
      if (isEdge) {
        if (start < 0) start = x;
      } else if (start >= 0) {
        runs.push({ y, start, end: x });
        start = -1;
      }
    }
    if (start >= 0) runs.push({ y, start, end: width - 1 });
  }
  return connect(runs);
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

/** What is left of a border once its straight lines are gone: the letters that touched it, and its corners. */
export function withoutStraightLines(shape: Shape): Shape[] {
  // The letters of a word can run together, but not for as long as the side of a wide frame.
  const short = shape.runs.filter((run) => run.end - run.start < Math.min(70, Math.max(28, shape.width / 3)));
  const columnLength = new Map<number, { firstRow: number; lastRow: number }>();
  const columnsOf = short.map((run) =>
    Array.from({ length: run.end - run.start }, (_, offset) => {
      let column = columnLength.get(run.start + offset);
      if (!column || column.lastRow < run.y - 1)
        columnLength.set(run.start + offset, (column = { firstRow: run.y, lastRow: run.y }));
      column.lastRow = run.y;
      return column;
    }),
  );
  const longest = Math.min(28, 0.6 * shape.height);
  const rest: Run[] = [];
  short.forEach(({ y, start }, index) =>
    columnsOf[index]!.forEach((column, offset) => {
      if (column.lastRow - column.firstRow >= longest) return;
      const last = rest.at(-1);
      if (last?.y === y && last.end === start + offset) last.end++;
      else rest.push({ y, start: start + offset, end: start + offset + 1 });
    }),
  );
  return connect(rest);
}
