import { bottom, right, type Point, type Region } from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import { cloneFrame, pixelsOf, type Frame } from '../../image/frame.ts';
import type { View } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';

const SHIFT_PX = { x: 19, y: 11 }; // Odd, so that nothing lines up with where it was.
const KEPT_ABOVE_UNITS = 9; // Of text height, which stay on screen above a target that is scrolled to.

/** A frame as another day might show it, and where the thing is then. */
export interface Trial {
  view: View;
  box: Region;
}

/** The frame shifted, scrolled and recoloured. A description that leans on the wrong thing fails on one of them. */
export function trialsOf(view: View, box: Region): Trial[] {
  const { frame, bounds } = view;
  const top = Math.max(bounds.y, pageTopOf(frame));
  const scrolledPx = box.y - top - KEPT_ABOVE_UNITS * sceneOf(frame).unit;
  const shift = {
    x: right(box) + SHIFT_PX.x < right(bounds) ? SHIFT_PX.x : -SHIFT_PX.x,
    y: bottom(box) + SHIFT_PX.y < bottom(bounds) ? SHIFT_PX.y : -SHIFT_PX.y,
  };
  const movedBy = (by: Point, from: number): Trial => ({
    view: { ...view, frame: moved(frame, by, from) },
    box: { ...box, x: box.x + by.x, y: box.y + by.y },
  });
  return [
    movedBy(shift, 0),
    ...(scrolledPx > 0 ? [movedBy({ x: 0, y: -scrolledPx }, top)] : []),
    { view: { ...view, frame: inverted(frame) }, box },
  ];
}

/** All below `top` is moved. What it uncovers repeats the edge. */
function moved(frame: Frame, by: Point, top: number): Frame {
  const copy = cloneFrame(frame);
  const from = pixelsOf(frame);
  const to = pixelsOf(copy);
  const { width, height } = frame;
  const clamp = (value: number, size: number): number => Math.max(0, Math.min(size - 1, value));
  for (let y = top; y < height; y++)
    for (let x = 0; x < width; x++) to[y * width + x] = from[clamp(y - by.y, height) * width + clamp(x - by.x, width)]!;
  return copy;
}

/** Light becomes dark, and each hue stays. */
function inverted(frame: Frame): Frame {
  const copy = cloneFrame(frame);
  const { data } = copy;
  for (let at = 0; at < data.length; at += 4) {
    const change =
      255 - Math.max(data[at]!, data[at + 1]!, data[at + 2]!) - Math.min(data[at]!, data[at + 1]!, data[at + 2]!);
    for (const channel of [0, 1, 2]) data[at + channel]! += change;
  }
  return copy;
}
