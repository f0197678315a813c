import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Cache } from '../../core/cache.ts';
import { grow, whole, type Region } from '../../core/geometry.ts';
import { fingerprint } from '../../core/names.ts';
import { Subprocess } from '../../core/subprocess.ts';
import { blankFrame, crop, OPAQUE, paste, pixelsOf, type Frame } from '../../image/frame.ts';
import { resize } from '../../image/image-file.ts';
import { inkOf, type InkPicture } from '../../image/ink.ts';
import { Recent } from '../../image/recent.ts';
import { inkOfLine, readingKey } from '../line-ink.ts';
import { readerClosed, type ReadWord, type Rival } from '../recogniser.ts';
import { wordsIn } from '../scripts.ts';
import { FILES, LINE_HEIGHT_PX } from './format.ts';
import { wantedRuntime, type Runtime } from '../onnx.ts';
import type { Reading } from './network.ts';
import type { functions } from './process.ts';

/** Ways to show a line to the recogniser, each with mistakes of its own. The margin is in heights of the line. */
export const VIEWS = [
  { pixels: 'ink', margin: 0.25, stretch: 1 },
  { pixels: 'screen', margin: 0.18, stretch: 1.2 },
  { pixels: 'ink', margin: 0.4, stretch: 1.35 },
] as const;
const REMEMBERED_READINGS = 10_000; // Some tens of screens.
const WIDTH_PX = { min: 24, max: 6000 }; // Of the recogniser's input.
const CHARACTER_HEIGHTS = 0.5; // How far a character reaches to each side of where it was read.

/** PP-OCR in a process of its own. What it has read is remembered by its pixels. */
export class PpOcr {
  private readonly readings = new Recent<Promise<Rival[]>>(REMEMBERED_READINGS);

  private constructor(
    private readonly process: Subprocess<typeof functions>,
    readonly runtime: Runtime,
    readonly signs: ReadonlySet<string>,
    private readonly cache: Cache,
    /** Other weights have another. */
    readonly name: string,
  ) {}

  static async load(folder: string, cache: Cache): Promise<PpOcr> {
    const process = new Subprocess<typeof functions>('reader/neural/process');
    const { runtime, signs } = await process.call('load', folder, wantedRuntime()).catch((error: unknown) => {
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
    return this.once(`reading ${readingKey(frame, line)} ${view}`, async () => {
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
      return readings.map((reading) => ({ probability: reading.probability, words: wordsOf(reading, column, line) }));
    });
  }

  private once(key: string, make: () => Promise<Rival[]>): Promise<Rival[]> {
    return this.readings.get(key, () => this.cache.remember(`${this.name} ${key}`, make));
  }

  close(): void {
    this.process.close(readerClosed());
  }
}

function wordsOf({ characters }: Reading, column: (at: number) => number, { width, height }: Region): ReadWord[] {
  const words: ReadWord[] = [];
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
    words.push({ text, start, end, struck: 0 });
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
