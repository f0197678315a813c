import { centre, contains, overlaps, overlapX, readingOrder, type Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { colourDistance, type Frame } from '../frame.ts';
import { inkOf } from '../ink.ts';
import { layoutOf } from '../layout.ts';
import { digestOf, languageFor, LineReader, RENDERINGS, type Language } from './line-reader.ts';
import { continuationOf } from './passages.ts';
import type { Reader, ReadLine, Search, TextMatch } from './reader.ts';
import { Phrase, type Span, type Strictness } from './words.ts';

const ONE_READING_PERCENT = 90; // A label that is read with this confidence needs no second reading.
const NEAR_EDITS_SHARE = 0.34; // Of a text's letters. No other rendering will mend a first reading that is further off.
const LETTER_ASPECTS = { min: 0.2, max: 1.15 }; // A letter's width against its line's height, in any font.
const SPARE_ASPECT = 3; // For an icon or a count beside a label.
const ICON = { maxLetters: 3, leadingPercent: 80, percent: 60 }; // An icon reads as a few signs, with little confidence.

interface PlacedWord {
  text: string;
  confidence: number;
  box: Region;
  line: Region;
}

type Batch = { lines: Region[]; followOn: boolean };

/** The built-in text reader. It finds lines by their shape, and reads only those that could hold the wanted text. */
export class BuiltInReader implements Reader {
  readonly variants = RENDERINGS.length;
  private readonly lineReader = new LineReader();

  async find(frame: Frame, text: string, search: Search, progress: Progress): Promise<TextMatch[]> {
    const phrase = new Phrase(text, search.strictness);
    const all = layoutOf(frame, search.sensitivity).lines;
    const lines = all.filter((line) => !search.within || overlaps(line, search.within));
    const matches: TextMatch[] = [];
    for (const batch of batches(frame, lines, phrase, search)) {
      await this.inTurns(batch.lines, progress, async (line) => {
        const passage = batch.followOn ? await this.passageFrom(frame, line, all, phrase) : [line];
        for (const match of await this.confirm(frame, passage, phrase, search.strictness)) {
          if (search.within && !contains(search.within, centre(match.box))) continue;
          if (!matches.some((known) => overlaps(known.box, match.box))) matches.push(match);
        }
      });
      if (search.enough?.(matches)) break;
    }
    return matches.sort((a, b) => readingOrder(a.box, b.box));
  }

  async read(frame: Frame, region: Region, progress: Progress, variant = 0): Promise<ReadLine[]> {
    const read: ReadLine[] = [];
    const lines = layoutOf(frame).lines.filter((line) => overlaps(line, region));
    await this.inTurns(lines, progress, async (box) => {
      const all = await this.wordsOf(frame, [box], variant, 'eng');
      const words = all.filter((word, index) => index > 0 || !isIcon(word, true));
      if (words.length === 0) return;
      const confidence = Math.min(...words.map((word) => word.confidence));
      read.push({ box, text: words.map((word) => word.text).join(' '), confidence, words });
    });
    return read.sort((a, b) => readingOrder(a.box, b.box));
  }

  warmUp(): void {
    this.lineReader.warmUp();
  }

  close(): Promise<void> {
    return this.lineReader.close();
  }

  /** Keeps the queue short, so that a search that is given up leaves little work behind. */
  private async inTurns(lines: Region[], progress: Progress, visit: (line: Region) => Promise<void>): Promise<void> {
    const queue = lines.values();
    const work = async (): Promise<void> => {
      for (const line of queue) await progress.race(visit(line));
    };
    await Promise.all(Array.from({ length: this.lineReader.threads + 1 }, work));
  }

  /** `start`, and as many of the lines that continue it as the phrase could reach into. */
  private async passageFrom(frame: Frame, start: Region, lines: Region[], phrase: Phrase): Promise<Region[]> {
    const passage = [start];
    for (let letters = 0; letters < phrase.length && /\S\s+\S/.test(phrase.text);) {
      const next = continuationOf(passage.at(-1)!, lines);
      if (!next || passage.includes(next)) break;
      passage.push(next);
      letters += (await this.lineReader.read(frame, next)).map(({ text }) => text).join('').length || 1;
    }
    return passage;
  }

  /**
   * One reading can turn a 9 into a 0 and be sure of it. So a match needs two readings, or three where digits must
   * be exact, while ruling a text out needs every reading to miss it. One sure reading will do for a label with no digits.
   */
  private async confirm(frame: Frame, passage: Region[], phrase: Phrase, strictness: Strictness): Promise<TextMatch[]> {
    const first = await this.wordsOf(frame, passage, 0, 'eng');
    const near = phrase.nearest(first.map((word) => word.text));
    if (!near || near.edits > Math.max(1, Math.ceil(phrase.length * NEAR_EDITS_SHARE))) return [];

    const language = languageFor(phrase.text);
    const sightings: { match: TextMatch; votes: number }[] = [];
    const isPlain =
      strictness === 'label' &&
      !/\d/.test(phrase.text) &&
      first.map(({ text }) => text).join(' ') === phrase.text &&
      first.every(({ confidence }) => confidence >= ONE_READING_PERCENT);
    const needed = strictness === 'lookalike' || isPlain ? 1 : strictness === 'exact' && /\d/.test(phrase.text) ? 3 : 2;
    for (let variant = 0; variant < RENDERINGS.length; variant++) {
      const words = await this.wordsOf(frame, passage, variant, language);
      for (const span of phrase.spansIn(words.map((word) => word.text))) {
        if (words[span.first]!.line !== passage[0]) continue;
        const match = describe(frame, words, span, phrase.text);
        const known = sightings.find((sighting) => overlapX(sighting.match.box, match.box) > 0);
        if (!known) sightings.push({ match, votes: 1 });
        else {
          known.votes++;
          known.match.exactCase ||= match.exactCase;
          known.match.exactSpacing ||= match.exactSpacing;
          known.match.whole ||= match.whole;
        }
      }
      const most = Math.max(0, ...sightings.map(({ votes }) => votes));
      if (most >= needed || most + RENDERINGS.length - variant - 1 < needed) break;
    }
    return sightings.filter(({ votes }) => votes >= needed).map(({ match }) => match);
  }

  private async wordsOf(frame: Frame, lines: Region[], variant: number, language: Language): Promise<PlacedWord[]> {
    const readings = await Promise.all(lines.map((line) => this.lineReader.read(frame, line, variant, language)));
    return lines.flatMap((line, index) =>
      readings[index]!.map(({ text, confidence, start, end }) => {
        return { text, confidence, line, box: { ...line, x: line.x + start, width: Math.max(1, end - start) } };
      }),
    );
  }
}

/** Lines about as long as the phrase come first, then longer ones, and last whatever a phrase could run on from. */
function* batches(frame: Frame, lines: Region[], phrase: Phrase, search: Search): Generator<Batch> {
  const longEnough = lines.filter((line) => line.width / line.height >= LETTER_ASPECTS.min * phrase.length);
  const fits = (line: Region): boolean =>
    line.width / line.height <= LETTER_ASPECTS.max * phrase.text.length + SPARE_ASPECT;
  const before = search.changedSince;
  const old = new Set(before && layoutOf(before, search.sensitivity).lines.map((line) => digestOf(before, line)));
  for (const wasThere of before ? [false, true] : [false]) {
    const group = before ? longEnough.filter((line) => old.has(digestOf(frame, line)) === wasThere) : longEnough;
    yield { lines: group.filter(fits), followOn: false };
    yield { lines: group.filter((line) => !fits(line)), followOn: false };
  }
  if (/\S\s+\S/.test(phrase.text)) yield { lines, followOn: true };
}

function describe(frame: Frame, words: PlacedWord[], span: Span, text: string): TextMatch {
  const matched = words.slice(span.first, span.last + 1);
  const lines = [...new Set(matched.map((word) => word.line))];
  const [first, last] = [matched[0]!, matched.findLast((word) => word.line === lines[0])!];
  const box = { ...first.box, width: Math.max(1, last.box.x + last.box.width - first.box.x) };
  const others = words.filter((word) => lines.includes(word.line) && !matched.includes(word));
  const ink = inkOf(frame, box);
  return {
    box,
    lines,
    whole: others.every((word) => isIcon(word, word === words[0])),
    exactCase: new Phrase(text, 'exact').spansIn(matched.map((word) => word.text)).length > 0,
    exactSpacing: matched.length === text.trim().split(/\s+/).length,
    contrast: colourDistance(ink.colour, ink.background),
  };
}

function isIcon({ text, confidence }: PlacedWord, leading: boolean): boolean {
  if (!/[\p{L}\p{N}]/u.test(text)) return true;
  if (/^\d+\.?$/.test(text) && confidence >= ICON.percent) return false;
  if (!leading) return text.length === 1 && confidence < ICON.percent;
  return /^[B-HJ-Z]$/.test(text) || (text.length <= ICON.maxLetters && confidence < ICON.leadingPercent);
}
