import { loadAlphabet, type Alphabet } from './screen/weights.ts';
import { unify } from './words.ts';

let alphabet: Alphabet | undefined;

/** What the built-in reader can read. Checking a suite against this loads no network. */
export const ALPHABET = {
  advice:
    'For Chinese and Japanese, set "reader: { engine: pp-ocr }" in models.config.yaml. For other scripts, use "expect" or an "image".',
  unreadable(this: void, text: string): string | undefined {
    const { signs, twins } = (alphabet ??= loadAlphabet());
    const isClass = (sign: string): boolean => signs.includes(twins[sign] ?? sign);
    return countingSigns(text).find((sign) => !isClass(sign) && ![...sign.normalize('NFD')].every(isClass));
  },
};

/** A text's letters and digits, or if it has none, its symbols. */
export const countingSigns = (text: string): string[] =>
  unify(text).match(/[\p{L}\p{N}]/u.test(text) ? /[\p{L}\p{N}]/gu : /\S/gu) ?? [];
