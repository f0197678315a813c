import { bottom, encloses, grow, intersection, right, union, whole, type Region } from '../../core/geometry.ts';
import { FAINT_LEVELS } from '../../image/difference.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../../image/frame.ts';
import { BASELINE_SHARE, INK_LEVELS, inkOf } from '../../image/ink.ts';

// Sizes are in pixels at 1x, and levels are out of 255.
const RETINA_WIDTH = 2000; // A wider screen is taken to be at 2x.
const MIN_HEIGHT = 13; // Of a caret or a pointer. Anything lower is part of a letter.
const CARET = { maxHeight: 48, maxWidth: 4, slimness: 14 }; // In the largest text that is typed.
const CONTINUES_SHARE = 0.8; // Of the next column. A bar that goes on sideways is a progress bar or a border.
const NO_TEXT_LEVELS = 30; // With less contrast beside it, a bar is in an empty field.
const ARROW = { maxHeight: 34, withShadow: 40, minAspect: 0.5, maxAspect: 0.85, tailShare: 0.25 }; // As systems draw it.
const ARROW_SIDE = { from: 0.1, to: 0.5, minSlope: 0.7, maxSlope: 1.1 }; // Where, down its height, its right side slants.
const ARROW_LEVELS = { shadow: 90, colour: 40, black: 70, white: 40 }; // How far its pixels are from grey, black and white.
const ARROW_SHARES = { maxColoured: 0.35, minStark: 0.25 }; // Of its pixels. The rest are smoothed into the background.

/** Drops the differences that are a text caret or the arrow pointer. Each frame can have one of each. */
export function withoutCursors(regions: readonly Region[], a: Frame, b: Frame): Region[] {
  const rest = [...regions];
  for (const shown of [a, b])
    for (const isCursor of [isCaret, isPointer]) {
      const index = rest.findIndex((region) => isCursor(region, shown, shown === a ? b : a));
      if (index >= 0) rest.splice(index, 1);
    }
  return rest;
}

const scaleOf = (frame: Frame): number => (frame.width > RETINA_WIDTH ? 2 : 1);

/** A thin, even bar. A letter l is one too, but it stops at the baseline and a caret goes below. */
function isCaret(region: Region, shown: Frame, other: Frame): boolean {
  const { width, height } = region;
  const widest = Math.max(2 * scaleOf(shown), Math.min(CARET.maxWidth, height / CARET.slimness));
  if (height < MIN_HEIGHT || height > CARET.maxHeight * scaleOf(shown) || width > widest) return false;
  if (!encloses(whole(shown), grow(region, 1))) return false;
  const column = (x: number): Uint32Array => pixelsOf(crop(shown, { ...region, x, width: 1 }));
  const colour = pixelsOf(crop(shown, region))[0]!;
  const share = (pixels: Uint32Array): number =>
    pixels.filter((pixel) => colourDistance(pixel, colour) <= FAINT_LEVELS).length / pixels.length;
  if (share(pixelsOf(crop(shown, region))) < 1) return false;
  if ([region.x - 1, right(region)].some((x) => share(column(x)) > CONTINUES_SHARE)) return false;

  const beside = intersection(grow(region, 3 * height, 0), whole(other));
  // At the edge of a window, most of what is beside the bar can be wallpaper.
  const ground = pixelsOf(crop(other, region)).at(-1);
  const ink = inkOf(other, beside, ground);
  if (ink.contrast < NO_TEXT_LEVELS) return true;
  const rows = Array.from({ length: ink.height }, (_, y) => ink.strength.subarray(y * ink.width, (y + 1) * ink.width));
  const inked = rows.map((row) => row.filter((level) => level > INK_LEVELS.strong).length);
  // The border of the field runs the whole height, and is no letter.
  const letters = inked.map((amount) => amount - Math.min(...inked));
  const baseline = beside.y + letters.findLastIndex((amount) => amount > BASELINE_SHARE * Math.max(...letters)) + 1;
  return bottom(region) > baseline;
}

/** An arrow, perhaps with a soft shadow around it that blurs its form. */
function isPointer(region: Region, shown: Frame, other: Frame): boolean {
  if (region.height < MIN_HEIGHT || region.height > ARROW.withShadow * scaleOf(shown) || region.width > region.height)
    return false;
  if (isArrow(region, shown, other, FAINT_LEVELS)) return true;
  const pixels = pixelsOf(crop(shown, region));
  const under = pixelsOf(crop(other, region));
  let body: Region | undefined;
  for (let at = 0; at < pixels.length; at++) {
    if (colourDistance(pixels[at]!, under[at]!) <= ARROW_LEVELS.shadow) continue;
    const spot = {
      x: region.x + (at % region.width),
      y: region.y + Math.floor(at / region.width),
      width: 1,
      height: 1,
    };
    if (!body || !encloses(body, spot)) body = union(body ?? spot, spot);
  }
  return !!body && encloses(grow(body, body.height / 3), region) && isArrow(body, shown, other, ARROW_LEVELS.shadow);
}

/** Black and white, with its tip at the top left, a straight left side and a slanting right one. */
function isArrow(region: Region, shown: Frame, other: Frame, threshold: number): boolean {
  const { width, height } = region;
  if (height < MIN_HEIGHT || height > ARROW.maxHeight * scaleOf(shown)) return false;
  if (width < ARROW.minAspect * height || width > ARROW.maxAspect * height) return false;
  const pixels = pixelsOf(crop(shown, region));
  const under = pixelsOf(crop(other, region));
  const slack = 1 + height / 9;
  let changed = 0;
  let coloured = 0;
  let stark = 0;
  for (let y = 0; y < height; y++) {
    const columns = Array.from({ length: width }, (_, x) => x).filter(
      (x) => colourDistance(pixels[y * width + x]!, under[y * width + x]!) > threshold,
    );
    for (const pixel of columns.map((x) => pixels[y * width + x]!)) {
      changed++;
      if (colourDistance(pixel, (pixel & 255) * 0x010101) > ARROW_LEVELS.colour) coloured++;
      if (colourDistance(pixel, 0) < ARROW_LEVELS.black || colourDistance(pixel, 0xffffff) < ARROW_LEVELS.white)
        stark++;
    }
    const first = columns[0] ?? Infinity;
    const last = columns.at(-1) ?? -Infinity;
    const isAskew =
      first > slack || last > ARROW_SIDE.maxSlope * y + slack || last < ARROW_SIDE.minSlope * y - slack / 2;
    if (y > ARROW_SIDE.from * height && y < ARROW_SIDE.to * height && isAskew) return false;
    // The tail, which a plain triangle does not have.
    if (y === height - 1 && first < ARROW.tailShare * width) return false;
  }
  return coloured < ARROW_SHARES.maxColoured * changed && stark > ARROW_SHARES.minStark * changed;
}
