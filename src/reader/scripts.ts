/** Chinese and Japanese, which put no spaces between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ーｰ`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+|[、。・「」『』【】])`, 'u');
/** Each makes the opposite of the word after it, as "un" does. */
const NEGATION = /[未不无無非没沒]$/;
let segmenter: Intl.Segmenter | undefined;

export const hasUnspacedScript = (text: string): boolean => UNSPACED_RUN.test(text);

/** The words of a text that has no spaces in it. */
export function wordsIn(text: string): string[] {
  if (!hasUnspacedScript(text)) return [text];
  segmenter ??= new Intl.Segmenter('ja', { granularity: 'word' });
  const words: string[] = [];
  for (const run of text.split(UNSPACED_RUN).filter(Boolean))
    for (const { segment } of hasUnspacedScript(run) ? segmenter.segment(run) : [{ segment: run }])
      if (NEGATION.test(words.at(-1) ?? '') && hasUnspacedScript(segment)) words[words.length - 1] += segment;
      else words.push(segment);
  return words;
}

/** Each Chinese or Japanese character by itself. */
export const charactersIn = (text: string): string[] =>
  text.split(UNSPACED_RUN).flatMap((run) => (hasUnspacedScript(run) ? [...run] : run || []));

/** The least that a text's width can be against the height of its line, in any font. */
export const minAspectOf = (text: string): number =>
  CONDENSED_SHARE * [...text.trim()].reduce((sum, sign) => sum + emsOf(sign), 0);

const CONDENSED_SHARE = 0.5; // Of its usual width: a narrow font, in a line that an icon or a caret makes higher.
const EMS = { narrow: 0.22, usual: 0.52, wide: 0.8, square: 0.95, sign: 0.1 }; // Punctuation need not be on screen.

function emsOf(sign: string): number {
  if (!/[\p{L}\p{N}]/u.test(sign)) return EMS.sign;
  if (hasUnspacedScript(sign)) return EMS.square;
  return /[Iijlftr1]/.test(sign) ? EMS.narrow : /[mwMW]/.test(sign) ? EMS.wide : EMS.usual;
}
