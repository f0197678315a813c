import sharp, { type Sharp } from 'sharp';
import { DeskhandError, messageOf } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { MAX_SIDE_PX, type Frame } from './frame.ts';

// Its cache would serve a file's old pixels after a rewrite.
sharp.cache(false);

export async function loadImage(source: string | Uint8Array): Promise<Frame> {
  try {
    const image = sharp(source, { limitInputPixels: MAX_SIDE_PX * MAX_SIDE_PX });
    return await toFrame(image.flatten({ background: 'white' }).toColourspace('srgb'));
  } catch (error) {
    const name = typeof source === 'string' ? source : 'The data';
    const remedy = `Give a PNG of at most ${MAX_SIDE_PX}x${MAX_SIDE_PX} pixels.`;
    throw new DeskhandError('BAD_FILE', `${name} cannot be read as an image (${messageOf(error)}). ${remedy}`);
  }
}

export function encodePng(frame: Frame): Promise<Buffer> {
  return fromFrame(frame).removeAlpha().png().toBuffer();
}

export function encodeWebp(frame: Frame, quality: number): Promise<Buffer> {
  return fromFrame(frame).removeAlpha().webp({ quality, effort: 2 }).toBuffer();
}

const PREVIEW = { width: 1024, bytes: 26_000 };

/** A WebP that is legible, and small enough for a report to hold hundreds. */
export async function encodePreview(frame: Frame): Promise<Buffer> {
  let width = Math.min(frame.width, PREVIEW.width);
  for (let quality = 45; ; quality = 30) {
    // Unlike removeAlpha, flatten comes before the resizing, which then has less to do.
    const image = await fromFrame(frame).flatten().resize(width).webp({ quality, effort: 0 }).toBuffer();
    if (image.length <= PREVIEW.bytes) return image;
    width = Math.floor(width * Math.min(0.9, Math.sqrt(PREVIEW.bytes / image.length)));
  }
}

export function withOverlay(frame: Frame, svg: string): Promise<Frame> {
  return toFrame(fromFrame(frame).composite([{ input: Buffer.from(svg) }]));
}

export function resize(frame: Frame, { width, height }: Size): Promise<Frame> {
  return toFrame(fromFrame(frame).removeAlpha().resize(width, height, { fit: 'fill' }));
}

export function scale(frame: Frame, factor: number): Promise<Frame> {
  const side = (length: number): number => Math.max(1, Math.round(length * factor));
  return resize(frame, { width: side(frame.width), height: side(frame.height) });
}

function fromFrame({ data, width, height }: Frame): Sharp {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

async function toFrame(image: Sharp): Promise<Frame> {
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}
