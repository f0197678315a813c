import { distance } from 'fastest-levenshtein';
import { charactersIn, hasUnspacedScript, wordsIn } from './scripts.ts';

/**
 * `exact`: every letter and digit as written. `label`: letter case and accents may differ.
 * `code`: as `exact`, but O and 0 are one, as are I, l and 1, and S and $.
 * `lookalike`: characters that a recogniser confuses count as the same, for ruling a text out.
 */
export type Strictness = 'exact' | 'code' | 'label' | 'lookalike';

/** The first and last of the screen's words that spell the wanted text. */
export interface Span {
  first: number;
  last: number;
}

interface Token {
  core: string;
  word: number;
  /** The signs between the token before and this one, and between this one and the next. */
  signsBefore: string;
  signsAfter: string;
  /** An ellipsis follows. */
  isCut: boolean;
  /** It is an amount in an accountant's brackets, which make it negative. */
  isBracketed: boolean;
}

const CUT_SHORT = { inWord: 4, betweenWords: 10 }; // Letters that must show. "Save…" is a command, not "Save all" cut short.
const CURRENCY = /^\p{Sc}|[\p{Sc}%]$/gu;
/** A word, with the signs that are part of it: those of -45, $5, .5, 5%, C++, C#, O-, 45.00- and Ctrl+[. */
const WITHOUT_PUNCTUATION =
  /(?:(?<![\p{L}\p{N}])-(?=\p{Sc}?\d))?\p{Sc}?(?:(?<!\.)\.(?=\d))?[\p{L}\p{N}](?:.*[\p{L}\p{N}])?(?:[\p{Sc}%]|(?<=\p{L})[-+][,./[\]=]$|\++|(?<=\p{L})#|(?<=^\W*[A-Z0]{1,2}|\d[.,]\d+)-(?!-))?|^[\p{Sc}%]$/u;
/** Signs that say something by themselves. */
const SIGNS = /[<>≤≥✓×+-]/g;
/** Around a label, a plus or a dash is often an icon that is not read with it. */
const REQUIRED_SIGNS = /[<>≤≥✓×]/;
/** With a currency, cents or thousands. A bare number in brackets is a count. */
const BRACKETED_AMOUNT =
  /[({[] ?((\p{Sc}|[A-Z]{3}) ?\d[\d.,' ]*|\d[\d.,' ]*(\p{Sc}|[A-Z]{3})|\d[\d.,' ]*[.,]\d{2,3}) ?[)}\]]|\p{Sc} ?\(\d[\d.,' ]*\)/gu;
const ELLIPSIS = /\.{2,}/;
const LOOKALIKES: [RegExp, string][] = [
  [/[0qg]/g, 'o'],
  [/[1ij!]/g, 'l'],
  [/rn/g, 'm'],
  [/vv/g, 'w'],
];
const ALIKE_IN_CODES: Record<string, string> = { I: '1', l: '1', '|': '1', O: '0', o: '0', $: 'S', '₽': 'P' };
const SAME_SHAPES = new Map(
  [...'一ー力カ工エ口ロ夕タ卜ト二ニ八ハ'.matchAll(/(.)(.)/g)].map(([, from, to]) => [from!, to!]),
);

/** A text to look for. It matches whole words only; spacing and the punctuation around words do not count. */
export class Phrase {
  readonly length: number;
  /** It has places at which a line can break. */
  readonly canWrap: boolean;
  private readonly tokens: Token[];
  private readonly wanted: string;
  private readonly letters: string[];

  constructor(
    readonly text: string,
    readonly strictness: Strictness,
  ) {
    this.tokens = this.tokenise(text.trim().split(/\s+/));
    this.wanted = spell(this.tokens);
    this.letters = [...coarseLetters(text.replace(/[^\p{L}\p{N}]/gu, ''))].filter((sign) => !hasUnspacedScript(sign));
    this.length = this.wanted.length;
    this.canWrap = /\S\s+\S|\p{L}-\p{L}/u.test(text) || hasUnspacedScript(text);
  }

  /** A quick test that any match passes. `letters` are those that `coarseLetters` gives. */
  hasLettersIn(letters: string): boolean {
    return this.letters.every((letter) => letters.includes(letter));
  }

  spansIn(words: readonly string[]): Span[] {
    const spans: Span[] = [];
    this.eachStretch(words, (spelling, span, tokens) => {
      if (!this.isSpeltBy(spelling) || !this.hasSignsOf(tokens)) return;
      if (hasBrackets(tokens) !== hasBrackets(this.tokens)) return;
      // A number that is cut short could be any longer one.
      if (this.strictness !== 'lookalike' && /\d$/.test(spelling) && tokens.at(-1)!.isCut && !this.tokens.at(-1)!.isCut)
        return;
      const before = this.tokens[0]!.signsBefore;
      const after = this.tokens.at(-1)!.signsAfter;
      const isSign = (at: number): boolean => !!words[at] && this.tokenise([words[at]]).length === 0;
      spans.push({
        first: span.first - +(!!before && isSign(span.first - 1)),
        last: span.last + +(!!after && isSign(span.last + 1)),
      });
    });
    return spans;
  }

  /** The fewest characters that must change for some stretch of `words` to match. */
  nearest(words: readonly string[]): { edits: number; span: Span } | undefined {
    let best: { edits: number; span: Span } | undefined;
    this.eachStretch(words, (spelling, span) => {
      const edits = this.isSpeltBy(spelling) ? 0 : distance(spelling.toLowerCase(), this.wanted.toLowerCase());
      if (!best || edits < best.edits) best = { edits, span };
    });
    return best;
  }

  /** Whether a line could be this text with its end or its middle left out, as an ellipsis shows. */
  isCutShortIn(line: string): boolean {
    const [head = '', tail = '', ...more] = unify(line)
      .split(ELLIPSIS)
      .map((part) => this.spelling(part));
    if (!ELLIPSIS.test(unify(line)) || more.length > 0 || head.length + tail.length >= this.length) return false;
    const isBetweenWords = !tail && this.tokens.some((_, count) => spell(this.tokens.slice(0, count)) === head);
    const isEnough = head.length + tail.length >= (isBetweenWords ? CUT_SHORT.betweenWords : CUT_SHORT.inWord);
    return isEnough && bare(this.wanted).startsWith(bare(head)) && bare(this.wanted).endsWith(bare(tail));
  }

  /** A text in the form in which this one is compared. */
  spelling(text = this.text): string {
    return spell(this.tokenise(text.trim().split(/\s+/)));
  }

  /** An amount may be named without its currency or percent sign, but never without its minus. */
  private isSpeltBy(spelling: string): boolean {
    return (
      spelling === this.wanted || (/^[\d.,]+$/.test(this.wanted) && spelling.replace(CURRENCY, '') === this.wanted)
    );
  }

  /** Signs on screen count only where the wanted text has some. */
  private hasSignsOf(tokens: readonly Token[]): boolean {
    const placesOf = (all: readonly Token[]): string[] => [
      all[0]!.signsBefore,
      all
        .slice(1)
        .map(({ signsBefore }) => signsBefore)
        .join(''),
      all.at(-1)!.signsAfter,
    ];
    const shown = placesOf(tokens).map((signs) => signs.replaceAll('x', '×'));
    return placesOf(this.tokens).every((wanted, place) => {
      const mayBeUnread = this.strictness !== 'exact' || !REQUIRED_SIGNS.test(wanted);
      return shown[place]!.includes(wanted) || (!shown[place] && mayBeUnread);
    });
  }

  private eachStretch(words: readonly string[], visit: (spelling: string, span: Span, tokens: Token[]) => void): void {
    const tokens = this.tokenise(words);
    tokens.forEach((start, index) => {
      for (let end = index; end < tokens.length; end++) {
        const stretch = tokens.slice(index, end + 1);
        const spelling = spell(stretch);
        visit(spelling, { first: start.word, last: tokens[end]!.word }, stretch);
        if (spelling.length >= this.length + 2) break;
      }
    });
  }

  private tokenise(words: readonly string[]): Token[] {
    const symbolsOnly = !/[\p{L}\p{N}]/u.test(this.text);
    const hasTickOrCross = /[✓×]/.test(unify(this.text));
    const isLoose = this.strictness === 'lookalike';
    const hasWordI = /(^|\s)I(?![\p{L}\p{N}])/u.test(this.text);
    const breaks = isLoose
      ? /\s+|(?<!\d)[/:=_.]|[/:=_.](?=\p{L})|(?<=\p{L})-(?=\d)|(?<=[\p{L}\d])-(?=\p{L})/u
      : /\s+|(?<!\d)[/:=]|[/:=](?!\d)/;
    const tokens: Token[] = [];
    const bracketed = bracketedAmong(words);
    let signs = '';
    words.forEach((text, word) => {
      // A cross is drawn like an x.
      const drawn = unify(hasTickOrCross && /^x$/i.test(text) ? '×' : text);
      // And the word "I" like a bar.
      const unified = (isNegated(words, word) ? '-' : '') + (hasWordI ? drawn.replace(/^\|(?=$|')/, 'I') : drawn);
      const pieces = symbolsOnly
        ? unified.split(/\s+/)
        : unified.split(breaks).flatMap((part) => part.split(/(?<=[<>≤≥])|(?=[<>≤≥])/));
      for (const piece of pieces.flatMap(isLoose ? charactersIn : wordsIn)) {
        const { 0: core = '', index = piece.length } = (symbolsOnly ? /.+/ : WITHOUT_PUNCTUATION).exec(piece) ?? {};
        const before = piece.slice(0, index);
        const after = piece.slice(index + core.length);
        signs += before.match(SIGNS)?.join('') ?? '';
        const last = tokens.at(-1);
        if (last) last.signsAfter = signs;
        if (!core) continue;
        const signsAfter = after.match(SIGNS)?.join('') ?? '';
        tokens.push({
          core: this.fold(core),
          word,
          signsBefore: signs,
          signsAfter,
          isCut: ELLIPSIS.test(after),
          isBracketed: bracketed.has(word) && /\d/.test(core),
        });
        signs = signsAfter;
      }
    });
    return tokens;
  }

  private fold(piece: string): string {
    const shaped = hasUnspacedScript(piece) ? piece.replace(/./g, (sign) => SAME_SHAPES.get(sign) ?? sign) : piece;
    // Sans-serif fonts draw capital I and small l alike.
    if (this.strictness === 'exact') return shaped.replace(/[I|]/g, 'l');
    if (this.strictness === 'code') return shaped.replace(/./g, (sign) => ALIKE_IN_CODES[sign] ?? sign);
    const plain = withoutAccents(shaped).toLowerCase().replace(/[i|]/g, 'l');
    if (this.strictness === 'label') return plain;
    // Only beside a letter may a digit be one: 10 is not IO.
    if (/^[\d.,-]+$/.test(plain) && !/\p{L}\S*\d|\d\S*\p{L}/u.test(this.text)) return plain;
    return LOOKALIKES.reduce((text, [pattern, stand]) => text.replace(pattern, stand), plain);
  }
}

/** A text's letters and digits, each once, with all that any strictness takes for one made the same. */
export function coarseLetters(text: string): string {
  const plain = withoutAccents(unify(text)).toLowerCase().replaceAll('ς', 'σ').replaceAll('×', 'x');
  const folded = plain
    .replace(/[0qg]/g, 'o')
    .replace(/[1ij!|]/g, 'l')
    .replaceAll('m', 'rn')
    .replaceAll('w', 'v');
  return [...new Set(folded.match(/[\p{L}\p{N}]/gu))].join('');
}

const hasBrackets = (tokens: readonly Token[]): boolean => tokens.some(({ isBracketed }) => isBracketed);

/** The indexes of the words that are part of an amount in brackets. */
function bracketedAmong(words: readonly string[]): Set<number> {
  const line = words.join(' ');
  const wordAt = (offset: number): number => line.slice(0, offset).split(' ').length - 1;
  const found = new Set<number>();
  for (const { index, 0: amount } of line.matchAll(BRACKETED_AMOUNT))
    for (let word = wordAt(index); word <= wordAt(index + amount.length); word++) found.add(word);
  return found;
}

/** A dash that stands apart is a minus after a colon, or before an amount that has the line to itself. Elsewhere it separates. */
function isNegated(words: readonly string[], index: number): boolean {
  if (unify(words[index - 1] ?? '') !== '-' || !/^\p{Sc}?\d/u.test(words[index]!)) return false;
  return index === 1 ? words.length === 2 : words[index - 2]!.endsWith(':');
}

/** With the strokes of ł, đ and ø, and the dot of i. The marks that voice a kana make another syllable, so they stay. */
const withoutAccents = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[ıłŁđĐÐøØ]/g, (letter) => 'ilLdDDoO'['ıłŁđĐÐøØ'.indexOf(letter)]!)
    .normalize('NFC');

const bare = (spelling: string): string => spelling.replace(/[^\p{L}\p{N}]/gu, '');

export function unify(text: string): string {
  // The asterisk of a required field is often read as ™ or ®. Many fonts draw a cedilla as a comma.
  return text
    .replace(/(?<=\p{L})[™®]/gu, '*')
    .normalize('NFKC')
    .replace(/[șȘțȚ]/g, (letter) => letter.normalize('NFD').replace('\u0326', '\u0327').normalize('NFC'))
    .replace(/[‘’`´]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, '-')
    .replace(/[✔✅☑√]\uFE0F?/g, '✓')
    .replace(/[✗✘✕✖❌☒]\uFE0F?/g, '×');
}

/** A recogniser adds and drops spaces, so they are kept only where they change a number: "1 2" is not "12". */
function spell(tokens: readonly Token[]): string {
  return tokens.reduce(
    (text, { core }) => (/\d$/.test(text) && /^\d/.test(core) ? `${text} ${core}` : text + core),
    '',
  );
}
