import { bottom, centre, overlapX, right, type Region } from '../core/geometry.ts';
import type { EdgeRun } from '../image/edges.ts';
import type { InkPicture } from '../image/ink.ts';
import { connect, density, type Shape } from '../image/shapes.ts';
import type { Word } from './ocr.ts';

// Sizes are in heights of a digit.
const INK_LEVELS = 110; // Of 255. Small letters come apart at this level, and a dot is still there.
const TALL_SHARE = 0.65; // Of the tallest glyph in a word.
const POINT = { height: 0.5, width: 0.42, lift: 0.32, commaDepth: 0.14, reach: 0.45 }; // A decimal point or comma.
const MINUS = { height: 0.3, aspect: 1.4, from: 0.25, to: 0.75, reach: 0.4 }; // Flat, and half way up.
export const DIGIT_ADVANCE = 0.76; // For counting digits that touch each other.
const BAR = { width: 0.27, density: 0.8 }; // An I or an l. A 1 has a flag.
const SIGN = { minPx: 6, minAspect: 0.7, maxAspect: 1.6, apart: 0.25, offStroke: 0.2, onStrokes: 0.93 }; // Against its own size.
/** Stands for a character that is there but was not read. It matches nothing. */
export const UNREAD = '\uFFFD';

/** The strokes of each sign, as lines across a square of side 1. */
const SIGNS = {
  '✓': [
    [0.03, 0.56, 0.34, 0.93],
    [0.34, 0.93, 0.95, 0.05],
  ],
  '×': [
    [0.05, 0.05, 0.95, 0.95],
    [0.05, 0.95, 0.95, 0.05],
  ],
};

/** A recogniser is weakest on the smallest marks, and those decide what a number is. So they are taken from the ink. */
export function withMarksFromInk(read: readonly Word[], ink: InkPicture): Word[] {
  if (!read.some(({ text }) => /\d/.test(text))) return [...read];
  const glyphs = glyphsOf(ink);
  const words: Word[] = [];
  for (const word of read) {
    const last = words.at(-1);
    const joined = last && {
      ...word,
      text: last.text + word.text,
      start: last.start,
      confidence: Math.min(last.confidence, word.confidence),
    };
    const isSplitAtPoint = (point: Region): boolean =>
      point.x >= last!.end - point.width - 1 && point.x <= word.start + 1;
    if (
      joined &&
      /\d[.,]? \d/.test(`${last.text.slice(-2)} ${word.text[0]}`) &&
      measure(joined, glyphs)?.points.some(isSplitAtPoint)
    )
      words[words.length - 1] = joined;
    else words.push(word);
  }
  return words.map((word, index) => {
    const measured = /\d/.test(word.text) && measure(word, glyphs);
    if (!measured) return word;
    const unclaimed = glyphs.filter((glyph) => centre(glyph).x > (words[index - 1]?.end ?? -1));
    const text = withMinus(withBars(withPoints(word.text, measured), measured), measured, unclaimed);
    return { ...word, text, confidence: text.includes(UNREAD) ? 0 : word.confidence };
  });
}

/** No recogniser here knows a tick from a v, so a glyph that stands alone is compared with the two signs. */
export function withTicksAndCrosses(read: readonly Word[], ink: InkPicture): Word[] {
  if (read.length > 0 && read.every(({ text }) => text.length > 2)) return [...read];
  const glyphs = glyphsOf(ink).filter(({ height }) => height >= SIGN.minPx / 2);
  let words = [...read];
  for (const glyph of glyphs) {
    const isAlone = glyphs.every((other) => other === glyph || -overlapX(other, glyph) > SIGN.apart * glyph.height);
    const sign = isAlone ? signOf(glyph) : undefined;
    const own = words.filter(({ start, end }) => start < right(glyph) && end > glyph.x);
    if (!sign || own.some(({ text }) => text.length > 2 || (sign === '×' && /^x$/i.test(text)))) continue;
    words = [
      ...words.filter((word) => !own.includes(word)),
      { text: sign, start: glyph.x, end: right(glyph), confidence: 100 },
    ];
  }
  return words.sort((a, b) => a.start - b.start);
}

interface Measured {
  tall: Shape[];
  height: number;
  baseline: number;
  /** Those between two tall glyphs, from the left. */
  points: Shape[];
}

function measure({ start, end }: Word, glyphs: readonly Shape[]): Measured | undefined {
  const own = glyphs.filter((glyph) => centre(glyph).x >= start - 1 && centre(glyph).x <= end + 1);
  const tall = own.filter(({ height }) => height >= TALL_SHARE * Math.max(...own.map((each) => each.height)));
  if (tall.length === 0) return undefined;
  const height = median(tall.map((each) => each.height));
  const baseline = median(tall.map(bottom));
  const isBetween = (point: Region): boolean =>
    [-1, 1].every((side) =>
      tall.some(
        (each) => side * (centre(each).x - centre(point).x) > 0 && -overlapX(each, point) <= POINT.reach * height,
      ),
    );
  const points = own
    .filter((each) => each.height <= POINT.height * height && each.width <= POINT.width * height)
    .filter(
      (each) =>
        each.y >= baseline - POINT.lift * height && each.y < baseline && bottom(each) >= baseline && isBetween(each),
    )
    // The lower dot of a colon has another above it.
    .filter((each) => !own.some((other) => other !== each && !tall.includes(other) && overlapX(other, each) > 0));
  return { tall, height, baseline, points };
}

function withPoints(text: string, { tall, height, baseline, points }: Measured): string {
  const signOfPoint = (point: Region, read = '.'): string => {
    const depth = bottom(point) - baseline;
    return depth >= POINT.commaDepth * height
      ? ','
      : depth <= 0 && point.height <= point.width + 1 && height > SIGN.minPx * 2
        ? '.'
        : read;
  };
  const inner = /(?<=[\p{L}\d])[.,](?=[\p{L}\d])/gu;
  const read = text.match(inner) ?? [];
  let next = 0;
  if (read.length === points.length) return text.replace(inner, (sign) => signOfPoint(points[next++]!, sign));
  // A point that touches a digit is no glyph of its own, so only a missing one can be told.
  if (read.length > points.length || !/^-?\p{Sc}?\d[\d.,]*\d%?$/u.test(text)) return text;
  const signs = [...text.replace(/^-|[.,]/g, '')];
  const countIn = (glyphs: Region[]): number =>
    glyphs.reduce((sum, { width }) => sum + Math.max(1, Math.round(width / (DIGIT_ADVANCE * height))), 0);
  if (countIn(tall) !== signs.length) return text.replace(/(?<=\d)(?=[\d.,])/, UNREAD);
  for (const point of points.toReversed())
    signs.splice(countIn(tall.filter((each) => centre(each).x < centre(point).x)), 0, signOfPoint(point));
  return (text.startsWith('-') ? '-' : '') + signs.join('');
}

function withMinus(text: string, { tall: [first], height, baseline }: Measured, glyphs: readonly Shape[]): string {
  const isMinus = (glyph: Shape): boolean =>
    glyph.height <= MINUS.height * height &&
    glyph.width >= MINUS.aspect * glyph.height &&
    baseline - centre(glyph).y >= MINUS.from * height &&
    baseline - centre(glyph).y <= MINUS.to * height &&
    right(glyph) <= first!.x &&
    first!.x - right(glyph) <= MINUS.reach * height;
  return /^[~_]?\p{Sc}?\d/u.test(text) && !text.startsWith('~') && glyphs.some(isMinus)
    ? `-${text.replace(/^_/, '')}`
    : text;
}

/** The recogniser takes "IO" for the likelier "10". */
function withBars(text: string, { tall, height }: Measured): string {
  const isBar = (glyph: Shape): boolean => glyph.width <= BAR.width * height && density(glyph) >= BAR.density;
  if (!/^[01IOl]{2,}$/.test(text) || tall.length !== text.length) return text;
  const ones = tall.filter((_, at) => text[at] === '1');
  return ones.length > 0 && ones.every(isBar) ? text.replaceAll('1', 'I').replaceAll('0', 'O') : text;
}

function signOf(glyph: Shape): string | undefined {
  const { x, y, width, height, runs } = glyph;
  if (height < SIGN.minPx || width < SIGN.minAspect * height || width > SIGN.maxAspect * height) return undefined;
  const spots = runs.flatMap((run) =>
    Array.from(
      { length: run.end - run.start },
      (_, step) => [(run.start + step + 0.5 - x) / width, (run.y + 0.5 - y) / height] as const,
    ),
  );
  const isNear = ([a, b]: readonly number[], [c, d]: readonly number[]): boolean =>
    Math.hypot(a! - c!, b! - d!) <= SIGN.offStroke;
  return Object.entries(SIGNS).find(([, strokes]) => {
    const along = strokes.flatMap(([a = 0, b = 0, c = 0, d = 0]) =>
      Array.from({ length: 11 }, (_, step) => [a + ((c - a) * step) / 10, b + ((d - b) * step) / 10]),
    );
    const onStrokes = spots.filter((spot) => along.some((each) => isNear(spot, each)));
    return (
      onStrokes.length >= SIGN.onStrokes * spots.length &&
      along.every((each) => spots.some((spot) => isNear(spot, each)))
    );
  })?.[0];
}

/** From the left. */
export function glyphsOf({ width, height, strength }: InkPicture): Shape[] {
  const runs: EdgeRun[] = [];
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      if (strength[y * width + x]! < INK_LEVELS) continue;
      const last = runs.at(-1);
      if (last?.y === y && last.end === x) last.end++;
      else runs.push({ y, start: x, end: x + 1 });
    }
  return connect(runs).sort((a, b) => a.x - b.x);
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1]!;
