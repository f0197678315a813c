/** In framebuffer pixels. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Region extends Point, Size {}

export type Direction = 'up' | 'down' | 'left' | 'right';

export const right = (region: Region): number => region.x + region.width;
export const bottom = (region: Region): number => region.y + region.height;
export const area = (size: Size): number => size.width * size.height;
export const whole = ({ width, height }: Size): Region => ({ x: 0, y: 0, width, height });
export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;
export const sameRegion = (a: Region, b: Region): boolean => a.x === b.x && a.y === b.y && sameSize(a, b);
export const formatPoint = ({ x, y }: Point): string => `(${x}, ${y})`;
export const formatRegion = ({ x, y, width, height }: Region): string => `[${x}, ${y}, ${width}, ${height}]`;

export function centre(region: Region): Point {
  return { x: Math.floor(region.x + region.width / 2), y: Math.floor(region.y + region.height / 2) };
}

export function contains(region: Region, { x, y }: Point): boolean {
  return x >= region.x && y >= region.y && x < right(region) && y < bottom(region);
}

export function encloses(outer: Region, inner: Region): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

/** Negative where the two are apart: then it is the gap between them. */
export const overlapX = (a: Region, b: Region): number => Math.min(right(a), right(b)) - Math.max(a.x, b.x);
export const overlapY = (a: Region, b: Region): number => Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y);
export const overlaps = (a: Region, b: Region): boolean => overlapX(a, b) > 0 && overlapY(a, b) > 0;
export const sameRow = (a: Region, b: Region): boolean => overlapY(a, b) >= Math.min(a.height, b.height) / 2;

export function gap(a: Region, b: Region): number {
  return Math.hypot(Math.max(0, -overlapX(a, b)), Math.max(0, -overlapY(a, b)));
}

export function intersection(a: Region, b: Region): Region {
  const width = Math.max(0, overlapX(a, b));
  const height = Math.max(0, overlapY(a, b));
  return { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y), width, height };
}

export function union(a: Region, b: Region): Region {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(right(a), right(b)) - x, height: Math.max(bottom(a), bottom(b)) - y };
}

export function grow(region: Region, byX: number, byY = byX): Region {
  return { x: region.x - byX, y: region.y - byY, width: region.width + 2 * byX, height: region.height + 2 * byY };
}

export const around = (point: Point, reach = 0): Region => grow({ ...point, width: 1, height: 1 }, reach);
export const smallest = (regions: Region[]): Region | undefined => regions.toSorted((a, b) => area(a) - area(b))[0];
export const totalArea = (regions: readonly Region[]): number => regions.reduce((sum, each) => sum + area(each), 0);

/** Joins regions that lie within `reach` of each other, until none do. */
export function mergeRegions(regions: readonly Region[], reach = 0): Region[] {
  const merged: Region[] = [];
  for (let region of regions) {
    for (let index = 0; index < merged.length; index++) {
      const other = merged[index]!;
      if (overlapX(region, other) < -reach || overlapY(region, other) < -reach) continue;
      region = union(region, other);
      merged.splice(index, 1);
      index = -1;
    }
    merged.push(region);
  }
  return merged;
}

/** Top to bottom, and left to right within a row. */
export function readingOrder(a: Region, b: Region): number {
  return sameRow(a, b) ? a.x - b.x : a.y - b.y;
}
