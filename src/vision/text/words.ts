import { distance } from 'fastest-levenshtein';

/**
 * `exact`: every letter and digit as written. `label`: letter case and accents may differ.
 * `lookalike`: characters that the recogniser confuses count as the same, for ruling a text out.
 */
export type Strictness = 'exact' | 'label' | 'lookalike';

/** The first and last of the screen's words that spell the wanted text. */
export interface Span {
  first: number;
  last: number;
}

interface Token {
  core: string;
  word: number;
}

const CURRENCY = /^\p{Sc}|[\p{Sc}%]$/gu;
const WITHOUT_PUNCTUATION =
  /(?:(?<![\p{L}\p{N}])-(?=\p{Sc}?\d))?\p{Sc}?(?:(?<!\.)\.(?=\d))?[\p{L}\p{N}](?:.*[\p{L}\p{N}])?[\p{Sc}%]?|^[\p{Sc}%]$/u;
const LOOKALIKES: [RegExp, string][] = [
  [/[0q]/g, 'o'],
  [/[1ij!]/g, 'l'],
  [/rn/g, 'm'],
  [/vv/g, 'w'],
];

/** A text to look for. It matches whole words only; spacing and the punctuation around words do not count. */
export class Phrase {
  readonly length: number;
  private readonly wanted: string;

  constructor(
    readonly text: string,
    private readonly strictness: Strictness,
  ) {
    this.wanted = spell(this.tokenise(text.trim().split(/\s+/)));
    this.length = this.wanted.length;
  }

  spansIn(words: readonly string[]): Span[] {
    const spans: Span[] = [];
    this.eachStretch(words, (spelling, span) => {
      if (this.isSpeltBy(spelling)) spans.push(span);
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

  /** An amount may be named without its currency or percent sign, but never without its minus. */
  private isSpeltBy(spelling: string): boolean {
    return (
      spelling === this.wanted || (/^[\d.,]+$/.test(this.wanted) && spelling.replace(CURRENCY, '') === this.wanted)
    );
  }

  private eachStretch(words: readonly string[], visit: (spelling: string, span: Span) => void): void {
    const tokens = this.tokenise(words);
    tokens.forEach((start, index) => {
      for (let end = index; end < tokens.length; end++) {
        const spelling = spell(tokens.slice(index, end + 1));
        visit(spelling, { first: start.word, last: tokens[end]!.word });
        if (spelling.length >= this.length + 2) break;
      }
    });
  }

  private tokenise(words: readonly string[]): Token[] {
    const symbolsOnly = !/[\p{L}\p{N}]/u.test(this.text);
    const breaks =
      this.strictness === 'lookalike' ? /\s+|(?<!\d)[/:=_.-]|[/:=_.-](?=\p{L})/u : /\s+|(?<!\d)[/:=]|[/:=](?!\d)/;
    return words.flatMap((text, word) =>
      ((isNegated(words, word) ? '-' : '') + unify(text))
        .split(symbolsOnly ? /\s+/ : breaks)
        .map((piece) => ({ core: this.fold(symbolsOnly ? piece : trimPunctuation(piece)), word }))
        .filter(({ core }) => core),
    );
  }

  private fold(piece: string): string {
    // Sans-serif fonts draw capital I and small l alike.
    if (this.strictness === 'exact') return piece.replace(/[I|]/g, 'l');
    const plain = withoutAccents(piece).toLowerCase().replace(/[i|]/g, 'l');
    if (this.strictness === 'label') return plain;
    return LOOKALIKES.reduce((text, [pattern, stand]) => text.replace(pattern, stand), plain);
  }
}

/** A dash that stands apart is a minus after a colon, or before an amount that has the line to itself. Elsewhere it separates. */
function isNegated(words: readonly string[], index: number): boolean {
  if (unify(words[index - 1] ?? '') !== '-' || !/^\p{Sc}?\d/u.test(words[index]!)) return false;
  return index === 1 ? words.length === 2 : words[index - 2]!.endsWith(':');
}

function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '');
}

function unify(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‘’`´]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, '-');
}

function trimPunctuation(piece: string): string {
  return WITHOUT_PUNCTUATION.exec(piece)?.[0] ?? '';
}

/** The recogniser adds and drops spaces, so they are kept only where they change a number: "1 2" is not "12". */
function spell(tokens: readonly Token[]): string {
  return tokens.reduce(
    (text, { core }) => (/\d$/.test(text) && /^\d/.test(core) ? `${text} ${core}` : text + core),
    '',
  );
}
