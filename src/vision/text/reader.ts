import { centre, contains, overlaps, overlapX, readingOrder, type Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { colourDistance, type Frame } from '../frame.ts';
import { inkOf } from '../ink.ts';
import { layoutOf, type Sensitivity } from '../layout.ts';
import { digestOf, languageFor, LineReader, LOOKS, type Language } from './line-reader.ts';
import { continuationOf } from './passages.ts';
import { Phrase, type Span, type Strictness } from './words.ts';

export interface TextMatch {
  /** The matched words, on the line where they begin. */
  box: Region;
  /** The lines of the frame's layout that the words were read from. */
  lines: Region[];
  /** Nothing else stands on those lines, bar an icon. */
  whole: boolean;
  exactCase: boolean;
  /** It has as many words as the text: "Log in" is not "Login", if there are both. */
  exactSpacing: boolean;
  /** In the channel where it is greatest, so that a blue link is as strong as black text. */
  contrast: number;
}

export interface Search {
  strictness: Strictness;
  within?: Region;
  sensitivity?: Sensitivity;
  /** Ends the search early, once the lines most likely to hold the text have been read. */
  enough?: (matches: TextMatch[]) => boolean;
  /** Lines that are not in this frame are read first. */
  changedSince?: Frame;
}

export interface ReadLine {
  box: Region;
  text: string;
  confidence: number;
  words: { text: string; box: Region }[];
}

interface PlacedWord {
  text: string;
  confidence: number;
  box: Region;
  line: Region;
}

const SURE = 90;

/** The built-in text reader. It finds lines by their shape, and reads only those that could hold the wanted text. */
export class Reader {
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

  /** The text that comes closest to `text`, for an error message. */
  async closest(frame: Frame, text: string, within: Region, progress: Progress): Promise<ReadLine | undefined> {
    const phrase = new Phrase(text, 'label');
    let best: (ReadLine & { edits: number }) | undefined;
    for (const line of await this.read(frame, within, progress)) {
      const edits = phrase.nearest(line.text.split(' '))?.edits ?? Infinity;
      if (edits <= phrase.length / 2 && edits < (best?.edits ?? Infinity)) best = { ...line, edits };
    }
    return best;
  }

  /** Every line that touches `region`, in reading order. */
  async read(frame: Frame, region: Region, progress: Progress, look = 0): Promise<ReadLine[]> {
    const read: ReadLine[] = [];
    const lines = layoutOf(frame).lines.filter((line) => overlaps(line, region));
    await this.inTurns(lines, progress, async (box) => {
      const words = (await this.wordsOf(frame, [box], look, 'eng')).filter(
        (word, index) => index > 0 || !isIcon(word, true),
      );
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
      letters += Math.max(
        1,
        (await this.lineReader.read(frame, next)).reduce((sum, word) => sum + word.text.length, 0),
      );
    }
    return passage;
  }

  /**
   * One reading can turn a 9 into a 0 and be sure of it. So a match needs two looks, or three where digits must be
   * exact, while ruling a text out needs every look to miss it. One sure look will do for a label with no digits.
   */
  private async confirm(frame: Frame, passage: Region[], phrase: Phrase, strictness: Strictness): Promise<TextMatch[]> {
    const glance = await this.wordsOf(frame, passage, 0, 'eng');
    const near = phrase.nearest(glance.map((word) => word.text));
    if (!near || near.edits > Math.max(1, Math.ceil(phrase.length * 0.34))) return [];

    const language = languageFor(phrase.text);
    const sightings: { match: TextMatch; votes: number }[] = [];
    const isPlain =
      strictness === 'label' &&
      !/\d/.test(phrase.text) &&
      glance.map(({ text }) => text).join(' ') === phrase.text &&
      glance.every(({ confidence }) => confidence >= SURE);
    const needed = strictness === 'lookalike' || isPlain ? 1 : strictness === 'exact' && /\d/.test(phrase.text) ? 3 : 2;
    for (let look = 0; look < LOOKS.length; look++) {
      const words = await this.wordsOf(frame, passage, look, language);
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
      if (most >= needed || most + LOOKS.length - look - 1 < needed) break;
    }
    return sightings.filter(({ votes }) => votes >= needed).map(({ match }) => match);
  }

  private async wordsOf(frame: Frame, lines: Region[], look: number, language: Language): Promise<PlacedWord[]> {
    const readings = await Promise.all(lines.map((line) => this.lineReader.read(frame, line, look, language)));
    return lines.flatMap((line, index) =>
      readings[index]!.map(({ text, confidence, start, end }) => {
        return { text, confidence, line, box: { ...line, x: line.x + start, width: Math.max(1, end - start) } };
      }),
    );
  }
}

/** Lines about as long as the phrase come first, then longer ones, and last whatever a phrase could run on from. */
function* batches(
  frame: Frame,
  lines: Region[],
  phrase: Phrase,
  search: Search,
): Generator<{ lines: Region[]; followOn: boolean }> {
  const longEnough = lines.filter((line) => line.width / line.height >= 0.2 * phrase.length);
  const fits = (line: Region): boolean => line.width / line.height <= 1.15 * phrase.text.length + 3;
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

/** The recogniser reads an icon as a symbol or two, and is seldom sure of them. */
function isIcon({ text, confidence }: PlacedWord, leading: boolean): boolean {
  if (!/[\p{L}\p{N}]/u.test(text)) return true;
  if (/^\d+\.?$/.test(text) && confidence >= 60) return false;
  return leading
    ? /^[B-HJ-Z]$/.test(text) || (text.length <= 3 && confidence < 80)
    : text.length === 1 && confidence < 60;
}
