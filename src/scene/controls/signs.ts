import type { Region } from '../../core/geometry.ts';
import { colourAt, fillOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';

/** The pixels of a region that stand out from its fill, cut down to their box. */
export interface Sign extends Region {
  rows: boolean[][];
  /** Out of 255. */
  contrast: number;
}

const INK = { minLevels: 18, share: 0.45 }; // Of the strongest pixel. Smoothing leaves weaker ones around a stroke.

export function signIn(frame: Frame, region: Region, fill = fillOf(frame, region)): Sign | undefined {
  const across = Math.max(0, Math.floor(region.width));
  const down = Math.max(0, Math.floor(region.height));
  const levels = new Uint8Array(across * down);
  let contrast = 0;
  for (let y = 0, at = 0; y < down; y++)
    for (let x = 0; x < across; x++, at++) {
      const colour = colourAt(frame, region.x + x, region.y + y);
      if (colour !== fill) contrast = Math.max(contrast, (levels[at] = colourDistance(colour, fill)));
    }
  if (contrast < INK.minLevels) return undefined;
  const least = INK.share * contrast;
  let start = across;
  let end = 0;
  let top = down;
  let base = 0;
  for (let at = 0; at < levels.length; at++) {
    if (levels[at]! < least) continue;
    start = Math.min(start, at % across);
    end = Math.max(end, (at % across) + 1);
    base = Math.floor(at / across) + 1;
    top = Math.min(top, base - 1);
  }
  const rows: boolean[][] = [];
  for (let y = top; y < base; y++) {
    const row: boolean[] = [];
    for (let x = start; x < end; x++) row.push(levels[y * across + x]! >= least);
    rows.push(row);
  }
  return { x: region.x + start, y: region.y + top, width: end - start, height: base - top, rows, contrast };
}
