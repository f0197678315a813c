const BEAM = 12; // Readings that are kept from one step to the next.
const MIN_PROBABILITY = 0.002; // A rarer character makes no rival worth weighing.

export interface Character {
  /** Its class, where 0 is the blank. */
  index: number;
  /** The step at which it was first read. */
  step: number;
}

export interface Hypothesis {
  characters: Character[];
  probability: number;
}

/** The probability of a prefix is kept in two parts: over the paths that end in a blank, and over those that do not. */
type Prefix = { characters: Character[]; blank: number; open: number };

/** The likeliest readings of a line, best first, by prefix beam search. Those that are left out are each less likely. */
export function decode(probabilities: Float32Array, classes: number): Hypothesis[] {
  let beam = new Map<string, Prefix>([['', { characters: [], blank: 1, open: 0 }]]);
  for (let step = 0; step * classes < probabilities.length; step++) {
    const row = probabilities.subarray(step * classes, (step + 1) * classes);
    // Most steps are surely blank.
    if (row[0]! > 1 - MIN_PROBABILITY) {
      for (const prefix of beam.values()) Object.assign(prefix, { blank: sumOf(prefix) * row[0]!, open: 0 });
      continue;
    }
    const next = new Map<string, Prefix>();
    const add = (key: string, characters: Character[], part: 'blank' | 'open', amount: number): void => {
      if (amount === 0) return;
      if (!next.has(key)) next.set(key, { characters, blank: 0, open: 0 });
      next.get(key)![part] += amount;
    };
    const likely: number[] = [];
    for (let index = 1; index < classes; index++) if (row[index]! >= MIN_PROBABILITY) likely.push(index);
    for (const [key, { characters, blank, open }] of beam) {
      add(key, characters, 'blank', (blank + open) * row[0]!);
      for (const index of likely) {
        const probability = row[index]!;
        const isRepeat = characters.at(-1)?.index === index;
        if (isRepeat) add(key, characters, 'open', open * probability);
        add(
          `${key} ${index}`,
          [...characters, { index, step }],
          'open',
          (isRepeat ? blank : blank + open) * probability,
        );
      }
    }
    beam = new Map([...next].sort(([, a], [, b]) => sumOf(b) - sumOf(a)).slice(0, BEAM));
  }
  return [...beam.values()].map((prefix) => ({ characters: prefix.characters, probability: sumOf(prefix) }));
}

const sumOf = ({ blank, open }: Prefix): number => blank + open;
