import { promisify } from 'node:util';
import { brotliCompress, brotliDecompressSync, constants } from 'node:zlib';
import type { Frame } from './frame.ts';

const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

const compress = promisify(brotliCompress);
const packings = new WeakMap<Frame, Promise<Packed>>();
const shelved = new WeakSet<Frame>();

/** A frame's pixels without loss, in about a fortieth of their room. */
export interface Packed {
  bytes: Buffer;
  unpackedLength: number;
}

/** Another thread does the work, once for each frame. */
export function packed(frame: Frame): Promise<Packed> {
  const unpackedLength = 4 * frame.width * frame.height;
  if (!packings.has(frame))
    packings.set(
      frame,
      compress(frame.data, FASTEST).then((bytes) => ({ bytes, unpackedLength })),
    );
  return packings.get(frame)!;
}

/** With room to spare, the pixels come as one chunk, which is not copied again. */
export const unpacked = ({ bytes, unpackedLength }: Packed): Uint8Array => {
  const pixels = brotliDecompressSync(bytes, { chunkSize: unpackedLength + constants.Z_DEFAULT_CHUNK });
  return new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.length);
};

/**
 * For a frame that is kept long and seldom looked at. It stays the same object with the same pixels, so all that is known of
 * it still holds, but its pixels are unpacked when they are asked for.
 */
export async function shelve(frame: Frame): Promise<void> {
  if (shelved.has(frame)) return;
  shelved.add(frame);
  const packing = await packed(frame);
  let inUse = new WeakRef(frame.data);
  Object.defineProperty(frame, 'data', {
    get(): Uint8Array {
      let data = inUse.deref();
      if (!data) inUse = new WeakRef((data = unpacked(packing)));
      return data;
    },
  });
}
