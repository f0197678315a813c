import { bottom, encloses, grow, overlapX, overlapY, right, sameRow, union, type Region } from '../core/geometry.ts';
import { cachedFor } from '../image/frame-cache.ts';
import type { Frame } from '../image/frame.ts';
import { inkOf } from '../image/ink.ts';
import { density, findShapes, hasDivider, isBox, withoutStraightLines, type Shape } from '../image/shapes.ts';
import { joinRegions, TALLEST_TEXT_PX } from './join.ts';

/** What can be told about a screen without reading it. */
export interface Layout {
  /** Stretches of text, or icons, with no wide gap inside. */
  lines: Region[];
  /** The pieces that lines are made of: letters, words, icons. */
  marks: Region[];
  /** Outlines of fields, buttons, checkboxes and panels. */
  boxes: Region[];
  /** Horizontal lines: table rules, and fields that have only an underline. */
  rules: Region[];
  /** Edges that are in no line, and are neither straight nor a corner. Text may be caught up in them. */
  tangles: Region[];
}

/** The weakest edge that counts, out of 255. `faint` is at the limit of what a person can make out. */
const MIN_CONTRAST = { normal: 22, faint: 6 };
export type Sensitivity = keyof typeof MIN_CONTRAST;

// Sizes are in pixels. An aspect is width against height, and a density the share of a shape's pixels that are edges.
const RULE = { maxHeight: 5, minWidth: 36 }; // Longer than any dash.
const BAR = { minHeight: 24, narrowness: 5, boldNarrowness: 3.5 }; // A caret, a border, or an l in large text.
const BAR_AS_LETTER = { baselineShare: 1 / 25, heightShare: 0.6, reachHeights: 0.8 }; // Against the letter beside it.
const SMALL_BOX = { maxHeight: 26, minWithLabel: 19, labelShare: 0.3 }; // A checkbox, an icon, or a button of one sign.
const OUTLINE = { height: 20, width: 40, wideAspect: 1.3, wideDensity: 0.2, density: 0.09 }; // Too empty for a word.
const ARC = { minSide: 6, density: 0.42, contrast: 50 }; // Of a pale round corner. Letters as pale are denser.
const LETTERS = { minHeight: 7, maxHeight: 40, minWidth: 4, density: 0.35, sureDensity: 0.5, aspect: 1.5 }; // No corner.
const TANGLE_PX = { minHeight: 6, minWidth: 4, corner: 40 }; // Below the last, only a dense piece is more than a corner.
const MIN_LINE = { height: 6, width: 3 }; // Anything smaller is a dot.
export const GAP_HEIGHTS = { inWord: 0.3, inLine: 0.85 }; // Table columns are further apart.
const ACCENT = { height: 5, heightShare: 0.36, widthHeights: 1.5, liftHeights: 0.15, maxLetter: 70 }; // Or a comma.
const COMMA = { fromShare: 0.6, widthShare: 0.4, heightShare: 0.6 }; // Against the digit before it.
const QUOTE = { topShare: 0.15, widthShare: 0.45, heightShare: 0.5 }; // A double one in large text, against the word beside it.
const SAME_LINE = { heightRatio: 2.1, overlapShare: 0.6, ascenderRatio: 1.4, innerShare: 0.25 }; // As "o" and "bj" are.
const LARGE_ICON_RATIO = 1.7; // Against its label's height. Such an icon can stand beside two lines.
const AVATAR = { px: 28, gapHeights: 0.15 }; // The letters of a word as high stand closer together.
const ICON_ASPECTS = { min: 0.7, max: 1.5 }; // About square.

const layouts = { normal: new WeakMap<Frame, Layout>(), faint: new WeakMap<Frame, Layout>() };

export function layoutOf(frame: Frame, sensitivity: Sensitivity = 'normal'): Layout {
  let layout = layouts[sensitivity].get(frame);
  if (!layout)
    layouts[sensitivity].set(
      frame,
      (layout = cachedFor(frame, `layout ${sensitivity}`, () => analyse(frame, sensitivity))),
    );
  return layout;
}

/** For a layout that another thread has made. Readings go by its lines, so one that is in use stays. */
export function setLayout(frame: Frame, sensitivity: Sensitivity, layout: Layout): void {
  if (!layouts[sensitivity].has(frame))
    layouts[sensitivity].set(
      frame,
      cachedFor(frame, `layout ${sensitivity}`, () => layout),
    );
}

/** Shapes are large, so only the latest are kept: the layout and the controls of a frame both ask for them. */
const latest: Partial<Record<Sensitivity, { frame: Frame; shapes: Shape[] }>> = {};

export function shapesOf(frame: Frame, sensitivity: Sensitivity): Shape[] {
  if (latest[sensitivity]?.frame !== frame)
    latest[sensitivity] = { frame, shapes: findShapes(frame, MIN_CONTRAST[sensitivity]) };
  return latest[sensitivity].shapes;
}

function analyse(frame: Frame, sensitivity: Sensitivity): Layout {
  const marks: Region[] = [];
  const boxes: Region[] = [];
  const rules: Region[] = [];
  const bars: Region[] = [];
  // The stem of a large bold letter has an outline like that of a box.
  const stems: Region[] = [];
  const pieces: Shape[] = [];
  const shapes = shapesOf(frame, sensitivity);
  const lettersTouching = (border: Shape): Region[] => {
    const own = withoutStraightLines(frame, border);
    pieces.push(...own.filter(isTangle));
    return lettersAmong(own, border, shapes);
  };
  for (const shape of shapes) {
    const { x, y, width, height } = shape;
    const region = { x, y, width, height };
    if (height <= RULE.maxHeight && width >= RULE.minWidth) rules.push(region);
    else if (height >= BAR.minHeight && width <= height / BAR.narrowness) bars.push(region);
    else if (height >= BAR.minHeight && width <= height / BAR.boldNarrowness && isBox(shape)) stems.push(region);
    else if (isBox(shape)) {
      boxes.push(region);
      // A small one is a mark itself, unless it is a button with a label of its own inside.
      const isSmall = height < SMALL_BOX.maxHeight && width <= 2 * height;
      const touching = isSmall && height < SMALL_BOX.minWithLabel ? [] : lettersTouching(shape);
      const hasLabel =
        isSmall &&
        height >= SMALL_BOX.minWithLabel &&
        [...touching, ...shapes].some((other) => isLabelIn(shape, other));
      marks.push(...(isSmall && !hasLabel ? [region] : touching));
    } else if (height > TALLEST_TEXT_PX || isOutline(shape)) marks.push(...lettersTouching(shape));
    else if (sensitivity === 'faint' || !isPieceOfBorder(frame, shape)) marks.push(region);
  }
  // The second l of "full" has only the first to stand beside.
  const fromLeft = [...bars, ...stems].sort((a, b) => a.x - b.x);
  for (const bar of [...fromLeft, ...fromLeft.toReversed()])
    if (isLetter(bar, marks) && !marks.includes(bar)) marks.push(bar);
  boxes.push(...stems.filter((stem) => !marks.includes(stem)));
  const words = joinRegions(
    marks,
    (a, b) => inOneLine(a, b, GAP_HEIGHTS.inWord) && !isAvatarBeside(a, b) && !isDivided(frame, a, b),
  );
  const areApart = (a: Region, b: Region): boolean =>
    isIconBeside(a, b) ||
    isAvatarBeside(a, b) ||
    boxes.some((box) => encloses(box, a) !== encloses(box, b)) ||
    isDivided(frame, a, b);
  const lines = joinRegions(words, (a, b) => inOneLine(a, b, GAP_HEIGHTS.inLine) && !areApart(a, b));
  return {
    lines: lines.filter(({ width, height }) => height >= MIN_LINE.height && width >= MIN_LINE.width),
    marks,
    boxes,
    rules,
    tangles: pieces
      .filter((piece) => !lines.some((line) => encloses(line, piece)))
      .map(({ x, y, width, height }) => ({ x, y, width, height })),
  };
}

function isTangle(piece: Shape): boolean {
  const { minHeight, minWidth, corner } = TANGLE_PX;
  if (piece.height < minHeight || piece.width < minWidth) return false;
  return Math.max(piece.width, piece.height) >= corner || density(piece) > LETTERS.density;
}

function isOutline(shape: Shape): boolean {
  const most = shape.width > OUTLINE.wideAspect * shape.height ? OUTLINE.wideDensity : OUTLINE.density;
  return shape.height > OUTLINE.height && shape.width > OUTLINE.width && density(shape) < most;
}

/** In large text, l and I are bars too. Unlike a caret or a border, they stand on the baseline of the letters beside them. */
function isLetter(bar: Region, marks: Region[]): boolean {
  const { height } = bar;
  const { baselineShare, heightShare, reachHeights } = BAR_AS_LETTER;
  const sharesBaseline = (mark: Region): boolean =>
    Math.abs(bottom(mark) - bottom(bar)) <= 1 + height * baselineShare && mark.height > heightShare * height;
  return (
    height <= TALLEST_TEXT_PX &&
    marks.some((mark) => overlapX(mark, bar) > -reachHeights * height && sharesBaseline(mark))
  );
}

function isPieceOfBorder(frame: Frame, shape: Shape): boolean {
  if (Math.min(shape.width, shape.height) < ARC.minSide) return false;
  return density(shape) < ARC.density && inkOf(frame, shape).contrast < ARC.contrast;
}

function isLabelIn(box: Shape, other: Region): boolean {
  return encloses(grow(box, -1), other) && other.height >= SMALL_BOX.labelShare * box.height;
}

function lettersAmong(pieces: Shape[], border: Shape, shapes: Shape[]): Region[] {
  // Without letters that a caret ties to the border, "1205" would read as "12".
  const { minHeight, maxHeight, minWidth, sureDensity, aspect } = LETTERS;
  const follows = (piece: Shape, other: Shape): boolean =>
    Math.abs(right(other) - piece.x) <= 2 &&
    other.height <= piece.height &&
    other.height >= minHeight &&
    sameRow(other, piece);
  const endsWord = (piece: Shape): boolean =>
    border.height > TALLEST_TEXT_PX && shapes.some((other) => follows(piece, other));
  return pieces
    .filter((piece) => piece.height >= minHeight && piece.height < maxHeight && piece.width >= minWidth)
    .filter((piece) => density(piece) > LETTERS.density)
    .filter((piece) => density(piece) > sureDensity || piece.width > aspect * piece.height || endsWord(piece))
    .map(({ x, y, width, height }) => ({ x, y, width, height }));
}

export function inOneLine(a: Region, b: Region, widestGap: number): boolean {
  const [small, large] = a.height < b.height ? [a, b] : [b, a];
  const space = -overlapX(a, b);
  const overlap = overlapY(a, b);
  const { height } = large;
  // Dots, accents and commas sit above or below the letters that they belong to.
  const isLow = small.height <= Math.max(ACCENT.height, ACCENT.heightShare * height);
  if (isLow && small.width <= ACCENT.widthHeights * height && height < ACCENT.maxLetter) {
    if (space < 0) return overlap >= -Math.max(1, ACCENT.liftHeights * height) && (small.y < large.y || overlap > 0);
    return overlap >= 0 && space <= widestGap * height;
  }
  const hangsBelow = small.y > large.y + COMMA.fromShare * height && bottom(small) > bottom(large) && overlap > 0;
  if (
    hangsBelow &&
    small.width <= COMMA.widthShare * height &&
    small.height <= COMMA.heightShare * height &&
    height < ACCENT.maxLetter
  )
    return space <= widestGap * height;
  const isQuote =
    Math.abs(small.y - large.y) <= QUOTE.topShare * height &&
    small.width <= QUOTE.widthShare * height &&
    small.height <= QUOTE.heightShare * height;
  if (isQuote && large.width > height && height < ACCENT.maxLetter && space >= 0) return space <= widestGap * height;
  const { heightRatio, overlapShare, ascenderRatio, innerShare } = SAME_LINE;
  if (height > heightRatio * small.height)
    return encloses(large, small) && height < ACCENT.maxLetter && small.width > innerShare * large.width;
  return overlap >= overlapShare * small.height && space <= widestGap * Math.min(height, ascenderRatio * small.height);
}

/** An icon that is taller than its label would make the recogniser misjudge the size of the letters. */
export function isIconBeside(a: Region, b: Region): boolean {
  const [text, icon] = a.height < b.height ? [a, b] : [b, a];
  const squarish = icon.width > ICON_ASPECTS.min * icon.height && icon.width < ICON_ASPECTS.max * icon.height;
  const isLarge = icon.height > LARGE_ICON_RATIO * text.height && bottom(icon) > bottom(text) + 1;
  return squarish && text.width > 2 * text.height && (isLarge || (icon.y < text.y && bottom(icon) > bottom(text)));
}

/** A large icon beside two small lines would tie them together. A comma or a hyphen is narrower or lower than a word. */
function isAvatarBeside(a: Region, b: Region): boolean {
  const [text, icon] = a.height < b.height ? [a, b] : [b, a];
  const squarish = icon.width > ICON_ASPECTS.min * icon.height && icon.width < ICON_ASPECTS.max * icon.height;
  const isWord = text.height >= LETTERS.minHeight && text.width > text.height;
  const isApart = -overlapX(a, b) >= AVATAR.gapHeights * icon.height;
  return squarish && isWord && isApart && icon.height >= Math.max(AVATAR.px, LARGE_ICON_RATIO * text.height);
}

function isDivided(frame: Frame, a: Region, b: Region): boolean {
  const both = grow(union(a, b), 0, 2);
  return overlapX(a, b) < 0 && hasDivider(frame, { ...both, x: Math.min(right(a), right(b)), width: -overlapX(a, b) });
}
