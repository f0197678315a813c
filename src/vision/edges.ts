import { sameSize } from '../core/geometry.ts';
import { colourDistance, pixelsOf, type Frame } from './frame.ts';
import { contrastByTile, TILE } from './texture.ts';

/** A horizontal stretch of edge pixels; `end` is exclusive. */
export interface EdgeRun {
  y: number;
  start: number;
  end: number;
}

interface Scan {
  frame: Frame;
  tiles: number[][];
  rows: EdgeRun[][];
}

/** By contrast. One frame is mostly like the last, so only the rows that differ are scanned. */
const lastScans = new Map<number, Scan>();

/** Ordered by row, then column. */
export function edgesOf(frame: Frame, minContrast: number): { runs: EdgeRun[]; tiles: number[][] } {
  const last = lastScans.get(minContrast);
  const tiles = contrastByTile(frame, minContrast);
  const isSameBand = tiles.map(
    (band, index) => !!last && sameSize(last.frame, frame) && band.join() === last.tiles[index]!.join(),
  );
  const twoRows = ({ data, width }: Frame, y: number): Uint8Array => data.subarray(4 * width * y, 4 * width * (y + 2));
  const rows = Array.from({ length: frame.height - 1 }, (_, y) => {
    const band = Math.floor(y / TILE);
    const isSame = isSameBand[band] && Buffer.compare(twoRows(frame, y), twoRows(last!.frame, y)) === 0;
    return isSame ? last!.rows[y]! : scanRow(pixelsOf(frame), frame.width, y, tiles[band]!);
  });
  lastScans.set(minContrast, { frame, tiles, rows });
  const runs: EdgeRun[] = [];
  for (const row of rows) runs.push(...row);
  return { runs, tiles };
}

function scanRow(pixels: Uint32Array, width: number, y: number, least: number[]): EdgeRun[] {
  const runs: EdgeRun[] = [];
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
      runs.push({ y, start, end: x });
      start = -1;
    }
  }
  if (start >= 0) runs.push({ y, start, end: width - 1 });
  return runs;
}
