import { intersection, mergeRegions, overlapX, overlapY, union, whole, type Region } from '../core/geometry.ts';
import { colourDistance, pixelsOf, type Frame } from './frame.ts';

export const FAINT_LEVELS = 12; // Of 255. A colour profile or gamma setting moves a channel by less.
const JOIN_PX = { across: 8, down: 3 }; // Differences this close are one patch, as the letters of a word are.
const MAX_REGIONS = 200; // More are slow to merge, and tell no more than their bounds do.

export interface DifferenceOptions {
  within?: Region;
  /** Laid over each other in order. A pixel counts unless the last layer that covers it says otherwise. */
  layers?: readonly { regions: readonly Region[]; count: boolean }[];
}

/** One step compares the same two frames for many of its rules. */
const known = new WeakMap<Frame, WeakMap<Frame, Region[]>>();

/** The tight bounds of each patch of pixels in which two frames of one size differ. */
export function differences(a: Frame, b: Frame, options: DifferenceOptions = {}): Region[] {
  if (options.within ?? options.layers?.some(({ regions }) => regions.length > 0)) return compare(a, b, options);
  if (!known.has(a)) known.set(a, new WeakMap());
  if (!known.get(a)!.has(b)) known.get(a)!.set(b, compare(a, b, {}));
  return [...known.get(a)!.get(b)!];
}

function compare(a: Frame, b: Frame, { within, layers = [] }: DifferenceOptions): Region[] {
  const { x: left, y: top, width, height } = intersection(within ?? whole(a), whole(a));
  const first = pixelsOf(a);
  const second = pixelsOf(b);
  const [bytesA, bytesB] = [a, b].map(({ data }) => Buffer.from(data.buffer, data.byteOffset, data.length));
  const skipped = new Uint8Array(a.width);
  const patches = new Patches();
  for (let y = top; y < top + height && a !== b; y++) {
    const row = y * a.width;
    const start = (row + left) * 4;
    const end = (row + left + width) * 4;
    if (bytesA!.compare(bytesB!, start, end, start, end) === 0) continue;
    skipped.fill(0);
    for (const { regions, count } of layers)
      for (const each of regions)
        if (y >= each.y && y < each.y + each.height)
          skipped.fill(count ? 0 : 1, Math.max(0, each.x), Math.max(0, each.x + each.width));
    let runStart = -1;
    let runEnd = -1;
    let lastA = 0;
    let lastB = 0;
    let lastDiffers = false;
    for (let x = left; x < left + width; x++) {
      const pixelA = first[row + x]!;
      const pixelB = second[row + x]!;
      if (pixelA === pixelB) continue;
      // Screens are mostly flat, so the last answer usually still holds.
      if (pixelA !== lastA || pixelB !== lastB) {
        lastA = pixelA;
        lastB = pixelB;
        lastDiffers = colourDistance(pixelA, pixelB) > FAINT_LEVELS;
      }
      if (!lastDiffers || skipped[x]) continue;
      if (runStart >= 0 && x - runEnd > JOIN_PX.across) {
        patches.add({ x: runStart, y, width: runEnd - runStart, height: 1 });
        runStart = -1;
      }
      if (runStart < 0) runStart = x;
      runEnd = x + 1;
    }
    if (runStart >= 0) patches.add({ x: runStart, y, width: runEnd - runStart, height: 1 });
  }
  return patches.all();
}

/** Gathers runs of pixels, given top to bottom, into regions. */
class Patches {
  private open: Region[] = [];
  private readonly closed: Region[] = [];
  private row = 0;

  add(run: Region): void {
    if (run.y !== this.row) {
      this.row = run.y;
      const isOver = (region: Region): boolean => overlapY(region, run) < -JOIN_PX.down;
      this.closed.push(...this.open.filter(isOver));
      this.open = this.open.filter((region) => !isOver(region));
    }
    for (let index = this.open.length - 1; index >= 0; index--)
      if (overlapX(this.open[index]!, run) >= -JOIN_PX.across) run = union(run, this.open.splice(index, 1)[0]!);
    this.open.push(run);
  }

  all(): Region[] {
    const regions = [...this.closed, ...this.open];
    return regions.length > MAX_REGIONS ? [regions.reduce(union)] : mergeRegions(regions);
  }
}
