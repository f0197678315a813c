import { area, encloses, intersection, whole, type Point, type Region, type Size } from '../core/geometry.ts';

/** Opaque RGBA pixels. A frame is never changed once it has been handed out. */
export interface Frame extends Size {
  readonly data: Uint8Array;
  /** Given where the guest has reported it. Otherwise a browser is taken to fill the screen. */
  readonly browser?: BrowserWindow;
  /** Given where the guest has reported a window in front of another of the same app. */
  readonly dialog?: Region;
}

export interface BrowserWindow {
  window: Region;
  /** Its toolbar and its tabs. */
  bars: Region;
}

export const MAX_SIDE_PX = 8192; // An 8K screen fits, and a frame stays under 300 MB.
export const OPAQUE = 0xff000000;

export function blankFrame({ width, height }: Size): Frame {
  const frame = { width, height, data: new Uint8Array(width * height * 4) };
  pixelsOf(frame).fill(OPAQUE);
  return frame;
}

export function cloneFrame(frame: Frame): Frame {
  const { width, height, data, browser } = frame;
  return { width, height, data: new Uint8Array(data), ...(browser && { browser }) };
}

/** One number a pixel, red in the lowest byte. */
export function pixelsOf({ data }: Frame): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
}

/** The largest difference in any one channel. */
export function colourDistance(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >>> 8) & 255) - ((b >>> 8) & 255)),
    Math.abs(((a >>> 16) & 255) - ((b >>> 16) & 255)),
  );
}

export function crop(frame: Frame, region: Region): Frame {
  const { x, y, width, height } = intersection(region, whole(frame));
  const data = new Uint8Array(width * height * 4);
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * frame.width + x) * 4;
    data.set(frame.data.subarray(start, start + width * 4), row * width * 4);
  }
  return { width, height, data };
}

export function paste(target: Frame, source: Frame, at: Point): void {
  const stride = source.width * 4;
  if (source.width === target.width) return target.data.set(source.data, at.y * stride);
  for (let row = 0; row < source.height; row++)
    target.data.set(source.data.subarray(row * stride, (row + 1) * stride), ((at.y + row) * target.width + at.x) * 4);
}

/** Black outside `region`. */
export function masked(frame: Frame, region: Region): Frame {
  if (encloses(region, whole(frame))) return frame;
  const result = blankFrame(frame);
  const kept = intersection(region, whole(frame));
  paste(result, crop(frame, kept), kept);
  return result;
}

/** Black inside `regions`. */
export function blackedOut(frame: Frame, regions: readonly Region[]): Frame {
  if (regions.length === 0) return frame;
  const copy = cloneFrame(frame);
  for (const part of regions.map((region) => intersection(region, whole(frame))))
    if (area(part) > 0) paste(copy, blankFrame(part), part);
  return copy;
}

export function countPixelsNear(frame: Frame, region: Region, colour: number, tolerance: number): number {
  let count = 0;
  for (const pixel of pixelsOf(crop(frame, region))) if (colourDistance(pixel, colour) <= tolerance) count++;
  return count;
}

/** A copy with a two-pixel box around each region. */
export function outlined(frame: Frame, regions: readonly Region[], colour: number): Frame {
  const copy = cloneFrame(frame);
  const pixels = pixelsOf(copy);
  for (const { x, y, width, height } of regions) {
    const sides = [
      { x: x - 2, y: y - 2, width: width + 4, height: 2 },
      { x: x - 2, y: y + height, width: width + 4, height: 2 },
      { x: x - 2, y, width: 2, height },
      { x: x + width, y, width: 2, height },
    ];
    for (const side of sides.map((each) => intersection(each, whole(frame))))
      for (let row = side.y; row < side.y + side.height; row++)
        pixels.fill(colour | OPAQUE, row * frame.width + side.x, row * frame.width + side.x + side.width);
  }
  return copy;
}
