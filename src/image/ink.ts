import { grow, type Region } from '../core/geometry.ts';
import { colourDistance, crop, pixelsOf, type Frame } from './frame.ts';

// Levels are out of 255.
export const INK_LEVELS = { weak: 100, strong: 128 }; // Smoothing leaves the edges of a letter weaker than these.
export const BASELINE_SHARE = 0.3; // Of the fullest row's ink. Rows below the baseline hold less.
const CONTRAST_QUANTILE = 0.98; // A few stray pixels must not set the contrast.
const PALE_LEVELS = 95; // Disabled text stands out less.
const SAME_BACKGROUND_LEVELS = 12; // Within one gradient.
const BADGE = { minPx: 12, minAspect: 0.85, levels: 20, fillShare: 0.4, rimShare: 0.55 }; // Mostly fill, above all at its rim.
const INNER_GROUND = { share: 0.35, ratio: 3, rimShare: 0.15 }; // Of the line, against the frame's colour, and of its rim.
const UNDERLINE = { fromShare: 0.7, minHeights: 1.2, pxPerLevel: 20 }; // Low, longer than a letter, and even.

const SHADOW = { levels: 20, share: 0.04, castShare: 0.7 }; // Dark pixels, most of them just below or after a light one.
const LIKENESS_ROWS = 4; // Ascenders, two halves of the small letters, and descenders.
export const CARET_PX = 3; // Its greatest width, and the least by which it goes below the baseline.

/** A line of text with its colours taken out: 0 is background and 255 the strongest ink. */
export interface InkPicture {
  width: number;
  height: number;
  strength: Uint8Array;
  /** How far the ink stands out from the background, out of 255. */
  contrast: number;
}

export interface Ink extends InkPicture {
  background: number;
  /** The pixel that stands out most. */
  colour: number;
}

/** The frame of a selected cell can run closer around its text than its ground does. That ground is still inside. */
export function groundInside(frame: Frame, line: Region, { background }: Ink): number | undefined {
  const pixels = pixelsOf(crop(frame, line));
  const around = pixelsOf(crop(frame, grow(line, 1)));
  const counts = new Map<number, number>();
  for (const pixel of pixels) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const [ground = 0, amount = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const outside = around.filter((pixel) => pixel === ground).length - amount;
  const isGround =
    amount > INNER_GROUND.share * pixels.length &&
    amount > INNER_GROUND.ratio * (counts.get(background) ?? 0) &&
    outside > INNER_GROUND.rimShare * (around.length - pixels.length);
  return isGround && colourDistance(ground, background) > PALE_LEVELS ? ground : undefined;
}

export function inkOf(frame: Frame, region: Region, ground?: number): Ink {
  const image = crop(frame, region);
  const pixels = pixelsOf(image);
  const surroundings = ground ?? commonestOnBorder(crop(frame, grow(region, 1)));
  const plate = badgeColour(image, surroundings);
  const background = plate ?? surroundings;
  const levels = new Uint8Array(pixels.length);
  for (let index = 0; index < pixels.length; index++)
    if (pixels[index] !== background) levels[index] = inkDistance(pixels[index]!, background);
  if (plate !== undefined) clearOutsideBadge(levels, image.width);
  const contrast = quantileOf(levels, CONTRAST_QUANTILE);
  const strength = new Uint8Array(levels.length);
  for (let index = 0; index < levels.length; index++)
    strength[index] = Math.min(255, (levels[index]! * 255) / Math.max(1, contrast));
  const colour = pixels[levels.indexOf(contrast)] ?? background;
  return { width: image.width, height: image.height, strength, background, contrast, colour };
}

/** As if they were sorted, which would take longer. */
export function quantileOf(levels: Uint8Array, share: number): number {
  const counts = new Int32Array(256);
  for (let index = 0; index < levels.length; index++) counts[levels[index]!]!++;
  let left = Math.floor(levels.length * share);
  return Math.max(
    0,
    counts.findIndex((count) => (left -= count) < 0),
  );
}

export function isPale(frame: Frame, box: Region): boolean {
  const { colour, background } = inkOf(frame, box);
  return colourDistance(colour, background) < PALE_LEVELS;
}

export function isLightOnDark({ colour, background }: Ink): boolean {
  return inkDistance(colour, 0) > inkDistance(background, 0);
}

/** A small badge hugs its text so closely that the two come as one shape. Its fill is then the background. */
function badgeColour(image: Frame, surroundings: number): number | undefined {
  const { width, height } = image;
  if (height < BADGE.minPx || width < BADGE.minAspect * height) return undefined;
  const pixels = pixelsOf(image);
  const fill = pixels[2 * width + (width >> 1)]!;
  if (colourDistance(fill, surroundings) < BADGE.levels) return undefined;
  const share = (stretch: Uint32Array): number => stretch.filter((pixel) => pixel === fill).length / stretch.length;
  const row = (y: number): Uint32Array => pixels.subarray(y * width, (y + 1) * width);
  return share(pixels) > BADGE.fillShare && [2, height - 2].every((y) => share(row(y)) > BADGE.rimShare)
    ? fill
    : undefined;
}

function clearOutsideBadge(levels: Uint8Array, width: number): void {
  for (let start = 0; start < levels.length; start += width) {
    const row = levels.subarray(start, start + width);
    row.fill(0, row.lastIndexOf(0) + 1).fill(0, 0, row.indexOf(0));
  }
}

/** Averages the channels, which undoes the colour fringes of sub-pixel smoothing. */
export function inkDistance(a: number, b: number): number {
  const red = Math.abs((a & 255) - (b & 255));
  const green = Math.abs(((a >>> 8) & 255) - ((b >>> 8) & 255));
  return (3 * red + 5 * green + 2 * Math.abs(((a >>> 16) & 255) - ((b >>> 16) & 255))) / 10;
}

function commonestOnBorder(image: Frame): number {
  const { width, height } = image;
  const pixels = pixelsOf(image);
  const border: number[] = [];
  for (let x = 0; x < width; x++) border.push(pixels[x]!, pixels[(height - 1) * width + x]!);
  for (let y = 0; y < height; y++) border.push(pixels[y * width]!, pixels[y * width + width - 1]!);
  const counts = new Map<number, number>();
  for (const pixel of border) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const favourites = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 4);
  // On a gradient no single colour is common, so neighbours vote too.
  if (favourites.length === 1) return favourites[0]![0];
  const votes = (colour: number): number =>
    border.filter((pixel) => colourDistance(pixel, colour) < SAME_BACKGROUND_LEVELS).length;
  return favourites.map(([colour]) => colour).reduce((a, b) => (votes(b) > votes(a) ? b : a), favourites[0]?.[0] ?? 0);
}

/** PP-OCR takes a link's underline for part of its letters. */
export function withoutUnderline(ink: InkPicture): InkPicture {
  const { width, height } = ink;
  const strength = ink.strength.slice();
  for (let y = Math.floor(UNDERLINE.fromShare * height); y < height; y++) {
    const row = strength.subarray(y * width, (y + 1) * width);
    let isUnderlined = false;
    for (let x = 0, start = 0; x <= width; x++) {
      if (x < width && row[x]! > INK_LEVELS.weak) continue;
      // An underline is of one strength, where feet that run together are not.
      const levels =
        x - start >= UNDERLINE.minHeights * height ? new Set(row.subarray(start + 3, x - 3)).size : Infinity;
      if (levels <= 1 + (x - start) / UNDERLINE.pxPerLevel) isUnderlined = !!row.fill(0, start, x);
      start = x + 1;
    }
    // An underline skips descenders, and the short pieces between them would read as underscores.
    const hangs = (x: number): boolean =>
      [-1, 0, 1].some((off) => strength[(y - 1) * width + x + off]! > INK_LEVELS.weak);
    for (let x = 0; isUnderlined && x < width; x++) if (!hangs(x)) row[x] = 0;
  }
  return { ...ink, strength };
}

/** PP-OCR takes a caret at the end of a line for an l. No letter is an even bar from above all the rest to below the baseline. */
export function withoutCaret(ink: InkPicture): InkPicture {
  const { width, height, strength } = ink;
  const rows = Array.from({ length: height }, (_, y) => strength.subarray(y * width, (y + 1) * width));
  const isBar = (x: number): boolean =>
    rows.slice(1).every((row) => row[x]! > INK_LEVELS.strong && row[x] === rows[1]![x]);
  const from = [width - 3, width - 2, width - 1].find(isBar);
  if (from === undefined || width < height) return ink;
  const inked = rows.map((row) => row.subarray(0, from).filter((level) => level > INK_LEVELS.weak).length);
  const baseline = inked.findLastIndex((amount) => amount > BASELINE_SHARE * Math.max(...inked));
  if (baseline < 0 || inked[0]! + inked[1]! > 0 || baseline > height - CARET_PX) return ink;
  const kept = rows.slice(Math.max(0, inked.findIndex(Boolean) - 1), inked.findLastIndex(Boolean) + 1);
  const cleared = kept.map((row) => Buffer.from(row).fill(0, from));
  return { ...ink, height: kept.length, strength: new Uint8Array(Buffer.concat(cleared)) };
}

/** The correlation of two lines' ink, on a grid so coarse that letters blur: 1 for the same text, and about 0 for another. */
export function profileLikeness(a: InkPicture, b: InkPicture): number {
  const rows = LIKENESS_ROWS;
  const columns = Math.max(LIKENESS_ROWS, Math.round((LIKENESS_ROWS * a.width) / a.height / 2));
  const [first, second] = [a, b].map(({ width, height, strength }) => {
    const sums = new Float32Array(rows * columns);
    const counts = new Float32Array(rows * columns);
    strength.forEach((level, at) => {
      const cell =
        Math.floor((Math.floor(at / width) * rows) / height) * columns + Math.floor(((at % width) * columns) / width);
      sums[cell] = sums[cell]! + level;
      counts[cell] = counts[cell]! + 1;
    });
    const means = sums.map((sum, cell) => sum / Math.max(1, counts[cell]!));
    // All text has more ink in its middle rows, which says nothing of which text it is.
    const ofRow = (cell: number): Float32Array =>
      means.subarray(cell - (cell % columns), cell - (cell % columns) + columns);
    return means.map((mean, cell) => mean - ofRow(cell).reduce((sum, each) => sum + each) / columns);
  }) as [Float32Array, Float32Array];
  const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, each, at) => sum + each * y[at]!, 0);
  return dot(first, second) / Math.sqrt(dot(first, first) * dot(second, second) || 1);
}

/** A title on a bar, or a name on wallpaper, is light with a dark shadow. PP-OCR would take both for ink. */
export function withoutShadow(frame: Frame, line: Region, ink: Ink): Ink {
  const pixels = pixelsOf(crop(frame, line));
  const { width } = ink;
  const ground = inkDistance(ink.background, 0);
  const levels = new Float64Array(pixels.length);
  const dark: number[] = [];
  for (let at = 0; at < pixels.length; at++)
    if ((levels[at] = inkDistance(pixels[at]!, 0) - ground) < -SHADOW.levels) dark.push(at);
  const isLit = (at: number): boolean => (levels[at] ?? 0) > SHADOW.levels;

  const cast = dark.filter((at) => [1, width, width + 1].some((back) => isLit(at - back)));
  if (dark.length < SHADOW.share * levels.length || cast.length < SHADOW.castShare * dark.length) return ink;
  const contrast = levels.reduce((most, level) => Math.max(most, level));
  return { ...ink, contrast, strength: Uint8Array.from(levels, (level) => (255 * Math.max(0, level)) / contrast) };
}
