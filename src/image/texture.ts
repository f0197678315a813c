import { colourDistance, pixelsOf, type Frame } from './frame.ts';

export const TILE = 64; // Pixels a side.
const SAMPLE_EVERY_PX = 5; // Enough to tell a photograph, at a twenty-fifth of the cost.
const LEAST_FLAT_SHARE = 0.25; // Drawn interfaces are mostly flat, even where they are full of text.
const ON_PHOTOGRAPH_LEVELS = 48; // Of 255. Text that is legible on a photograph stands out by this much.
const MOST_EDGES_SHARE = 0.25; // With more strong edges than this, a tile is noise.

const textures = new WeakMap<Frame, number[][]>();

/**
 * The weakest edge that counts in each tile, row by row. A photograph has edges everywhere, and taking them all for
 * letters would cost seconds.
 */
export function contrastByTile(frame: Frame, minContrast: number): number[][] {
  if (!textures.has(frame)) textures.set(frame, textureOf(frame));
  return textures.get(frame)!.map((row) => row.map((least) => least || minContrast));
}

/** 0 for a tile that is drawn. */
function textureOf(frame: Frame): number[][] {
  const { width, height } = frame;
  const pixels = pixelsOf(frame);
  const inTile = (left: number, top: number): number => {
    let samples = 0;
    let flat = 0;
    let edges = 0;
    for (let y = top; y < Math.min(top + TILE, height - 1); y += SAMPLE_EVERY_PX)
      for (let x = left; x < Math.min(left + TILE, width - 1); x += SAMPLE_EVERY_PX, samples++) {
        const at = y * width + x;
        if (pixels[at] === pixels[at + 1] || pixels[at] === pixels[at + width]) flat++;
        else if (colourDistance(pixels[at]!, pixels[at + 1]!) >= ON_PHOTOGRAPH_LEVELS) edges++;
      }
    if (flat >= LEAST_FLAT_SHARE * samples) return 0;
    return edges > MOST_EDGES_SHARE * samples ? 256 : ON_PHOTOGRAPH_LEVELS;
  };
  return Array.from({ length: Math.ceil(height / TILE) }, (_, row) =>
    Array.from({ length: Math.ceil(width / TILE) }, (__, column) => inTile(column * TILE, row * TILE)),
  );
}
