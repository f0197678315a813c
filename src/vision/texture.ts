import { colourDistance, pixelsOf, type Frame } from './frame.ts';

export const TILE = 64;

const SAMPLE_EVERY = 5;
/** Drawn interfaces are mostly flat, even where they are full of text. */
const LEAST_FLAT = 0.25;
/** Text that is legible on a photograph stands out from it by this much. */
const ON_PHOTOGRAPH = 48;
const MOST_EDGES = 0.25;

/**
 * The weakest edge that counts in each tile, row by row. A photograph has edges everywhere, and taking them all for
 * letters would cost seconds.
 */
export function contrastByTile(frame: Frame, minContrast: number): number[][] {
  const { width, height } = frame;
  const pixels = pixelsOf(frame);
  const inTile = (left: number, top: number): number => {
    let [samples, flat, edges] = [0, 0, 0];
    for (let y = top; y < Math.min(top + TILE, height - 1); y += SAMPLE_EVERY)
      for (let x = left; x < Math.min(left + TILE, width - 1); x += SAMPLE_EVERY, samples++) {
        const at = y * width + x;
        if (pixels[at] === pixels[at + 1] || pixels[at] === pixels[at + width]) flat++;
        else if (colourDistance(pixels[at]!, pixels[at + 1]!) >= ON_PHOTOGRAPH) edges++;
      }
    if (flat >= LEAST_FLAT * samples) return minContrast;
    return edges > MOST_EDGES * samples ? 256 : ON_PHOTOGRAPH;
  };
  return Array.from({ length: Math.ceil(height / TILE) }, (_, row) =>
    Array.from({ length: Math.ceil(width / TILE) }, (__, column) => inTile(column * TILE, row * TILE)),
  );
}
