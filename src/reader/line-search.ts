import { Cache } from '../core/cache.ts';
import {
  centre,
  contains,
  encloses,
  grow,
  overlaps,
  overlapX,
  readingOrder,
  sameRow,
  whole,
  type Region,
} from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { frameKey, withFrameKeys } from '../image/tiles.ts';
import { isNear, isSymmetric, looksLikeText } from './doubt.ts';
import { layoutOf } from './layout.ts';
import { digestOf, readingKey } from './line-ink.ts';
import { LineReader } from './line-reader.ts';
import { continuationOf } from './passages.ts';
import { isIcon, lineText, type PlacedWord } from './placed-words.ts';
import type { Findings, Reader, ReadLine, Search, TextMatch } from './reader.ts';
import { aspectsOf } from './scripts.ts';
import { StrokeLines } from './stroke-lines.ts';
import { Phrase } from './words.ts';

const SPARE_ASPECT = 3; // For an icon or a count beside a label.
const SAME_LINE = { slackHeights: 0.25, heightRatio: 1.25 }; // A taller box has taken in a border or an icon.
const SURE_PERCENT = { wholly: 85, mostly: 70 }; // A line that reads so well needs no other finder's view of it.
const CLEARED_SHARE = 0.55; // Of a doubtful region's width, which another finder's lines must make sense of.

const SMALL_PRINT_SHARE = 1 / 3; // Of a doubtful region's height. No piece of a large letter has the strokes of text this small.

type Batch = { lines: Region[]; followOn: boolean };

/** What one passage says of a phrase. `doubt` is where it was not read well enough to rule the phrase out. */
export interface Weighed {
  matches: TextMatch[];
  doubt?: Region;
  /** Its own pixels rule the phrase out, whatever stands around it. */
  isPlain?: boolean;
}

/**
 * What both readers share. Lines come from the layout, and then from other finders for what that missed or
 * cut badly. Only lines that could hold the wanted text are read.
 */
export abstract class LineSearch implements Reader {
  abstract readonly variants: number;
  abstract readonly advice: string;
  protected readonly lineReader: LineReader;
  private readonly strokes: StrokeLines;
  private neededKey: string | undefined;

  /** `name` tells its answers from those of another reader. */
  constructor(
    private readonly cache: Cache,
    private readonly name: string,
  ) {
    this.lineReader = new LineReader(cache);
    this.strokes = new StrokeLines(cache);
  }

  remember<T>(frame: Frame, question: unknown, answer: () => T | Promise<T>): Promise<T> {
    return this.cache.remember(`${this.name} ${frameKey(frame)} ${JSON.stringify(question, withFrameKeys)}`, answer);
  }

  /** Nearly every passage is plainly something else, and that is remembered by its pixels. */
  private async weighOnce(frame: Frame, passage: Region[], phrase: Phrase): Promise<Weighed> {
    const pixels = passage.map((line) => `${readingKey(frame, line)} ${line.x - passage[0]!.x}`);
    const key = JSON.stringify([this.name, 'is not', phrase.text, phrase.strictness, pixels]);
    if (this.cache.has(key)) return { matches: [] };
    const weighed = await this.weigh(frame, passage, phrase);
    if (weighed.isPlain) this.cache.set(key, true);
    return weighed;
  }

  abstract unreadable(text: string): string | undefined;
  /** A line's words. With a phrase, the reading need only be good enough to tell whether that is in it. */
  protected abstract wordsOf(frame: Frame, line: Region, variant: number, phrase?: Phrase): Promise<PlacedWord[]>;
  protected abstract weigh(frame: Frame, passage: Region[], phrase: Phrase): Promise<Weighed>;
  /** A last finder, for the places where the others found something that could not be read. It knows text from pictures. */
  protected linesAround?(frame: Frame, unsure: Region[], doubts: Region[]): Promise<Region[]>;

  async find(frame: Frame, text: string, search: Search, progress: Progress): Promise<Findings> {
    const phrase = new Phrase(text, search.strictness);
    const within = search.within ?? whole(frame);
    if (this.unreadable(text)) return { matches: [], doubts: [within] };
    const matches: TextMatch[] = [];
    let doubts: Region[] = [];
    const visited = new Set<Region>();
    const doubted = new Set<Region>();
    const isSure = async (line: Region, mostly = false): Promise<boolean> => {
      const words = await this.wordsOf(frame, line, 0, phrase);
      // A border that touches a letter makes a sure reading of another word.
      if (isNear(words, phrase)) return false;
      const sure = words.filter(({ confidence }) => confidence >= SURE_PERCENT[mostly ? 'mostly' : 'wholly']);
      return (
        sure.length > 0 &&
        (sure.length === words.length || (mostly && 2 * lineText(sure).length > lineText(words).length))
      );
    };
    const searchIn = async (all: Region[], wanted = all): Promise<boolean> => {
      for (const batch of batches(
        frame,
        wanted.filter((line) => overlaps(line, within)),
        phrase,
        search.changedSince,
      )) {
        await this.inTurns(batch.lines, progress, async (line) => {
          if (search.stopsAtOnce && search.enough?.(matches)) return;
          const passage = batch.followOn ? await this.passageFrom(frame, line, all, phrase) : [line];
          if (batch.followOn && passage.length === 1) return;
          visited.add(line);
          const weighed = await this.weighOnce(frame, passage, phrase);
          if (weighed.doubt && overlaps(within, weighed.doubt)) doubts.push(weighed.doubt);
          for (const each of weighed.doubt ? passage : []) doubted.add(each);
          for (const match of weighed.matches.filter(({ box }) => contains(within, centre(box))))
            if (!matches.some((known) => overlaps(known.box, match.box))) matches.push(match);
        });
        if (search.enough?.(matches)) return true;
      }
      return false;
    };
    const seen = [...layoutOf(frame).lines];
    const searchAlso = async (lines: Region[]): Promise<boolean> => {
      const unknown: Region[] = [];
      for (const line of lines) {
        const same = seen.find((other) => isSameLine(other, line));
        if (!same || (visited.has(same) && !(await progress.race(isSure(same))))) unknown.push(line);
      }
      seen.push(...unknown);
      // A line that was known may run on into one that was not.
      const fresh = new Set(unknown);
      const runsOn = (line: Region): boolean =>
        phrase.canWrap && fresh.size > 0 && fresh.has(continuationOf(line, lines, layoutOf(frame).rules)!);
      return searchIn(
        lines,
        lines.filter((line) => fresh.has(line) || runsOn(line)),
      );
    };
    const wellRead = async (lines: Region[]): Promise<Region[]> => {
      const answers = await progress.race(Promise.all(lines.map((line) => isSure(line, true))));
      return lines.filter((line, at) => answers[at] && !doubted.has(line));
    };

    // A search that is likely to go through everything has the other finder work meanwhile.
    const isThorough = !search.enough || search.strictness === 'lookalike';
    const strokes = isThorough && this.strokes.isIdle ? this.strokes.in(frame, within) : undefined;
    strokes?.catch(() => undefined);
    const isOver =
      (await searchIn(layoutOf(frame).lines)) ||
      (await searchIn(search.also ?? [])) ||
      (await searchAlso(await progress.race(strokes ?? this.strokes.in(frame, within))));
    if (!isOver && this.linesAround) {
      const sure = await wellRead([...visited]);
      const unsure = [...visited].filter((line) => !isCovered(line, sure));
      const texts = await progress.race(this.linesAround(frame, unsure, doubts));
      doubts = doubts.filter((doubt) => isCovered(doubt, texts));
      await searchAlso(texts);
    }
    const open = doubts.filter((doubt) => !matches.some((match) => match.lines.some((line) => overlaps(line, doubt))));
    const there = seen.filter((line) => open.some((doubt) => overlaps(doubt, line)));
    const sure = [...(await wellRead(there)), ...there.filter((line) => isSymmetric(frame, line))];
    // Rows of small text can run together into what seems one large line. Each of them has been weighed by itself.
    const smallPrintIn = (doubt: Region): Region[] =>
      there.filter(
        (line) => line.height < SMALL_PRINT_SHARE * doubt.height && looksLikeText(frame, { box: line, line }),
      );
    return {
      matches: matches.sort((a, b) => readingOrder(a.box, b.box)),
      doubts: open.filter((doubt) => !isCovered(doubt, [...sure, ...smallPrintIn(doubt)])).sort(readingOrder),
    };
  }

  read(frame: Frame, region: Region, progress: Progress, variant = 0): Promise<ReadLine[]> {
    const lines = layoutOf(frame).lines.filter((line) => overlaps(line, region));
    return this.readLines(frame, lines, progress, variant, (word, index) => index > 0 || !isIcon(word, true));
  }

  async readAll(frame: Frame, region: Region, progress: Progress, variant = 0): Promise<ReadLine[]> {
    const known = layoutOf(frame).lines.filter((line) => overlaps(line, region));
    const more = (await progress.race(this.strokes.in(frame, region))).filter(
      (line) => overlaps(line, region) && !known.some((other) => isSameLine(other, line)),
    );
    return this.readBoxes(frame, [...known, ...more], progress, variant);
  }

  readBoxes(frame: Frame, boxes: readonly Region[], progress: Progress, variant = 0): Promise<ReadLine[]> {
    return this.readLines(frame, boxes, progress, variant, () => true);
  }

  private async readLines(
    frame: Frame,
    lines: readonly Region[],
    progress: Progress,
    variant: number,
    counts: (word: PlacedWord, index: number) => boolean,
  ): Promise<ReadLine[]> {
    const read: ReadLine[] = [];
    await this.inTurns(lines, progress, async (box) => {
      const words = (await this.wordsOf(frame, box, variant)).filter(counts);
      if (words.length === 0) return;
      read.push({ box, text: lineText(words), confidence: Math.min(...words.map((word) => word.confidence)), words });
    });
    return read.sort((a, b) => readingOrder(a.box, b.box));
  }

  warmUp(work: string): void {
    this.neededKey = `${this.name} needed for ${work}`;
    const needed = this.cache.get<boolean[]>(this.neededKey)?.value;
    for (const [at, part] of [this.lineReader, this.strokes].entries()) if (needed?.[at] ?? true) part.warmUp();
  }

  close(): Promise<void> {
    if (this.neededKey) this.cache.set(this.neededKey, [this.lineReader.wasNeeded, this.strokes.wasNeeded]);
    this.cache.save();
    this.strokes.close();
    return this.lineReader.close();
  }

  /** Keeps the queue short, so that a search that is given up leaves little work behind. */
  private async inTurns(
    lines: readonly Region[],
    progress: Progress,
    visit: (line: Region) => Promise<void>,
  ): Promise<void> {
    const queue = lines.values();
    const work = async (): Promise<void> => {
      for (const line of queue) await progress.race(visit(line));
    };
    await Promise.all(Array.from({ length: this.lineReader.threads + 1 }, work));
  }

  /** `start`, and as many of the lines that continue it as the phrase could reach into. */
  private async passageFrom(frame: Frame, start: Region, lines: Region[], phrase: Phrase): Promise<Region[]> {
    const passage = [start];
    for (let letters = 0; letters < phrase.length;) {
      const next = continuationOf(passage.at(-1)!, lines, layoutOf(frame).rules, phrase.strictness === 'lookalike');
      if (!next || passage.includes(next)) break;
      passage.push(next);
      letters += lineText(await this.wordsOf(frame, next, 0, phrase)).replaceAll(' ', '').length || 1;
    }
    return passage;
  }
}

/** Lines about as long as the phrase come first, then longer ones, and last whatever a phrase could run on from. */
function* batches(frame: Frame, lines: Region[], phrase: Phrase, before: Frame | undefined): Generator<Batch> {
  const aspects = aspectsOf(phrase.text);
  const longEnough = lines.filter((line) => line.width / line.height >= aspects.min);
  const fits = (line: Region): boolean => line.width / line.height <= aspects.max + SPARE_ASPECT;
  const offUsual = (line: Region): number => Math.abs(line.width / line.height - aspects.usual);
  const old = new Set(before && layoutOf(before).lines.map((line) => digestOf(before, line)));
  for (const wasThere of before ? [false, true] : [false]) {
    const group = before ? longEnough.filter((line) => old.has(digestOf(frame, line)) === wasThere) : longEnough;
    yield { lines: group.filter(fits).sort((a, b) => offUsual(a) - offUsual(b)), followOn: false };
    yield { lines: group.filter((line) => !fits(line)), followOn: false };
  }
  if (phrase.canWrap) yield { lines, followOn: true };
}

/** `line` adds nothing to `known`. */
const isSameLine = (known: Region, line: Region): boolean =>
  encloses(grow(known, 1 + SAME_LINE.slackHeights * line.height), line) &&
  known.height <= SAME_LINE.heightRatio * line.height;

function isCovered(region: Region, lines: readonly Region[]): boolean {
  const covered = new Set<number>();
  for (const line of lines.filter((each) => sameRow(each, region) && overlapX(each, region) > 0))
    for (let step = 0; step < overlapX(line, region); step++) covered.add(Math.max(line.x, region.x) + step);
  return covered.size >= CLEARED_SHARE * region.width;
}
