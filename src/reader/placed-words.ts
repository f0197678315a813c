import type { Region } from '../core/geometry.ts';
import { colourDistance, type Frame } from '../image/frame.ts';
import { inkOf } from '../image/ink.ts';
import { endsAt, isDenied } from './boundaries.ts';
import { runsOnAtFixedPitch } from './fixed-pitch.ts';
import { UNREAD } from './glyphs.ts';
import { isCutOn } from './line-ink.ts';
import type { Word } from './ocr.ts';
import type { TextMatch } from './reader.ts';
import { hasUnspacedScript } from './scripts.ts';
import { Phrase, unify, type Span } from './words.ts';

const ICON = { maxLetters: 3, leadingPercent: 80, percent: 60 }; // An icon reads as a few signs, with little confidence.

const SUFFIX_ASPECT = 0.65; // Of its line's height. A letter is narrower, and an icon is about square.

export interface PlacedWord {
  text: string;
  /** In percent. */
  confidence: number;
  box: Region;
  line: Region;
}

export const placed = (words: readonly Word[], line: Region): PlacedWord[] =>
  words.map(({ text, confidence, start, end }) => {
    return { text, confidence, line, box: { ...line, x: line.x + start, width: Math.max(1, end - start) } };
  });

export const wordTexts = (words: readonly { text: string }[]): string[] => words.map(({ text }) => text);

/** With spaces, except between Chinese or Japanese characters. */
export const lineText = (words: readonly { text: string }[]): string =>
  wordTexts(words).reduce((line, text) => {
    const isUnspaced = !line || (hasUnspacedScript(line.at(-1)!) && hasUnspacedScript(text[0]!));
    return line + (isUnspaced ? '' : ' ') + text;
  }, '');

/** Undefined if the match is only part of a word whose line was cut in two. */
export function matchOf(frame: Frame, words: PlacedWord[], span: Span, phrase: Phrase): TextMatch | undefined {
  const matched = words.slice(span.first, span.last + 1);
  const lines = [...new Set(matched.map((word) => word.line))];
  const first = matched[0]!;
  const last = matched.findLast((word) => word.line === lines[0])!;
  const isCut =
    (words[span.first - 1]?.line !== first.line && isCutOn('left', frame, first.line)) ||
    (words[span.last + 1]?.line !== lines.at(-1) && isCutOn('right', frame, lines.at(-1)!));
  if (isCut && phrase.strictness !== 'lookalike') return undefined;
  const part = matched.length === 1 ? partOf(first, phrase.text) : undefined;
  const box = part ?? { ...first.box, width: Math.max(1, last.box.x + last.box.width - first.box.x) };
  const others = words.filter((word) => lines.includes(word.line) && !matched.includes(word));
  const before = words
    .slice(0, span.first)
    .filter((word) => word.line === first.line)
    .reverse();
  const after = words.slice(span.last + 1).filter((word) => word.line === lines.at(-1));
  const real = (beside: PlacedWord[]): PlacedWord[] =>
    beside.filter((word) => !/[\p{L}\p{N}]/u.test(word.text) || isSuffix(word) || !isIcon(word, word === words[0]));
  const whole = !part && others.every((word) => isIcon(word, word === words[0]));
  const ink = inkOf(frame, box);
  const endsAlike = unify(matched.at(-1)!.text).endsWith(/[:?,[\]]?$/.exec(unify(phrase.text).trim())![0]);
  return {
    box,
    lines,
    whole,
    isLabel:
      (whole && !after.some(isSuffix)) ||
      (!part && endsAt(frame, first, real(before), 'left') && endsAt(frame, matched.at(-1)!, real(after), 'right')),
    runsOn: matched.length === 1 && runsOnAtFixedPitch(frame, first),
    isDenied: isDenied(frame, first, before),
    exactCase: new Phrase(phrase.text, 'exact').spansIn(wordTexts(matched)).length > 0,
    exactSpacing:
      endsAlike && (hasUnspacedScript(phrase.text) || matched.length === phrase.text.trim().split(/\s+/).length),
    contrast: colourDistance(ink.colour, ink.background),
  };
}

/** The "1", "B" or "II" that ends a name is read with little confidence, as an icon is, but is narrower. */
const isSuffix = ({ text, box }: PlacedWord): boolean =>
  /^([\dA-Z]|[|Il]{2,3})$/.test(text) && box.width < SUFFIX_ASPECT * box.height * text.length;

/** Where a text stands in a longer word, such as an address, going by its letters. */
function partOf({ text: word, box }: PlacedWord, text: string): Region | undefined {
  const at = word.toLowerCase().indexOf(text.toLowerCase());
  if (at < 0 || !/[\p{L}\p{N}]{2}/u.test(`${word.slice(0, at)} ${word.slice(at + text.length)}`)) return undefined;
  const letterPx = box.width / word.length;
  return { ...box, x: Math.round(box.x + at * letterPx), width: Math.ceil(text.length * letterPx) };
}

export function isIcon({ text, confidence }: Pick<PlacedWord, 'text' | 'confidence'>, leading: boolean): boolean {
  if (!/[\p{L}\p{N}]/u.test(text)) return true;
  if (/^\d+\.?$/.test(text) && confidence >= ICON.percent) return false;
  if (!leading) return text.length === 1 && confidence < ICON.percent;
  return /^[B-HJ-Z]$/.test(text) || (text.length <= ICON.maxLetters && confidence < ICON.leadingPercent);
}

/** A line of which nothing was read is one unread word. */
export const orUnread = (words: PlacedWord[], line: Region): PlacedWord[] =>
  words.length > 0 ? words : [{ text: UNREAD, confidence: 0, box: line, line }];
