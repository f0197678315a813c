import { bottom, grow, right, type Region } from '../core/geometry.ts';
import { fingerprint } from '../core/names.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../image/frame.ts';
import {
  groundInside,
  inkOf,
  quantileOf,
  withoutCaret,
  withoutShadow,
  withoutUnderline,
  type Ink,
  type InkPicture,
} from '../image/ink.ts';

const BESIDE = { reachHeights: 0.16, minPx: 2, rowsShare: 0.4, colourShare: 0.35 }; // Where the next letter of a word would be.

const CARET_OVERHANG_PX = 2; // No letter is this much taller and deeper than its neighbours.
const BLANK_SHARE = 0.15; // Of a line's pixels, at the least.

const ownInk = new WeakMap<Region, InkPicture>();
const digests = new WeakMap<Region, string>();

/** For a line whose finder has taken its background away already. */
export function withInk(line: Region, ink: InkPicture): Region {
  ownInk.set(line, ink);
  return line;
}

/** What PP-OCR is shown of a line. */
export const inkOfLine = (frame: Frame, line: Region): InkPicture =>
  withoutUnderline(withoutCaret(ownInk.get(line) ?? withoutShadow(frame, line, inkOnGround(frame, line))));

function inkOnGround(frame: Frame, line: Region): Ink {
  const ink = inkOf(frame, line);
  // Where the background is right, much of the line is blank.
  const ground = quantileOf(ink.strength, BLANK_SHARE) > 0 ? groundInside(frame, line, ink) : undefined;
  return ground === undefined ? ink : inkOf(frame, line, ground);
}

/** Identifies a line of a frame by its exact pixels. */
export function digestOf(frame: Frame, line: Region): string {
  let digest = digests.get(line);
  if (!digest)
    digests.set(line, (digest = `${line.width}x${line.height}-${fingerprint(crop(frame, grow(line, 1)).data, 16)}`));
  return digest;
}

/** Lines with the same key read the same. */
export const readingKey = (frame: Frame, line: Region): string => `${digestOf(frame, line)} ${ownInk.has(line)}`;

/** Whether a letter stands right beside the line, which is then only part of a word: the "250" of "1250". */
export function isCutOn(side: 'left' | 'right', frame: Frame, line: Region): boolean {
  const { colour, background } = inkOf(frame, line);
  const pixels = pixelsOf(frame);
  const near = BESIDE.colourShare * colourDistance(colour, background);
  const isInk = (x: number, y: number): boolean =>
    x >= 0 && x < frame.width && colourDistance(pixels[y * frame.width + x] ?? background, colour) < near;
  const reach = Math.max(BESIDE.minPx, Math.round(BESIDE.reachHeights * line.height));
  const overhang = Math.ceil(line.height / 2);
  const rows = Array.from({ length: line.height }, (_, row) => line.y + row);
  const inside = Array.from({ length: Math.max(0, line.width - 2 * reach) }, (_, step) => line.x + reach + step);
  const lettered = rows.filter((y) => inside.some((x) => isInk(x, y)));
  // A caret can make the line as tall as itself. It still goes on above and below the letters.
  const isCaret = (x: number): boolean =>
    lettered.length > 0 &&
    lettered[0]! - line.y >= CARET_OVERHANG_PX &&
    bottom(line) - lettered.at(-1)! > CARET_OVERHANG_PX &&
    rows.every((y) => isInk(x, y));
  const columns = Array.from({ length: reach }, (_, step) => (side === 'left' ? line.x - 1 - step : right(line) + step))
    // A border or a caret goes on above and below the line.
    .filter((x) => !(isInk(x, line.y - 1) && isInk(x, bottom(line))) && !isInk(x, bottom(line) + overhang))
    .filter((x) => !isCaret(x));
  return rows.filter((y) => columns.some((x) => isInk(x, y))).length >= BESIDE.rowsShare * line.height;
}
