import type { TextMatch } from './reader.ts';

/** A match this much paler than another is a placeholder, a disabled twin, or behind a dialog. */
const PALE = 0.66;

/** The matches that a person would mean: the whole label before part of one, the same case, and full strength. */
export function bestOf(
  matches: readonly TextMatch[],
  strength: 'strongest' | 'any strength' = 'strongest',
): TextMatch[] {
  const prefer = (among: readonly TextMatch[], test: (match: TextMatch) => boolean): TextMatch[] =>
    among.some(test) ? among.filter(test) : [...among];
  const cased = prefer(
    prefer(matches, (match) => match.whole),
    (match) => match.exactCase,
  );
  const spelt = prefer(cased, (match) => match.exactSpacing);
  const strongest = Math.max(...spelt.map((match) => match.contrast));
  return spelt.filter((match) => strength === 'any strength' || match.contrast >= PALE * strongest);
}

export const hasBest = (matches: readonly TextMatch[]): boolean =>
  matches.some((match) => match.whole && match.exactCase && match.exactSpacing);
