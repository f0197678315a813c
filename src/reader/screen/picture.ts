// A line as the network sees it. training/reader/sample.py makes the same picture for training.
import { bottom, right, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';

export const PICTURE_HEIGHT = 32;
const MARGIN = 6; // Of the picture, on each side of the line's box. It shows what stands around the line on the screen.
const MAX_SCALE = 1.5; // A lower line is not enlarged to fill the picture, so the size of its letters still shows.
const WIDTH_STEP = 4; // The network takes no other widths.
const AXIS_ROUNDS = 4; // Of power iteration.
const CHANNELS = [0, 1, 2];
const PIXEL_BYTES = 4;

/** In one channel, where the background is 0 and the strongest ink is 1. */
export interface Picture {
  levels: Float32Array;
  width: number;
  /** The column of the line that a column of the picture shows. */
  columnAt: (column: number) => number;
}

const scaleOf = (line: Region): number => Math.min(MAX_SCALE, (PICTURE_HEIGHT - 2 * MARGIN) / line.height);
const pixelsAbove = (line: Region): number => (PICTURE_HEIGHT / scaleOf(line) - line.height) / 2;

/** How many pixels around a line go into its picture. */
export const reachOf = (line: Region): number =>
  Math.ceil(Math.max(pixelsAbove(line), (MARGIN + WIDTH_STEP + 1) / scaleOf(line))) + 1;

export function pictureOf(frame: Frame, line: Region): Picture {
  const scale = scaleOf(line);
  const reach = reachOf(line);
  const grey = greyAround(frame, line, reach);
  const greyWidth = line.width + 2 * reach;
  const greyHeight = line.height + 2 * reach;
  const rowOf = (y: number): Float32Array =>
    grey.subarray((reach + y) * greyWidth + reach, (reach + y + 1) * greyWidth - reach);

  const rim = Float32Array.from([-1, 0, line.height - 1, line.height].flatMap((y) => [...rowOf(y)])).sort();
  const ground = rim[rim.length >> 1]!;
  let above = -Infinity;
  let below = -Infinity;
  for (let y = 0; y < line.height; y++)
    for (const level of rowOf(y)) {
      above = Math.max(above, level - ground);
      below = Math.max(below, ground - level);
    }
  const contrast = Math.max(above, below, 1) * (above >= below ? 1 : -1);

  const width = WIDTH_STEP * Math.ceil((line.width * scale + 2 * MARGIN) / WIDTH_STEP);
  const turned = scaleRowsAndTurn(grey, greyWidth, { start: reach - MARGIN / scale, scale, length: width });
  const levels = scaleRowsAndTurn(turned, greyHeight, {
    start: reach - pixelsAbove(line),
    scale,
    length: PICTURE_HEIGHT,
  });
  for (let at = 0; at < levels.length; at++) levels[at] = Math.min(1, Math.max(-1, (levels[at]! - ground) / contrast));
  const columnAt = (column: number): number => Math.min(line.width, Math.max(0, Math.round((column - MARGIN) / scale)));
  return { levels, width, columnAt };
}

/** Beyond the frame, its edge is repeated. */
function greyAround(frame: Frame, line: Region, reach: number): Float32Array {
  const { data, width, height } = frame;
  const [red = 0, green = 0, blue = 0] = mainAxisOf(frame, line);
  const grey = new Float32Array((line.width + 2 * reach) * (line.height + 2 * reach));
  let next = 0;
  for (let y = line.y - reach; y < bottom(line) + reach; y++)
    for (let x = line.x - reach; x < right(line) + reach; x++) {
      const at = PIXEL_BYTES * (Math.min(height - 1, Math.max(0, y)) * width + Math.min(width - 1, Math.max(0, x)));
      grey[next++] = red * data[at]! + green * data[at + 1]! + blue * data[at + 2]!;
    }
  return grey;
}

/** The direction in which a line's colours differ most, so that red on green is as strong as black on white. */
function mainAxisOf({ data, width }: Frame, line: Region): number[] {
  const sums = new Float64Array(CHANNELS.length);
  const products = new Float64Array(CHANNELS.length ** 2);
  for (let y = line.y; y < bottom(line); y++)
    for (let at = PIXEL_BYTES * (y * width + line.x); at < PIXEL_BYTES * (y * width + right(line)); at += PIXEL_BYTES)
      for (let one = 0; one < CHANNELS.length; one++) {
        sums[one]! += data[at + one]!;
        for (let other = 0; other < CHANNELS.length; other++)
          products[one * CHANNELS.length + other]! += data[at + one]! * data[at + other]!;
      }
  const spreadOf = (one: number, other: number): number =>
    products[one * CHANNELS.length + other]! -
    (sums[one]! * sums[other]!) / (line.width * line.height) +
    Number(one === other);
  const widest = CHANNELS.reduce((best, one) => (spreadOf(one, one) > spreadOf(best, best) ? one : best));
  let axis = CHANNELS.map((other) => spreadOf(widest, other));
  for (let round = 0; round < AXIS_ROUNDS; round++) {
    const spread = CHANNELS.map((one) => CHANNELS.reduce((sum, other) => sum + spreadOf(one, other) * axis[other]!, 0));
    axis = spread.map((part) => part / Math.hypot(...spread));
  }
  return axis;
}

/** Scales each row with a triangle filter, and makes it a column. Done twice, this scales a picture. */
function scaleRowsAndTurn(
  source: Float32Array,
  width: number,
  { start, scale, length }: { start: number; scale: number; length: number },
): Float32Array {
  const rows = source.length / width;
  const support = Math.max(1, 1 / scale);
  const scaled = new Float32Array(length * rows);
  for (let place = 0; place < length; place++) {
    const middle = start + (place + 0.5) / scale;
    const end = Math.min(width, Math.round(middle + support));
    let total = 0;
    for (let x = Math.max(0, Math.round(middle - support)); x < end; x++) {
      const weight = Math.max(0, 1 - Math.abs(x + 0.5 - middle) / support);
      total += weight;
      for (let y = 0; y < rows; y++) scaled[place * rows + y]! += weight * source[y * width + x]!;
    }
    for (let y = 0; y < rows; y++) scaled[place * rows + y]! /= total;
  }
  return scaled;
}
