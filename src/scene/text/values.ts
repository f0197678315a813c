import { literalPattern } from '../../core/names.ts';
import type { ValueType } from '../../language/extraction.ts';
import type { View } from '../../reader/reader.ts';
import type { Strictness } from '../../reader/words.ts';

export interface Value {
  /** For a variable: a number is in plain digits, with as many decimals as were shown. */
  text: string;
  value: string | number;
  /** As it stands on screen. */
  shown: string;
}

const SURE_PROBABILITY = 0.95; // A value has no wanted text to agree with, so more is asked of it than of a check.
const MAX_DIGITS = 15; // A number holds no more exactly.
const NUMBER =
  /(?<![\p{L}\p{N}]|[\p{L}\p{N}][-/:.,])(\()?([-−–]?)\p{Sc}?([-−–]?)(\d(?:[\d.,']| (?=\d{3}\b))*\d|\d)(?![\p{L}\p{N}]|[-/:.,]\d)( ?[\p{Sc}%])?(\))?/gu;
/** Thousands and decimals as English has them, then as most of Europe does. "1,234" and "1.234" are read as English. */
const NOTATIONS = [
  /^(\d+|[1-9]\d{0,2}(?:([,' ])\d{3})(?:\2\d{3})*)(?:\.(\d+))?$/,
  /^(\d+|[1-9]\d{0,2}(?:([.' ])\d{3})(?:\2\d{3})*)(?:,(\d+))?$/,
];

/** The one value of a type in what was read. Returns what is wrong as a string. */
export function valueIn(read: string, type: ValueType, like?: string): Value | string {
  if (type === 'text') return { text: read, value: read, shown: read };
  const identifiers = (): (Value | string)[] => (like ? identifiersLike(read, like) : identifiersIn(read));
  const found = type === 'id' ? identifiers() : [...read.matchAll(NUMBER)].map((match) => numberOf(match, type));
  const kind = type === 'id' ? `identifier${like ? ` like ${like}` : ''}` : type;
  return found.length === 1
    ? found[0]!
    : `${JSON.stringify(read)} holds ${found.length === 0 ? 'no' : 'more than one'} ${kind}.`;
}

function numberOf([shown, open, sign, late, digits = '', , close]: RegExpExecArray, type: ValueType): Value | string {
  const [, whole, , decimals] = NOTATIONS.map((notation) => notation.exec(digits)).find(Boolean) ?? [];
  if (whole === undefined || (type === 'integer' && decimals)) return `${JSON.stringify(shown)} is no ${type}.`;
  // A count in brackets is not an accountant's minus.
  const isNegative = sign || late || (open && close && (decimals || /\p{Sc}/u.test(shown)));
  const text = `${isNegative ? '-' : ''}${whole.replace(/\D/g, '')}${decimals ? `.${decimals}` : ''}`;
  if (text.replace(/\D/g, '').length > MAX_DIGITS)
    return `${JSON.stringify(shown)} has too many digits for a number. Use the type "id".`;
  return { text, value: Number(text), shown };
}

function identifiersIn(read: string): (Value | string)[] {
  const words = read.match(/[\p{L}\p{N}](?:\S*[\p{L}\p{N}])?/gu) ?? [];
  return words
    .filter((word) => words.length === 1 || /\d/.test(word))
    .map((word) =>
      word.split(/[^\p{L}\p{N}]/u).some(hasLookalike)
        ? `${JSON.stringify(word)} has a character that could be another: O or 0, I or l. Give an example as "like".`
        : { text: word, value: word, shown: word },
    );
}

/** The reader tells these apart by the characters beside them, and in a code those say nothing. */
function hasLookalike(part: string): boolean {
  if (/^([\da-f]+|[\dA-F]+)$/.test(part)) return false;
  return /\d[OIl]|[OIl]\d|\p{L}0|0\p{L}|\p{Ll}I|\p{Lu}{2}l|l\p{Lu}/u.test(part);
}

/** What the reader may give for one character of each kind. */
const KINDS: { is: RegExp; readAs: string; mend: Record<string, string> }[] = [
  { is: /^\d/, readAs: '[\\dOoIl]', mend: { O: '0', o: '0', I: '1', l: '1' } },
  { is: /^[A-Z]/, readAs: '[A-Z01l]', mend: { 0: 'O', 1: 'I', l: 'I' } },
  { is: /^[a-z]/, readAs: '[a-z01I]', mend: { 0: 'o', 1: 'l', I: 'l' } },
];

/** Each run is as long as in the example, except that plain digits at the end may be more or fewer. */
function identifiersLike(read: string, like: string): Value[] {
  const runs = like.match(/\d+|[A-Z]+|[a-z]+|[^]/g)!;
  const kinds = runs.map((run) => KINDS.find(({ is }) => is.test(run)));
  const parts = runs.map((run, at) => (kinds[at] ? `${kinds[at].readAs}{${run.length}}` : literalPattern(run)));
  const pattern = `(?<![\\p{L}\\p{N}]-?)(${parts.join(')(')}${/\d$/.test(like) ? '|\\d+' : ''})(?!-?[\\p{L}\\p{N}])`;
  return [...read.matchAll(new RegExp(pattern, 'gu'))].map(([shown, ...found]) => {
    const mended = found.map((run, at) => run.replace(/./g, (sign) => kinds[at]?.mend[sign] ?? sign));
    return { text: mended.join(''), value: mended.join(''), shown };
  });
}

/** Whether the reader is sure of every character of it within the view. An example says which are letters and which digits. */
export async function isConfirmed(view: View, { shown }: Value, type: ValueType, like?: string): Promise<boolean> {
  const { frame, reader, bounds, progress } = view;
  const probabilityAs = async (strictness: Strictness): Promise<number> => {
    const { matches } = await reader.find(frame, shown, { strictness, within: bounds }, progress);
    return Math.max(0, ...matches.map(({ struck, probability = 0 }) => (struck === 'no' ? probability : 0)));
  };
  if ((await probabilityAs(type === 'id' ? 'code' : 'exact')) < SURE_PROBABILITY) return false;
  return !!like || (await probabilityAs('exact')) > 0;
}
