// How probable it is that a passage holds a wanted text, beside all its other readings.
import { overlapX } from '../core/geometry.ts';
import type { Frame } from '../image/frame.ts';
import { matchOf, placedStretches, wordTexts, type PlacedRival } from './placed-words.ts';
import type { Findings, TextMatch } from './reader.ts';
import type { LineReading, Reading } from './recogniser.ts';
import { fitsScript, inScript, scriptOf, type Script } from './twins.ts';
import { coarseLetters, type Phrase, type Strictness } from './words.ts';

/** A text counts as read from this share of the probability that it and its likeliest rival have together. */
const NEEDED_SHARE: Record<Strictness, number> = { exact: 0.8, code: 0.8, label: 0.5, lookalike: 0.3 };
const MIN_PROBABILITY = 0.1; // Of a text that counts as read. Below it, all its rivals together are far likelier.
const POSSIBLE_PROBABILITY = 0.005; // A text this probable is not ruled out.
const MAX_RIVALS = 24; // Of the words that come near the wanted text.
const NEAR_EDITS_SHARE = 0.34; // Of the wanted text's letters. No rival mends a reading that is further off.

/** Only matches that begin on the passage's first line count. */
export function weigh(frame: Frame, passage: readonly LineReading[], phrase: Phrase): Findings {
  const findings: Findings = { matches: [], doubts: [] };
  const script = scriptOf(phrase.text);
  if (!phrase.hasLettersIn(passage.map((each) => lettersOf(each, script)).join(''))) return findings;
  const stretches = passage.flatMap((each) => placedStretches(each, script));
  for (const { first, last } of nearStretches(stretches, phrase)) {
    const before = stretches.slice(0, first).flatMap(([rival]) => rival!.words);
    const after = stretches.slice(last + 1).flatMap(([rival]) => rival!.words);
    const rivals = combined(stretches.slice(first, last + 1));
    const candidates: { match: TextMatch; readings: PlacedRival[] }[] = [];
    for (const rival of rivals) {
      const words = [...before, ...rival.words, ...after];
      for (const span of phrase.spansIn(wordTexts(words))) {
        const isOwn = span.last >= before.length && span.first < before.length + rival.words.length;
        if (!isOwn || words[span.first]!.line !== passage[0]!.line) continue;
        const known = candidates.find(({ match }) => overlapX(match.box, words[span.first]!.box) > 0);
        const match = known ? undefined : matchOf(frame, words, span, phrase);
        if (match) candidates.push({ match, readings: [rival] });
        else if (known && !known.readings.includes(rival)) known.readings.push(rival);
      }
    }
    for (const { match, readings } of candidates) {
      const probability = totalOf(readings);
      const against =
        rivals.find((rival) => !readings.includes(rival) && speaksAgainst(rival, readings[0]!, script))?.probability ??
        0;
      const share = probability / (probability + against);
      if (probability >= MIN_PROBABILITY && share >= NEEDED_SHARE[phrase.strictness])
        findings.matches.push({ ...match, probability });
      else if (probability >= POSSIBLE_PROBABILITY) findings.doubts.push(match.box);
    }
  }
  return findings;
}

/** Some rivals are the same picture: an underline between descenders is an underscore, and "m" is an italic "т". */
function speaksAgainst(rival: PlacedRival, reading: PlacedRival, script: Script): boolean {
  const other = wordTexts(rival.words).join(' ');
  const own = wordTexts(reading.words).join(' ');
  return other.replace(/[_ ]+/g, ' ') !== own && (fitsScript(other, script) || !fitsScript(own, script));
}

const totalOf = (rivals: readonly PlacedRival[]): number => rivals.reduce((sum, each) => sum + each.probability, 0);

const letters = new WeakMap<Reading, Partial<Record<Script, string>>>();

/** All that any reading of a line has. Most lines lack some letter of a wanted text, and need no closer look. */
function lettersOf({ reading }: LineReading, script: Script): string {
  const known = letters.get(reading) ?? {};
  letters.set(reading, known);
  const texts = (): string[] => reading.stretches.flat().flatMap(({ words }) => wordTexts(words));
  return (known[script] ??= coarseLetters(inScript(texts().join(''), script)));
}

/** The runs of stretches whose best reading spells the phrase, or comes near it. */
function nearStretches(stretches: PlacedRival[][], phrase: Phrase): { first: number; last: number }[] {
  const owners = stretches.flatMap(([rival], index) => rival!.words.map(() => index));
  const texts = stretches.flatMap(([rival]) => wordTexts(rival!.words));
  const spans = phrase.spansIn(texts);
  const near = spans.length === 0 ? phrase.nearest(texts) : undefined;
  if (near && near.edits <= Math.ceil(NEAR_EDITS_SHARE * phrase.length)) spans.push(near.span);
  // A short word can be misread altogether, or be taken for an icon.
  const isRival = ({ words }: PlacedRival): boolean => phrase.spansIn(wordTexts(words)).length > 0;
  const runs = spans.map(({ first, last }) => ({ first: owners[first]!, last: owners[last]! }));
  for (const [index, rivals] of stretches.entries())
    if (!runs.some(({ first, last }) => first <= index && index <= last) && rivals.slice(1).some(isRival))
      runs.push({ first: index, last: index });
  return runs;
}

function combined(stretches: PlacedRival[][]): PlacedRival[] {
  return stretches.reduce((heads, tails) =>
    heads
      .flatMap((head) =>
        tails.map((tail) => ({
          words: [...head.words, ...tail.words],
          probability: head.probability * tail.probability,
        })),
      )
      .sort((a, b) => b.probability - a.probability)
      .slice(0, MAX_RIVALS),
  );
}
