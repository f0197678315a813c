import { area, encloses, formatRegion, whole, type Point, type Region, type Size } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { protocolError, type ByteStream } from './byte-stream.ts';
import { checkedSize } from './handshake.ts';
import { toRgba, type PixelFormat } from './pixel-format.ts';
import type { ZrleDecoder } from './zrle.ts';

export const ENCODING = { raw: 0, copyRect: 1, zrle: 16, desktopSize: -223, lastRect: -224, cursor: -239 };

export type Change =
  | { kind: 'pixels'; at: Point; image: Frame }
  | { kind: 'copy'; from: Point; to: Region }
  | { kind: 'resize'; size: Size };

const MESSAGE = { update: 0, colourMap: 1, bell: 2, cutText: 3 };
const MAX_CUT_TEXT_BYTES = 16 * 2 ** 20; // More is a broken stream, not a clipboard.
const MAX_CURSOR_PX = 1024; // No system draws a larger pointer.
const MAX_SCREENS_PER_UPDATE = 8; // Bounds the memory that one update can take.

/** Reads the message that begins with `type`. Only an update yields changes; the others are read and dropped. */
export async function readMessage(
  stream: ByteStream,
  type: number,
  size: Size,
  format: PixelFormat,
  zrle: ZrleDecoder,
): Promise<Change[] | undefined> {
  switch (type) {
    case MESSAGE.update:
      return readUpdate(stream, size, format, zrle);
    case MESSAGE.colourMap:
      await stream.read(6 * (await stream.read(5)).readUInt16BE(3));
      return undefined;
    case MESSAGE.bell:
      return undefined;
    case MESSAGE.cutText:
      await stream.read(3);
      await stream.counted('clipboard text', MAX_CUT_TEXT_BYTES);
      return undefined;
    default:
      // RFB has no framing, so nothing after an unknown message can be understood.
      throw protocolError(`a message of unknown type ${type}`);
  }
}

async function readUpdate(stream: ByteStream, size: Size, format: PixelFormat, zrle: ZrleDecoder): Promise<Change[]> {
  const changes: Change[] = [];
  let pixelsRead = 0;
  for (let left = (await stream.read(3)).readUInt16BE(1); left > 0; left--) {
    const header = await stream.read(12);
    const [x = 0, y = 0, width = 0, height = 0] = [0, 2, 4, 6].map((at) => header.readUInt16BE(at));
    const region = { x, y, width, height };
    const encoding = header.readInt32BE(8);
    if (encoding === ENCODING.lastRect) break;
    if (encoding === ENCODING.raw || encoding === ENCODING.zrle) {
      requireOnScreen(region, size);
      if ((pixelsRead += area(region)) > MAX_SCREENS_PER_UPDATE * area(size))
        throw protocolError(`an update larger than ${MAX_SCREENS_PER_UPDATE} screens`);
      // Raw pixels are converted as they arrive, while the server sends the next.
      const data =
        encoding === ENCODING.raw
          ? await stream.read(4 * area(region), (bytes, start, end) =>
              toRgba(bytes.subarray(start & ~3, end & ~3), format),
            )
          : toRgba(await zrle.read(stream, region, format), format);
      changes.push({ kind: 'pixels', at: { x, y }, image: { width, height, data } });
    } else if (encoding === ENCODING.copyRect) {
      const source = await stream.read(4);
      const from = { x: source.readUInt16BE(0), y: source.readUInt16BE(2) };
      requireOnScreen(region, size);
      requireOnScreen({ ...region, ...from }, size);
      changes.push({ kind: 'copy', from, to: region });
    } else if (encoding === ENCODING.desktopSize) {
      size = checkedSize({ width, height });
      changes.push({ kind: 'resize', size });
    } else if (encoding === ENCODING.cursor) {
      // The shape is asked for only so that the server leaves the pointer out of the picture.
      if (Math.max(width, height) > MAX_CURSOR_PX) throw protocolError(`a cursor of ${width}x${height} pixels`);
      await stream.read(4 * area(region) + Math.ceil(width / 8) * height);
    } else throw protocolError(`a rectangle in encoding ${encoding}, which was not offered`);
  }
  return changes;
}

function requireOnScreen(region: Region, size: Size): void {
  if (!encloses(whole(size), region))
    throw protocolError(`the rectangle ${formatRegion(region)}, outside its ${size.width}x${size.height} screen`);
}
