import { bottom, intersection, right, whole, type Region, type Size } from '../core/geometry.ts';
import { fingerprint } from '../core/names.ts';
import { type Frame } from './frame.ts';

export const TILE_PX = { width: 32, height: 16 }; // About four letters.
const MIX = 0x9e3779b1; // Odd, so that no change of one pixel can leave a hash as it was.
const OTHER_MIX = 0x85ebca6b;

/** A frame in small pieces, row by row, by which parts of it can be known again. */
export interface Tiles extends Size {
  columns: number;
  hashes: Int32Array;
}

const known = new WeakMap<Frame, Tiles>();
export function tilesOf(frame: Frame): Tiles {
  if (!known.has(frame)) known.set(frame, measured(frame));
  return known.get(frame)!;
}

/** For a frame whose tiles have been kept up to date while it was drawn. */
export const setTiles = (frame: Frame, tiles: Tiles): void => void known.set(frame, tiles);

/** With `since`, only the tiles that have been drawn on are gone through. */
export function measured(frame: Frame, since?: { tiles: Tiles; drawn: Iterable<number> }): Tiles {
  const { width, height } = frame;
  const old = since?.tiles;
  const columns = Math.ceil(width / TILE_PX.width);
  const count = columns * Math.ceil(height / TILE_PX.height);
  const tiles = {
    width,
    height,
    columns,
    hashes: old?.hashes.slice() ?? new Int32Array(count),
  };
  const pixels = new Int32Array(frame.data.buffer, frame.data.byteOffset, frame.data.length / 4);
  for (const tile of since?.drawn ?? tiles.hashes.keys()) measure(pixels, tile, tiles);
  return tiles;
}

function measure(pixels: Int32Array, tile: number, { width, height, columns, hashes }: Tiles): void {
  const left = (tile % columns) * TILE_PX.width;
  const top = Math.floor(tile / columns) * TILE_PX.height;
  const across = Math.min(TILE_PX.width, width - left);
  const down = Math.min(TILE_PX.height, height - top);
  let hash = 0;
  for (let y = top; y < top + down; y++)
    for (let at = y * width + left, end = at + across; at < end; at++) {
      const pixel = pixels[at]!;
      hash = Math.imul(hash ^ (hash >>> 15) ^ pixel, MIX);
    }
  hashes[tile] = hash;
}

/** The numbers of the tiles that a region touches. */
export function tilesIn(size: Size, region: Region): number[] {
  const [part, columns, tiles] = [intersection(region, whole(size)), Math.ceil(size.width / TILE_PX.width), []] as [
    Region,
    number,
    number[],
  ];
  for (let row = Math.floor(part.y / TILE_PX.height); row * TILE_PX.height < bottom(part); row++)
    for (let column = Math.floor(part.x / TILE_PX.width); column * TILE_PX.width < right(part); column++)
      tiles.push(row * columns + column);
  return tiles;
}

/** Differs whenever a pixel of that region does. */
export function pixelKey(frame: Frame, region: Region): string {
  const { hashes, columns } = tilesOf(frame);
  const part = intersection(region, whole(frame));
  let first = 0;
  let second = 0;
  for (let row = Math.floor(part.y / TILE_PX.height); row * TILE_PX.height < bottom(part); row++)
    for (let column = Math.floor(part.x / TILE_PX.width); column * TILE_PX.width < right(part); column++) {
      const hash = hashes[row * columns + column]!;
      first = Math.imul(first ^ (first >>> 15) ^ hash, MIX);
      second = Math.imul(second + (second >>> 13) + hash, OTHER_MIX);
    }
  return `${first} ${second}`;
}

const frameKeys = new WeakMap<Frame, string>();

export function frameKey(frame: Frame): string {
  if (!frameKeys.has(frame)) {
    const pixels = fingerprint(new Uint8Array(tilesOf(frame).hashes.buffer), 32);
    const reported = [frame.browser, frame.dialog].flatMap((each) => (each ? ` ${JSON.stringify(each)}` : [])).join('');
    frameKeys.set(frame, `${frame.width}x${frame.height} ${pixels}${reported}`);
  }
  return frameKeys.get(frame)!;
}

/** For JSON.stringify: a frame is written as its key. */
export const withFrameKeys = (_: string, value: unknown): unknown =>
  (value as Partial<Frame> | null)?.data instanceof Uint8Array ? frameKey(value as Frame) : value;
