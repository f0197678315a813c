import { OPAQUE } from '../../image/frame.ts';
import { fromBgrx } from './bgrx.ts';

/** Where each 8-bit channel sits in a 32-bit pixel that is read as little-endian. */
export interface PixelFormat {
  red: number;
  green: number;
  blue: number;
  depth: number;
}

export const BGRX: PixelFormat = { red: 16, green: 8, blue: 0, depth: 24 };

/** Undefined for a format that is not 32-bit true colour, which the server must then be asked to change. */
export function parsePixelFormat(bytes: Buffer): PixelFormat | undefined {
  const [bitsPerPixel, depth = 0, bigEndian, trueColour] = bytes;
  const shifts = [...bytes.subarray(10, 13)];
  const usable = bitsPerPixel === 32 && trueColour && [4, 6, 8].every((at) => bytes.readUInt16BE(at) === 255);
  if (!usable || shifts.some((shift) => shift % 8 !== 0 || shift > 24)) return undefined;
  const [red = 0, green = 0, blue = 0] = shifts.map((shift) => (bigEndian ? 24 - shift : shift));
  return { red, green, blue, depth };
}

/** Converts in place. */
export function toRgba(bytes: Uint8Array, { red, green, blue }: PixelFormat): Uint8Array {
  if (red === BGRX.red && green === BGRX.green && blue === BGRX.blue) return fromBgrx(bytes);
  const pixels = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  for (let index = 0; index < pixels.length; index++) {
    const pixel = pixels[index]!;
    pixels[index] = ((pixel >> red) & 255) | (((pixel >> green) & 255) << 8) | (((pixel >> blue) & 255) << 16) | OPAQUE;
  }
  return bytes;
}
