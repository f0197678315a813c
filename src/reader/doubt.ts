import { grow, right, union, type Region } from '../core/geometry.ts';
import { literalPattern } from '../core/names.ts';
import { crop, pixelsOf, type Frame } from '../image/frame.ts';
import { INK_LEVELS, inkOf } from '../image/ink.ts';
import { inkOfLine } from './line-ink.ts';
import { wordTexts, type PlacedWord } from './placed-words.ts';
import { aspectsOf, hasUnspacedScript } from './scripts.ts';
import { Phrase, type Span } from './words.ts';

const UNREAD = { percent: 55, minAspect: 1.6, minHeightPx: 10, spaceHeights: 0.45 }; // Less sure than this, and wider than an icon.
const NEARLY = { editsShare: 0.25, surePercent: 80 }; // A reading so close, and less sure than this, may be a misreading.
const NEAR_EDITS_SHARE = 0.34; // Of a text's letters. No other rendering will mend a sure reading that is further off.
const SYMBOL_IN_WORD = /[\u2190-\u21ff\u2300-\u23ff](?=\S*[\p{L}\p{N}])/gu; // Arrows and the signs of keys.
const BULLET = /^[-•·«+]{1,2}$/;
const AGREEMENT = { minLetters: 4, editsShare: 0.2 }; // Two readings of noise do not come out so alike.
/** The mean width of a word's letters, against its line's height. */
const LETTER_ASPECTS = { latin: { min: 0.3, max: 0.95 }, unspaced: { min: 0.65, max: 1.3 } };
/** Text has upright strokes close together all along it, and a row of icons or a piece of a picture has not. */
const STROKES = {
  perHeight: 1.5,
  min: 5,
  gapHeights: 0.5,
  minInkShare: 0.12,
  maxInkShare: 0.7,
  rows: [0.45, 0.55, 0.65],
};

const SPACES = { minHeights: 0.22, share: 0.24 }; // More of a toolbar than this is the space between its icons.
const MIRRORED_SHARE = 0.9; // Of a line's ink. Bold words reach 0.75.
const COLOURS = { rimShare: 0.15, faintLevels: 40, flatShare: 0.3, offShare: 0.17, otherShare: 0.08 }; // Off by this share of the contrast, a pixel has a third colour.

type Part = { box: Region; line: Region; text?: string };

export function isNear(words: readonly PlacedWord[], phrase: Phrase): boolean {
  const edits = phrase.nearest(wordTexts(words))?.edits ?? Infinity;
  return edits <= Math.max(1, Math.ceil(phrase.length * NEAR_EDITS_SHARE));
}

/** Where a reading that does not spell the phrase is too unsure to rule it out. `others` are readings of the same lines. */
export function doubtIn(
  frame: Frame,
  words: readonly PlacedWord[],
  phrase: Phrase,
  others: PlacedWord[][] = [],
): Region | undefined {
  const near = phrase.nearest(wordTexts(words));
  const boxOf = ({ first, last }: Span): Region =>
    words
      .slice(first, last + 1)
      .map((word) => word.box)
      .reduce(union);
  // A symbol such as that of a key comes out as any one or two signs, and with confidence.
  if (near && near.edits <= 2 * (phrase.text.match(SYMBOL_IN_WORD)?.length ?? -1)) return boxOf(near.span);
  if (near && near.edits <= Math.max(1, NEARLY.editsShare * phrase.length) && 2 * near.edits < phrase.length) {
    const nearly = words.slice(near.span.first, near.span.last + 1);
    // For a target, a second reading will do to tell a neighbour from a twin.
    const isConfirmed = (text: string): boolean =>
      phrase.strictness === 'label' && others.some((other) => wordTexts(other).includes(text));
    const isUnsure = ({ text, confidence }: PlacedWord): boolean =>
      confidence < NEARLY.surePercent && !BULLET.test(text) && !isConfirmed(text);
    if (nearly.some(isUnsure) && canHold(boxOf(near.span), phrase)) return boxOf(near.span);
  }
  return unreadStretch(frame, partsOf(words, others), phrase);
}

/** The words that were read, and the runs of those that were not. */
function partsOf(words: readonly PlacedWord[], others: PlacedWord[][]): Part[] {
  const isAgreed = (text: string): boolean => {
    const own = new Phrase(text, 'lookalike');
    const isIn = (other: PlacedWord[]): boolean =>
      (own.nearest(wordTexts(other))?.edits ?? Infinity) <= AGREEMENT.editsShare * own.length;
    return own.length >= AGREEMENT.minLetters && others.some(isIn);
  };
  const parts: Part[] = [];
  for (const { text, confidence, box, line } of words) {
    const last = parts.at(-1);
    const follows =
      last?.line === line && last.text === undefined && box.x - right(last.box) <= UNREAD.spaceHeights * box.height;
    if (confidence >= UNREAD.percent || isAgreed(text)) parts.push({ box, line, text });
    else if (follows) last.box = union(last.box, box);
    else parts.push({ box, line });
  }
  return parts;
}

/** Each unread run stands for any letters that would fit in it. The words around it must be those of the phrase. */
function unreadStretch(frame: Frame, parts: Part[], phrase: Phrase): Region | undefined {
  const unread = parts.filter((part) => part.text === undefined && looksLikeText(frame, part));
  const wanted = phrase.spelling().replaceAll(' ', '');
  const aspects = LETTER_ASPECTS[hasUnspacedScript(wanted) ? 'unspaced' : 'latin'];
  for (let first = 0; first < parts.length && unread.length > 0; first++)
    for (let last = first; last < parts.length && last - first < phrase.length; last++) {
      const stretch = parts.slice(first, last + 1);
      if (!stretch.some((part) => unread.includes(part))) continue;
      const pattern = stretch.map((part, at) => {
        const {
          box: { width, height },
          text,
        } = part;
        if (text !== undefined) return literalPattern(phrase.spelling(text).replaceAll(' ', ''));
        // The phrase may begin or end in the middle of a run.
        const fewest = at === 0 || at === stretch.length - 1 ? 1 : Math.floor(width / height / aspects.max);
        return `.{${fewest},${Math.max(fewest, Math.ceil(width / height / aspects.min))}}`;
      });
      const box = stretch.map((part) => part.box).reduce(union);
      if (canHold(box, phrase) && new RegExp(`^${pattern.join('')}$`).test(wanted)) return box;
    }
  return undefined;
}

export function looksLikeText(frame: Frame, { box, line }: Part): boolean {
  if (box.width < UNREAD.minAspect * box.height || box.height < UNREAD.minHeightPx) return false;
  const { width, height, strength, contrast } = inkOfLine(frame, line);
  const [from = 0, to = 0] = [box.x, right(box)].map((x) =>
    Math.min(width, Math.round(((x - line.x) * width) / line.width)),
  );
  const isInk = (x: number, y: number): boolean => strength[y * width + x]! > INK_LEVELS.strong;
  let strokes = 0;
  let inked = 0;
  const gaps = [0];
  for (let x = from; x < to; x++) {
    const before = inked;
    for (let y = 0; y < height; y++) inked += +isInk(x, y);
    gaps.push(inked > before ? 0 : gaps.pop()! + 1);
    for (const y of STROKES.rows.map((share) => Math.floor(share * height)))
      if (isInk(x, y) && (x === from || !isInk(x - 1, y))) strokes += 1 / STROKES.rows.length;
  }

  const spaces = gaps.filter((gap) => gap > SPACES.minHeights * height);
  if (spaces.reduce((sum, gap) => sum + gap, 0) > SPACES.share * (to - from)) return false;
  const share = inked / ((to - from) * height);
  const isDense = strokes >= Math.max(STROKES.min, (STROKES.perHeight * (to - from)) / height);
  return (
    isDense &&
    hasTwoColours(frame, box, contrast) &&
    Math.max(...spaces) <= STROKES.gapHeights * height + 1 &&
    share >= STROKES.minInkShare &&
    share <= STROKES.maxInkShare
  );
}

/** A row of arrows or bars is its own mirror image, and no word is. */
export function isSymmetric(frame: Frame, line: Region): boolean {
  const { width, strength } = inkOfLine(frame, line);
  const spots = [...strength.keys()].filter((at) => strength[at]! > INK_LEVELS.strong);
  const twiceAxis = Math.round((2 * spots.reduce((sum, at) => sum + (at % width), 0)) / spots.length);
  const mirrored = (off: number): number =>
    spots.filter((at) => strength[at + twiceAxis + off - 2 * (at % width)]! > INK_LEVELS.strong).length;
  return Math.max(...[-1, 0, 1].map(mirrored)) > MIRRORED_SHARE * spots.length;
}

/** Text is one colour, smoothed into another. Icons have more, and a photograph has no even background. */
function hasTwoColours(frame: Frame, box: Region, contrast: number): boolean {
  // A border can run along its top or bottom.
  const middle = grow(box, 0, -Math.floor(box.height * COLOURS.rimShare));
  const { colour, background } = inkOf(frame, middle);
  const pixels = pixelsOf(crop(frame, middle));
  const shareOf = (holds: (pixel: number, at: number) => boolean): number =>
    pixels.filter(holds).length / pixels.length;
  if (contrast < COLOURS.faintLevels) return shareOf((pixel) => pixel === background) >= COLOURS.flatShare;
  const fromBackground = (pixel: number | undefined, shift: number): number =>
    (((pixel ?? background) >>> shift) & 255) - ((background >>> shift) & 255);
  const length = Math.hypot(...[0, 8, 16].map((shift) => fromBackground(colour, shift)));
  const isOther = (pixel: number, at: number): boolean => {
    let along = 0;
    let squares = 0;
    for (let channel = 0; channel <= 2; channel++) {
      const shift = 8 * channel;
      // Three pixels together cancel the colour fringes of sub-pixel smoothing.
      const own =
        (fromBackground(pixels[at - 1], shift) + fromBackground(pixel, shift) + fromBackground(pixels[at + 1], shift)) /
        3;
      along += (own * fromBackground(colour, shift)) / length;
      squares += own * own;
    }
    return squares - Math.max(0, along) ** 2 > (COLOURS.offShare * length) ** 2;
  };
  return shareOf(isOther) <= COLOURS.otherShare;
}

const canHold = ({ width, height }: Region, phrase: Phrase): boolean => width >= aspectsOf(phrase.text).min * height;
