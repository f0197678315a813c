import type { Region } from '../core/geometry.ts';
import { FAINT } from '../vision/difference.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../vision/frame.ts';
import { inkDistance } from '../vision/ink.ts';

interface Look {
  background: number;
  contrast: number;
  /** The ink's colour with its brightness left out. The fringes of sub-pixel smoothing cancel in the mean. */
  tint: [number, number];
}

/** A clock may show another time, but it may not vanish, turn red or be covered. */
export function keepsItsLook(region: Region, sample: Frame, frame: Frame): boolean {
  const [then, now] = [lookOf(sample, region), lookOf(frame, region)];
  return (
    colourDistance(then.background, now.background) <= FAINT &&
    Math.abs(then.contrast - now.contrast) < 0.4 * then.contrast + FAINT &&
    then.tint.every((tint, index) => Math.abs(tint - now.tint[index]!) < 30)
  );
}

export function isEmpty(frame: Frame, region: Region): boolean {
  const pixels = pixelsOf(crop(frame, region));
  return pixels.every((pixel) => colourDistance(pixel, pixels[0]!) <= FAINT);
}

function lookOf(frame: Frame, region: Region): Look {
  const pixels = pixelsOf(crop(frame, region));
  // The majority vote of Boyer and Moore: most of a line of text is background.
  let [background, lead] = [0, 0];
  for (let index = 0; index < pixels.length; index++) {
    if (lead === 0) background = pixels[index]!;
    lead += pixels[index] === background ? 1 : -1;
  }
  let [contrast, weight, red, blue] = [0, 1, 0, 0];
  for (let index = 0; index < pixels.length; index++) {
    const pixel = pixels[index]!;
    if (pixel === background) continue;
    const ink = inkDistance(pixel, background);
    const green = (pixel >>> 8) & 255;
    contrast = Math.max(contrast, ink);
    weight += ink;
    red += ink * ((pixel & 255) - green);
    blue += ink * (((pixel >>> 16) & 255) - green);
  }
  return { background, contrast, tint: [red / weight, blue / weight] };
}
