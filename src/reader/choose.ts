import type { TextMatch } from './reader.ts';

const PALE_SHARE = 0.66; // Of the strongest contrast. A paler match is a placeholder, disabled, or behind a dialog.

/** The matches that a person would mean: the whole label before part of one, the same case, and full strength. */
export function bestOf<T extends TextMatch>(matches: readonly T[], strength?: 'any strength'): T[] {
  let spelt = [...matches];
  for (const virtue of ['isLabel', 'whole', 'exactCase', 'exactSpacing'] as const)
    if (spelt.some((match) => match[virtue])) spelt = spelt.filter((match) => match[virtue]);
  const strongest = Math.max(...spelt.map((match) => match.contrast));
  return spelt.filter((match) => strength === 'any strength' || match.contrast >= PALE_SHARE * strongest);
}
