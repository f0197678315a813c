// Where a wanted text could stand, although none of the likely readings spells it.
import { overlaps, overlapX, overlapY, union, type Region } from '../core/geometry.ts';
import { boxOf, placedStretches, wordTexts } from './placed-words.ts';
import { ILLEGIBLE, type LineReading, type Reading } from './recogniser.ts';
import { minAspectOf } from './scripts.ts';
import { scriptOf } from './twins.ts';
import type { Phrase } from './words.ts';

const SMALLEST_TEXT_PX = 7; // The height of the lowest line that anyone can read. Such text is never condensed.
const LEGIBLE_PROBABILITY = 0.7; // Of each character of a line, on average.
const EXPLAINED_SHARE = 0.55; // Of an unread region's width, which legible lines must make sense of.
const MAX_EDITS_SHARE = 0.3; // Of a text's letters. No reading is further off than this, unless it is illegible.
/** The chance of as many mistakes as part a reading from a text, from which the reading does not rule the text out. */
const MISTAKES = { forAbsence: 0.02, otherwise: 0.4 };

export function isLegible({ text, stretches }: Reading): boolean {
  const probability = stretches.reduce((product, [best]) => product * best!.probability, 1);
  return !text.includes(ILLEGIBLE) && probability >= LEGIBLE_PROBABILITY ** (text.length + 1);
}

export const hasText = ({ text }: Reading): boolean => /[\p{L}\p{N}]/u.test(text);

/** The illegible parts of a line that the phrase would fit in, and that no line of `others` makes sense of. */
export function unreadIn({ line, reading }: LineReading, phrase: Phrase, others: readonly LineReading[]): Region[] {
  if (!reading.text.includes(ILLEGIBLE) || line.height < SMALLEST_TEXT_PX) return [];
  const minWidth = minAspectOf(phrase.text) * Math.max(line.height, 2 * SMALLEST_TEXT_PX);
  return illegibleIn({ line, reading }).filter((box) => box.width >= minWidth && !isExplained(box, others));
}

/** Unsure words beside an illegible one are part of it. */
export function illegibleIn({ line, reading }: LineReading): Region[] {
  const runs: { box: Region; isIllegible: boolean }[] = [];
  let followsUnsure = false;
  for (const rivals of reading.stretches) {
    const text = wordTexts(rivals[0]!.words).join('');
    const isUnsure = !isLegible({ text, stretches: [rivals] });
    const box = rivals.flatMap(({ words }) => words.map((word) => boxOf(word, line))).reduce(union);
    const before = isUnsure && followsUnsure ? runs.pop() : undefined;
    if (isUnsure)
      runs.push({ box: union(before?.box ?? box, box), isIllegible: before?.isIllegible || text === ILLEGIBLE });
    followsUnsure = isUnsure;
  }
  return runs.filter(({ isIllegible }) => isIllegible).map(({ box }) => box);
}

export function isExplained(region: Region, lines: readonly LineReading[]): boolean {
  const columns = new Set<number>();
  for (const { line, reading } of lines) {
    const isInside = overlaps(line, region) && 2 * overlapY(line, region) > Math.min(line.height, region.height);
    if (!isInside || !isLegible(reading) || !hasText(reading)) continue;
    for (let step = 0; step < overlapX(line, region); step++) columns.add(Math.max(line.x, region.x) + step);
  }
  return columns.size >= EXPLAINED_SHARE * region.width;
}

/** Words that nearly spell the phrase, and are unsure enough to be it. */
export function nearMissIn(passage: readonly LineReading[], phrase: Phrase): Region[] {
  // Numbers differ by one digit all the time, and are read too well to be doubted for that alone.
  const isForAbsence = phrase.strictness === 'lookalike' && !/\d/.test(phrase.text);
  const least = isForAbsence ? MISTAKES.forAbsence : MISTAKES.otherwise;
  const isUnsure = ({ reading }: LineReading): boolean =>
    reading.stretches.some(([best]) => best!.probability < 1 - least);
  if (!passage.some(isUnsure)) return [];
  const words = passage
    .flatMap((each) => placedStretches(each, scriptOf(phrase.text)))
    .flatMap(([best]) => best!.words);
  const near = phrase.nearest(wordTexts(words));
  if (!near || near.edits === 0 || near.edits > MAX_EDITS_SHARE * phrase.length) return [];
  const own = words.slice(near.span.first, near.span.last + 1);
  const mistaken = 1 - Math.min(...own.map(({ confidence }) => confidence / 100));
  return mistaken ** near.edits >= least ? [own.map(({ box }) => box).reduce(union)] : [];
}
