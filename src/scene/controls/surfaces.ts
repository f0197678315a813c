import type { Region } from '../../core/geometry.ts';
import { edgesOf, type EdgeRun } from '../../image/edges.ts';
import type { Frame } from '../../image/frame.ts';
import { connect, type Shape } from '../../image/shapes.ts';
import { cornerRadiusOf } from './outline.ts';

/** A rectangle of one colour or a smooth gradient, with whatever is drawn on it: a field's inside, a cell, a panel. */
export interface Surface extends Region {
  radius: number;
}

export const SURFACE_LEVELS = 4; // Of 255. A field with no border can stand out by little more.
const MIN_SIDE_PX = 9; // Anything smaller is the hole of a letter.

/** Unlike outlines, these are found where borders touch each other. */
export function findSurfaces(frame: Frame): Surface[] {
  return flatShapesOf(frame).flatMap((shape) => {
    const radius = Math.min(shape.width, shape.height) >= MIN_SIDE_PX ? cornerRadiusOf(shape) : undefined;
    // An edge belongs to the pixel before it, which is still part of the surface.
    return radius === undefined
      ? []
      : [{ x: shape.x, y: shape.y, width: shape.width + 1, height: shape.height + 1, radius }];
  });
}

/** The stretches of a screen that no edge crosses, of any shape. */
export function flatShapesOf(frame: Frame): Shape[] {
  const flat: EdgeRun[] = [];
  const { runs } = edgesOf(frame, SURFACE_LEVELS);
  for (let y = 0, next = 0; y < frame.height - 1; y++) {
    let start = 0;
    for (; runs[next]?.y === y; start = runs[next++]!.end)
      if (runs[next]!.start > start) flat.push({ y, start, end: runs[next]!.start });
    if (start < frame.width - 1) flat.push({ y, start, end: frame.width - 1 });
  }
  return connect(flat, 'by sides');
}
