// Latin, Cyrillic and Greek share many letters. The network has one class for each shape, and a word's script picks the letter.

export type Script = 'Latin' | 'Cyrillic' | 'Greek';

/** Each group is a shape: its Latin, Cyrillic and Greek letter, or a dash for none. The network names it by the first. */
const SHAPES = [
  ...'aа- cс- eе- hһ- iі- jј- oоο pр- sѕ- xх- yу- əә- ħћ- ƏӘ- -кκ -ГΓ -ПΠ -ФΦ'.split(' '),
  ...'AАΑ BВΒ CС- EЕΕ HНΗ IІΙ JЈ- KКΚ MМΜ N-Ν OОΟ PРΡ SЅ- TТΤ XХΧ YҮΥ Z-Ζ'.split(' '),
];
const SCRIPTS: Script[] = ['Latin', 'Cyrillic', 'Greek'];
const SHAPE_OF = new Map(
  SHAPES.flatMap((shape) => [...shape.replaceAll('-', '')].map((letter) => [letter, shape] as const)),
);
/** Letters that Russian lacks. A word with one of these, among Cyrillic ones, is more likely an English one. */
const RARE_IN_CYRILLIC = /[hijsIJSY]/;
const LETTERS: Record<Script, RegExp> = {
  Latin: /\p{sc=Latin}/u,
  Cyrillic: /\p{sc=Cyrillic}/u,
  Greek: /\p{sc=Greek}/u,
};

/** The text with each shared shape as that script's letter, where it has one, and otherwise as the network names it. */
export function inScript(text: string, script: Script): string {
  if (script === 'Latin' && /^[ -~]*$/.test(text)) return text;
  const letterFor = (sign: string): string => {
    const shape = SHAPE_OF.get(sign);
    return shape ? `${shape[SCRIPTS.indexOf(script)]}${shape}`.replaceAll('-', '')[0]! : sign;
  };
  return [...text.normalize('NFD')].map(letterFor).join('').normalize('NFC');
}

/** The scripts that have every letter of a text, or a letter of the same shape. */
function scriptsFor(text: string): Script[] {
  const letters = text.normalize('NFD').match(/\p{L}/gu) ?? [];
  return SCRIPTS.filter((script) => letters.every((letter) => LETTERS[script].test(SHAPE_OF.get(letter) ?? letter)));
}

/** No word has letters of two scripts that neither shares with the other, as "Haгbour" has. */
export const mixesScripts = (text: string): boolean =>
  !/^[ -~]*$/.test(text) && (text.match(/[\p{L}\p{M}]+/gu) ?? []).some((word) => scriptsFor(word).length === 0);

/** An accent that no script joins with its letter, as in "ả̀" or "v̛". Few languages have one. */
export const hasLooseAccent = (text: string): boolean =>
  /\p{M}/u.test(text) && SCRIPTS.every((script) => /\p{M}/u.test(inScript(text, script)));

/** In italics, "т" is drawn like "m", "и" like "u" and "п" like "n". One such letter alone makes a word Cyrillic by a thread. */
export const mayBeLatin = (text: string): boolean => /^[ -~]*[типдг][ -~]*$/.test(text);

/** Whether each word of a text can be written in that script. */
export const fitsScript = (text: string, script: Script): boolean => scriptsFor(text).includes(script);

/** The script in which a wanted text is compared, so that its capitals and small letters stay pairs. */
export const scriptOf = (text: string): Script => SCRIPTS.findLast((script) => LETTERS[script].test(text)) ?? 'Latin';

/** The words of a line, each in its own script. One that fits several, such as "на" or "TO", goes by its neighbours. */
export function withScripts(words: readonly string[]): string[] {
  const sure = words.flatMap((word) => word.match(/[\p{L}\p{M}]+/gu) ?? []).map(scriptsFor);
  const countOf = (script: Script): number => sure.filter((own) => own.join() === script).length;
  const ranked = SCRIPTS.toSorted((a, b) => countOf(b) - countOf(a));
  const written = (letters: string): string => {
    const possible = scriptsFor(letters);
    const isEnglish = possible.includes('Latin') && RARE_IN_CYRILLIC.test(letters) && ranked[0] === 'Cyrillic';
    return inScript(letters, (!isEnglish && ranked.find((script) => possible.includes(script))) || 'Latin');
  };
  return words.map((word) => word.replace(/[\p{L}\p{M}]+/gu, written));
}
