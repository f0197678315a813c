import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { z } from 'zod';
import { encodePng, loadImage } from '../image/image-file.ts';
import { ROLES } from '../language/target.ts';
import { anchorRecordSchema, type Anchor } from '../scene/targets/anchor.ts';

const text = z.string().optional();
const labelSchema = z.object({
  version: z.literal(1),
  /** A fingerprint of the target that the image was cut for. A target that no longer has it was corrected by a person. */
  target: z.string(),
  /** The same, with its variables filled in. */
  values: z.string(),
  /** For a `looks` target: how to find, with no model, what the navigator pointed at. */
  means: z
    .object({
      text,
      label: text,
      looks: text,
      row: text,
      keyColumn: text,
      column: text,
      near: text,
      leftOf: text,
      rightOf: text,
      above: text,
      below: text,
      role: z.enum(ROLES).optional(),
      nth: z.number().optional(),
      exact: z.boolean().optional(),
      pale: z.boolean().optional(),
      offset: z.object({ x: z.number(), y: z.number() }).optional(),
      textHeight: z.number().positive().optional(),
    })
    .optional(),
  sighting: anchorRecordSchema,
});

export type AnchorLabel = z.infer<typeof labelSchema>;

export interface StoredAnchor extends Anchor {
  label?: AnchorLabel;
}

/** `sameValues` is false when the target's variables now have other values, so that its old pixels say nothing. */
export type Recalled = StoredAnchor & { sameValues?: boolean };

const KEYWORD = 'deskhand';
const HEADER_BYTES = 33; // The signature and the first chunk of a PNG.

/** The label travels inside the PNG, so that the two cannot be merged, copied or deleted apart. */
export async function encodeAnchor(image: Anchor['image'], label: AnchorLabel): Promise<Buffer> {
  const png = await encodePng(image);
  const ascii = JSON.stringify(label).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const body = Buffer.from(`tEXt${KEYWORD}\0${ascii}`, 'latin1');
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(body.length - 4);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return Buffer.concat([png.subarray(0, HEADER_BYTES), chunk, png.subarray(HEADER_BYTES)]);
}

/** An image with no label that this version understands is a plain template. */
export async function decodeAnchor(source: string | Buffer): Promise<StoredAnchor> {
  const image = await loadImage(source);
  const { comments } = await sharp(source).metadata();
  const written = comments?.find(({ keyword }) => keyword === KEYWORD)?.text;
  const label = written ? labelSchema.safeParse(JSON.parse(written)).data : undefined;
  return { image, label, record: label?.sighting };
}
