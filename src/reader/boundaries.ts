import { bottom, encloses, grow, intersection, right, union, whole, type Region } from '../core/geometry.ts';
import { chromaOf, meanInkOf } from '../image/colours.ts';
import { colourDistance, pixelsOf, type Frame } from '../image/frame.ts';
import { inkOf } from '../image/ink.ts';
import { WORDS } from '../language/app-words.ts';
import { hasUnspacedScript } from './scripts.ts';
import { unify } from './words.ts';

// A height is that of the line.
const APART_HEIGHTS = 0.7; // Of the taller word. A space is narrower.
const APART_LETTERS = 1.5; // A space of a fixed-width font is narrower.
const WORD_END_HEIGHTS = 0.2; // By which the network can miss the end of a word.
const LINK_CHROMA = 45; // Of 255, by which a link is more colourful than the sentence around it.
const OTHER_INK_LEVELS = 60; // Of 255, by which a count differs from its label.
const BADGE_LEVELS = 14; // Of 255, by which a badge's ground differs from the page.
const RULE_LEVELS = 14; // Of 255, by which a cell's border differs from the cells.
const RULE_OVERHANG_PX = 3; // A border runs on above and below the letters.
const UNDERLINE_RUN_HEIGHTS = 1.3; // No two letters have feet this long.
const UNDERLINE_SHARE = 0.6; // Of a word's width. Its descenders break the line.
const UNDERLINE_ROWS = 4; // Above and below the foot of a line, where an underline can run.
const INK_SHARE = 0.4; // Of the text's contrast. A weaker pixel is no part of an underline.

const JOINS_WORDS = /^[&+/@-]$/;
const BRACKETED_COUNT = /^[([]\d[\d,.]*\+?[)\]]$/;
const BARE_COUNT = /^\d+\+?$/;
const ACCESS_KEY = /^[(（] ?[A-Z_ ]{1,3}[)）][ .…]*$/; // Chinese and Japanese menus give it in brackets.
const TRAILING_ICON = /^[vwxy]$/; // An arrow or a cross.

interface Word {
  text: string;
  box: Region;
}

/**
 * Whether a text ends at `last`, although the words of `beyond` follow on its line, nearest first. It does before an icon,
 * a count or a shortcut, at a colon, a separator, a border or a wide gap, and where a link begins or ends.
 */
export function endsAt(frame: Frame, last: Word, beyond: readonly Word[], side: 'left' | 'right'): boolean {
  const [next] = beyond;
  if (!next) return true;
  if (/[:：]$/.test((side === 'left' ? next : last).text) || WORDS.separator.test(next.text)) return true;
  if (areApart(frame, last, next) || hasRuleBetween(frame, last, next)) return true;
  if (isBadgeBeside(frame, next, last) || isEdgeOfLink(frame, last, next)) return true;
  const rest = beyond.map(({ text }) => text).join(' ');
  if (side === 'right' && (WORDS.shortcut.test(rest.replace(/^\(/, '')) || WORDS.necessity.test(rest))) return true;
  if (side === 'right' && hasUnspacedScript(last.text) && ACCESS_KEY.test(rest)) return true;
  const isSign = !/[\p{L}\p{N}]|\|\|/u.test(next.text);
  const isCount =
    side === 'right' &&
    (BRACKETED_COUNT.test(next.text) || (BARE_COUNT.test(next.text) && hasOtherInk(frame, last, next)));
  const isIcon = beyond.length === 1 && (side === 'left' ? /^\p{L}$/u : TRAILING_ICON).test(next.text);
  if (isSign && JOINS_WORDS.test(unify(next.text))) return beyond.length === 1;
  return (isSign || isCount || isIcon) && endsAt(frame, last, beyond.slice(1), side);
}

/** Whether the words before `first`, nearest first, deny it: "Not Paid", "could not be saved". */
export function isDenied(frame: Frame, first: Word, before: readonly Word[]): boolean {
  // "No 17" is a number.
  if (!/^\W*\p{L}/u.test(first.text)) return false;
  for (const [index, word] of before.entries()) {
    if (areApart(frame, before[index - 1] ?? first, word)) return false;
    if (WORDS.denial.test(unify(word.text))) return true;
    if (!WORDS.afterDenial.test(word.text)) return false;
  }
  return false;
}

function gapBetween(a: Region, b: Region): Region {
  const x = Math.min(right(a), right(b));
  return { ...a, x, width: Math.max(a.x, b.x) - x };
}

function areApart(frame: Frame, own: Word, other: Word): boolean {
  const gap = blankBetween(frame, own.box, other.box);
  const letterPx = Math.max(
    own.box.width / own.text.length,
    (own.box.width + other.box.width) / (own.text + other.text).length,
  );
  return (
    gap > APART_LETTERS * letterPx &&
    gap > APART_HEIGHTS * Math.max(inkHeightOf(frame, own.box), inkHeightOf(frame, other.box))
  );
}

/** In pixels. The network places the ends of a word only roughly, so the gap is measured again. */
function blankBetween(frame: Frame, a: Region, b: Region): number {
  const gap = gapBetween(a, b);
  const slack = Math.ceil(WORD_END_HEIGHTS * gap.height);
  const around = intersection(grow(gap, slack, 0), whole(frame));
  if (gap.width <= 0 || around.width <= 0) return gap.width;
  const { background, contrast } = inkOf(frame, a);
  const pixels = pixelsOf(frame);
  const rows = Array.from({ length: around.height }, (_, step) => (around.y + step) * frame.width);
  let widest = gap.width;
  for (let x = around.x, blank = 0; x < right(around); x++) {
    blank = rows.some((row) => colourDistance(pixels[row + x]!, background) > INK_SHARE * contrast) ? 0 : blank + 1;
    widest = Math.max(widest, blank);
  }
  return widest;
}

/** An icon can make a line much taller than its letters. */
function inkHeightOf(frame: Frame, word: Region): number {
  const rows = Array.from({ length: word.height }, (_, step) => word.y + step);
  return rows.filter((y) => inkedRuns(frame, word, word, y).some((run) => run > 0)).length;
}

/** Whether the border of a cell runs down between two words. */
function hasRuleBetween(frame: Frame, own: Word, other: Word): boolean {
  const gap = grow(gapBetween(own.box, other.box), RULE_OVERHANG_PX);
  if (!encloses(whole(frame), gap)) return false;
  const grounds = [own, other].map(({ box }) => inkOf(frame, box).background);
  const pixels = pixelsOf(frame);
  const isDrawn = (x: number, y: number): boolean =>
    grounds.every((ground) => colourDistance(pixels[y * frame.width + x]!, ground) > RULE_LEVELS);
  const rows = Array.from({ length: gap.height }, (_, step) => gap.y + step);
  const columns = Array.from({ length: gap.width }, (_, step) => gap.x + step);
  return columns.some((x) => rows.every((y) => isDrawn(x, y)));
}

const hasOtherInk = (frame: Frame, a: Word, b: Word): boolean =>
  colourDistance(meanInkOf(frame, a.box), meanInkOf(frame, b.box)) > OTHER_INK_LEVELS;

/** Only the neighbour counts as a badge. A match on a ground of its own may be what a search has highlighted. */
function isBadgeBeside(frame: Frame, other: Word, own: Word): boolean {
  const page = inkOf(frame, grow(union(own.box, other.box), own.box.height)).background;
  const standsOut = ({ box }: Word): boolean => colourDistance(inkOf(frame, box).background, page) > BADGE_LEVELS;
  return standsOut(other) && !standsOut(own);
}

function isEdgeOfLink(frame: Frame, own: Word, other: Word): boolean {
  const chromaAt = ({ box }: Word): number => chromaOf(meanInkOf(frame, box));
  if (Math.abs(chromaAt(own) - chromaAt(other)) > LINK_CHROMA && hasOtherInk(frame, own, other)) return true;
  const underline = underlineOf(frame, own.box);
  if (underline === undefined) return false;
  const between = gapBetween(own.box, other.box);
  return inkedRuns(frame, own.box, between, underline).reduce((sum, run) => sum + run, 0) < between.width - 1;
}

/** The row of a word's underline. The feet of serifs make a row as full, but in short runs. */
function underlineOf(frame: Frame, word: Region): number | undefined {
  const rows = Array.from({ length: 2 * UNDERLINE_ROWS }, (_, step) => bottom(word) - UNDERLINE_ROWS + step);
  return rows.findLast((y) => {
    const long = inkedRuns(frame, word, word, y).filter((run) => run > UNDERLINE_RUN_HEIGHTS * word.height);
    return long.reduce((sum, run) => sum + run, 0) > UNDERLINE_SHARE * word.width;
  });
}

/** The lengths of the runs of a word's ink in one row, across `span`. */
function inkedRuns(frame: Frame, word: Region, span: Region, y: number): number[] {
  const { background, contrast } = inkOf(frame, word);
  const runs = [0];
  for (const pixel of pixelsOf(frame).subarray(y * frame.width + span.x, y * frame.width + right(span)))
    runs.push(colourDistance(pixel, background) > INK_SHARE * contrast ? runs.pop()! + 1 : 0);
  return runs;
}
