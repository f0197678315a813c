import { bottom, overlapX, right, sameRow, type Region } from '../../core/geometry.ts';

const MAX_SIZE_RATIO = 1.8; // Between the heights of two lines in one font, with and without tall letters.
const WIDE_SPACE_HEIGHTS = 1.6; // Justified text has such spaces, and table columns wider ones.
const WRAP = { minAspect: 5, gapHeights: 0.9, widthRatio: 1.5 }; // A long line, and close below it no much longer one.

/** The line that carries on where `line` ends: after a wide space, or wrapped below it. */
export function continuationOf(line: Region, lines: readonly Region[]): Region | undefined {
  const alike = lines
    .filter(
      (other) => other !== line && Math.max(other.height / line.height, line.height / other.height) < MAX_SIZE_RATIO,
    )
    .sort((a, b) => a.x - b.x);
  const beside = alike
    .filter((other) => sameRow(line, other) && other.x >= right(line) - 1)
    .find((other) => other.x - right(line) <= WIDE_SPACE_HEIGHTS * Math.max(line.height, other.height));
  if (beside || line.width < WRAP.minAspect * line.height) return beside;
  return alike
    .filter((other) => other.y > line.y + line.height / 2 && other.y - bottom(line) <= WRAP.gapHeights * line.height)
    .find((other) => overlapX(line, other) > 0 && other.width < WRAP.widthRatio * line.width);
}
