import type { Region } from '../../core/geometry.ts';
import { colourAt, fillOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';

/** The pixels of a region that stand out from its fill, cut down to their box. */
export interface Sign extends Region {
  rows: boolean[][];
  /** Out of 255. */
  contrast: number;
}

const INK = { minLevels: 18, share: 0.45 }; // Of the strongest pixel. Smoothing leaves weaker ones around a stroke.
const ARROW = { minWidthPx: 5, minAspect: 1.15, maxAspect: 3.2, topShare: 0.34, tipShare: 0.6, offCentre: 0.13 }; // A "v" is taller.
const TICK = { minWidthPx: 5, from: 0.14, to: 0.6, riseShare: 0.4, slackShare: 0.16, thickShare: 0.8 }; // Of its box.
const DASH_ASPECT = 2.2; // Width against height.

export function signIn(frame: Frame, region: Region, fill = fillOf(frame, region)): Sign | undefined {
  const across = Math.max(0, Math.floor(region.width));
  const down = Math.max(0, Math.floor(region.height));
  const levels = new Uint8Array(across * down);
  let contrast = 0;
  for (let y = 0, at = 0; y < down; y++)
    for (let x = 0; x < across; x++, at++) {
      const colour = colourAt(frame, region.x + x, region.y + y);
      if (colour !== fill) contrast = Math.max(contrast, (levels[at] = colourDistance(colour, fill)));
    }
  if (contrast < INK.minLevels) return undefined;
  const least = INK.share * contrast;
  let start = across;
  let end = 0;
  let top = down;
  let base = 0;
  for (let at = 0; at < levels.length; at++) {
    if (levels[at]! < least) continue;
    start = Math.min(start, at % across);
    end = Math.max(end, (at % across) + 1);
    base = Math.floor(at / across) + 1;
    top = Math.min(top, base - 1);
  }
  const rows: boolean[][] = [];
  for (let y = top; y < base; y++) {
    const row: boolean[] = [];
    for (let x = start; x < end; x++) row.push(levels[y * across + x]! >= least);
    rows.push(row);
  }
  return { x: region.x + start, y: region.y + top, width: end - start, height: base - top, rows, contrast };
}

/** A chevron or triangle that points down, alone or under one that points up. */
export function isListArrow({ rows, width, height }: Sign): boolean {
  const half = Math.floor(height / 2);
  const hasGap = rows.slice(half - 1, half + 2).some((row) => !row.includes(true));
  return (
    width >= ARROW.minWidthPx &&
    (pointsDown(rows, width) ||
      (hasGap && pointsDown(rows.slice(-half), width) && pointsDown(rows.slice(0, half).reverse(), width)))
  );
}

function pointsDown(all: boolean[][], width: number): boolean {
  const rows = all
    .filter((row) => row.includes(true))
    .map((row) => [row.indexOf(true), row.lastIndexOf(true) + 1] as const);
  const widths = rows.map(([start, end]) => end - start);
  const widest = widths.indexOf(Math.max(...widths));
  return (
    width >= ARROW.minAspect * rows.length &&
    width <= ARROW.maxAspect * rows.length &&
    widest <= ARROW.topShare * rows.length &&
    widths.at(-1)! <= ARROW.tipShare * width &&
    // A "w" has two feet.
    all.findLast((row) => row.includes(true))!.filter(Boolean).length === widths.at(-1) &&
    widths.every((each, row) => row <= widest || each <= widths[row - 1]!) &&
    new Set(widths).size >= Math.min(3, rows.length) &&
    rows
      .slice(widest)
      .every(([start, end]) => Math.abs(start + end - width) / 2 <= Math.max(1, ARROW.offCentre * width))
  );
}

/** A short stroke down and a longer one up. */
export function isTick({ rows, width, height }: Sign): boolean {
  const columns = Array.from({ length: width }, (_, x) => rows.flatMap((row, y) => (row[x] ? [y] : [])));
  if (width < TICK.minWidthPx || columns.some((ys) => ys.length === 0)) return false;
  if (columns.some((ys) => ys.at(-1)! - ys[0]! + 1 > Math.max(3, TICK.thickShare * height))) return false;
  const middles = columns.map((ys) => (ys[0]! + ys.at(-1)!) / 2);
  const first = middles[0]!;
  const last = middles.at(-1)!;
  const lowest = Math.max(...middles);
  const turn = (middles.indexOf(lowest) + middles.lastIndexOf(lowest)) / 2;
  const expected = (x: number): number =>
    x < turn ? first + ((lowest - first) * x) / turn : lowest + ((last - lowest) * (x - turn)) / (width - 1 - turn);
  return (
    turn >= TICK.from * (width - 1) &&
    turn <= TICK.to * (width - 1) &&
    lowest - last >= TICK.riseShare * height &&
    lowest > first &&
    first - last >= 1 &&
    middles.every((middle, x) => Math.abs(middle - expected(x)) <= 1 + TICK.slackShare * height)
  );
}

export const isDash = ({ rows, width, height }: Sign): boolean =>
  width >= DASH_ASPECT * height && rows[height >> 1]!.every(Boolean);
