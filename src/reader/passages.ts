import { bottom, centre, overlapX, right, sameRow, type Region } from '../core/geometry.ts';
import type { Frame } from '../image/frame.ts';
import { layoutOf } from './layout.ts';
import type { LineReading } from './recogniser.ts';
import type { Phrase } from './words.ts';

const MAX_SIZE_RATIO = 1.9; // Between the heights of two lines in one font, with and without tall letters.
const LOOSE_SIZE_RATIO = 2.6; // An icon can make one of them taller still.
const WIDE_SPACE_HEIGHTS = 1.6; // Justified text has such spaces, and table columns wider ones.
const WRAP = { minAspect: 5, gapHeights: 0.9, widthRatio: 1.5 }; // A long line, and close below it no much longer one.
const NARROW = { minAspect: 0.9, gapHeights: 1.1, offHeights: 0.4 }; // A word to a line, flush left or centred.

/** `start`, and as many of the lines that continue it as the phrase could reach into. */
export function passageFrom(frame: Frame, start: LineReading, all: LineReading[], phrase: Phrase): LineReading[] {
  const passage = [start];
  for (let letters = 0; phrase.canWrap && letters < phrase.length;) {
    const { line } = passage.at(-1)!;
    const near = all.filter((other) => Math.abs(other.line.y - line.y) < 2 * MAX_SIZE_RATIO * line.height);
    const lines = near.map((other) => other.line);
    const next =
      near[lines.indexOf(continuationOf(line, lines, layoutOf(frame).rules, phrase.strictness === 'lookalike')!)];
    if (!next || passage.includes(next)) break;
    passage.push(next);
    letters += next.reading.text.replaceAll(' ', '').length || 1;
  }
  return passage;
}

/** The line that carries on where `line` ends: after a wide space, or wrapped below it with no rule between. */
function continuationOf(
  line: Region,
  lines: readonly Region[],
  rules: readonly Region[],
  isLoose: boolean,
): Region | undefined {
  const maxRatio = isLoose ? LOOSE_SIZE_RATIO : MAX_SIZE_RATIO;
  const alike = lines
    .filter((other) => other !== line)
    .filter((other) => Math.max(other.height / line.height, line.height / other.height) < maxRatio)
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
