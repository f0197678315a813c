import type { Cache } from '../core/cache.ts';
import { centre, contains, grow, intersection, overlaps, readingOrder, whole, type Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { frameKey, withFrameKeys } from '../image/tiles.ts';
import { nearMissIn, unreadIn } from './doubt.ts';
import { layoutOf } from './layout.ts';
import { MissedLines } from './missed-lines.ts';
import { readRejoined } from './parted-lines.ts';
import { passageFrom } from './passages.ts';
import { isIcon, isUnspelt, lineText, placedStretches } from './placed-words.ts';
import { UNREAD, type Findings, type Reader, type ReadLine, type Search, type TextMatch } from './reader.ts';
import { readEach, type LineReading, type LineRecogniser } from './recogniser.ts';
import { inScript, scriptOf, withScripts } from './twins.ts';
import { weigh } from './weigh.ts';
import { Phrase } from './words.ts';

const RUN_ON_PX = 120; // How far a text that begins inside a region can go on outside it.

/** Reads every line of a screen once, and scores a wanted text against its rivals. */
export class TextReader implements Reader {
  readonly advice: string;
  private readonly missed: MissedLines;

  constructor(
    private readonly recogniser: LineRecogniser,
    private readonly cache: Cache,
  ) {
    this.advice = recogniser.advice;
    this.missed = new MissedLines(recogniser, cache);
  }

  unreadable(text: string): string | undefined {
    return this.recogniser.unreadable(text);
  }

  async find(frame: Frame, text: string, search: Search, progress: Progress): Promise<Findings> {
    const within = search.within ?? whole(frame);
    if (this.unreadable(text)) return { matches: [], doubts: [within] };
    const phrase = new Phrase(inScript(text, scriptOf(text)), search.strictness);
    const { found, missed } = await this.linesAround(frame, within, progress);
    const also = await readEach(this.recogniser, frame, search.also ?? [], progress);
    const matches: TextMatch[] = [];
    const doubts: Region[] = [];
    const both = [...missed, ...found];
    for (const lines of [found, also, missed])
      for (const start of lines.filter(({ line }) => overlaps(line, within))) {
        const passage = passageFrom(frame, start, lines === missed ? both : lines, phrase);
        const weighed = await this.weighClosely(frame, passage, phrase, progress);
        for (const match of weighed.matches.filter(({ box }) => contains(within, centre(box))))
          if (!matches.some((known) => overlaps(known.box, match.box))) matches.push(match);
        // What only a second search has found, and is illegible too, is a picture.
        const unread = [...(lines === found ? unreadIn(start, phrase, both) : []), ...nearMissIn(passage, phrase)];
        doubts.push(...[...weighed.doubts, ...unread].filter((doubt) => overlaps(doubt, within)));
      }
    // A check may not count a match, such as one that is struck through. So a match settles no doubt about other words.
    const isOpen = (doubt: Region): boolean =>
      !matches.some(({ box, lines }) => [box, ...lines.slice(1)].some((own) => overlaps(own, doubt)));
    return {
      matches: matches.sort((a, b) => readingOrder(a.box, b.box)),
      doubts: doubts.filter(isOpen).sort(readingOrder),
    };
  }

  async read(frame: Frame, region: Region, progress: Progress): Promise<ReadLine[]> {
    const lines = layoutOf(frame).lines.filter((line) => overlaps(line, region));
    return textLinesOf(await readRejoined(this.recogniser, frame, lines, progress), 'without a leading icon');
  }

  async readAll(frame: Frame, region: Region, progress: Progress): Promise<ReadLine[]> {
    const { found, missed } = await this.linesAround(frame, region, progress);
    return textLinesOf([...found, ...missed].filter(({ line }) => overlaps(line, region)));
  }

  async readBoxes(frame: Frame, boxes: readonly Region[], progress: Progress): Promise<ReadLine[]> {
    return textLinesOf(await readEach(this.recogniser, frame, boxes, progress));
  }

  remember<T>(frame: Frame, question: unknown, answer: () => T | Promise<T>): Promise<T> {
    const key = `${this.recogniser.name} ${frameKey(frame)} ${JSON.stringify(question, withFrameKeys)}`;
    return this.cache.remember(key, answer);
  }

  warmUp(): void {
    this.recogniser.warmUp();
    this.missed.warmUp();
  }

  close(): Promise<void> {
    this.cache.save();
    this.missed.close();
    this.recogniser.close();
    return Promise.resolve();
  }

  private async linesAround(
    frame: Frame,
    region: Region,
    progress: Progress,
  ): Promise<{ found: LineReading[]; missed: LineReading[] }> {
    const around = intersection(grow(region, RUN_ON_PX), whole(frame));
    const lines = layoutOf(frame).lines.filter((line) => overlaps(line, around));
    const found = await readRejoined(this.recogniser, frame, lines, progress);
    return { found, missed: await this.missed.in(frame, around, found, progress) };
  }

  private async weighClosely(
    frame: Frame,
    passage: LineReading[],
    phrase: Phrase,
    progress: Progress,
  ): Promise<Findings> {
    const { recogniser } = this;
    const weighed = weigh(frame, passage, phrase);
    if (weighed.matches.length + weighed.doubts.length === 0) return weighed;
    const closer: LineReading[] = [];
    for (const { line } of passage) closer.push({ line, reading: await recogniser.readClosely(frame, line, progress) });
    return weigh(frame, closer, phrase);
  }
}

function textLinesOf(lines: readonly LineReading[], how?: 'without a leading icon'): ReadLine[] {
  return lines
    .flatMap((each) => {
      const read = placedStretches(each).flatMap(([best]) => best!.words);
      const texts = withScripts(read.map((word) => (isUnspelt(word) ? UNREAD : word.text)));
      const words = read
        .map((word, index) => ({ ...word, text: texts[index]!, confidence: isUnspelt(word) ? 0 : word.confidence }))
        .filter((word, index) => !how || index > 0 || !isIcon(word));
      const confidence = Math.min(...words.map((word) => word.confidence));
      return words.length > 0 ? [{ box: each.line, text: lineText(words), confidence, words }] : [];
    })
    .sort((a, b) => readingOrder(a.box, b.box));
}
