import { bottom, intersection, right, whole, type Region } from '../core/geometry.ts';
import { differences } from './difference.ts';
import { blankFrame, colourDistance, pixelsOf, type Frame } from './frame.ts';

const EDGE_LEVELS = { none: 16, sharp: 56 }; // Of 255, from one pixel to the next. A moving gradient stays under the first.
const MARKED = 0xffffffff;

/** Where a letter, a caret or a border has come or gone between two frames of one size, whatever the ground does. */
export function strokeChanges(a: Frame, b: Frame, within: Region): Region[] {
  const region = intersection(within, whole(a));
  const blank = blankFrame(a);
  const marked = blankFrame(a);
  const marks = pixelsOf(marked);
  const first = pixelsOf(a);
  const second = pixelsOf(b);
  for (let y = region.y; y < bottom(region); y++)
    for (let at = y * a.width + region.x + 1; at < y * a.width + right(region); at++) {
      const then = colourDistance(first[at]!, first[at - 1]!);
      const now = colourDistance(second[at]!, second[at - 1]!);
      if (Math.min(then, now) <= EDGE_LEVELS.none && Math.max(then, now) >= EDGE_LEVELS.sharp) marks[at] = MARKED;
    }
  return differences(blank, marked, { within: region });
}
