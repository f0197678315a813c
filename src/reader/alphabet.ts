import { unify } from './words.ts';

/** What the built-in reader can read. Checking a suite against this loads no reader. */
export const LATIN_ONLY = {
  advice:
    'For Chinese and Japanese, set "reader: { engine: pp-ocr }" in models.config.yaml. For other scripts, use "expect" or an "image".',
  /** A letter of another script, or in a text of symbols alone, one that is not on a keyboard. */
  unreadable: (text: string): string | undefined =>
    (/[\p{L}\p{N}]/u.test(text)
      ? /(?![\p{sc=Latin}\dµʼ])[\p{L}\p{Nd}]/u.exec(text)
      : /[^\s -~€£¥✓×«»]/u.exec(unify(text)))?.[0],
};
