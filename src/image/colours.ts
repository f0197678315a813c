import { area, bottom, centre, grow, right, type Region } from '../core/geometry.ts';
import type { Frame } from './frame.ts';
import { inkDistance, inkOf } from './ink.ts';

const SAMPLES = 600; // Enough to find the commonest colour of a region of any size.
export const GROUND_PX = 4; // From a control to the ground that it stands on.
const GAMMA = 2.2; // Of sRGB, near enough.
const LUMINANCE = { weights: [0.2126, 0.7152, 0.0722], flare: 0.05 }; // As WCAG has them.

const channels = (colour: number): number[] => [colour & 255, (colour >>> 8) & 255, (colour >>> 16) & 255];

/** 0 for a grey, and 255 for a pure colour. */
export const chromaOf = (colour: number): number => Math.max(...channels(colour)) - Math.min(...channels(colour));

export const brightnessOf = (colour: number): number => inkDistance(colour, 0);

const MID_GREY_LEVELS = 128; // Of 255.

export const isLight = (colour: number): boolean => brightnessOf(colour) >= MID_GREY_LEVELS;

/** From 1 to 21. */
export function contrastRatio(a: number, b: number): number {
  const [first = 0, second = 0] = [a, b].map((colour) =>
    channels(colour).reduce((sum, level, at) => sum + LUMINANCE.weights[at]! * (level / 255) ** GAMMA, LUMINANCE.flare),
  );
  return Math.max(first / second, second / first);
}

const within = (at: number, length: number): number => Math.max(0, Math.min(length - 1, Math.floor(at)));

/** Outside the frame, that of the nearest pixel. */
export function colourAt({ data, width, height }: Frame, x: number, y: number): number {
  const at = 4 * (within(y, height) * width + within(x, width));
  return data[at]! | (data[at + 1]! << 8) | (data[at + 2]! << 16);
}

/** The middle one by brightness, which text does not shift and a gradient does not split. */
export function fillOf(frame: Frame, region: Region): number {
  const step = Math.max(1, Math.floor(Math.sqrt(area(region) / SAMPLES)));
  const colours: number[] = [];
  for (let y = region.y; y < bottom(region); y += step)
    for (let x = region.x; x < right(region); x += step) colours.push(colourAt(frame, x, y));
  // Sorting is slow, and a colour that has more than half is in the middle anyway.
  const likely = colours[colours.length >> 1] ?? 0;
  if (2 * colours.filter((colour) => colour === likely).length > colours.length + 1) return likely;
  return colours.sort((a, b) => brightnessOf(a) - brightnessOf(b))[colours.length >> 1] ?? 0;
}

/** What a control stands on, a few pixels from each of its sides. */
export function surroundingsOf(frame: Frame, box: Region): number {
  const outer = grow(box, GROUND_PX);
  const { x, y } = centre(box);
  const spots = [outer.x, x, right(outer)].flatMap((left) => [outer.y, y, bottom(outer)].map((top) => [left, top]));
  const colours = spots.toSpliced(4, 1).map(([left, top]) => colourAt(frame, left!, top!));
  return colours.sort((a, b) => brightnessOf(a) - brightnessOf(b))[4]!;
}

/** The mean colour of a text's strongest pixels, in which the fringes of sub-pixel smoothing cancel. */
export function meanInkOf(frame: Frame, text: Region): number {
  const { strength, width, background } = inkOf(frame, text);
  const sums = [0, 0, 0];
  const ground = channels(background);
  let weight = 0;
  strength.forEach((level, at) => {
    weight += level / 255;
    channels(colourAt(frame, text.x + (at % width), text.y + at / width)).forEach(
      (each, channel) => (sums[channel]! += each - ground[channel]!),
    );
  });
  const [red, green, blue] = sums.map((sum, channel) =>
    Math.max(0, Math.min(255, ground[channel]! + sum / Math.max(1, weight))),
  );
  return red! | (green! << 8) | (blue! << 16);
}
