import { bottom, grow, overlaps, overlapX, right, sameRow, type Region } from '../../core/geometry.ts';
import { colourAt } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';

const LINE = { levels: 8, share: 0.85 }; // A line of a grid is faint, and broken only where another crosses it.

/** The first upright line that crosses all of `band`, going from `from` to `to`. It gives the side that faces `from`. */
export function uprightBetween(frame: Frame, band: Region, from: number, to: number): number | undefined {
  return firstEdge(from, to, band.height, (x, along) => colourAt(frame, x, band.y + along));
}

export function levelBetween(frame: Frame, band: Region, from: number, to: number): number | undefined {
  return firstEdge(from, to, band.width, (y, along) => colourAt(frame, band.x + along, y));
}

function firstEdge(
  from: number,
  to: number,
  length: number,
  at: (across: number, along: number) => number,
): number | undefined {
  const step = Math.sign(to - from);
  for (let across = Math.round(from); (to - across) * step > 0; across += step) {
    let gaps = 0;
    for (let along = 0; along < length && gaps <= (1 - LINE.share) * length; along++)
      if (colourDistance(at(across, along), at(across + step, along)) < LINE.levels) gaps++;
    if (gaps <= (1 - LINE.share) * length) return across + +(step > 0);
  }
  return undefined;
}

const ROW = { reachHeights: 2.2, bareHeights: 0.3, slackPx: 3 }; // From a text to the rule above or below it, if there is one.
const COLUMN_HEIGHTS = 100; // No cell is wider than this on one side of its heading.

/** `text`, grown up and down to the rules of its row. */
export function rowAround(frame: Frame, text: Region): Region {
  const band = grow(text, 2, 0);
  const reach = ROW.reachHeights * text.height;
  const bare = Math.round(ROW.bareHeights * text.height);
  const top = levelBetween(frame, band, text.y, text.y - reach) ?? text.y - bare;
  const base = levelBetween(frame, band, bottom(text), bottom(text) + reach) ?? bottom(text) + bare;
  const column = layoutOf(frame).lines.filter((line) => overlapX(line, text) > 0 && !overlaps(line, text));
  const standsAt = (y: number): boolean => column.some((line) => Math.abs(line.y - y) <= ROW.slackPx);
  // In a list with no rules, the edge of the selection can be a row away. Rows follow each other at one pitch.
  const isOtherRow = ({ y }: Region): boolean =>
    y > top && y < base && (standsAt(2 * y - text.y) || standsAt(2 * text.y - y));
  const [from, to] = column.some(isOtherRow) ? [text.y - bare, bottom(text) + bare] : [top, base];
  return { ...text, y: from, height: to - from };
}

/** A heading, grown to the lines on both its sides, if they come before the next heading does. */
export function columnAround(frame: Frame, heading: Region): Region | undefined {
  const others = layoutOf(frame).lines.filter(
    (line) => sameRow(line, heading) && !overlaps(line, heading) && line.width > 2 * line.height,
  );
  const band = grow(heading, 0, 2);
  const reach = COLUMN_HEIGHTS * heading.height;
  const first = Math.max(0, heading.x - reach, ...others.filter(({ x }) => x < heading.x).map(right));
  const last = Math.min(
    frame.width,
    right(heading) + reach,
    ...others.filter(({ x }) => x > heading.x).map(({ x }) => x),
  );
  const start = uprightBetween(frame, band, heading.x, first);
  const end = uprightBetween(frame, band, right(heading), last);
  return start === undefined || end === undefined ? undefined : { ...heading, x: start, width: end - start };
}
