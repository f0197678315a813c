import { ENGLISH } from '../language/english.ts';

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
    const before = masked.slice(0, quote.index).split(ENGLISH.clauseBreak).at(-1)!;
    const after = masked.slice(quote.index + quote[0].length).split(ENGLISH.clauseBreak)[0]!;
    return { text: (quote[1] ?? quote[2] ?? quote[3])!, shown: polarity(before, after) };
  });
}

function polarity(before: string, after: string): boolean | undefined {
  if (!ENGLISH.doubt.test(before + after)) return true;
  // A denial that goes on to name a place, as in: no "Draft" in the first row, says nothing of the rest of the screen.
  if (ENGLISH.deniedBefore.test(before) && ENGLISH.namesNoPlace.test(after)) return false;
  const state = ENGLISH.stateAfter.exec(after)?.groups;
  return !state || ENGLISH.doubt.test(before) ? undefined : !!state.not === !!state.gone;
}

/** The words of a statement that could point to its evidence. */
export function keywordsOf(statement: string): string[] {
  return (statement.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? []).filter((word) => !ENGLISH.filler.test(word));
}
