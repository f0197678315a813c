import { availableParallelism } from 'node:os';
import { Cache } from '../core/cache.ts';
import type { Region } from '../core/geometry.ts';
import type { Frame } from '../image/frame.ts';
import { widestGap, type InkPicture } from '../image/ink.ts';
import { Recent } from '../image/recent.ts';
import { withMarksFromInk, withTicksAndCrosses } from './glyphs.ts';
import { KnownDigits } from './known-digits.ts';
import { layoutOf } from './layout.ts';
import { inkOfLine, readingKey } from './line-ink.ts';
import { Ocr, type Rendering, type Word } from './ocr.ts';
import { withOnes } from './ones.ts';

export const RENDERINGS: readonly Rendering[] = [
  { height: 32, stretch: 1 },
  { height: 40, stretch: 1.25 },
  { height: 26, stretch: 1.1 },
  { height: 48, stretch: 0.9 },
];

/** The English model knows no accents but é. These know the letters listed. */
const ALPHABETS = { eng: 'é', deu: 'äöüß', fra: 'àâçéèêëîïôùûüœ', spa: 'áéíóúüñ', por: 'áàâãçéêíóôõú' };
export type Language = keyof typeof ALPHABETS;

const REMEMBERED_READINGS = 20_000; // About a hundred screens, in a few megabytes.
const SHEET_LINES = 300; // Only a table has more lines than this.
const MAX_THREADS = 4; // Each holds a copy of the model.
const SPACE_HEIGHTS = 0.13; // Of its line. A narrower gap is between two letters of a word.
const WORD_EDGE_PX = 3; // By which the recogniser can misplace the end of a word.

export function languageFor(text: string): Language {
  const letters = [...text.normalize('NFC').toLowerCase()];
  const known = (language: Language): number => letters.filter((letter) => ALPHABETS[language].includes(letter)).length;
  return (Object.keys(ALPHABETS) as Language[]).reduce((best, language) =>
    known(language) > known(best) ? language : best,
  );
}

/** Reads single lines and remembers them by their pixels, so that only what changed on a screen is read again. */
export class LineReader {
  wasNeeded = false;
  readonly threads = Math.min(MAX_THREADS, availableParallelism());
  private readonly engines = new Map(
    Object.keys(ALPHABETS).map((name) => [name, new Ocr(name, name === 'eng' ? this.threads : 1)]),
  );
  private readonly digits = new KnownDigits();
  private readonly readings = new Recent<Promise<Word[]>>(REMEMBERED_READINGS);

  constructor(private readonly cache: Cache) {}

  read(frame: Frame, line: Region, variant = 0, language: Language = 'eng'): Promise<Word[]> {
    const key = `tesseract ${readingKey(frame, line)} ${variant} ${language}`;
    const recognise = (): Promise<Word[]> => this.recognise(frame, line, RENDERINGS[variant]!, language);
    return this.readings.get(key, () => this.cache.remember(key, recognise));
  }

  warmUp(): void {
    this.engines.get('eng')!.warmUp();
  }

  async close(): Promise<void> {
    await Promise.all([...this.engines.values()].map((engine) => engine.close()));
  }

  private async recognise(frame: Frame, line: Region, rendering: Rendering, language: Language): Promise<Word[]> {
    this.wasNeeded = true;
    const ink = inkOfLine(frame, line);
    const digits =
      rendering === RENDERINGS[0] && ink.width === line.width && layoutOf(frame).lines.length > SHEET_LINES
        ? this.digits
        : undefined;
    const known = digits?.read(ink);
    if (known) return known;
    const words: Word[] = [];
    for (const word of await this.engines.get(language)!.read(ink, rendering)) {
      const last = words.at(-1);
      // A space is real only if the ink has one: "$1 64.50" must not offer "64.50" as a word.
      const gap =
        last && word.start >= last.end - 1
          ? widestGap(ink, last.end - WORD_EDGE_PX, word.start + WORD_EDGE_PX)
          : Infinity;
      const confidence = Math.min(last?.confidence ?? 0, word.confidence);
      if (gap < SPACE_HEIGHTS * ink.height)
        Object.assign(last!, { text: last!.text + word.text, end: word.end, confidence });
      else words.push(word);
    }
    // One round glyph, such as an arrow that reloads, is often read as a capital and its small letter.
    if (words.length === 1 && ink.width <= ink.height + 1)
      words[0]!.text = words[0]!.text.replace(/^(\p{Lu})(\p{Ll})$/u, (both, big: string, small: string) =>
        big === small.toUpperCase() ? big : both,
      );
    // No line starts with a separator.
    if (words[0]?.text === '|' && /^\p{Ll}/u.test(words[1]?.text ?? '')) words[0].text = 'I';
    // A line that its finder has reduced has fewer columns than on screen.
    const scale = line.width / ink.width;
    const read = (part: InkPicture): Promise<Word[]> => this.engines.get(language)!.read(part, rendering);
    const mended = withTicksAndCrosses(withMarksFromInk(await withOnes(words, ink, read), ink), ink);
    digits?.learn(ink, mended);
    return mended.map((word) => {
      return { ...word, start: Math.round(word.start * scale), end: Math.round(word.end * scale) };
    });
  }
}
