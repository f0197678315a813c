import { distance } from 'fastest-levenshtein';
import { centre, contains, grow } from '../core/geometry.ts';
import type { Frame } from '../image/frame.ts';
import { WORDS } from '../language/app-words.ts';
import { lineText } from '../reader/placed-words.ts';
import { isSure, type View } from '../reader/reader.ts';
import { unify } from '../reader/words.ts';
import { timeless } from '../scene/changes/clocks.ts';
import type { Changing } from './changing.ts';

/** A word, a number with its signs, or an identifier. */
const TOKEN = /⏱|[-+]?\p{Sc}?-?[\p{L}\p{N}]+(?:[.,/:-][\p{L}\p{N}]+)*[\p{Sc}%]?|\p{Sc}/gu;
const MISREAD = { minLetters: 4, edits: 1 }; // A longer word may be read this far off on another night.

const tokensOf = (text: string): string[] => timeless(unify(text)).match(TOKEN) ?? [];

/** What a token must still be once it has changed. A word has no shape, and must be one that was seen. */
function shapeOf(token: string): string {
  if (token === '⏱' || WORDS.calendar.test(token)) return '⏱';
  if (!/\d/.test(token)) return token;
  if (/^\d+([./-])\w+\1\d+$/.test(token)) return '⏱';
  if (/^(?=.*\d.*\p{L}|.*\p{L}.*\d.*\p{L})[\p{L}\d-]{6,}$/u.test(token) && !/^\d+\p{L}{1,3}$/u.test(token)) return 'id';
  // Decimals are counted roughly, since a sum that has gone wrong has a dozen.
  return token.replace(/[.,]\d{7,}/, '~').replace(/\d+(?:[.,]\d{3}(?!\d))*/g, '9');
}

const isSameShape = (a: string, b: string): boolean =>
  shapeOf(a) === shapeOf(b) ||
  (/^\p{L}+$/u.test(a + b) &&
    a.length >= MISREAD.minLetters &&
    distance(a, b) <= MISREAD.edits &&
    a.length === b.length);

/**
 * Whether a line that differs from night to night still says the same kind of thing: a time where there was a time, an
 * amount where there was an amount, and no new word. Beside a part that changes, a number that never has must stay.
 */
export function keepsShape(text: string, known: readonly string[]): boolean {
  const now = tokensOf(text);
  const peers = known.map(tokensOf).filter((then) => then.length === now.length);
  const isDate = now.some((token) => WORDS.calendar.test(token));
  const hasVaried = (at: number): boolean => peers.some((then) => then[at] !== peers[0]![at]);
  const fits = (token: string, at: number): boolean => {
    const mayChange =
      !/\d/.test(token) || isDate || shapeOf(token) === '⏱' || hasVaried(at) || !now.some((_, each) => hasVaried(each));
    return peers.some((then) => then[at] === token || (mayChange && isSameShape(then[at]!, token)));
  };
  return peers.length > 0 && now.every(fits);
}

/** In a block, lines come and go. Each word must be one that was seen there. */
export function hasOnlyKnownWords(text: string, known: readonly string[]): boolean {
  const seen = known.flatMap(tokensOf);
  return tokensOf(text).every((token) => !/\p{L}{3}/u.test(token) || seen.some((old) => isSameShape(old, token)));
}

/** Whether what has changed in a region is of the kind that the `samples` show there. */
export async function changesAsLearnt(
  view: View,
  { kind, region }: Changing,
  samples: readonly Frame[],
): Promise<boolean> {
  const textIn = async (frame: Frame): Promise<string> => {
    const lines = await view.reader.read(frame, region, view.progress);
    const words = lines.filter((line) => kind === 'line' || isSure(line)).flatMap((line) => line.words);
    return lineText(words.filter(({ box }) => contains(grow(region, 2), centre(box))));
  };
  const [text, known] = await Promise.all([textIn(view.frame), Promise.all(samples.map(textIn))]);
  return kind === 'block' ? hasOnlyKnownWords(text, known) : tokensOf(text).length > 0 && keepsShape(text, known);
}
