import type { Region } from '../core/geometry.ts';
import { edgesOf, type EdgeRun } from './edges.ts';
import { colourDistance, pixelsOf, type Frame } from './frame.ts';
import { TILE } from './texture.ts';

/** Edge pixels that touch each other: a letter or word, an icon, a border. */
export interface Shape extends Region {
  runs: EdgeRun[];
}

const MOST_SHAPES = 15_000; // Beyond this, what lies on a photograph is taken for its grain.
const BOX_PX = { minSide: 11, border: 3, smallHeight: 16, pillHeight: 15, minFlat: 20 }; // No letter is a box of this size.
const BOX_DENSITIES = { small: 0.62, large: 0.75 }; // Letters that run together are as straight-edged, but not hollow.
const BOX_SIDE_SHARE = 0.72; // Of each side, which is straight between round corners.
const PILL = { aspect: 1.3, cornerHeights: 1.2 }; // Its ends are half circles.
const STRAIGHT_PX = { across: 14, down: 17 }; // No letter that touches a border has an even edge this long.
const LONG_PX = { across: 90, down: 30 }; // A border with a gradient is uneven, but longer than any word or letter.
const LONG_SIDE_SHARE = 0.6; // Of a low box's height, which only its sides reach.
const DIVIDER_LEVELS = 22; // Of 255: the weakest line that a person takes for one.

/** Works on edges, not on ink, so that light text, dark text and coloured buttons are all alike. */
export function findShapes(frame: Frame, minContrast: number): Shape[] {
  const { runs, tiles } = edgesOf(frame, minContrast);
  const shapes = connect(runs);
  const isDrawn = ({ x, y }: Shape): boolean => tiles[Math.floor(y / TILE)]![Math.floor(x / TILE)] === minContrast;
  return shapes.length > MOST_SHAPES ? shapes.filter(isDrawn) : shapes;
}

/** `runs` must be ordered by row, then column. */
export function connect(runs: readonly EdgeRun[], how?: 'by sides'): Shape[] {
  const apart = how ? 1 : 0;
  const parent = new Int32Array(runs.length);
  for (let index = 0; index < runs.length; index++) parent[index] = index;
  const root = (index: number): number => {
    while (parent[index] !== index) index = parent[index] = parent[parent[index]!]!;
    return index;
  };
  let above = 0;
  runs.forEach((run, index) => {
    while (runs[above]!.y < run.y - 1 || (runs[above]!.y < run.y && runs[above]!.end < run.start + apart)) above++;
    for (let other = above; runs[other]!.y < run.y && runs[other]!.start + apart <= run.end; other++)
      parent[root(index)] = root(other);
  });

  const shapes: Shape[] = [];
  const numbers = new Int32Array(runs.length);
  for (let index = 0; index < runs.length; index++) {
    const run = runs[index]!;
    const number = numbers[root(index)]!;
    const shape = number > 0 ? shapes[number - 1] : undefined;
    if (!shape) {
      numbers[root(index)] = shapes.push({
        x: run.start,
        y: run.y,
        width: run.end - run.start,
        height: 1,
        runs: [run],
      });
      continue;
    }
    const end = Math.max(shape.x + shape.width, run.end);
    shape.x = Math.min(shape.x, run.start);
    shape.width = end - shape.x;
    shape.height = run.y - shape.y + 1;
    shape.runs.push(run);
  }
  return shapes;
}

/** The outline of a field, button, badge or checkbox, with square or round corners. */
export function isBox(shape: Shape): boolean {
  const { x, y, width, height } = shape;
  if (Math.min(width, height) < BOX_PX.minSide) return false;
  let top = 0;
  let base = 0;
  const leftRows = new Set<number>();
  const rightRows = new Set<number>();
  for (const run of shape.runs) {
    if (run.y <= y + 2) top = Math.max(top, run.end - run.start);
    if (run.y >= y + height - BOX_PX.border) base = Math.max(base, run.end - run.start);
    if (run.start <= x + 1) leftRows.add(run.y);
    if (run.end >= x + width - 1) rightRows.add(run.y);
  }
  const flat = Math.min(top, base);
  if (density(shape) > (height < BOX_PX.smallHeight ? BOX_DENSITIES.small : BOX_DENSITIES.large)) return false;
  const isPill = height >= BOX_PX.pillHeight && width >= PILL.aspect * height;
  if (isPill && flat >= Math.max(BOX_PX.minFlat, width - PILL.cornerHeights * height)) return true;
  return flat >= BOX_SIDE_SHARE * width && Math.min(leftRows.size, rightRows.size) >= BOX_SIDE_SHARE * height;
}

export function density(shape: Shape): number {
  return shape.runs.reduce((sum, run) => sum + run.end - run.start, 0) / (shape.width * shape.height);
}

/** What is left of a border or a grid once its straight lines are gone: the letters that touched it, and its corners. */
export function withoutStraightLines(frame: Frame, shape: Shape): Shape[] {
  const pixels = pixelsOf(frame);
  const isStraight = (at: number, along: number, beside: number, length: number): boolean => {
    const pixel = pixels[at]!;
    const other = pixels[at + beside]!;
    if (pixel === other) return false;
    let found = 1;
    for (let step = along; step >= -along; step -= 2 * along)
      for (let next = at + step; found < length; next += step, found++)
        if (pixels[next] !== pixel || pixels[next + beside] !== other) break;
    return found >= length;
  };
  // For each column, the upright stretch of edge that it is in: its first row, and its last so far.
  const firstRows = new Int32Array(shape.width);
  const lastRows = new Int32Array(shape.width).fill(-2);
  const stretches: ({ length: number } | undefined)[] = new Array<undefined>(shape.width);
  const spots: { x: number; y: number; stretch: { length: number } }[] = [];
  for (const { y, start, end } of shape.runs)
    for (let x = start; x < end; x++) {
      const column = x - shape.x;
      if (lastRows[column] !== y - 1) {
        firstRows[column] = y;
        stretches[column] = undefined;
      }
      lastRows[column] = y;
      const at = y * frame.width + x;
      if (end - start < LONG_PX.across || pixels[at] !== pixels[at + 1])
        if (!isStraight(at, 1, frame.width, STRAIGHT_PX.across) && !isStraight(at, frame.width, 1, STRAIGHT_PX.down))
          spots.push({ x, y, stretch: (stretches[column] ??= { length: 0 }) });
      const stretch = stretches[column];
      if (stretch) stretch.length = y + 1 - firstRows[column]!;
    }
  const longest = Math.min(LONG_PX.down, Math.max(STRAIGHT_PX.down, LONG_SIDE_SHARE * shape.height));
  const rest: EdgeRun[] = [];
  for (const { x, y } of spots.filter(({ stretch }) => stretch.length < longest)) {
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
      if (colourDistance(pixels[at + row * frame.width] ?? 0, pixels[at + row * frame.width + 1] ?? 0) < DIVIDER_LEVELS)
        gaps++;
    if (gaps <= 2) return true;
  }
  return false;
}
