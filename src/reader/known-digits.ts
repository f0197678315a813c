import { bottom, right } from '../core/geometry.ts';
import type { InkPicture } from '../image/ink.ts';
import { Recent } from '../image/recent.ts';
import { DIGIT_ADVANCE, glyphsOf } from './glyphs.ts';
import type { Word } from './ocr.ts';

const LEARNING = { percent: 90, times: 3, glyphs: 5000 }; // A glyph is known once it was read so surely, so often, and never otherwise.
const SPACE_HEIGHTS = 0.5; // Even a narrow 1 leaves a smaller gap.
export const KNOWN_PERCENT = 100;

/** What a glyph was read as. Digits that touch are one glyph, of a `length` above 1. */
type Entry = { length: number; signs: Set<string>; times: number };

/** A sheet of numbers is the same dozen glyphs over and over. Once those are known, its cells need no recogniser. */
export class KnownDigits {
  private readonly glyphs = new Recent<Entry>(LEARNING.glyphs);

  read(ink: InkPicture): Word[] | undefined {
    const known = this.entriesOf(ink);
    if (known.length === 0 || !known.every(({ signs, times }) => signs.size === 1 && times >= LEARNING.times))
      return undefined;
    return [
      { text: known.map(({ signs }) => [...signs][0]).join(''), start: 0, end: ink.width, confidence: KNOWN_PERCENT },
    ];
  }

  learn(ink: InkPicture, [word, ...others]: readonly Word[]): void {
    if (!word || others.length > 0 || word.confidence < LEARNING.percent || !/^[\d\p{Sc}.,-]+$/u.test(word.text))
      return;
    const entries = this.entriesOf(ink);
    if (entries.reduce((sum, { length }) => sum + length, 0) !== word.text.length) return;
    let next = 0;
    for (const entry of entries) {
      entry.signs.add(word.text.slice(next, (next += entry.length)));
      entry.times++;
    }
  }

  /** None for a line of several words. */
  private entriesOf(ink: InkPicture): Entry[] {
    const glyphs = glyphsOf(ink);
    if (glyphs.some((glyph, at) => at > 0 && glyph.x - right(glyphs[at - 1]!) > SPACE_HEIGHTS * ink.height)) return [];
    const baseline = glyphs.map(bottom).sort((a, b) => a - b)[(glyphs.length - 1) >> 1]!;
    const advance = DIGIT_ADVANCE * Math.max(...glyphs.map(({ height }) => height));
    return glyphs.map(({ x, width, runs }) => {
      const key = runs.map(({ y, start, end }) => [y - baseline, start - x, end - x]).join();
      return this.glyphs.get(key, () => ({
        length: Math.max(1, Math.round(width / advance)),
        signs: new Set(),
        times: 0,
      }));
    });
  }
}
