import { centre, contains, grow, readingOrder, sameRegion, union, type Region } from '../../core/geometry.ts';
import { layoutOf } from '../../reader/layout.ts';
import { lineText } from '../../reader/placed-words.ts';
import { linesIn, type ReadLine, type View } from '../../reader/reader.ts';
import { hasUnspacedScript } from '../../reader/scripts.ts';
import { unify } from '../../reader/words.ts';
import type { Match } from '../targets/narrow.ts';
import { findText } from './search.ts';

const OVERFLOW_SHARE = 0.6; // Of a field's width. A line this wide may be cut off by the field.
const MIN_PIECE_CHARACTERS = 4; // Fewer could be part of the text by chance.
const CUT_CHARACTERS = 2; // A letter that the field's edge cuts in two reads as up to this many.
const ARROW = /^([^\p{L}\p{N}]*|[vVwy])$/u;

/** From one character of a text to before another. */
export interface Stretch {
  from: number;
  to: number;
}

export async function linesInField(view: View): Promise<ReadLine[]> {
  const lines = await linesIn(view);
  const isInside = ({ box }: { box: Region }): boolean => contains(view.bounds, centre(box));
  // Across a faint border, a label and its value are found as one line.
  const own = (line: ReadLine, words = line.words.filter(isInside)): ReadLine[] =>
    words.length === line.words.length
      ? [line]
      : words.length === 0
        ? []
        : [{ ...line, words, text: lineText(words), box: words.map(({ box }) => box).reduce(union) }];
  return lines.flatMap((line) => own(line)).filter(isInside);
}

/** With nothing left of the old content, and with the spaces and the last sign that `see` would overlook. */
export async function showsWhole(view: View, text: string): Promise<boolean> {
  const match = (await findText(view, { text, exact: true }))[0] ?? (await aloneInField(view, text));
  const words = text.trim().split(/\s+/).length;
  const endsInSign = /[\p{L}\p{N}][!?)%]+\s*$/u.test(text);
  if (
    !match ||
    (words === 1 && !endsInSign) ||
    !layoutOf(view.frame).lines.some((line) => sameRegion(line, match.lines[0]!))
  )
    return !!match;
  const read = (await linesInField(view)).map((line) => line.text).join(' ');
  const hasSpaces =
    hasUnspacedScript(text) ||
    read.split(' ').length >= words - (text.trim().match(/(^|\s)[^\p{L}\p{N}]+\s/gu)?.length ?? 0);
  return hasSpaces && (!endsInSign || read.includes(text.trim().at(-1)!));
}

/** A match whose line goes on only outside the field. */
async function aloneInField(view: View, text: string): Promise<Match | undefined> {
  const words = (await linesInField(view)).flatMap((line) => line.words);
  const matches = words.length > 0 ? await findText(view, { text }) : [];
  return matches.find(
    ({ box, lines }) => lines[0]!.x < view.bounds.x && words.every((word) => contains(grow(box, 2), centre(word.box))),
  );
}

/** The option, beside nothing but the list's arrow. "Business" is not "Business Plus". */
export async function showsOption(view: View, option: string): Promise<boolean> {
  for (const { box, whole } of await findText(view, { text: option })) {
    const words = (await linesIn(view, box)).flatMap((line) => line.words);
    const others = words.filter(
      (word) => !contains(grow(box, 2), centre(word.box)) && contains(view.bounds, centre(word.box)),
    );
    if (whole.includes('text') || (words.length > 0 && others.every(({ text }) => ARROW.test(text)))) return true;
  }
  return false;
}

/** Only which characters there are is in question, so those that look alike count as one. */
const folded = (text: string): string[] =>
  [...unify(text).toLowerCase()].map((sign) => ({ o: '0', i: '1', l: '1', '|': '1' })[sign] ?? sign);

/**
 * The part of a long text that its field shows, if all that it shows is right. With the caret at the text's start or end,
 * that end must be there to the last character.
 */
export async function stretchShown(
  view: View,
  text: string,
  caret: number,
  where?: 'anywhere',
): Promise<Stretch | undefined> {
  const all = folded(text);
  const places = [...all.keys()].filter((at) => /[\p{L}\p{N}]/u.test(all[at]!));
  const wanted = places.map((at) => all[at]).join('');
  const atStart = !where && caret === 0;
  const atEnd = !where && caret > 0;
  const own = (await linesInField(view)).filter(({ box }) => box.width > box.height).sort(readingOrderOf);
  if (!own.some(({ box }) => box.width > OVERFLOW_SHARE * view.bounds.width)) return undefined;
  const read = folded(own.map((line) => line.text).join('')).filter((sign) => /[\p{L}\p{N}]/u.test(sign));
  for (let head = 0; head <= (atStart ? 0 : CUT_CHARACTERS); head++)
    for (let tail = 0; tail <= (atEnd ? 0 : CUT_CHARACTERS); tail++) {
      const piece = read.slice(head, read.length - tail).join('');
      const near = places.findIndex((at) => at >= caret - 2 * read.length);
      const at = atEnd ? wanted.length - piece.length : wanted.indexOf(piece, where ? near : 0);
      const fits = at >= 0 && wanted.startsWith(piece, at) && (!atStart || at === 0);
      // What is left out at an edge must be the rest of the text, and not something beside all of it.
      const isInside = (head === 0 || at > 0) && (tail === 0 || at + piece.length < wanted.length);
      if (fits && isInside && piece.length >= MIN_PIECE_CHARACTERS && piece.length < wanted.length)
        return { from: at === 0 ? 0 : places[at]!, to: places[at + piece.length] ?? all.length };
    }
  return undefined;
}

const readingOrderOf = (a: ReadLine, b: ReadLine): number => readingOrder(a.box, b.box);
