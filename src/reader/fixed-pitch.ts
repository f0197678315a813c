import { grow, intersection, right, whole, type Region } from '../core/geometry.ts';
import { colourDistance, pixelsOf, type Frame } from '../image/frame.ts';
import { inkOf } from '../image/ink.ts';

const INK_SHARE = 0.5; // Of the text's contrast.
const BLANK_LEVELS = 12; // Of 255. The border of a cell or a field is stronger.
const MIN_LETTERS = 3; // Any two letters are evenly spaced.
const OFF_PITCH_PX = 1.25; // By which the middle of a letter can miss that of its cell.
const SIGN_HEIGHTS = 0.3; // A colon or a bracket is narrower, and no letter of such a font is.
const REACH_HEIGHTS = 4; // A space and two letters fit in this.

/**
 * Whether a word in a fixed-width font has another word one space away. Such a space is as wide as the gap between two
 * links in other fonts, so only the even pitch of the letters on both sides tells.
 */
export function runsOnAtFixedPitch(frame: Frame, { text, box: word }: { text: string; box: Region }): boolean {
  if (text.length < MIN_LETTERS || !/^[\p{L}\p{N}]+$/u.test(text)) return false;
  const middles = letterMiddlesIn(frame, word, intersection(grow(word, REACH_HEIGHTS * word.height, 0), whole(frame)));
  const own = middles.filter((x) => x >= word.x && x <= right(word));
  if (own.length !== text.length) return false;
  const pitch = (own.at(-1)! - own[0]!) / (own.length - 1);
  const hasLetterIn = (cell: number): boolean =>
    middles.some((x) => Math.abs(x - own[0]! - cell * pitch) <= OFF_PITCH_PX);
  const isBlank = (cell: number): boolean => {
    const width = Math.floor(pitch) - 2;
    const x = Math.round(own[0]! + cell * pitch - width / 2);
    return inkOf(frame, intersection({ ...word, x, width }, whole(frame))).contrast < BLANK_LEVELS;
  };
  const startsWord = (space: number, step: number): boolean =>
    hasLetterIn(space + step) && hasLetterIn(space + 2 * step) && isBlank(space);
  return own.every((_, cell) => hasLetterIn(cell)) && (startsWord(own.length, 1) || startsWord(-1, -1));
}

function letterMiddlesIn(frame: Frame, word: Region, band: Region): number[] {
  const { background, contrast } = inkOf(frame, word);
  const pixels = pixelsOf(frame);
  const rows = Array.from({ length: band.height }, (_, step) => (band.y + step) * frame.width);
  const middles: number[] = [];
  let start: number | undefined;
  for (let x = band.x; x < right(band); x++) {
    const isInked = rows.some((row) => colourDistance(pixels[row + x]!, background) > INK_SHARE * contrast);
    if (!isInked && start !== undefined && x - start > SIGN_HEIGHTS * word.height) middles.push((start + x) / 2);
    start = isInked ? (start ?? x) : undefined;
  }
  return middles;
}
