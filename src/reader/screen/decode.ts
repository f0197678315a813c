// From the network's answer for each step of a line to the likely readings of each word.
import { decode, type Character } from '../ctc.ts';
import { FOREIGN, ILLEGIBLE, textOf, type Reading, type ReadWord, type Rival } from '../recogniser.ts';
import type { Picture } from './picture.ts';
import { hasLooseAccent, mayBeLatin, mixesScripts } from '../twins.ts';

/** What the network says of each step, besides its class. */
const MARKS = ['word', 'struck', 'foreign', 'illegible'] as const;
type Mark = (typeof MARKS)[number];

const STEP_COLUMNS = 2; // Of the picture.
const SPACE = 1; // Its class.
const SURE_SPACE = 0.9; // The words on the two sides of so probable a space are read apart.
const LIKELY = 0.5;
const SURELY_TEXT = 0.85; // Less sure than this, what spells nothing is a picture.
const SURELY_FOREIGN = 0.75; // Less sure than this, a word could be in a known script.
const MIN_UNREAD_STEPS = 3; // Narrower than any letter.
/** Words of these kinds are rare, but "µs", "то", "ọ̀rọ̀", "З2" and "l0gin" exist. */
const ODDS: [isOfKind: (text: string) => boolean, odds: number][] = [
  [mixesScripts, 0.03],
  [mayBeLatin, 0.08],
  [hasLooseAccent, 0.05],
  [(text) => /^[ЗбЧ]\d|\d[ЗӨөΘθ]/.test(text), 0.05],
  // The training has far more zeros inside words than screens have.
  [(text) => /^(?=.{4})\p{L}*0\p{L}+$/u.test(text), 0.2],
];
const CROWDED_ODDS = 0.1;
const WIDE = /^[A-HK-Z02-9\p{Sc}]$/u;
const MIN_PROBABILITY = 0.0005; // Of a reading that is kept.

export interface Answer {
  /** For each step, the probability of each class. */
  classes: Float32Array;
  /** For each step, the probability of each mark. */
  marks: Float32Array;
}

type ColumnAt = Picture['columnAt'];

interface Steps {
  from: number;
  to: number;
}

export function readingOf(answer: Answer, signs: readonly string[], columnAt: ColumnAt): Reading {
  const steps = answer.classes.length / signs.length;
  const stretches: Rival[][] = [];
  let from = 0;
  for (let to = 0; to <= steps; to++) {
    if (to < steps && answer.classes[to * signs.length + SPACE]! < SURE_SPACE) continue;
    const rivals = rivalsIn(answer, signs, columnAt, { from, to });
    if (rivals.some(({ words }) => words.length > 0)) stretches.push(rivals);
    from = to + 1;
  }
  const startOf = (rivals: Rival[]): number => rivals.flatMap(({ words }) => words)[0]!.start;
  const spelt = stretches.flatMap(([best]) => best!.words);
  for (const word of unreadWords(answer.marks, columnAt, spelt)) {
    const before = stretches.findLastIndex((rivals) => startOf(rivals) < word.start);
    stretches.splice(before + 1, 0, [{ words: [word], probability: 1 }]);
  }
  return { text: textOf(stretches), stretches };
}

/** Readings that differ only in spaces at their ends are one. */
function rivalsIn({ classes, marks }: Answer, signs: readonly string[], columnAt: ColumnAt, stretch: Steps): Rival[] {
  const rivals = new Map<string, Rival>();
  let total = 0;
  const own = classes.subarray(stretch.from * signs.length, stretch.to * signs.length);
  for (const { characters, probability } of decode(own, signs.length)) {
    if (rivals.size > 0 && probability < MIN_PROBABILITY) break;
    const words = wordsIn(characters, stretch).flatMap(({ letters, steps }): ReadWord[] => {
      const places = letters.map(({ step }) => stretch.from + step);
      if (places.every((step) => isUnreadAt(marks, step))) return [];
      const inked = inkedPart(marks, steps, { from: places[0]!, to: places.at(-1)! + 1 });
      const text = letters.map(({ index }) => signs[index]).join('');
      return [{ text: text.normalize('NFC'), ...columnsOf(columnAt, inked), struck: meanOf(marks, inked, 'struck') }];
    });
    const key = words.map(({ text }) => text).join(' ');
    const weight = probability * oddsOf(key) * (isCrowded(characters, signs) ? CROWDED_ODDS : 1);
    const same = rivals.get(key);
    if (same) same.probability += weight;
    else rivals.set(key, { words, probability: weight });
    total += probability;
  }
  // The network reads each letter with little regard to the others. Likely words get what unlikely ones lose.
  const kept = [...rivals.values()].sort((a, b) => b.probability - a.probability);
  const scale = total / kept.reduce((sum, { probability }) => sum + probability, 0);
  return kept.map(({ words, probability }) => ({ words, probability: scale * probability }));
}

/** Torn between two readings of one wide letter, the network may give both, a step apart: "S$", or "O0". */
const isCrowded = (characters: readonly Character[], signs: readonly string[]): boolean =>
  characters.some(({ index, step }, at) => {
    const before = characters[at - 1];
    return before?.step === step - 1 && WIDE.test(signs[index]!) && WIDE.test(signs[before.index]!);
  });

const oddsOf = (text: string): number => ODDS.find(([isOfKind]) => isOfKind(text))?.[1] ?? 1;

/** The letters of each word, and the steps between the spaces around it. */
function wordsIn(characters: readonly Character[], { from, to }: Steps): { letters: Character[]; steps: Steps }[] {
  const words = [{ letters: [] as Character[], steps: { from, to } }];
  for (const character of characters) {
    const last = words.at(-1)!;
    if (character.index !== SPACE) last.letters.push(character);
    else {
      last.steps.to = from + character.step;
      words.push({ letters: [], steps: { from: last.steps.to + 1, to } });
    }
  }
  return words.filter(({ letters }) => letters.length > 0);
}

/** A character is read at one step, which lies anywhere in it. The marks say how far the word reaches. */
function inkedPart(marks: Float32Array, between: Steps, read: Steps): Steps {
  const isInWord = (step: number): boolean => markAt(marks, step, 'word') > LIKELY && !isUnreadAt(marks, step);
  let { from, to } = read;
  while (from >= between.from && isInWord(from - 1)) from--;
  while (to <= between.to && isInWord(to)) to++;
  while (from < to - 1 && !isInWord(from)) from++;
  while (to > from + 1 && !isInWord(to - 1)) to--;
  return { from, to };
}

/** The runs that the network takes for words, and that are no part of what it has `spelt`. */
function unreadWords(marks: Float32Array, columnAt: ColumnAt, spelt: readonly ReadWord[]): ReadWord[] {
  const runs: Steps[] = [];
  for (let step = 0; step < marks.length / MARKS.length; step++) {
    const column = columnAt(STEP_COLUMNS * (step + 0.5));
    const isSpelt = spelt.some(({ start, end }) => start <= column && column <= end);
    if (!isUnreadAt(marks, step) && (isSpelt || markAt(marks, step, 'word') <= LIKELY)) continue;
    const last = runs.at(-1);
    if (last && step - last.to < MIN_UNREAD_STEPS) last.to = step + 1;
    else runs.push({ from: step, to: step + 1 });
  }
  return runs
    .filter((run) => run.to - run.from >= MIN_UNREAD_STEPS && meanOf(marks, run, 'word') >= SURELY_TEXT)
    .map((run) => ({
      text: meanOf(marks, run, 'foreign') >= SURELY_FOREIGN ? FOREIGN : ILLEGIBLE,
      ...columnsOf(columnAt, run),
      struck: meanOf(marks, run, 'struck'),
    }));
}

const columnsOf = (columnAt: ColumnAt, { from, to }: Steps): Pick<ReadWord, 'start' | 'end'> => ({
  start: columnAt(STEP_COLUMNS * from),
  end: columnAt(STEP_COLUMNS * to),
});

const markAt = (marks: Float32Array, step: number, mark: Mark): number =>
  marks[step * MARKS.length + MARKS.indexOf(mark)] ?? 0;

const isUnreadAt = (marks: Float32Array, step: number): boolean =>
  markAt(marks, step, 'illegible') + markAt(marks, step, 'foreign') > LIKELY;

function meanOf(marks: Float32Array, { from, to }: Steps, mark: Mark): number {
  let sum = 0;
  for (let step = from; step < to; step++) sum += markAt(marks, step, mark);
  return sum / (to - from);
}
