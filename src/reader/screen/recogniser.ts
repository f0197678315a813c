import type { Cache } from '../../core/cache.ts';
import { encloses, formatRegion, grow, intersection, whole, type Region } from '../../core/geometry.ts';
import { fingerprint } from '../../core/names.ts';
import type { Progress } from '../../core/progress.ts';
import { Subprocess } from '../../core/subprocess.ts';
import { crop, type Frame } from '../../image/frame.ts';
import { Recent } from '../../image/recent.ts';
import { ALPHABET } from '../alphabet.ts';
import { wantedRuntime } from '../onnx.ts';
import { readerClosed, type Reading, type LineRecogniser } from '../recogniser.ts';
import { meanOf, probabilityOf } from './mean.ts';
import { reachOf } from './picture.ts';
import type { Clipping, functions } from './process.ts';
import type { Weights } from './weights.ts';

const REMEMBERED_READINGS = 2500; // About a dozen screens. The cache has the older ones.
const SURE_PROBABILITY = 0.85; // Of a whole line. A check passes on it as it is.
const LINES_PER_CALL = 32; // A search that is given up leaves no more work than this behind.

/** What is known of some pixels. A line that is asked for while it is being read is not read twice. */
interface Slot {
  reading?: Reading;
  underWay?: Promise<void>;
}

/** The built-in network, in a process of its own. Lines are remembered by their pixels, so only what has changed is read again. */
export class ScreenRecogniser implements LineRecogniser {
  readonly name: string;
  readonly advice = ALPHABET.advice;
  readonly unreadable = ALPHABET.unreadable;
  private readonly process = new Subprocess<typeof functions>('reader/screen/process');
  private readonly byPixels = new Recent<Slot>(REMEMBERED_READINGS);
  private readonly byFrame = new WeakMap<Frame, Map<string, Reading>>();
  private loading: Promise<void> | undefined;

  constructor(
    private readonly weights: Weights,
    private readonly cache: Cache,
  ) {
    this.name = `built-in ${weights.sha256}`;
  }

  async read(frame: Frame, lines: readonly Region[], progress: Progress): Promise<Reading[]> {
    const known = this.byFrame.get(frame) ?? new Map<string, Reading>();
    this.byFrame.set(frame, known);
    const unknown = lines.filter((line) => !known.has(formatRegion(line)));
    for (let first = 0; first < unknown.length; first += LINES_PER_CALL) {
      const batch = unknown.slice(first, first + LINES_PER_CALL);
      const readings = await progress.race(this.readClippings(batch.map((line) => clip(frame, line))));
      for (const [index, line] of batch.entries()) known.set(formatRegion(line), readings[index]!);
    }
    return lines.map((line) => known.get(formatRegion(line))!);
  }

  /** A line that is unsure is read twice more, a pixel off, since the network then makes other mistakes. */
  async readClosely(frame: Frame, line: Region, progress: Progress): Promise<Reading> {
    const own = (await this.read(frame, [line], progress))[0]!;
    const probability = probabilityOf(own);
    if (probability === 0 || probability >= SURE_PROBABILITY || !encloses(whole(frame), grow(line, 1))) return own;
    const wider = { x: line.x - 1, width: line.width + 1, height: line.height + 1 };
    const boxes = [line.y - 1, line.y].map((y) => ({ ...wider, y }));
    const [higher, lower] = await this.read(frame, boxes, progress);
    const others = meanOf(higher!, lower!);
    return (others && meanOf(own, others)) ?? own;
  }

  warmUp(): void {
    // Whoever reads with it gets the error.
    this.load().catch(() => undefined);
  }

  close(): void {
    this.process.close(readerClosed());
  }

  private load(): Promise<void> {
    return (this.loading ??= this.process.call('load', this.weights, wantedRuntime()));
  }

  private async readClippings(clippings: Clipping[]): Promise<Reading[]> {
    const entries = clippings.map((clipping) => {
      const { around, line } = clipping;
      const key = `${this.name} ${around.width} ${formatRegion(line)} ${fingerprint(around.data, 16)}`;
      return { key, clipping, slot: this.byPixels.get(key, () => ({ reading: this.cache.get<Reading>(key)?.value })) };
    });
    const fresh = [...new Map(entries.map((entry) => [entry.slot, entry])).values()].filter(
      ({ slot }) => !slot.reading && !slot.underWay,
    );
    const underWay = fresh.length > 0 ? this.readAnew(fresh) : undefined;
    for (const { slot } of fresh) slot.underWay = underWay;
    await Promise.all(entries.flatMap(({ slot }) => slot.underWay ?? []));
    return entries.map(({ slot }) => slot.reading!);
  }

  private async readAnew(entries: { key: string; clipping: Clipping; slot: Slot }[]): Promise<void> {
    try {
      await this.load();
      const readings = await this.process.call(
        'read',
        entries.map(({ clipping }) => clipping),
      );
      for (const [index, { key, slot }] of entries.entries()) {
        slot.reading = readings[index];
        this.cache.set(key, slot.reading);
      }
    } finally {
      for (const { slot } of entries) slot.underWay = undefined;
    }
  }
}

function clip(frame: Frame, line: Region): Clipping {
  const part = intersection(grow(line, reachOf(line)), whole(frame));
  return { around: crop(frame, part), line: { ...line, x: line.x - part.x, y: line.y - part.y } };
}
