// The layout finds lines by their edges. That misses faint text, and text that touches wallpaper, a grid or an icon.
import type { Cache } from '../core/cache.ts';
import { encloses, formatRegion, grow, intersection, overlaps, type Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { inkOf } from '../image/ink.ts';
import { hasText, illegibleIn, isExplained, isLegible } from './doubt.ts';
import { layoutOf } from './layout.ts';
import { boxOfWords } from './placed-words.ts';
import { readEach, type LineReading, type LineRecogniser } from './recogniser.ts';
import { StrokeLines } from './stroke-lines.ts';

const PICTURE_PX = { width: 48, height: 28 }; // A line as large as this, with no text in it, may hide a small one.
const FAINT = { minHeightPx: 7, minAspect: 1.2, maxLevels: 60 }; // Any other faint shape is a shadow or a corner.
const SAME_LINE_SLACK_HEIGHTS = 0.25; // By which two finders can differ about one line.
const TWO_LINES = { minHeightPx: 16, marginShare: 0.3 }; // They part no nearer than this share to the top or the bottom.

/** Searches again wherever the lines that were found leave edges unexplained. */
export class MissedLines {
  private readonly strokes: StrokeLines;
  private readonly byFrame = new WeakMap<Frame, Map<string, LineReading[]>>();

  constructor(
    private readonly recogniser: LineRecogniser,
    cache: Cache,
  ) {
    this.strokes = new StrokeLines(cache);
  }

  /** `found` are the layout's lines in that region. */
  async in(frame: Frame, region: Region, found: readonly LineReading[], progress: Progress): Promise<LineReading[]> {
    const known = this.byFrame.get(frame) ?? new Map<string, LineReading[]>();
    this.byFrame.set(frame, known);
    const key = formatRegion(region);
    if (!known.has(key)) known.set(key, await this.search(frame, region, found, progress));
    return known.get(key)!;
  }

  warmUp(): void {
    this.strokes.warmUp();
  }

  close(): void {
    this.strokes.close();
  }

  private async search(
    frame: Frame,
    region: Region,
    found: readonly LineReading[],
    progress: Progress,
  ): Promise<LineReading[]> {
    const unclear = found.filter((each) => !isLegible(each.reading) || isPicture(each));
    const tangles = layoutOf(frame).tangles.filter((each) => overlaps(each, region));
    const unexplained = [...unclear.map(({ line }) => line), ...tangles.map((each) => intersection(each, region))];
    const isKnown = (line: Region): boolean =>
      found.some((other) => {
        if (!overlaps(other.line, line)) return false;
        if (!encloses(grow(other.line, 1 + SAME_LINE_SLACK_HEIGHTS * line.height), line)) return false;
        return !unclear.includes(other) || encloses(grow(line, 1), other.line);
      });
    const isNew = (line: Region): boolean => overlaps(line, region) && !isKnown(line);
    const byStrokes = (await progress.race(this.strokes.in(frame, unexplained))).filter(isNew);
    const faint = layoutOf(frame, 'faint').lines.filter((line) => isNew(line) && isFaintText(frame, line));
    const lines = await readEach(this.recogniser, frame, [...byStrokes, ...faint], progress);
    const halves = [...unclear, ...lines].flatMap(illegibleIn).flatMap((box) => halvesOf(frame, box));
    const parted = await readEach(this.recogniser, frame, halves, progress);
    // A half has a part of the icon in it, so a line that was found by itself is read better.
    const isNeeded = (half: LineReading): boolean =>
      isLegible(half.reading) && hasText(half.reading) && !isExplained(boxOfWords(half), lines);
    return [...lines, ...parted.filter(isNeeded)];
  }
}

const isPicture = ({ line, reading }: LineReading): boolean =>
  !hasText(reading) && line.width >= PICTURE_PX.width && line.height >= PICTURE_PX.height;

function isFaintText(frame: Frame, line: Region): boolean {
  const { minHeightPx, minAspect, maxLevels } = FAINT;
  return (
    line.height >= minHeightPx && line.width >= minAspect * line.height && inkOf(frame, line).contrast <= maxLevels
  );
}

/** What seems illegible is often two lines, which an icon beside them has tied together. */
function halvesOf(frame: Frame, box: Region): Region[] {
  if (box.height < TWO_LINES.minHeightPx) return [];
  const { width, strength } = inkOf(frame, box);
  const inkIn = (row: number): number => strength.subarray(row * width, (row + 1) * width).reduce((a, b) => a + b, 0);
  const margin = Math.round(TWO_LINES.marginShare * box.height);
  const rows = Array.from({ length: box.height - 2 * margin }, (_, step) => margin + step);
  const between = rows.reduce((emptiest, row) => (inkIn(row) < inkIn(emptiest) ? row : emptiest));
  return [
    { ...box, height: between },
    { ...box, y: box.y + between, height: box.height - between },
  ];
}
