import {
  area,
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  overlapY,
  right,
  sameRow,
  union,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { density, type Shape } from '../../image/shapes.ts';
import { joinRegions } from '../../reader/join.ts';
import { layoutOf, shapesOf } from '../../reader/layout.ts';
import { cornerRadiusOf } from '../controls/outline.ts';
import { flatShapesOf } from '../controls/surfaces.ts';
import { findOutlines } from './rectangles.ts';

/** How a proposal was found. One that was found in several ways has each. */
export const SOURCES = ['text', 'mark', 'surface', 'outline', 'underline'] as const;
export type Source = (typeof SOURCES)[number];

/** A place where something may be. Proposals are generous: the networks decide what each is, and most are nothing. */
export interface Proposal {
  box: Region;
  sources: Source[];
}

// A unit is the height of the screen's usual text.
const MIN_UNIT_PX = 11; // Text with no tall letters is lower than its font.
const PROSE_ASPECT = 2.5; // A line this wide for its height is surely text.
const MARK = { minUnits: 0.45, maxUnits: 4, aspect: 1.7, switchAspect: 3, clearShare: 0.16 }; // An icon or a toggle.
const DOTS_UNITS = 0.42; // The dots and bars of one icon are this far apart at most.
const WORD_DENSITY = 0.55; // Of a shape's pixels. With more of them edges, a wide shape is a word.
const BOX = { minUnits: 0.7, filledShare: 0.3, maxScreenShare: 0.92 };
const UNDERLINE = { minUnits: 3.5, heightUnits: 2.3 };
const SAME = { px: 2, boxUnits: 0.4 }; // A border and its focus ring are together this thick.
const CUT_UNITS = 0.8; // A lower outline in a line is a letter.
const MOST_PROPOSALS = 2500; // Beyond this a screen is a photograph or a maze, and its smallest shapes are left out.

/** The height of a screen's usual text, which all sizes are measured by. */
export function unitOf(frame: Frame): number {
  const heights = proseOf(frame).map(({ height }) => height);
  return Math.max(MIN_UNIT_PX, heights.sort((a, b) => a - b)[heights.length >> 1] ?? 0);
}

export const proseOf = (frame: Frame): Region[] =>
  layoutOf(frame).lines.filter(({ width, height }) => width > PROSE_ASPECT * height);

export function proposalsOf(frame: Frame, unit: number): Proposal[] {
  const shapes = [shapesOf(frame, 'normal'), shapesOf(frame, 'faint')];
  const marks = shapes.flatMap((each) => marksAmong(each, unit));
  const isSized = (box: Region): boolean =>
    Math.min(box.width, box.height) >= BOX.minUnits * unit && area(box) < BOX.maxScreenShare * area(frame);
  // An edge belongs to the pixel before it, which is still part of the surface.
  const surfaces = flatShapesOf(frame)
    .filter((shape) => isSized(shape) && density(shape) >= BOX.filledShare)
    .map(({ x, y, width, height }) => ({ x, y, width: width + 1, height: height + 1 }));
  const { rectangles, rules } = findOutlines(frame, unit);
  const drawn = shapes
    .flat()
    .filter((shape) => shape.width > MARK.maxUnits * unit && density(shape) < WORD_DENSITY / 2)
    .map(extentOf);
  const outlines = [...rectangles, ...drawn].filter((box) => isSized(box) && box.height >= unit);
  const rise = Math.round(UNDERLINE.heightUnits * unit);
  const isBorder = (rule: Region): boolean =>
    surfaces.some((box) => isAlong(rule, box, box.y, unit) && box.height < rise * 2 && rule.width > box.width / 2);
  const underlines = rules
    .filter((rule) => rule.width >= UNDERLINE.minUnits * unit && rule.y >= rise && !isBorder(rule))
    .map((rule) => ({ ...rule, y: rule.y - rise, height: rise }));
  const cuts = marks.filter((mark) => mark.isOutline && mark.box.height >= CUT_UNITS * unit).map(({ box }) => box);
  const found: Record<Source, Region[]> = {
    text: linesParted(
      frame,
      cuts,
      surfaces.filter((box) => box.height > unit),
    ),
    mark: marks.map(({ box }) => box),
    surface: surfaces.sort((a, b) => area(a) - area(b)),
    outline: outlines,
    underline: underlines,
  };
  return distinct(found, unit);
}

const isAlong = (rule: Region, box: Region, y: number, unit: number): boolean =>
  Math.abs(rule.y - y) <= SAME.boxUnits * unit && overlapX(rule, box) > rule.width / 2;

/** A shape's edges start a pixel before what is drawn. */
const extentOf = ({ x, y, width, height }: Region): Region => ({
  x: x + 1,
  y: y + 1,
  width: width - 1,
  height: height - 1,
});

/** Small things that stand clear of their neighbours, as a letter in a word does not. */
function marksAmong(shapes: readonly Shape[], unit: number): { box: Region; isOutline: boolean }[] {
  const most = MARK.maxUnits * unit;
  const low = shapes.filter(({ width, height }) => height <= most && width <= most * MARK.switchAspect);
  const isHollow = (shape: Shape): boolean => shape.width > most && density(shape) < WORD_DENSITY / 2;
  const pieces = low.filter((shape) => !isHollow(shape));
  // The sign in a button is not joined to the border around it.
  const areParts = (reach: number) => (a: Region, b: Region) =>
    gap(a, b) <= reach && !(encloses(a, b) && a.height > unit * 2) && !(encloses(b, a) && b.height > unit * 2);
  const touching = joinRegions(
    pieces.map(({ x, y, width, height }) => ({ x, y, width, height })),
    areParts(0),
  );
  const dotted = joinRegions(touching, areParts(DOTS_UNITS * unit));
  const rows = new Map<number, Region[]>();
  const rowOf = (box: Region): number => Math.floor(centre(box).y / unit);
  for (const box of touching) rows.set(rowOf(box), [...(rows.get(rowOf(box)) ?? []), box]);
  const isClear = (box: Region): boolean =>
    [-1, 0, 1].every((step) =>
      (rows.get(rowOf(box) + step) ?? []).every(
        (other) =>
          overlaps(other, box) ||
          other.height < box.height / 2 ||
          !sameRow(other, box) ||
          gap(other, box) > MARK.clearShare * box.height,
      ),
    );
  const fits = ({ width, height }: Region, aspect: number): boolean =>
    Math.max(width, height) >= MARK.minUnits * unit &&
    height <= most &&
    width <= Math.max(aspect * height, unit * MARK.aspect);
  const singles = low.filter(
    (shape) =>
      shape.height >= BOX.minUnits * unit &&
      fits(shape, density(shape) < WORD_DENSITY ? MARK.switchAspect : MARK.aspect) &&
      isClear(shape) &&
      (shape.height > unit || cornerRadiusOf(shape) !== undefined),
  );
  const joined = [...touching, ...dotted].filter((box) => fits(box, MARK.aspect) && isClear(box));
  return [
    ...singles.map((shape) => ({ box: extentOf(shape), isOutline: cornerRadiusOf(shape) !== undefined })),
    ...joined.map((box) => ({ box: extentOf(box), isOutline: false })),
  ].filter(({ box }) => area(box) > 0);
}

/** The lines of the layout without `cuts`, and parted where a box begins whose border is too faint for the layout. */
export function linesParted(frame: Frame, cuts: readonly Region[], boxes: readonly Region[]): Region[] {
  const { lines, marks } = layoutOf(frame);
  return lines.flatMap((line) => {
    // An outline with a whole line inside is a small button.
    const own = cuts
      .filter((cut) => overlaps(cut, line) && !encloses(grow(cut, -SAME.px), line))
      .map((cut) => grow(cut, SAME.px + 1));
    const isCrossed = (box: Region): boolean =>
      overlapY(box, line) > line.height / 2 &&
      box.x > line.x + line.height &&
      box.x < right(line) &&
      right(box) >= right(line) - 2;
    const starts = [...own, ...boxes.filter(isCrossed)];
    if (starts.length === 0) return [line];
    const parts = new Map<number, Region>();
    // The dashes of a focus ring run above and below a toggle and its label.
    const isLevel = (mark: Region): boolean => own.length === 0 || own.some((cut) => overlapY(cut, mark) > 0);
    const isKept = (mark: Region): boolean =>
      encloses(line, mark) && isLevel(mark) && !own.some((cut) => contains(cut, centre(mark)));
    for (const mark of marks.filter(isKept)) {
      const part = starts.filter(({ x }) => x < centre(mark).x).length;
      parts.set(part, union(parts.get(part) ?? mark, mark));
    }
    return [...parts.values()];
  });
}

/** One proposal for each place, with the box of the first source that found it. */
function distinct(found: Record<Source, Region[]>, unit: number): Proposal[] {
  const byTop = new Map<number, Proposal[]>();
  const all: Proposal[] = [];
  for (const source of SOURCES)
    for (const box of found[source]) {
      const isSame = (other: Proposal): boolean => {
        const isTight = source === 'mark' || other.sources[0] === 'text';
        const slack = isTight ? SAME.px : SAME.boxUnits * unit;
        const shifts = [
          box.x - other.box.x,
          box.y - other.box.y,
          right(box) - right(other.box),
          bottom(box) - bottom(other.box),
        ];
        return shifts.every((shift) => Math.abs(shift) <= slack);
      };
      const band = Math.floor(box.y / unit);
      const same = [band, band - 1, band + 1].flatMap((each) => byTop.get(each) ?? []).find(isSame);
      if (same && !same.sources.includes(source)) same.sources.push(source);
      if (same) continue;
      const proposal = { box, sources: [source] };
      all.push(proposal);
      byTop.set(band, [...(byTop.get(band) ?? []), proposal]);
    }
  return all.length > MOST_PROPOSALS ? all.sort((a, b) => area(b.box) - area(a.box)).slice(0, MOST_PROPOSALS) : all;
}
