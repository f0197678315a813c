import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import type { PSM, Worker } from 'tesseract.js';
import type { Ink } from '../ink.ts';

/** `start` and `end` are columns of the line that the word was read from. */
export interface Word {
  text: string;
  start: number;
  end: number;
  confidence: number;
}

/** One way to show a line to the recogniser. Its mistakes differ from one to the next. */
export interface Look {
  height: number;
  stretch: number;
}

const SINGLE_LINE = '7' as PSM;
const MARGIN = 10;
const MAX_WIDTH = 12_000;

/** Tesseract in worker threads, started on first use. */
export class Ocr {
  private readonly started: Promise<Worker>[] = [];
  private readonly idle: Promise<Worker>[] = [];
  private readonly waiting: ((worker: Promise<Worker>) => void)[] = [];

  constructor(
    private readonly language: string,
    readonly threads: number,
  ) {}

  async read(ink: Ink, look: Look): Promise<Word[]> {
    const factor = look.height / ink.height;
    const width = Math.min(MAX_WIDTH, Math.max(1, Math.round(ink.width * factor * look.stretch)));
    const image = await render(ink, width, look.height);
    const worker = await this.take();
    try {
      const { data } = await (await worker.ready).recognize(image, {}, { text: false, tsv: true });
      const column = (x: number): number =>
        Math.min(ink.width, Math.max(0, Math.round(((x - MARGIN) * ink.width) / width)));
      return (data.tsv ?? '').split('\n').flatMap((row) => {
        const [level, , , , , , left, , span, , confidence, text] = row.split('\t');
        if (level !== '5' || !text?.trim()) return [];
        const [start, end] = [column(Number(left)), column(Number(left) + Number(span))];
        return [{ text: text.trim(), start, end, confidence: Number(confidence) }];
      });
    } finally {
      this.release(worker.ready);
    }
  }

  /** Loading takes a few tenths of a second, which can pass while a desktop boots. */
  warmUp(): void {
    while (this.started.length < this.threads) this.idle.push(this.start());
  }

  async close(): Promise<void> {
    this.idle.length = 0;
    await Promise.allSettled(this.started.splice(0).map(async (worker) => (await worker).terminate()));
  }

  private async take(): Promise<{ ready: Promise<Worker> }> {
    const ready = this.idle.pop() ?? (this.started.length < this.threads ? this.start() : undefined);
    return ready ? { ready } : new Promise((resolve) => this.waiting.push((freed) => resolve({ ready: freed })));
  }

  private release(worker: Promise<Worker>): void {
    const next = this.waiting.shift();
    if (next) next(worker);
    else this.idle.push(worker);
  }

  private start(): Promise<Worker> {
    const worker = startWorker(this.language);
    // Whoever reads with it gets the error.
    worker.catch(() => undefined);
    this.started.push(worker);
    return worker;
  }
}

async function startWorker(language: string): Promise<Worker> {
  const { createWorker, OEM } = await import('tesseract.js');
  const manifest = createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}/package.json`);
  const options = {
    langPath: join(dirname(manifest), '4.0.0_best_int'),
    cacheMethod: 'none',
    errorHandler: () => undefined,
  };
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
async function render(ink: Ink, width: number, height: number): Promise<Buffer> {
  const paper = ink.strength.map((strength) => 255 - strength);
  const pixels = await sharp(paper, { raw: { width: ink.width, height: ink.height, channels: 1 } })
    .resize(width, height, { fit: 'fill', kernel: 'cubic' })
    .extend({ top: MARGIN, bottom: MARGIN, left: MARGIN, right: MARGIN, background: 'white' })
    .toColourspace('b-w')
    .raw()
    .toBuffer();
  return Buffer.concat([Buffer.from(`P5\n${width + 2 * MARGIN} ${height + 2 * MARGIN}\n255\n`), pixels]);
}
