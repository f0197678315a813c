import { colourDistance, pixelsOf, type Frame } from './frame.ts';
import { Recent } from './recent.ts';
import { contrastByTile, TILE } from './texture.ts';
import { pixelKey, TILE_PX } from './tiles.ts';

/** A horizontal stretch of edge pixels; `end` is exclusive. */
export interface EdgeRun {
  y: number;
  start: number;
  end: number;
}

const REMEMBERED_BANDS = 600; // Four screens, at each of three contrasts.

/** One frame is mostly like an earlier one, so only the bands of rows that are new are scanned. Each run is three numbers. */
const bands = new Recent<Uint16Array>(REMEMBERED_BANDS);

/** Ordered by row, then column. */
export function edgesOf(frame: Frame, minContrast: number): { runs: EdgeRun[]; tiles: number[][] } {
  const { width, height } = frame;
  const tiles = contrastByTile(frame, minContrast);
  const runs: EdgeRun[] = [];
  for (let top = 0; top < height - 1; top += TILE_PX.height) {
    const end = Math.min(height - 1, top + TILE_PX.height);
    const least = tiles[Math.floor(top / TILE)]!;
    const pixels = pixelKey(frame, { x: 0, y: top, width, height: end + 1 - top });
    const band = bands.get(`${width} ${top} ${end} ${least.join()} ${pixels}`, () => {
      const numbers: number[] = [];
      for (let y = top; y < end; y++) scanRow(pixelsOf(frame), width, y, least, numbers);
      return new Uint16Array(numbers);
    });
    for (let at = 0; at < band.length; at += 3) runs.push({ y: band[at]!, start: band[at + 1]!, end: band[at + 2]! });
  }
  return { runs, tiles };
}

function scanRow(pixels: Uint32Array, width: number, y: number, least: number[], numbers: number[]): void {
  let start = -1;
  for (let x = 0, at = y * width; x < width - 1; x++, at++) {
    const pixel = pixels[at]!;
    const beside = pixels[at + 1]!;
    const below = pixels[at + width]!;
    const isEdge =
      (pixel !== beside && colourDistance(pixel, beside) >= least[(x / TILE) | 0]!) ||
      (pixel !== below && colourDistance(pixel, below) >= least[(x / TILE) | 0]!);
    if (isEdge) {
      if (start < 0) start = x;
    } else if (start >= 0) {
      numbers.push(y, start, x);
      start = -1;
    }
  }
  if (start >= 0) numbers.push(y, start, width - 1);
}
