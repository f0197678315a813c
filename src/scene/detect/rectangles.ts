import type { Region } from '../../core/geometry.ts';
import { edgesOf } from '../../image/edges.ts';
import { colourDistance, pixelsOf, type Frame } from '../../image/frame.ts';
import { SURFACE_LEVELS } from '../controls/surfaces.ts';

/** A straight edge between row or column `at` and the next one. `end` is exclusive. */
interface Edge {
  at: number;
  start: number;
  end: number;
}

// A unit is the height of the screen's usual text.
const EDGE_LEVELS = 5; // Of 255. A gradient changes by less from one pixel to the next.
const EVEN_LEVELS = 3; // Along an edge, one of its two sides keeps its colour this well.
const MIN_LEVEL_UNITS = 2; // Words have shorter level edges.
const MIN_UPRIGHT_UNITS = 0.7;
const MAX_RADIUS_UNITS = 1.8; // Of a round corner.
const CORNER_SLACK_PX = 3; // A round corner takes as much from both its sides, give or take this.
const LIKE_SIDES_SHARE = 0.75; // The shorter side of a rectangle is at least this much of the longer.

export interface Outlines {
  rectangles: Region[];
  /** Level lines that are the top or bottom of no rectangle. */
  rules: Region[];
}

/** Rectangles of which three sides show. A title or a floating label may break the fourth. */
export function findOutlines(frame: Frame, unit: number): Outlines {
  const { level, upright } = straightEdgesOf(frame, unit);
  const reach = Math.round(MAX_RADIUS_UNITS * unit);
  const outlines: Outlines = { rectangles: [], rules: [] };
  for (const edge of level) {
    const found = (['up', 'down'] as const).flatMap((direction) => {
      const left = sideAt(upright, edge, edge.start - 1, -1, direction, reach);
      const other = sideAt(upright, edge, edge.end - 1, 1, direction, reach);
      if (!left || !other) return [];
      const length = Math.min(left.length, other.length);
      if (length < LIKE_SIDES_SHARE * Math.max(left.length, other.length)) return [];
      const y = direction === 'up' ? edge.at + 1 - length : edge.at + 1;
      return [{ x: left.x + 1, y, width: other.x - left.x, height: length }];
    });
    outlines.rectangles.push(...found);
    if (found.length === 0)
      outlines.rules.push({ x: edge.start, y: edge.at + 1, width: edge.end - edge.start, height: 1 });
  }
  return outlines;
}

/** The upright edge that meets one end of a level edge, and how long the side is with both its corners. */
function sideAt(
  upright: readonly Edge[][],
  level: Edge,
  x: number,
  outwards: 1 | -1,
  direction: 'up' | 'down',
  reach: number,
): { x: number; length: number } | undefined {
  for (let out = -1; out <= reach; out++)
    for (const { at, start, end } of upright[x + outwards * out] ?? []) {
      const radius = direction === 'up' ? level.at + 1 - end : start - level.at - 1;
      if (Math.abs(radius - out) <= CORNER_SLACK_PX) return { x: at, length: end - start + 2 * radius };
    }
  return undefined;
}

/** The level edges of a screen, and its upright ones by column. */
function straightEdgesOf(frame: Frame, unit: number): { level: Edge[]; upright: Edge[][] } {
  const { width } = frame;
  const pixels = pixelsOf(frame);
  const level: Edge[] = [];
  const upright: Edge[][] = Array.from({ length: width }, () => []);
  const isEdge = (at: number, across: number): boolean =>
    pixels[at] !== pixels[at + across] && colourDistance(pixels[at]!, pixels[at + across]!) >= EDGE_LEVELS;
  const isEven = (at: number, across: number, along: number): boolean =>
    colourDistance(pixels[at]!, pixels[at - along]!) <= EVEN_LEVELS ||
    colourDistance(pixels[at + across]!, pixels[at + across - along]!) <= EVEN_LEVELS;
  // For each column, where its latest upright edge starts and ends.
  const starts = new Int32Array(width);
  const ends = new Int32Array(width).fill(-1);
  const closeColumn = (x: number): void => {
    if (ends[x]! - starts[x]! >= MIN_UPRIGHT_UNITS * unit)
      upright[x]!.push({ at: x, start: starts[x]!, end: ends[x]! });
  };
  for (const { y, start, end } of edgesOf(frame, SURFACE_LEVELS).runs) {
    let from = start;
    for (let x = start, at = y * width + start; x <= end; x++, at++) {
      const isLevel = x < end && isEdge(at, width);
      if (!isLevel || (x > from && !isEven(at, width, 1))) {
        if (x - from >= MIN_LEVEL_UNITS * unit) level.push({ at: y, start: from, end: x });
        from = isLevel ? x : x + 1;
      }
      if (x === end || !isEdge(at, 1)) continue;
      if (ends[x] !== y || !isEven(at, 1, width)) {
        closeColumn(x);
        starts[x] = y;
      }
      ends[x] = y + 1;
    }
  }
  for (let x = 0; x < width; x++) closeColumn(x);
  return { level, upright };
}
