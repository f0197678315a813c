import { constants, createInflate, type Inflate } from 'node:zlib';
import { area, type Size } from '../../core/geometry.ts';
import { protocolError, type ByteStream } from './byte-stream.ts';
import type { PixelFormat } from './pixel-format.ts';

const TILE = 64;
/** A run of one pixel takes five bytes at worst, and each tile may have a palette. */
const sizeLimit = (size: Size): number =>
  5 * area(size) + 1024 * Math.ceil(size.width / TILE) * Math.ceil(size.height / TILE) + 1024;

/** All the ZRLE rectangles of a connection are one zlib stream. */
export class ZrleDecoder {
  private inflater: Inflate | undefined;

  /** The rectangle's pixels, as Raw would have sent them. */
  async read(stream: ByteStream, size: Size, format: PixelFormat): Promise<Uint8Array> {
    const limit = sizeLimit(size);
    return decodeTiles(await this.inflate(await stream.counted('a ZRLE rectangle', limit), limit), size, format);
  }

  close(): void {
    this.inflater?.close();
  }

  private inflate(compressed: Buffer, limit: number): Promise<Buffer> {
    const inflater = (this.inflater ??= createInflate({ flush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 }));
    const chunks: Buffer[] = [];
    let length = 0;
    return new Promise<Buffer>((resolve, reject) => {
      const take = (chunk: Buffer): void => {
        chunks.push(chunk);
        if ((length += chunk.length) > limit) inflater.destroy(new Error('it is larger than its rectangle'));
      };
      inflater.removeAllListeners('data').removeAllListeners('error').on('data', take);
      inflater.on('error', (error) => reject(protocolError(`ZRLE data that cannot be unpacked (${error.message})`)));
      // The last chunk can come a tick after the callback.
      inflater.write(compressed, () => setImmediate(() => resolve(Buffer.concat(chunks))));
    });
  }
}

function decodeTiles(data: Buffer, { width, height }: Size, { red, green, blue, depth }: PixelFormat): Uint8Array {
  const pixels = new Uint32Array(width * height);
  const pixelBytes = depth <= 24 ? 3 : 4;
  const shift = pixelBytes === 3 && Math.max(red, green, blue) > 16 ? 8 : 0;
  let at = 0;
  const take = (bytes: number): number => {
    if ((at += bytes) > data.length) throw protocolError('a ZRLE rectangle that ends too soon');
    return data.readUIntLE(at - bytes, bytes);
  };
  const colour = (): number => take(pixelBytes) << shift;
  const runLength = (): number => {
    let length = 1;
    let part = 255;
    while (part === 255) length += part = take(1);
    return length;
  };
  const tile = new Uint32Array(TILE * TILE);
  for (let top = 0; top < height; top += TILE)
    for (let left = 0; left < width; left += TILE) {
      const across = Math.min(TILE, width - left);
      const down = Math.min(TILE, height - top);
      const kind = take(1);
      const count = across * down;
      if ((kind > 16 && kind < 128) || kind === 129) throw protocolError(`a ZRLE tile of unknown kind ${kind}`);
      const palette = Array.from({ length: kind & 127 }, colour);
      if (kind === 0) for (let index = 0; index < count; index++) tile[index] = colour();
      else if (kind === 1) tile.fill(palette[0]!);
      else if (kind <= 16) {
        const bits = kind === 2 ? 1 : kind <= 4 ? 2 : 4;
        for (let y = 0; y < down; y++)
          for (let x = 0, byte = 0; x < across; x++) {
            const used = (x * bits) % 8;
            if (used === 0) byte = take(1);
            tile[y * across + x] = palette[(byte >> (8 - bits - used)) & ((1 << bits) - 1)] ?? 0;
          }
      } else
        for (let index = 0; index < count;) {
          const entry = kind === 128 ? 128 : take(1);
          const value = kind === 128 ? colour() : (palette[entry & 127] ?? 0);
          const length = entry & 128 ? runLength() : 1;
          if (index + length > count) throw protocolError('a ZRLE run that is longer than its tile');
          tile.fill(value, index, (index += length));
        }
      for (let y = 0; y < down; y++) pixels.set(tile.subarray(y * across, (y + 1) * across), (top + y) * width + left);
    }
  return new Uint8Array(pixels.buffer);
}
