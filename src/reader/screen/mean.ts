import { wordTexts } from '../placed-words.ts';
import { ILLEGIBLE, textOf, type Reading, type Rival } from '../recogniser.ts';

const SHARPNESS = 2; // A reading counts by this power of its confidence, so a sure one outweighs a guess.

/** That the best reading of a line is right in all its words. */
export function probabilityOf({ text, stretches }: Reading): number {
  if (!text || text.includes(ILLEGIBLE)) return 0;
  return stretches.reduce((product, [best]) => product * best!.probability, 1);
}

/** The mean of two readings of a line, if they have found the same stretches. */
export function meanOf(one: Reading, other: Reading): Reading | undefined {
  const haveSamePlace = (rivals: Rival[], index: number): boolean => {
    const own = rivals[0]!.words;
    const others = other.stretches[index]![0]!.words;
    return own.length + others.length === 0 || own.some((a) => others.some((b) => a.start < b.end && b.start < a.end));
  };
  if (one.stretches.length !== other.stretches.length || !one.stretches.every(haveSamePlace)) return undefined;
  const stretches = one.stretches.map((rivals, index) => mixed([rivals, other.stretches[index]!]));
  return { text: textOf(stretches), stretches };
}

function mixed(readings: Rival[][]): Rival[] {
  const weights = readings.map(([best]) => best!.probability ** SHARPNESS);
  const total = weights.reduce((sum, weight) => sum + weight);
  const byText = new Map<string, Rival>();
  for (const [index, rivals] of readings.entries())
    for (const { words, probability } of rivals) {
      const text = wordTexts(words).join(' ');
      const known = byText.get(text) ?? { words, probability: 0 };
      byText.set(text, { ...known, probability: known.probability + (probability * weights[index]!) / total });
    }
  return [...byText.values()].sort((a, b) => b.probability - a.probability);
}
