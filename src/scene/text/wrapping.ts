import {
  bottom,
  centre,
  contains,
  encloses,
  overlapX,
  overlapY,
  right,
  sameRow,
  union,
  type Region,
} from '../../core/geometry.ts';
import { meanInkOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isCaptioned } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';

// A height is that of the taller of two lines.
const LEADING_HEIGHTS = 1.1; // Between two lines of one text, where neither has a descender.
const SIZE_RATIO = 1.45; // Between two lines in one font, with and without tall letters.
const CELL_PADDING_HEIGHTS = 4; // Of two cells together.
const ALIGNED_PX = 2; // By which the edges of two texts that are set flush can differ.
const SAME_GROUND_LEVELS = 14; // Of 255. The chosen item of a list differs by more.
const SAME_INK_LEVELS = 30; // Of 255. A second line of another kind is paler by more.

/** Whether the text of these lines goes on in the line above or below, as a name in a narrow cell or on a button does. */
export function wrapsOn(frame: Frame, own: readonly Region[]): boolean {
  const others = layoutOf(frame).lines.filter(
    (line) => line.width > line.height && !own.some((each) => sameRow(each, line)),
  );
  return others.some((other) => areOneText(frame, own.at(-1)!, other) || areOneText(frame, other, own[0]!));
}

function areOneText(frame: Frame, upper: Region, lower: Region): boolean {
  const height = Math.max(upper.height, lower.height);
  const leading = lower.y - bottom(upper);
  const isAligned = [upper.x - lower.x, centre(upper).x - centre(lower).x].some((off) => Math.abs(off) <= ALIGNED_PX);
  if (leading < 0 || leading > LEADING_HEIGHTS * height || !isAligned) return false;
  if (height > SIZE_RATIO * Math.min(upper.height, lower.height)) return false;
  if (colourDistance(meanInkOf(frame, upper), meanInkOf(frame, lower)) > SAME_INK_LEVELS) return false;
  if (colourDistance(inkOf(frame, upper).background, inkOf(frame, lower).background) > SAME_GROUND_LEVELS) return false;
  const both = union(upper, lower);
  const { lines, rules } = layoutOf(frame);
  const holder = sceneOf(frame).controlAt(centre(upper));
  if (holder && isCaptioned(holder) && holder.role !== 'button' && !contains(holder.box, centre(lower))) return false;
  if (holder?.role === 'button' && !holder.isDoubtful && encloses(holder.box, both)) {
    // With a third line, it is a list.
    const isWord = (line: Region): boolean => line.width > line.height && encloses(holder.box, line);
    return lines.filter(isWord).every((line) => overlapY(line, both) > 0);
  }
  // Two rows have a cell each in the next column. One row has one, and too little room for both lines side by side.
  const beside = lines.filter((line) => line.x >= right(both) && overlapY(line, both) > 0);
  const [next] = beside.filter((line) => line.width > line.height).sort((a, b) => a.x - b.x);
  if (!next || beside.filter((line) => overlapX(line, next) > 0).length > 1) return false;
  const isRuledApart = rules.some(
    (rule) =>
      rule.y >= bottom(upper) && rule.y < lower.y && rule.width > both.width + height && overlapX(rule, both) > 0,
  );
  const isTight = next.x - upper.x < upper.width + lower.width + CELL_PADDING_HEIGHTS * height;
  const startsColumn = lines.some((line) => Math.abs(line.x - next.x) <= ALIGNED_PX && overlapY(line, both) <= 0);
  const isAlone = !lines.some(
    (line) =>
      Math.abs(line.x - upper.x) <= ALIGNED_PX &&
      line !== upper &&
      line !== lower &&
      overlapY(line, both) > -leading - ALIGNED_PX &&
      overlapY(line, both) <= 0,
  );
  return isTight && startsColumn && isAlone && !isRuledApart;
}
