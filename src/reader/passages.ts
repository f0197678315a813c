import { bottom, centre, overlapX, right, sameRow, type Region } from '../core/geometry.ts';

const MAX_SIZE_RATIO = 1.9; // Between the heights of two lines in one font, with and without tall letters.
const WIDE_SPACE_HEIGHTS = 1.6; // Justified text has such spaces, and table columns wider ones.
const WRAP = { minAspect: 5, gapHeights: 0.9, widthRatio: 1.5 }; // A long line, and close below it no much longer one.
const NARROW = { minAspect: 0.9, gapHeights: 1.1, offHeights: 0.4 }; // A word to a line, flush left or centred.

/** The line that carries on where `line` ends: after a wide space, or wrapped below it with no rule between. */
export function continuationOf(
  line: Region,
  lines: readonly Region[],
  rules: readonly Region[],
  isLoose = false,
): Region | undefined {
  const reach = 2 * MAX_SIZE_RATIO * line.height;
  const alike = lines
    .filter((other) => Math.abs(other.y - line.y) < reach && other !== line)
    .filter((other) => Math.max(other.height / line.height, line.height / other.height) < MAX_SIZE_RATIO)
    .sort((a, b) => a.x - b.x);
  const beside = alike
    .filter((other) => sameRow(line, other) && other.x >= right(line) - 1)
    .find((other) => other.x - right(line) <= WIDE_SPACE_HEIGHTS * Math.max(line.height, other.height));
  if (beside || line.width < NARROW.minAspect * line.height) return beside;
  const isWrapped = (other: Region): boolean => {
    const gap = other.y - bottom(line);
    const height = Math.max(line.height, other.height);
    const isLong = line.width >= WRAP.minAspect * line.height && other.width < WRAP.widthRatio * line.width;
    if (isLong && gap <= WRAP.gapHeights * line.height) return true;
    const offset = Math.min(Math.abs(other.x - line.x), Math.abs(centre(other).x - centre(line).x));
    // An underline is no longer than its text.
    const isRuled = rules.some(
      (rule) =>
        rule.y >= bottom(line) && rule.y < other.y && overlapX(rule, other) > 0 && rule.width > line.width + height,
    );
    return gap <= NARROW.gapHeights * height && offset <= NARROW.offHeights * height && !isRuled;
  };
  const below = alike.filter((other) => other.y > line.y + line.height / 2);
  // A text that begins at the end of a row goes on at the start of the next. So do two cells, which must not make a match.
  const isAtStart = (other: Region): boolean =>
    isLoose && right(other) <= line.x && other.y - bottom(line) <= WRAP.gapHeights * line.height;
  return below.find((other) => overlapX(line, other) > 0 && isWrapped(other)) ?? below.findLast(isAtStart);
}
