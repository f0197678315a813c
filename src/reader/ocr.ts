import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import type { PSM, Worker } from 'tesseract.js';
import { DeskhandError } from '../core/errors.ts';
import type { InkPicture } from '../image/ink.ts';

/** `start` and `end` are columns of the line that the word was read from. */
export interface Word {
  text: string;
  start: number;
  end: number;
  confidence: number;
}

/** One way to show a line to the recogniser. Its mistakes differ from one to the next. */
export interface Rendering {
  height: number;
  stretch: number;
}

const SINGLE_LINE = '7' as PSM;
const MARGIN_PX = 10; // Tesseract misreads letters that touch the edge.
const MAX_WIDTH_PX = 12_000; // It refuses a wider picture.

/** Tesseract in worker threads, started on first use. */
export class Ocr {
  private readonly started: Promise<Worker>[] = [];
  private readonly idle: Promise<Worker>[] = [];
  private readonly waiting: ((worker: Promise<Worker>) => void)[] = [];
  private readonly running = new Set<Promise<unknown>>();
  private isClosed = false;

  constructor(
    private readonly language: string,
    readonly threads: number,
  ) {}

  async read(ink: InkPicture, { height, stretch }: Rendering): Promise<Word[]> {
    const width = Math.min(MAX_WIDTH_PX, Math.max(1, Math.round(ink.width * (height / ink.height) * stretch)));
    const image = await render(ink, width, height);
    const reading = this.withWorker((worker) => worker.recognize(image, {}, { text: false, tsv: true }));
    this.running.add(reading);
    const { data } = await reading.finally(() => this.running.delete(reading));
    const column = (x: number): number =>
      Math.min(ink.width, Math.max(0, Math.round(((x - MARGIN_PX) * ink.width) / width)));
    return (data.tsv ?? '').split('\n').flatMap((row) => {
      const [level, , , , , , left, , span, , confidence, text] = row.split('\t');
      if (level !== '5' || !text?.trim()) return [];
      const start = column(Number(left));
      const end = column(Number(left) + Number(span));
      return [{ text: text.trim(), start, end, confidence: Number(confidence) }];
    });
  }

  warmUp(): void {
    while (this.started.length < this.threads && !this.isClosed) this.idle.push(this.start());
  }

  /** A worker that is ended in the middle of a read crashes the process, so the lines being read are finished first. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.running);
    await Promise.allSettled(this.started.splice(0).map(async (worker) => (await worker).terminate()));
  }

  private async withWorker<T>(work: (worker: Worker) => Promise<T>): Promise<T> {
    if (this.isClosed) throw readerClosed();
    const free = this.idle.pop() ?? (this.started.length < this.threads ? this.start() : undefined);
    const worker = free ?? new Promise<Worker>((resolve) => this.waiting.push(resolve));
    try {
      return await worker.then((ready) => (this.isClosed ? Promise.reject(readerClosed()) : work(ready)));
    } finally {
      (this.waiting.shift() ?? ((freed) => this.idle.push(freed)))(worker);
    }
  }

  private start(): Promise<Worker> {
    const worker = startWorker(this.language);
    // Whoever reads with it gets the error.
    worker.catch(() => undefined);
    this.started.push(worker);
    return worker;
  }
}

export const readerClosed = (): Error => new DeskhandError('INTERRUPTED', 'The text reader has been closed.');

async function startWorker(language: string): Promise<Worker> {
  const { createWorker, OEM } = await import('tesseract.js');
  const manifest = createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}/package.json`);
  const langPath = join(dirname(manifest), '4.0.0_best_int');
  const options = { langPath, cacheMethod: 'none', errorHandler: () => undefined };
  // A dictionary would correct the very misspelling that a check must notice.
  const noDictionary = { load_system_dawg: '0', load_freq_dawg: '0' };
  const worker = await createWorker(language, OEM.LSTM_ONLY, options, noDictionary);
  await worker.setParameters({
    tessedit_pageseg_mode: SINGLE_LINE,
    user_defined_dpi: '300',
    tessedit_do_invert: '0',
    debug_file: '/dev/null',
  });
  return worker;
}

/** Black on white with a margin, as a PGM file. */
async function render(ink: InkPicture, width: number, height: number): Promise<Buffer> {
  const paper = ink.strength.map((strength) => 255 - strength);
  const pixels = await sharp(paper, { raw: { width: ink.width, height: ink.height, channels: 1 } })
    .resize(width, height, { fit: 'fill', kernel: 'cubic' })
    .extend({ top: MARGIN_PX, bottom: MARGIN_PX, left: MARGIN_PX, right: MARGIN_PX, background: 'white' })
    .toColourspace('b-w')
    .raw()
    .toBuffer();
  return Buffer.concat([Buffer.from(`P5\n${width + 2 * MARGIN_PX} ${height + 2 * MARGIN_PX}\n255\n`), pixels]);
}
