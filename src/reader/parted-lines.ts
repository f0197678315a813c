// A checkbox can make the start of a label so tall that the layout parts it from the low letters that follow.
import { encloses, overlapX, overlapY, type Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { hasText } from './doubt.ts';
import { joinRegions } from './join.ts';
import { readEach, type LineReading, type LineRecogniser } from './recogniser.ts';

const HEIGHT_RATIO = { min: 2.1, max: 3 }; // Of the two parts. Below it, the layout joins them itself.
const GAP_HEIGHTS = 0.9; // Of the lower part. It is a space at most.

/** Reads the layout's lines, and those that it has parted as one. */
export async function readRejoined(
  recogniser: LineRecogniser,
  frame: Frame,
  lines: readonly Region[],
  progress: Progress,
): Promise<LineReading[]> {
  const read = await readEach(recogniser, frame, lines, progress);
  const texts = new Set(read.filter(({ reading }) => hasText(reading)).map(({ line }) => line));
  const joined = joinRegions([...texts], wereParted).filter((line) => !texts.has(line));
  const kept = read.filter(({ line }) => !texts.has(line) || !joined.some((whole) => encloses(whole, line)));
  return [...kept, ...(await readEach(recogniser, frame, joined, progress))];
}

function wereParted(a: Region, b: Region): boolean {
  const [low, tall] = a.height < b.height ? [a, b] : [b, a];
  const ratio = tall.height / low.height;
  const gap = -overlapX(a, b);
  const isInRow = overlapY(a, b) === low.height && gap >= -1 && gap < GAP_HEIGHTS * low.height;
  return isInRow && ratio > HEIGHT_RATIO.min && ratio < HEIGHT_RATIO.max;
}
