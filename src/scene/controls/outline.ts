import { bottom, right, type Region } from '../../core/geometry.ts';
import type { Shape } from '../../image/shapes.ts';

const FIT = { slackPx: 1.6, slackShare: 0.04, rowsShare: 0.8 }; // A caret or a letter may break a side in a few rows.
const CORNER_RADII_SHARE = 1 - Math.PI / 4; // Of a square with the radius as its side, which a round corner cuts off.

/** Where each row of a shape starts and ends, with its holes left out. */
export function rowsOf({ x, y, width, height, runs }: Shape): { start: number; end: number }[] {
  const rows = Array.from({ length: height }, () => ({ start: width, end: 0 }));
  for (const run of runs) {
    const row = rows[run.y - y]!;
    row.start = Math.min(row.start, run.start - x);
    row.end = Math.max(row.end, run.end - x);
  }
  return rows;
}

/** The radius of its corners, if the shape is a rectangle, a pill or a circle. */
export function cornerRadiusOf(shape: Shape): number | undefined {
  const { width, height } = shape;
  const rows = rowsOf(shape);
  const most = Math.min(width, height) / 2;
  const cutOff = rows
    .filter((_, row) => row < most || row >= height - most)
    .reduce((sum, { start, end }) => sum + Math.min(most, start) + Math.min(most, width - end), 0);
  const slack = Math.max(FIT.slackPx, FIT.slackShare * most);
  const fits = (radius: number): boolean => {
    const fitting = rows.filter(({ start, end }, row) => {
      const rise = Math.max(0, radius - Math.min(row, height - 1 - row) - 1 / 2);
      const inset = radius - Math.sqrt(radius ** 2 - rise ** 2);
      return Math.abs(start - inset) <= slack && Math.abs(width - end - inset) <= slack;
    });
    return fitting.length >= FIT.rowsShare * height;
  };
  return [Math.min(most, Math.sqrt(cutOff / 4 / CORNER_RADII_SHARE)), 0].find(fits);
}

const SIDE = { px: 3, share: 0.7, minHeightPx: 16, minWidthPx: 48 }; // A side is this thick at most, and straight for this much of its length.

/** A border of which the top or the bottom may be missing: cut off by a pane, or broken by a floating label. */
export function borderOf(shape: Shape): Region | undefined {
  const { x, y, width, height } = shape;
  const rows = rowsOf(shape).map(({ start, end }) => start <= SIDE.px && end >= width - SIDE.px);
  const sides = rows.filter(Boolean).length;
  if (height < SIDE.minHeightPx || width < SIDE.minWidthPx || sides < SIDE.share * height) return undefined;
  const level = shape.runs.filter((run) => run.end - run.start >= SIDE.share * width);
  const isAtEnd = (run: { y: number }): boolean => run.y <= y + SIDE.px || run.y >= bottom(shape) - 1 - SIDE.px;
  const top = Math.max(0, rows.indexOf(true) - SIDE.px);
  return level.some(isAtEnd) ? { x, y: y + top, width: right(shape) - x, height: height - top } : undefined;
}
