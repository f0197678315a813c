import { bottom, centre, overlapX, right, type Region } from '../core/geometry.ts';
import type { InkPicture } from '../image/ink.ts';
import { glyphsOf } from './glyphs.ts';
import type { Word } from './ocr.ts';
import { isSure } from './reader.ts';

// Sizes are in heights of the glyph, and ink is in pixels of full strength.
const MIN_HEIGHT_PX = 8; // A smaller 1 has no flag to speak of.
const FLAG = { reach: 0.14, dropPx: 0.1, depth: 0.08, until: 0.45 }; // It hangs to the left and down, where a serif of an l is short or level.
const BARE = { from: 0.52, until: 0.8, inkPx: 0.45 }; // Rows in which nothing stands beside the stem.
const FAINT_LEVELS = 70; // Of 255. The tip of a flag is thin.
const GAP_HEIGHTS = 0.6; // As wide as a space.

type Read = (ink: InkPicture) => Promise<Word[]>;

/**
 * After a letter, the recogniser takes a 1 for an l or leaves it out: "Sheet1" reads as "Sheetl" or "Sheet". So a word
 * with more ones in its ink than in its text is read again, with a space before them.
 */
export async function withOnes(words: readonly Word[], ink: InkPicture, read: Read): Promise<Word[]> {
  const glyphs = words.some(({ text }) => /\p{L}/u.test(text)) ? glyphsOf(ink) : [];
  const mended: Word[] = [];
  for (const [at, word] of words.entries()) {
    // A 1 that was left out lies past the word's end.
    const end = Math.min(words[at + 1]?.start ?? Infinity, word.end + GAP_HEIGHTS * ink.height);
    const own = glyphs.filter((glyph) => centre(glyph).x >= word.start && centre(glyph).x < end);
    mended.push(/\p{L}/u.test(word.text) ? await readAgain(word, own, ink, read) : word);
  }
  return mended;
}

async function readAgain(word: Word, own: readonly Region[], ink: InkPicture, read: Read): Promise<Word> {
  const ones = own.filter((glyph) => isOne(glyph, ink, own));
  const starts = ones.filter((one) => {
    const before = own[own.indexOf(one) - 1];
    return before && !ones.includes(before) && one.x - right(before) < GAP_HEIGHTS * one.height;
  });
  if (starts.length === 0 || ones.length <= onesIn(word.text)) return word;
  const cuts = [own[0]!.x, ...starts.map(({ x }) => x), Math.max(...own.map(right))];
  const parts = await read(spacedAt(ink, cuts, Math.ceil(GAP_HEIGHTS * starts[0]!.height)));
  const texts = parts.map(({ text }, at) =>
    at === 0 ? text : text.replace(/^[1lIi|\]!]+/, (run) => '1'.repeat(run.length)),
  );
  // The recogniser may see nothing in a last 1 that stands alone.
  const wasSure = texts.join('') === word.text && isSure(word);
  if (texts.length === starts.length && starts.at(-1) === own.at(-1) && !wasSure) texts.push('1');
  const isMended =
    texts.length === cuts.length - 1 &&
    texts.slice(1).every((text) => text.startsWith('1')) &&
    onesIn(texts.join('')) === ones.length;
  if (!isMended) return { ...word, confidence: 0 };
  const confidence = Math.min(
    ...parts.filter(({ text }, at) => at === 0 || text.length > 1).map((part) => part.confidence),
  );
  return { text: texts.join(''), start: word.start, end: Math.max(word.end, cuts.at(-1)!), confidence };
}

const onesIn = (text: string): number => text.split('1').length - 1;

function isOne(glyph: Region, { width, strength }: InkPicture, all: readonly Region[]): boolean {
  const { height } = glyph;
  // The lower part of an i has a dot above it.
  if (
    height < MIN_HEIGHT_PX ||
    glyph.width < 2 ||
    all.some((other) => bottom(other) <= glyph.y && overlapX(other, glyph) > 0)
  )
    return false;
  const columns = Array.from({ length: glyph.width }, (_, x) => x);
  const rows = Array.from({ length: height }, (_, y) => y);
  const level = (x: number, y: number): number => strength[(glyph.y + y) * width + glyph.x + x]!;
  const between = (from: number, until: number): number[] =>
    rows.filter((y) => y + 1 / 2 >= from * height && y + 1 / 2 <= until * height);
  const flag = between(0, FLAG.until);
  const bare = between(BARE.from, BARE.until);
  const inkIn = (xs: number[], ys: number[], weigh: (x: number, y: number) => number = () => 1): number =>
    ys.reduce((sum, y) => xs.reduce((part, x) => part + (weigh(x, y) * level(x, y)) / 255, sum), 0);
  const middle = inkIn(columns, bare, (x) => x + 1 / 2) / inkIn(columns, bare);
  const half = inkIn(columns, bare) / bare.length / 2;
  const before = columns.filter((x) => x + 1 < middle - half);
  const after = columns.filter((x) => x > middle + half);
  const stem = columns.filter((x) => !before.includes(x) && !after.includes(x));
  const isBare =
    [...flag, ...bare].every((y) => inkIn(after, [y]) < BARE.inkPx && inkIn(stem, [y]) > BARE.inkPx) &&
    bare.every((y) => inkIn(before, [y]) < BARE.inkPx);
  const strongest = (x: number): number => Math.max(...flag.map((y) => level(x, y)));
  const tip = before.find((x) => strongest(x) > FAINT_LEVELS);
  if (!isBare || tip === undefined) return false;
  const depthOf = (x: number): number => inkIn([x], flag, (_, y) => y) / inkIn([x], flag);
  const reach = middle - half - (tip + 1 - strongest(tip) / 255);
  const drop = Math.max(depthOf(tip) - depthOf(Math.max(tip + 1, before.at(-1)!)), depthOf(tip) - FLAG.depth * height);
  // Hinting can make the flag level, as that of an l in a typewriter face. But a digit is lower than an h or a d.
  const isLow = all.some(
    (other) => other.y < glyph.y && bottom(other) === bottom(glyph) && other.width > glyph.height / 2,
  );
  return reach >= FLAG.reach * height && (drop >= FLAG.dropPx || isLow);
}

/** The columns from the first cut to the last, with a gap at each cut between them. */
function spacedAt(ink: InkPicture, cuts: readonly number[], gapPx: number): InkPicture {
  const width = cuts.at(-1)! - cuts[0]! + (cuts.length - 2) * gapPx;
  const strength = new Uint8Array(width * ink.height);
  for (let y = 0; y < ink.height; y++)
    for (const [at, from] of cuts.slice(0, -1).entries())
      strength.set(
        ink.strength.subarray(y * ink.width + from, y * ink.width + cuts[at + 1]!),
        y * width + from - cuts[0]! + at * gapPx,
      );
  return { ...ink, width, strength };
}
