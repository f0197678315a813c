import {
  area,
  bottom,
  grow,
  intersection,
  mergeRegions,
  overlaps,
  sameSize,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { Subprocess } from '../../core/subprocess.ts';
import { crop, type Frame } from '../frame.ts';
import { withInk } from './line-ink.ts';
import { readerClosed } from './ocr.ts';
import type { functions } from './strokes/process.ts';

const CONTEXT_PX = 48; // Around a part of the screen, so that a rule which crosses it is still seen to be one.
const SMALL_PART_SHARE = 0.25; // Of the screen. A smaller part is searched by itself.

/** The second way to find lines, for those that the layout misses. Only the rows that have changed are searched again. */
export class StrokeLines {
  private readonly process = new Subprocess<typeof functions>('vision/text/strokes/process');
  private readonly known = new WeakMap<Frame, Promise<Region[]>>();
  private last: Frame | undefined;

  async in(frame: Frame, region: Region): Promise<Region[]> {
    if (!this.known.has(frame) && area(region) < SMALL_PART_SHARE * area(frame)) return this.search(frame, region);
    if (!this.known.has(frame)) this.known.set(frame, this.update(frame, this.last));
    this.last = frame;
    return (await this.known.get(frame)!).filter((line) => overlaps(line, region));
  }

  close(): void {
    this.process.close(readerClosed());
  }

  private async update(frame: Frame, last: Frame | undefined): Promise<Region[]> {
    if (!last || !sameSize(last, frame)) return this.search(frame, whole(frame));
    const old = await this.known.get(last)!;
    const touched = changedRows(last, frame).map((rows) =>
      old.filter((line) => overlaps(line, rows)).reduce(union, rows),
    );
    const strips = mergeRegions(touched, 2 * CONTEXT_PX);
    const fresh = await Promise.all(strips.map((strip) => this.search(frame, strip)));
    return [...old.filter((line) => !strips.some((strip) => overlaps(strip, line))), ...fresh.flat()];
  }

  private async search(frame: Frame, region: Region): Promise<Region[]> {
    const part = intersection(grow(region, CONTEXT_PX), whole(frame));
    if (area(part) === 0) return [];
    return (await this.process.call('findStrokeLines', crop(frame, part)))
      .map(({ box, ink }) => withInk({ ...box, x: box.x + part.x, y: box.y + part.y }, ink))
      .filter((line) => overlaps(line, region));
  }
}

function changedRows(a: Frame, b: Frame): Region[] {
  const rowOf = ({ data, width }: Frame, y: number): Uint8Array => data.subarray(4 * width * y, 4 * width * (y + 1));
  const strips: Region[] = [];
  for (let y = 0; y < a.height; y++) {
    if (Buffer.compare(rowOf(a, y), rowOf(b, y)) === 0) continue;
    if (strips.length > 0 && bottom(strips.at(-1)!) === y) strips.at(-1)!.height++;
    else strips.push({ x: 0, y, width: a.width, height: 1 });
  }
  return strips.map((strip) => grow(strip, 0, 2));
}
