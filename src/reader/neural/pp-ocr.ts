import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Cache } from '../../core/cache.ts';
import { area, grow, intersection, whole, type Region } from '../../core/geometry.ts';
import { fingerprint } from '../../core/names.ts';
import { Subprocess } from '../../core/subprocess.ts';
import { blankFrame, crop, OPAQUE, paste, pixelsOf, type Frame } from '../../image/frame.ts';
import { resize } from '../../image/image-file.ts';
import { INK_LEVELS, inkOf, type InkPicture } from '../../image/ink.ts';
import { Recent } from '../../image/recent.ts';
import { withTicksAndCrosses } from '../glyphs.ts';
import { KNOWN_PERCENT } from '../known-digits.ts';
import { inkOfLine, readingKey } from '../line-ink.ts';
import { readerClosed, type Word } from '../ocr.ts';
import { wordsIn } from '../scripts.ts';
import { DETECTOR_GRID_PX, FILES, LINE_HEIGHT_PX } from './format.ts';
import type { Reading, Runtime } from './networks.ts';
import type { functions } from './process.ts';

/** Ways to show a line to the recogniser, each with mistakes of its own. The margin is in heights of the line. */
export const VIEWS = [
  { pixels: 'ink', margin: 0.25, stretch: 1 },
  { pixels: 'screen', margin: 0.18, stretch: 1.2 },
  { pixels: 'ink', margin: 0.4, stretch: 1.35 },
] as const;
const REMEMBERED = { readings: 10_000, detections: 500 }; // Some tens of screens.
const WIDTH_PX = { min: 24, max: 6000 }; // Of the recogniser's input.
const CHARACTER_HEIGHTS = 0.5; // How far a character reaches to each side of where it was read.

/** One way to read a line, and its probability beside its rivals. */
export interface Rival {
  words: Word[];
  probability: number;
}

/** PP-OCR in a process of its own. What it has read or detected is remembered by its pixels. */
export class PpOcr {
  private readonly readings = new Recent<Promise<Rival[]>>(REMEMBERED.readings);
  private readonly detections = new Recent<Promise<Region[]>>(REMEMBERED.detections);

  private constructor(
    private readonly process: Subprocess<typeof functions>,
    readonly runtime: Runtime,
    readonly signs: ReadonlySet<string>,
    readonly cache: Cache,
    /** Other weights have another. */
    readonly name: string,
  ) {}

  static async load(folder: string, cache: Cache): Promise<PpOcr> {
    const process = new Subprocess<typeof functions>('reader/neural/process');
    const { runtime, signs } = await process.call('load', folder).catch((error: unknown) => {
      process.close(readerClosed());
      throw error;
    });
    const files = await Promise.all(
      Object.values(FILES).map(async (file) => fingerprint(await readFile(join(folder, file)))),
    );
    return new PpOcr(process, runtime, new Set(signs), cache, `pp-ocr ${runtime} ${files.join()}`);
  }

  /** The likeliest readings of a line, best first. */
  read(frame: Frame, line: Region, view: number): Promise<Rival[]> {
    return this.once(this.readings, `reading ${readingKey(frame, line)} ${view}`, async () => {
      const { pixels, margin, stretch } = VIEWS[view]!;
      const ink = inkOfLine(frame, line);
      const [image, background] =
        pixels === 'ink' ? [onPaper(ink), -1] : [crop(frame, line), inkOf(frame, line).background];
      const marginPx = Math.round(margin * image.height);
      const padded = withMargin(image, marginPx, background);
      const width = Math.min(
        WIDTH_PX.max,
        Math.max(WIDTH_PX.min, Math.round((stretch * padded.width * LINE_HEIGHT_PX) / padded.height)),
      );
      const readings = await this.process.call('recognise', await resize(padded, { width, height: LINE_HEIGHT_PX }));
      const column = (at: number): number => ((at * padded.width - marginPx) * line.width) / image.width;
      return readings.map((reading) => {
        const words = wordsOf(reading, column, line);
        return {
          probability: reading.probability,
          words: ink.width === line.width ? withTicksAndCrosses(words, ink) : words,
        };
      });
    });
  }

  /** The lines of text in a region. */
  async detect(frame: Frame, region: Region): Promise<Region[]> {
    const onGrid = (length: number): number => Math.ceil(length / DETECTOR_GRID_PX) * DETECTOR_GRID_PX;
    const part = intersection(region, whole(frame));
    const image = crop(frame, part);
    const input = blankFrame({ width: onGrid(part.width), height: onGrid(part.height) });
    pixelsOf(input).fill(inkOf(frame, part).background);
    paste(input, image, { x: 0, y: 0 });
    const boxes = await this.once(this.detections, `lines ${input.width} ${fingerprint(input.data, 16)}`, () =>
      this.process.call('detect', input),
    );
    return boxes
      .map((box) => tightened(frame, intersection({ ...box, x: box.x + part.x, y: box.y + part.y }, part)))
      .filter((box) => area(box) > 0);
  }

  private once<T>(recent: Recent<Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
    return recent.get(key, () => this.cache.remember(`${this.name} ${key}`, make));
  }

  close(): void {
    this.process.close(readerClosed());
  }
}

function wordsOf({ characters }: Reading, column: (at: number) => number, { width, height }: Region): Word[] {
  const words: Word[] = [];
  const reach = CHARACTER_HEIGHTS * height;
  let next = 0;
  for (const text of characters
    .map(({ sign }) => sign)
    .join('')
    .split(/(\s)/)
    .flatMap(wordsIn)) {
    const own = characters.slice(next, (next += [...text].length));
    if (!text.trim() || own.length === 0) continue;
    const start = words.length === 0 ? 0 : Math.max(words.at(-1)!.end, Math.round(column(own[0]!.at) - reach));
    const end = next === characters.length ? width : Math.min(width, Math.round(column(own.at(-1)!.at) + reach));
    words.push({
      text,
      start,
      end,
      confidence: (KNOWN_PERCENT - 1) * Math.min(...own.map(({ probability }) => probability)),
    });
  }
  return words;
}

function onPaper({ width, height, strength }: InkPicture): Frame {
  const paper = blankFrame({ width, height });
  pixelsOf(paper).set(Uint32Array.from(strength, (level) => OPAQUE | ((255 - level) * 0x010101)));
  return paper;
}

function withMargin(image: Frame, marginPx: number, colour: number): Frame {
  const padded = blankFrame(grow(whole(image), marginPx));
  pixelsOf(padded).fill(colour);
  paste(padded, image, { x: marginPx, y: marginPx });
  return padded;
}

/** The detector's boxes have a margin, which the other finders' lines do not. */
function tightened(frame: Frame, box: Region): Region {
  const { width, strength } = inkOf(frame, box);
  let left = Infinity;
  let top = Infinity;
  let right = -1;
  let bottom = -1;
  strength.forEach((level, at) => {
    if (level < INK_LEVELS.weak) return;
    const x = at % width;
    const y = Math.floor(at / width);
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = y;
  });
  const inked = { x: box.x + left, y: box.y + top, width: right - left + 1, height: bottom - top + 1 };
  return right < 0 ? box : intersection(grow(inked, 1), box);
}
