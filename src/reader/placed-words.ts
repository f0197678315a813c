import { union, type Region } from '../core/geometry.ts';
import { colourDistance, type Frame } from '../image/frame.ts';
import { inkOf } from '../image/ink.ts';
import { endsAt, isDenied } from './boundaries.ts';
import { runsOnAtFixedPitch } from './fixed-pitch.ts';
import { isCutOn } from './line-ink.ts';
import type { TextMatch } from './reader.ts';
import { FOREIGN, ILLEGIBLE, type LineReading, type ReadWord } from './recogniser.ts';
import { hasUnspacedScript } from './scripts.ts';
import { inScript, type Script } from './twins.ts';
import { Phrase, unify, type Span } from './words.ts';

const ICON_PERCENT = 60; // An icon that is taken for a letter is read with less confidence.
const STRUCK = { no: 0.3, yes: 0.8 }; // Between these probabilities, it is unknown whether a line runs through a word.

export interface PlacedWord {
  text: string;
  /** In percent. */
  confidence: number;
  struck: number;
  box: Region;
  line: Region;
}

export interface PlacedRival {
  words: PlacedWord[];
  probability: number;
}

/** With the letters that scripts share as those of `script`. */
export function placedStretches({ line, reading }: LineReading, script: Script = 'Latin'): PlacedRival[][] {
  return reading.stretches.map((rivals) =>
    rivals.map(({ words, probability }) => ({
      probability,
      words: words.map((word) => ({
        text: inScript(word.text, script),
        confidence: 100 * probability,
        struck: word.struck,
        line,
        box: boxOf(word, line),
      })),
    })),
  );
}

export const boxOf = ({ start, end }: ReadWord, line: Region): Region => ({
  ...line,
  x: line.x + start,
  width: Math.max(1, end - start),
});

/** The part of a line that its words take up. It must have some. */
export const boxOfWords = ({ line, reading }: LineReading): Region =>
  reading.stretches.flatMap(([best]) => best!.words.map((word) => boxOf(word, line))).reduce(union);

export const isUnspelt = ({ text }: { text: string }): boolean => text === FOREIGN || text === ILLEGIBLE;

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
    beside.filter((word) => !/[\p{L}\p{N}]/u.test(word.text) || !isIcon(word));
  const whole = !part && others.every(isIcon);
  const ink = inkOf(frame, box);
  const endsAlike = unify(matched.at(-1)!.text).endsWith(/[:?,[\]]?$/.exec(unify(phrase.text).trim())![0]);
  return {
    box,
    lines,
    whole,
    isLabel:
      whole ||
      (!part && endsAt(frame, first, real(before), 'left') && endsAt(frame, matched.at(-1)!, real(after), 'right')),
    runsOn: matched.length === 1 && runsOnAtFixedPitch(frame, first),
    isDenied: isDenied(frame, first, before),
    struck: struckAmong(matched),
    lacksAccents: hasAccents(phrase.text) && !wordTexts(matched).some(hasAccents),
    exactCase: new Phrase(phrase.text, 'exact').spansIn(wordTexts(matched)).length > 0,
    exactSpacing:
      endsAlike && (hasUnspacedScript(phrase.text) || matched.length === phrase.text.trim().split(/\s+/).length),
    contrast: colourDistance(ink.colour, ink.background),
  };
}

const hasAccents = (text: string): boolean => /\p{M}/u.test(text.normalize('NFD'));

/** A text of which only some words are struck through is neither. */
export function struckAmong(words: readonly { struck: number }[]): TextMatch['struck'] {
  if (words.every(({ struck }) => struck <= STRUCK.no)) return 'no';
  return words.every(({ struck }) => struck >= STRUCK.yes) ? 'yes' : 'unknown';
}

/** Where a text stands in a longer word, such as an address, going by its letters. */
function partOf({ text: word, box }: PlacedWord, wanted: string): Region | undefined {
  // Spacing does not count, so "Log in" matches a piece of "/login/".
  const text = wanted.replace(/\s/g, '');
  const at = word.toLowerCase().indexOf(text.toLowerCase());
  if (at < 0 || !/[\p{L}\p{N}]{2}/u.test(`${word.slice(0, at)} ${word.slice(at + text.length)}`)) return undefined;
  const letterPx = box.width / word.length;
  return { ...box, x: Math.round(box.x + at * letterPx), width: Math.ceil(text.length * letterPx) };
}

/** The network leaves most icons out. Some it reads as the symbols that they are drawn like. */
export function isIcon({ text, confidence }: Pick<PlacedWord, 'text' | 'confidence'>): boolean {
  return !/[\p{L}\p{N}\uFFFD]/u.test(text) || (/^[A-Za-z\d]$/.test(text) && confidence < ICON_PERCENT);
}
