import { bottom, overlapY, right, union, type Region } from '../core/geometry.ts';

export const TALLEST_TEXT_PX = 110; // Anything taller is a panel or a picture.
const BAND_PX = 16; // Of the index by rows: about one line of text.
const REACH_PX = 12; // Regions further apart, up or down, never belong together.
const MAX_SWEEPS = 8; // Text needs two or three. Only the grain of a photograph needs more.

interface Piece {
  region: Region;
  order: number;
  isJoined: boolean;
}

/** Sweeps left to right, and repeats because a grown region can reach one that its parts could not. */
export function joinRegions(
  regions: Region[],
  belongTogether: (a: Region, b: Region) => boolean,
  sweeps = MAX_SWEEPS,
): Region[] {
  const pieces: Piece[] = [];
  // Each piece is listed under every band of rows that it touches.
  const bands: Piece[][] = [];
  const bandAt = (y: number): number => Math.max(0, Math.floor(y / BAND_PX));
  for (let region of regions.toSorted((a, b) => a.x - b.x)) {
    const near = new Set<Piece>();
    for (let band = bandAt(region.y - REACH_PX); band <= bandAt(bottom(region) + REACH_PX); band++) {
      bands[band] = (bands[band] ?? []).filter(
        (piece) => !piece.isJoined && right(piece.region) + TALLEST_TEXT_PX >= region.x,
      );
      for (const piece of bands[band]!) near.add(piece);
    }
    for (const piece of [...near].sort((a, b) => a.order - b.order)) {
      piece.isJoined = overlapY(piece.region, region) > -REACH_PX && belongTogether(piece.region, region);
      if (piece.isJoined) region = union(piece.region, region);
    }
    const piece = { region, order: pieces.length, isJoined: false };
    pieces.push(piece);
    for (let band = bandAt(region.y); band <= bandAt(bottom(region)); band++) (bands[band] ??= []).push(piece);
  }
  const left = pieces.filter(({ isJoined }) => !isJoined).map(({ region }) => region);
  return left.length < regions.length && sweeps > 1 ? joinRegions(left, belongTogether, sweeps - 1) : left;
}
