import { area, gap, sameRow, totalArea, union, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { WORDS } from '../../language/app-words.ts';
import type { View } from '../../reader/reader.ts';

const CLOCK = { maxHeightPx: 80, maxShare: 0.1 }; // One line of text, even at 2x. Changes over more of the screen are a page.
const ROW_REACH_HEIGHTS = 30; // A longer time pushes along what follows it.

/** A text with each time of day or age in it made the same. */
export const timeless = (text: string): string => text.replace(WORDS.time, ' ⏱ ').replace(/(⏱\s*)+/g, '⏱ ');

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}⏱]/gu, '');

/** The changes that are only a clock ticking, or "2 minutes ago" growing older. */
export async function clocksAmong(changes: readonly Region[], view: View, before: Frame): Promise<Region[]> {
  if (totalArea(changes) > CLOCK.maxShare * area(before)) return [];
  const clocks: Region[] = [];
  for (const change of changes.filter(({ height }) => height <= CLOCK.maxHeightPx)) {
    const sameLine = changes.filter(
      (other) => sameRow(other, change) && gap(other, change) < ROW_REACH_HEIGHTS * change.height,
    );
    const textIn = async (frame: Frame): Promise<string> => {
      const lines = await view.reader.read(frame, sameLine.reduce(union), view.progress);
      return lettersOf(timeless(lines.map(({ text }) => text).join(' ')));
    };
    const then = await textIn(before);
    if (then.includes('⏱') && then === (await textIn(view.frame))) clocks.push(change);
  }
  return clocks;
}
