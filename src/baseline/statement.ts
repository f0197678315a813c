import { WORDS } from '../language/app-words.ts';

export interface Quotation {
  text: string;
  /** Whether the statement says that the text is on screen. Undefined where its wording leaves that open. */
  shown: boolean | undefined;
}

const QUOTED = /"([^"]+)"|“([^”]+)”|(?<![\p{L}\p{N}])['‘](\S(?:.*?\S)?)['’](?![\p{L}\p{N}])/gu;

/** The texts that a statement quotes. The reader checks these, whatever the verifier says. */
export function quotationsIn(statement: string): Quotation[] {
  const masked = statement.replace(QUOTED, (quote) => '"'.repeat(quote.length));
  return [...statement.matchAll(QUOTED)].map((quote) => {
    const before = masked.slice(0, quote.index).split(WORDS.clauseBreak).at(-1)!;
    const after = masked.slice(quote.index + quote[0].length).split(WORDS.clauseBreak)[0]!;
    return { text: (quote[1] ?? quote[2] ?? quote[3])!, shown: polarity(before, after) };
  });
}

function polarity(before: string, after: string): boolean | undefined {
  if (!WORDS.doubt.test(before + after)) return WORDS.negation.test(before + after) ? undefined : true;
  // A denial that goes on to name a place, as in: no "Draft" in the first row, says nothing of the rest of the screen.
  if (WORDS.deniedBefore.test(before) && WORDS.namesNoPlace.test(after)) return false;
  const state = WORDS.stateAfter.exec(after)?.groups;
  return !state || WORDS.doubt.test(before) ? undefined : !!state.not === !!state.gone;
}

/** The words of a statement that could point to its evidence. */
export function keywordsOf(statement: string): string[] {
  return (statement.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? []).filter((word) => !WORDS.filler.test(word));
}

/** Whether an account of the screen says "not" of the very thing that a statement affirms. */
export function denies(account: string, statement: string): boolean {
  const keywords = keywordsOf(statement);
  if (keywords.length === 0 || WORDS.negation.test(statement) || WORDS.doubt.test(statement)) return false;
  return account.split(/[.;,:]\s|\b(?:and|but|with)\b/).some((clause) => {
    const shared = keywords.filter((word) => keywordsOf(clause).includes(word));
    return WORDS.negation.test(clause) && !WORDS.fault.test(clause) && 2 * shared.length > keywords.length;
  });
}
