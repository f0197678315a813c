import {
  area,
  bottom,
  encloses,
  grow,
  intersection,
  overlapX,
  right,
  totalArea,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { InkPicture } from '../../image/ink.ts';
import { quantileOf } from '../../image/ink.ts';
import { joinRegions } from '../join.ts';
import { GAP_HEIGHTS, inOneLine, isIconBeside } from '../layout.ts';
import { RULE_PX, strokesIn, type Strokes } from './morphology.ts';

const SCALES = [1, 3, 9]; // Each reads letters up to the height at which the next one begins.
const HEIGHT_PX = { min: 6, minWhenReduced: 11, max: RULE_PX.down + 6 }; // Of a line, at its scale.
const MIN_ASPECT = 1.05; // A lone letter is left to the layout, since most square things are icons.
const MOST_PIECES = 30_000; // Beyond this, the faintest are taken for the grain of a photograph.
const GRAIN_LEVELS = 48; // Of 255. Text that is legible on a photograph stands out by this much.
const INK = { quantile: 0.97, minLevels: 10, standsOutShare: 0.35, minShare: 0.1, maxShare: 0.75 }; // Its contrast, and its share of a line's box.
const RING_SHARE = 0.2; // Of a line's contrast. With more ink than this all around it, it is part of a pattern.
const DIVIDER_LEVELS = 10; // Of 255.
const SMALLER_TEXT = { ratio: 1.7, aspect: 2.5 }; // A badge beside a heading is a line of its own.
const ICON_PIECE = { ratio: 1.3, offShare: 0.15, gapShare: 0.55 }; // Against the height of the word beside it.
const PARAGRAPH = { heightShare: 0.6, areaShare: 0.25 }; // Reduced, several small lines run together into a large one.

export interface StrokeLine {
  box: Region;
  ink: InkPicture;
}

/** Lines of text, found by their strokes and not by their edges. So a grid, a plate or wallpaper behind them drops out. */
export async function findStrokeLines(frame: Frame): Promise<StrokeLine[]> {
  const found: StrokeLine[] = [];
  for (const strokes of await strokesIn(frame, SCALES))
    for (const line of linesOf(strokes)) {
      const ink = inkIn(strokes, line);
      const { scale } = strokes;
      const box = { x: line.x * scale, y: line.y * scale, width: line.width * scale, height: line.height * scale };
      if (ink && (scale === 1 || !isParagraph(box, found))) found.push({ box, ink });
    }
  return found;
}

function linesOf(strokes: Strokes): Region[] {
  const isGrain = (piece: Region): boolean =>
    strokes.pieces.length > MOST_PIECES && !cut(strokes, strokes.strength, piece).some((level) => level > GRAIN_LEVELS);
  const pieces = strokes.pieces.filter((piece) => piece.height <= HEIGHT_PX.max && !isGrain(piece));
  const isDivided = (a: Region, b: Region): boolean => {
    const between = { ...union(a, b), x: Math.min(right(a), right(b)), width: -overlapX(a, b) };
    const middle = { ...between, y: between.y + (between.height >> 1), height: 1 };
    return between.width > 0 && cut(strokes, strokes.dividers, middle).some((level) => level > DIVIDER_LEVELS);
  };
  const words = joinRegions(pieces, (a, b) => inOneLine(a, b, GAP_HEIGHTS.inWord) && !isDivided(a, b));
  const areApart = (a: Region, b: Region): boolean =>
    isIconBeside(a, b) || isPieceOfIcon(a, b) || isSmallerText(a, b) || isDivided(a, b);
  const minHeight = strokes.scale === 1 ? HEIGHT_PX.min : HEIGHT_PX.minWhenReduced;
  return joinRegions(words, (a, b) => inOneLine(a, b, GAP_HEIGHTS.inLine) && !areApart(a, b))
    .filter(({ width, height }) => height >= minHeight && height <= HEIGHT_PX.max && width >= MIN_ASPECT * height)
    .map((line) => intersection(grow(line, 1), whole(strokes)));
}

/** An icon that is wider than a stroke comes in pieces of any shape. Unlike a letter, such a piece is off the baseline. */
function isPieceOfIcon(a: Region, b: Region): boolean {
  const [word, piece] = a.height < b.height ? [a, b] : [b, a];
  const isTaller =
    piece.height > ICON_PIECE.ratio * word.height && bottom(piece) - bottom(word) > ICON_PIECE.offShare * word.height;
  return isTaller && piece.width < piece.height + 2 && -overlapX(a, b) > ICON_PIECE.gapShare * word.height;
}

function isSmallerText(a: Region, b: Region): boolean {
  const [small, large] = a.height < b.height ? [a, b] : [b, a];
  const isMuchLower =
    large.height > SMALLER_TEXT.ratio * small.height && small.width > SMALLER_TEXT.aspect * small.height;
  return (
    isMuchLower && overlapX(a, b) < -small.height / 2 && small.y > large.y + 1 && bottom(small) < bottom(large) - 1
  );
}

/** Undefined for what is no text. The gaps between dark letters are light strokes too, but have the colour around them. */
function inkIn(strokes: Strokes, line: Region): InkPicture | undefined {
  const levels = cut(strokes, strokes.strength, line);
  const greys = cut(strokes, strokes.grey, line);
  const contrast = quantileOf(levels, INK.quantile);
  const inked = greys.filter((_, at) => 2 * levels[at]! > contrast);
  const share = inked.length / levels.length;
  if (contrast < INK.minLevels || share < INK.minShare || share > INK.maxShare) return undefined;
  const ring = (picture: Uint8Array): Uint8Array =>
    Uint8Array.from([line.y - 1, bottom(line)].flatMap((y) => [...cut(strokes, picture, { ...line, y, height: 1 })]));
  const standsOut = (median(inked) - median(ring(strokes.grey))) * (strokes.isLight ? 1 : -1);
  if (!(standsOut > INK.standsOutShare * contrast) || median(ring(strokes.strength)) > RING_SHARE * contrast)
    return undefined;
  const strength = levels.map((level) => Math.min(255, (level * 255) / contrast));
  return { width: line.width, height: line.height, strength, contrast };
}

function isParagraph(box: Region, finer: readonly StrokeLine[]): boolean {
  const inside = finer
    .map((line) => line.box)
    .filter((line) => encloses(grow(box, line.height), line) && line.height < PARAGRAPH.heightShare * box.height)
    .filter((line) => line.width > SMALLER_TEXT.aspect * line.height);
  return totalArea(inside) > PARAGRAPH.areaShare * area(box);
}

function cut(strokes: Strokes, picture: Uint8Array, region: Region): Uint8Array {
  const { x, y, width, height } = intersection(region, whole(strokes));
  const part = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    const start = (y + row) * strokes.width + x;
    part.set(picture.subarray(start, start + width), row * width);
  }
  return part;
}

const median = (levels: Uint8Array): number => levels.toSorted()[levels.length >> 1] ?? NaN;
