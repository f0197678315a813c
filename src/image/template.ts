import { intersection, overlaps, whole, type Region } from '../core/geometry.ts';
import { colourDistance, pixelsOf, type Frame } from './frame.ts';
import type { Ink } from './ink.ts';

const TOLERANCE_LEVELS = 24; // Of 255. Enough for a colour profile, and too little for a dimmed copy.
const PROBES = 24; // Pixels that are compared first.
const MAX_COPIES = 500; // A flat picture matches everywhere.
const PIXELS_PER_MISS = 2000; // A caret or a pointer may cross a large picture.
const GRID = 10; // Cells a side, on which icons are compared: finer than a stroke is long.
const MAX_SKEW_LOG = 0.16; // Between the proportions of one icon at two sizes.

/** Every place where `template` shows, allowing for a faint shift of colour. A dimmed or altered copy is no match. */
export function findCopies(frame: Frame, template: Frame, within: Region): Region[] {
  const area = intersection(within, whole(frame));
  const screen = pixelsOf(frame);
  const wanted = pixelsOf(template);
  const offsetOf = (index: number): number =>
    Math.floor(index / template.width) * frame.width + (index % template.width);
  // The rarest colours come first, so that nearly every position is ruled out by one comparison.
  const probes = distinctivePixels(wanted).map((index) => ({ offset: offsetOf(index), colour: wanted[index]! }));
  const allowedMisses = Math.floor(wanted.length / PIXELS_PER_MISS);
  const matchesAt = (origin: number): boolean => {
    for (const { offset, colour } of probes)
      if (colourDistance(screen[origin + offset]!, colour) > TOLERANCE_LEVELS) return false;
    let misses = 0;
    for (let index = 0; index < wanted.length && misses <= allowedMisses; index++)
      if (colourDistance(screen[origin + offsetOf(index)]!, wanted[index]!) > TOLERANCE_LEVELS) misses++;
    return misses <= allowedMisses;
  };
  const copies: Region[] = [];
  for (let y = area.y; y + template.height <= area.y + area.height; y++)
    for (let x = area.x; x + template.width <= area.x + area.width; x++) {
      if (!matchesAt(y * frame.width + x)) continue;
      const copy = { x, y, width: template.width, height: template.height };
      if (!copies.some((other) => overlaps(other, copy)) && copies.push(copy) >= MAX_COPIES) return copies;
      x += template.width - 1;
    }
  return copies;
}

function distinctivePixels(pixels: Uint32Array): number[] {
  const stride = Math.max(1, Math.floor(pixels.length / 4000));
  const sampled = Array.from({ length: Math.ceil(pixels.length / stride) }, (_, index) => index * stride);
  sampled.sort((a, b) => colourDistance(pixels[b]!, pixels[0]!) - colourDistance(pixels[a]!, pixels[0]!));
  const spread = (rank: number): number => Math.floor((((rank * 7) % PROBES) * sampled.length) / PROBES);
  return Array.from({ length: PROBES }, (_, rank) => sampled[spread(rank)]!);
}

/** How far apart two icons are in form, from 0 to 1, whatever their size and colours. */
export function formDistance(a: Ink, b: Ink): number {
  const first = coarseForm(a);
  const second = coarseForm(b);
  if (Math.abs(Math.log(first.aspect / second.aspect)) > MAX_SKEW_LOG) return 1;
  const differences = first.cells.map((cell, index) => Math.abs(cell - second.cells[index]!));
  // The largest differences count, not the mean: two icons may differ in one stroke.
  const largest = differences.sort((x, y) => y - x).slice(0, 6);
  return largest.reduce((sum, each) => sum + each / largest.length, 0);
}

/** The ink spread over a small grid that is centred on it and scaled to its spread. */
function coarseForm({ width, strength }: Ink): { cells: number[]; aspect: number } {
  let mass = 1e-9;
  let sumX = 0;
  let sumY = 0;
  let squareX = 0;
  let squareY = 0;
  strength.forEach((ink, index) => {
    const x = index % width;
    const y = Math.floor(index / width);
    mass = mass + ink;
    sumX = sumX + ink * x;
    sumY = sumY + ink * y;
    squareX = squareX + ink * x * x;
    squareY = squareY + ink * y * y;
  });
  const meanX = sumX / mass;
  const meanY = sumY / mass;
  const spreadX = Math.sqrt(squareX / mass - meanX ** 2 + 0.1);
  const spreadY = Math.sqrt(squareY / mass - meanY ** 2 + 0.1);
  const cells = new Array<number>(GRID * GRID).fill(0);
  strength.forEach((ink, index) => {
    if (!ink) return;
    const u = (((index % width) - meanX) / (4.2 * spreadX) + 0.5) * (GRID - 1);
    const v = ((Math.floor(index / width) - meanY) / (4.2 * spreadY) + 0.5) * (GRID - 1);
    for (let row = Math.max(0, Math.floor(v) - 1); row <= Math.min(GRID - 1, v + 2); row++)
      for (let column = Math.max(0, Math.floor(u) - 1); column <= Math.min(GRID - 1, u + 2); column++)
        cells[row * GRID + column]! += ink * Math.exp(-((row - v) ** 2 + (column - u) ** 2) / 0.8);
  });
  const peak = Math.max(1e-9, ...cells);
  return { cells: cells.map((cell) => cell / peak), aspect: spreadX / spreadY };
}
