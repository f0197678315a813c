import { Cache } from '../core/cache.ts';
import { overlapX, type Region } from '../core/geometry.ts';
import type { Frame } from '../image/frame.ts';
import { LATIN_ONLY } from './alphabet.ts';
import { doubtIn, isNear } from './doubt.ts';
import { KNOWN_PERCENT } from './known-digits.ts';
import { languageFor, RENDERINGS, type Language } from './line-reader.ts';
import { LineSearch, type Weighed } from './line-search.ts';
import { matchOf, orUnread, placed, wordTexts, type PlacedWord } from './placed-words.ts';
import type { TextMatch } from './reader.ts';
import { aspectsOf } from './scripts.ts';
import type { Phrase } from './words.ts';

const ONE_READING_PERCENT = 90; // A label that is read with this confidence needs no second reading.

const SHORT = { characters: 3, percent: 80 }; // Of a text whose first reading can be quite another.

function fitsShort({ width, height }: Region, { text, length }: Phrase): boolean {
  const { min, max } = aspectsOf(text);
  return length <= SHORT.characters && width >= min * height && width <= max * height;
}

/** The default reader: Tesseract, which knows the Latin alphabet, and reads each line in up to four ways. */
export class BuiltInReader extends LineSearch {
  readonly variants = RENDERINGS.length;

  readonly advice = LATIN_ONLY.advice;
  readonly unreadable = LATIN_ONLY.unreadable;

  constructor(cache = new Cache()) {
    super(cache, 'built-in');
  }

  protected async wordsOf(
    frame: Frame,
    line: Region,
    variant: number,
    _?: Phrase,
    language: Language = 'eng',
  ): Promise<PlacedWord[]> {
    return placed(await this.lineReader.read(frame, line, variant, language), line);
  }

  /**
   * One reading can turn a 9 into a 0 and be sure of it. So a match needs two readings, or three where digits must
   * be exact, while ruling a text out needs every reading to miss it. One sure reading will do for a label with no digits.
   */
  protected async weigh(frame: Frame, passage: Region[], phrase: Phrase): Promise<Weighed> {
    const read = async (variant: number, language?: Language): Promise<PlacedWord[]> =>
      (await Promise.all(passage.map((line) => this.wordsOf(frame, line, variant, phrase, language)))).flatMap(
        (words, at) => orUnread(words, passage[at]!),
      );
    const first = await read(0);
    // A letter or two have no neighbours to go by, so one unsure reading of them rules nothing out.
    const isBlurred = first.length === 1 && first[0]!.confidence < SHORT.percent && fitsShort(first[0]!.box, phrase);
    if (!isBlurred && isRuledOut(frame, first, phrase)) return { matches: [], isPlain: true };
    const { text, strictness } = phrase;
    const isClear =
      strictness === 'label' &&
      !/\d/.test(text) &&
      wordTexts(first).join(' ') === text &&
      first.every(({ confidence }) => confidence >= ONE_READING_PERCENT);
    const needed = strictness === 'lookalike' || isClear ? 1 : strictness === 'exact' && /\d/.test(text) ? 3 : 2;
    const candidates: { match: TextMatch; votes: number }[] = [];
    const readings: PlacedWord[][] = [];
    const doubts = (): (Region | undefined)[] =>
      readings.map((words) =>
        doubtIn(
          frame,
          words,
          phrase,
          readings.filter((other) => other !== words),
        ),
      );
    for (let variant = 0; variant < RENDERINGS.length; variant++) {
      const words = await read(variant, languageFor(text));
      for (const span of phrase.spansIn(wordTexts(words))) {
        const match = words[span.first]!.line === passage[0] && matchOf(frame, words, span, phrase);
        if (!match) continue;
        const known = candidates.find((candidate) => overlapX(candidate.match.box, match.box) > 0);
        if (!known) candidates.push({ match, votes: 1 });
        else {
          known.votes++;
          known.match.exactCase ||= match.exactCase;
          known.match.exactSpacing ||= match.exactSpacing;
          known.match.whole ||= match.whole;
          known.match.isLabel ||= match.isLabel;
          known.match.isDenied ||= match.isDenied;
        }
      }
      readings.push(words);
      const most = Math.max(0, ...candidates.map(({ votes }) => votes));
      const isHopeless = most + RENDERINGS.length - variant - 1 < needed && doubts().includes(undefined);
      if (
        most >= needed ||
        isHopeless ||
        (most === 0 &&
          !(isBlurred && variant === 0) &&
          !isNear(first, phrase) &&
          isRuledOut(frame, words, phrase, readings.slice(0, -1)))
      )
        break;
    }
    const doubt =
      candidates.find(({ votes }) => votes < needed)?.match.box ?? doubts().reduce((first, other) => other && first);
    const isSpelt = readings.some((words) => phrase.spansIn(wordTexts(words)).length > 0);
    return {
      matches: candidates.filter(({ votes }) => votes >= needed).map(({ match }) => match),
      doubt,
      isPlain: !doubt && !isSpelt,
    };
  }
}

/** Whether a quick reading is far enough from the phrase, and sure enough, that no other could match. */
export const isRuledOut = (
  frame: Frame,
  words: readonly PlacedWord[],
  phrase: Phrase,
  others?: PlacedWord[][],
): boolean =>
  words.every(({ confidence }) => confidence === KNOWN_PERCENT)
    ? phrase.nearest(wordTexts(words))?.edits !== 0
    : !isNear(words, phrase) && !doubtIn(frame, words, phrase, others);
