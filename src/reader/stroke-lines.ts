import type { Cache } from '../core/cache.ts';
import {
  area,
  around,
  encloses,
  formatRegion,
  grow,
  intersection,
  mergeRegions,
  overlaps,
  union,
  whole,
  type Region,
} from '../core/geometry.ts';
import { Subprocess } from '../core/subprocess.ts';
import { crop, type Frame } from '../image/frame.ts';
import type { InkPicture } from '../image/ink.ts';
import { Recent } from '../image/recent.ts';
import { pixelKey } from '../image/tiles.ts';
import { layoutOf } from './layout.ts';
import { withInk } from './line-ink.ts';
import { readerClosed } from './recogniser.ts';
import type { functions } from './strokes/process.ts';

const CONTEXT_PX = 48; // Around a part of the screen, so that a rule which crosses it is still seen to be one.
const CELL_PX = { width: 128, height: 32, margin: 8 }; // What lines are remembered by. A change this near may join one.
const REDUCTION = 9; // The greatest that the finder makes.
const LARGE_PART_SHARE = 0.7; // Of the screen. For more, all of it is searched.

const REMEMBERED_ENTRIES = 5000; // Cells and lines, of some tens of screens.

interface Cell {
  box: Region;
  /** All that touch it, once that is known. */
  lines?: Region[];
}

/** The second way to find lines, for those that the layout misses. Only the cells with new pixels are searched. */
export class StrokeLines {
  private readonly process = new Subprocess<typeof functions>('reader/strokes/process');
  /** By their boxes, so that each cell and each line of a frame is one object. */
  private readonly frames = new WeakMap<Frame, { cells: Cell[]; lines: Map<string, Region> }>();

  private readonly entries = new Recent<unknown>(REMEMBERED_ENTRIES);

  constructor(private readonly cache: Cache) {}

  async in(frame: Frame, regions: readonly Region[]): Promise<Region[]> {
    const isWanted = (box: Region): boolean => regions.some((region) => overlaps(box, region));
    if (!this.frames.has(frame)) this.frames.set(frame, { cells: cellsOf(frame), lines: new Map() });
    const cells = this.frames.get(frame)!.cells.filter(({ box }) => isWanted(box));
    const unknown = cells.flatMap((cell) => (cell.lines ? [] : this.recall(frame, cell)));
    const withLines = (part: Region): Region =>
      layoutOf(frame)
        .lines.filter((line) => overlaps(line, part))
        .reduce(union, part);
    const parts = mergeRegions(mergeRegions(unknown, 2 * CONTEXT_PX).map(withLines));
    const isLarge = parts.some((part) => area(part) > LARGE_PART_SHARE * area(frame));
    await Promise.all((isLarge ? [whole(frame)] : parts).map((part) => this.search(frame, part, cells)));
    return [...new Set(cells.flatMap(({ lines }) => lines!))].filter(isWanted);
  }

  warmUp(): void {
    this.process.start();
  }

  close(): void {
    this.process.close(readerClosed());
  }

  /** Returns what has to be searched, which includes the whole of each line that has changed. */
  private recall(frame: Frame, cell: Cell): Region[] {
    const boxes = this.recent<Region[]>(keyOf(frame, 'cell', cell.box));
    const lines = boxes?.map((box) => this.lineAt(frame, box, () => this.recent<InkPicture>(keyOf(frame, 'ink', box))));
    if (!lines?.every((line) => !!line)) return [cell.box, ...(boxes ?? []).filter((_, at) => !lines![at])];
    cell.lines = lines;
    return [];
  }

  private recent<T>(key: string): T | undefined {
    return this.entries.get(key, () => this.cache.get(key)?.value) as T | undefined;
  }

  private lineAt(frame: Frame, box: Region, inkOf: () => InkPicture | undefined): Region | undefined {
    const { lines } = this.frames.get(frame)!;
    const name = formatRegion(box);
    const ink = lines.has(name) ? undefined : inkOf();
    if (ink) lines.set(name, withInk({ ...box }, ink));
    return lines.get(name);
  }

  /** A line that runs out of the part is searched again, with all of its row. */
  private async search(frame: Frame, region: Region, cells: Cell[]): Promise<void> {
    const { x, y } = grow(region, CONTEXT_PX);
    // Large text is found in a reduced picture, whose pixels must be those of the whole screen's.
    const corner = around({ x: x - (x % REDUCTION), y: y - (y % REDUCTION) });
    const part = intersection(union(grow(region, CONTEXT_PX), corner), whole(frame));
    const wanted = cells.filter(({ box, lines }) => !lines && encloses(region, box));
    const found = (await this.process.call('findStrokeLines', crop(frame, part)))
      .map(({ box, ink }) => ({ box: { ...box, x: box.x + part.x, y: box.y + part.y }, ink }))
      .filter(({ box }) => wanted.some((cell) => overlaps(box, cell.box)));
    const runsOut = ({ box }: { box: Region }): boolean =>
      !this.frames.get(frame)!.lines.has(formatRegion(box)) &&
      union(part, intersection(grow(box, box.height, 0), whole(frame))).width > part.width;
    if (found.some(runsOut)) return this.search(frame, { ...region, x: 0, width: frame.width }, wanted);
    const fresh = new Map<Region, InkPicture>();
    for (const cell of wanted) {
      const own = found.filter(({ box }) => overlaps(box, cell.box));
      cell.lines = own.map(({ box, ink }) => this.lineAt(frame, box, () => (fresh.set(box, ink), ink))!);
      this.cache.set(keyOf(frame, 'cell', cell.box), cell.lines);
    }
    for (const [line, ink] of fresh) this.cache.set(keyOf(frame, 'ink', line), ink);
  }
}

const keyOf = (frame: Frame, what: 'cell' | 'ink', box: Region): string =>
  `${what} ${formatRegion(box)} ${pixelKey(frame, grow(box, CELL_PX.margin, what === 'ink' ? 0 : CELL_PX.margin))}`;

function cellsOf(frame: Frame): Cell[] {
  const cells: Cell[] = [];
  for (let y = 0; y < frame.height; y += CELL_PX.height)
    for (let x = 0; x < frame.width; x += CELL_PX.width)
      cells.push({ box: intersection({ x, y, width: CELL_PX.width, height: CELL_PX.height }, whole(frame)) });
  return cells;
}
