import { bottom, encloses, grow, intersection, right, union, whole, type Region } from '../core/geometry.ts';
import { FAINT } from '../vision/difference.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../vision/frame.ts';
import { inkOf } from '../vision/ink.ts';

/** Drops the differences that are a text caret or the arrow pointer. Each frame can have one of each. */
export function withoutCursors(regions: readonly Region[], a: Frame, b: Frame): Region[] {
  const rest = [...regions];
  for (const [shown, other] of [
    [a, b],
    [b, a],
  ] as const)
    for (const isCursor of [isCaret, isPointer]) {
      const index = rest.findIndex((region) => isCursor(region, shown, other));
      if (index >= 0) rest.splice(index, 1);
    }
  return rest;
}

const SHADOW = 90;
const scaleOf = (frame: Frame): number => (frame.width > 2000 ? 2 : 1);

/** A thin, even bar. A letter l is one too, but it stops at the baseline and a caret goes below. */
function isCaret(region: Region, shown: Frame, other: Frame): boolean {
  const { width, height } = region;
  if (height < 13 || height > 48 * scaleOf(shown) || width > Math.max(2 * scaleOf(shown), Math.min(4, height / 14)))
    return false;
  if (!encloses(whole(shown), grow(region, 1))) return false;
  const column = (x: number): Uint32Array => pixelsOf(crop(shown, { ...region, x, width: 1 }));
  const colour = pixelsOf(crop(shown, region))[0]!;
  const share = (pixels: Uint32Array): number =>
    pixels.filter((pixel) => colourDistance(pixel, colour) <= FAINT).length / pixels.length;
  // A bar that continues sideways is the end of a progress bar, or part of a border.
  if (
    share(pixelsOf(crop(shown, region))) < 1 ||
    share(column(region.x - 1)) > 0.8 ||
    share(column(right(region))) > 0.8
  )
    return false;

  const beside = intersection(grow(region, 3 * height, 0), whole(other));
  const ink = inkOf(other, beside);
  if (ink.contrast < 30) return true;
  const inked = Array.from(
    { length: ink.height },
    (_, y) => ink.strength.subarray(y * ink.width, (y + 1) * ink.width).filter((level) => level > 128).length,
  );
  // The border of the field runs the whole height, and is no letter.
  const letters = inked.map((amount) => amount - Math.min(...inked));
  const baseline = beside.y + letters.findLastIndex((amount) => amount > 0.3 * Math.max(...letters)) + 1;
  return bottom(region) > baseline;
}

/** An arrow, perhaps with a soft shadow around it that blurs its form. */
function isPointer(region: Region, shown: Frame, other: Frame): boolean {
  if (region.height > 40 * scaleOf(shown) || region.width > region.height) return false;
  if (isArrow(region, shown, other, FAINT)) return true;
  const [pixels, under] = [pixelsOf(crop(shown, region)), pixelsOf(crop(other, region))];
  const spots = [...pixels.keys()].filter((index) => colourDistance(pixels[index]!, under[index]!) > SHADOW);
  const spotAt = (index: number): Region => ({
    x: region.x + (index % region.width),
    y: region.y + Math.floor(index / region.width),
    width: 1,
    height: 1,
  });
  const body = spots.length > 0 ? spots.map(spotAt).reduce(union) : undefined;
  return !!body && encloses(grow(body, body.height / 3), region) && isArrow(body, shown, other, SHADOW);
}

/** Black and white, with its tip at the top left, a straight left side and a slanting right one. */
function isArrow(region: Region, shown: Frame, other: Frame, threshold: number): boolean {
  const { width, height } = region;
  if (height < 13 || height > 34 * scaleOf(shown) || width < 0.5 * height || width > 0.85 * height) return false;
  const [pixels, under] = [pixelsOf(crop(shown, region)), pixelsOf(crop(other, region))];
  const slack = 1 + height / 9;
  let [changed, coloured, stark] = [0, 0, 0];
  for (let y = 0; y < height; y++) {
    const columns = Array.from({ length: width }, (_, x) => x).filter(
      (x) => colourDistance(pixels[y * width + x]!, under[y * width + x]!) > threshold,
    );
    for (const pixel of columns.map((x) => pixels[y * width + x]!)) {
      changed++;
      if (colourDistance(pixel, (pixel & 255) * 0x010101) > 40) coloured++;
      if (colourDistance(pixel, 0) < 70 || colourDistance(pixel, 0xffffff) < 40) stark++;
    }
    const [first, last] = [columns[0] ?? Infinity, columns.at(-1) ?? -Infinity];
    if (y > 0.1 * height && y < 0.5 * height && (first > slack || last > 1.1 * y + slack || last < 0.7 * y - slack / 2))
      return false;
    // The tail, which a plain triangle does not have.
    if (y === height - 1 && first < 0.25 * width) return false;
  }
  return coloured < 0.35 * changed && stark > 0.25 * changed;
}
