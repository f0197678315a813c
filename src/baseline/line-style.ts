import type { Region } from '../core/geometry.ts';
import { FAINT_LEVELS } from '../image/difference.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../image/frame.ts';
import { inkDistance } from '../image/ink.ts';

const CONTRAST_CHANGE_SHARE = 0.4; // Other letters in the same font change it by less.
const TINT_LEVELS = 30; // Of 255. Black text that turns red changes by far more.

const BOLD_RATIO = 1.22; // Bold strokes are wider by a third or more, and other digits by a tenth at most.

interface LineStyle {
  background: number;
  contrast: number;
  /** The mean width of its strokes. */
  weightPx: number;
  /** The ink's colour with its brightness left out. The fringes of sub-pixel smoothing cancel in the mean. */
  tint: [number, number];
}

/** A clock may show another time, but it may not vanish, turn red or bold, or be covered. */
export function keepsItsStyle(region: Region, sample: Frame, frame: Frame): boolean {
  const then = styleOf(sample, region);
  const now = styleOf(frame, region);
  return (
    colourDistance(then.background, now.background) <= FAINT_LEVELS &&
    Math.abs(then.contrast - now.contrast) < CONTRAST_CHANGE_SHARE * then.contrast + FAINT_LEVELS &&
    Math.abs(Math.log(now.weightPx / then.weightPx)) < Math.log(BOLD_RATIO) &&
    then.tint.every((tint, index) => Math.abs(tint - now.tint[index]!) < TINT_LEVELS)
  );
}

export function isEmpty(frame: Frame, region: Region): boolean {
  const pixels = pixelsOf(crop(frame, region));
  return pixels.every((pixel) => colourDistance(pixel, pixels[0]!) <= FAINT_LEVELS);
}

function styleOf(frame: Frame, region: Region): LineStyle {
  const pixels = pixelsOf(crop(frame, region));
  // The majority vote of Boyer and Moore: most of a line of text is background.
  let background = 0;
  let lead = 0;
  for (let index = 0; index < pixels.length; index++) {
    if (lead === 0) background = pixels[index]!;
    lead += pixels[index] === background ? 1 : -1;
  }
  let contrast = 0;
  let weight = 1;
  let red = 0;
  let blue = 0;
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
  // A stroke has as much ink as it is wide, and two edges.
  const levels = Array.from(pixels, (pixel) => inkDistance(pixel, background));
  const edges = levels.reduce(
    (sum, level, at) =>
      sum + Math.abs(level - (levels[at - 1] ?? 0)) + Math.abs(level - (levels[at - region.width] ?? 0)),
    1,
  );
  return { background, contrast, weightPx: (2 * weight) / edges, tint: [red / weight, blue / weight] };
}
