export interface Quotation {
  text: string;
  /** Whether the statement says that the text is on screen. Undefined where its wording leaves that open. */
  shown: boolean | undefined;
}

const QUOTED = /"([^"]+)"|“([^”]+)”|(?<![\p{L}\p{N}])['‘](\S(?:.*?\S)?)['’](?![\p{L}\p{N}])/gu;
const DOUBT =
  /\b(no|not|never|without|none|nothing|neither|nor|gone|absent|missing|hidden|instead|rather|than|or|unless|if|from|disappear\w*|vanish\w*|remov\w+|delet\w+|clos\w+|dismiss\w+|replac\w+|renam\w+|clear\w+)\b|n['’]t\b/i;
const DENIED_BEFORE =
  /\b(no|without|(not|no longer) (shows?|says?|contains?|displays?|lists?)|n['’]t (show|say|contain|display|list))\s+(the\s+|any\s+)?(text\s+|message\s+)?$/i;
const DENIED_AFTER =
  /^\s*(\w+\s+)?(is|are|has|have)(\s+(not|no longer)|n['’]t)?\s+(?<word>shown|visible|displayed|present|there|gone|disappeared)\W*$/i;

/** The texts that a statement quotes. The reader checks these, whatever the verifier says. */
export function quotationsIn(statement: string): Quotation[] {
  const quotes = [...statement.matchAll(QUOTED)];
  const masked = statement.replace(QUOTED, (quote) => '"'.repeat(quote.length));
  return quotes.map((quote) => {
    const before = masked
      .slice(0, quote.index)
      .split(/[;,]|\b(?:and|but)\b/)
      .at(-1)!;
    const after = masked.slice(quote.index + quote[0].length).split(/[;,]|\b(?:and|but)\b/)[0]!;
    return { text: (quote[1] ?? quote[2] ?? quote[3])!, shown: polarity(before, after) };
  });
}

function polarity(before: string, after: string): boolean | undefined {
  if (!DOUBT.test(before + after)) return true;
  // A denial that goes on to name a place, as in: no "Draft" in the first row, says nothing of the rest of the screen.
  if (DENIED_BEFORE.test(before) && /^\s*(\w+\s*)?((is|are) (shown|visible|displayed))?\W*$/i.test(after)) return false;
  const word = DENIED_AFTER.exec(after)?.groups?.word;
  if (!word || DOUBT.test(before)) return undefined;
  return /\b(not|no longer)\b|n['’]t/i.test(after) === /gone|disappeared/i.test(word);
}

const FILLER = new Set(
  'that this with have has been show shows shown showing page screen there their which from into visible displayed'.split(
    ' ',
  ),
);

/** The words of a statement that could point to its evidence. */
export function keywordsOf(statement: string): string[] {
  return (statement.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? []).filter((word) => !FILLER.has(word));
}
