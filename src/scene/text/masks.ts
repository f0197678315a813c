import { bottom, centre, grow, right, union, type Region } from '../../core/geometry.ts';
import { brightnessOf, chromaOf, colourAt, fillOf, isLight } from '../../image/colours.ts';
import { cloneFrame, colourDistance, crop, OPAQUE, pixelsOf, type Frame } from '../../image/frame.ts';
import { inkDistance } from '../../image/ink.ts';
import type { View } from '../../reader/reader.ts';
import { unify } from '../../reader/words.ts';
import { linesInField, showsWhole } from './read-back.ts';

const SEPARATORS = /^[-/()\s]*$/;
const NUMBER = /^-?\d+([.,]\d+)?$/;
const UNIT = /^\s?([\p{L}°%][^\d\s]{0,11})$/u;
const HALF_DAY_HOURS = 12;
const MIN_SEGMENT_HEIGHTS = 0.25; // Of its field. The fringe of a letter is narrower.
const SELECTED_CHROMA = 30; // Of the highlight on the segment that has the focus.

/**
 * Whether `shown` is `typed` as a mask writes it: the same letters and digits, with separators added or swapped.
 * A new decimal point or minus makes another number, and a separator that was lost another text.
 */
export function isMaskOf(shown: string, typed: string): boolean {
  const [has, wants] = [shown, typed].map((text) =>
    unify(text)
      .trim()
      .split(/([\p{L}\p{N}])/u),
  ) as [string[], string[]];
  const isGrouped =
    /^\D*\d{1,3}([.,'])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?\D*$/.test(shown) && !/^\D*\d+\.\d{3}\D*$/.test(shown);
  const isDotted = shown.split('.').length > 2;
  return (
    has.length === wants.length &&
    has.every((part, at) => {
      const wanted = wants[at]!;
      const isEnd = at === 0 || at === has.length - 1;
      if (at % 2 === 1 || part === wanted) return part === wanted;
      if (isEnd)
        return (
          part.replace(/[\p{Sc}%()+_\s]/gu, '') === wanted.replace(/[()\s]/g, '') ||
          (at > 0 && !wanted && /^[-_/)\s]*_$/.test(part))
        );
      if (wanted)
        return part !== '' && (part.trim() === wanted.trim() || (SEPARATORS.test(part) && SEPARATORS.test(wanted)));
      return /^[-/():\s]+$/.test(part) || (/^[.,']$/.test(part) && (isGrouped || isDotted));
    })
  );
}

/** The reader must confirm what it takes the field to show. */
export async function showsMasked(view: View, typed: string): Promise<boolean> {
  const shown = (await linesInField(view))
    .filter(({ box }) => box.width > 2 * box.height)
    .map(({ text }) => text)
    .join(' ');
  return /\d/.test(typed) && shown !== typed && isMaskOf(shown, typed) && showsWhole(view, shown);
}

/** Whether `shown` is a number that was typed, with a unit after it. What is left of the `old` text is no unit. */
export function isWithUnit(shown: string, typed: string, old: string): boolean {
  const unit = NUMBER.test(typed) && shown.startsWith(typed) ? UNIT.exec(shown.slice(typed.length))?.[1] : undefined;
  return !!unit && (!old.includes(unit) || /\d\s?$/.test(old.slice(0, old.lastIndexOf(unit))));
}

/** The numbers of a date or a time, with the hour counted to 24. */
function segmentsOf(text: string, dropsZeros: boolean): string {
  const daily = text.replace(/(\d+)((?::\d\d)+)\s?([AP])M/i, (_, hour: string, rest: string, half: string) => {
    return String((Number(hour) % HALF_DAY_HOURS) + (/p/i.test(half) ? HALF_DAY_HOURS : 0)).padStart(2, '0') + rest;
  });
  return (daily.toUpperCase().match(/\d+|[AP]M/g) ?? [])
    .map((each) => (dropsZeros ? each.replace(/^0(?=\d$)/, '') : each))
    .join(' ');
}

export const isSameMoment = (copied: string, typed: string): boolean =>
  segmentsOf(copied, true) === segmentsOf(typed, true);

/** A date or a time. In a field of segments one is highlighted, and each may drop or add a zero in front. */
export async function showsSegmented(view: View, typed: string): Promise<boolean> {
  const plain = { ...view, frame: withoutHighlight(view.frame, view.bounds) };
  const lines = (await linesInField(plain)).filter(
    ({ box }) => box.x < centre(view.bounds).x || box.width > 2 * box.height,
  );
  const hasSegments = plain.frame !== view.frame;
  return segmentsOf(lines.map(({ text }) => text).join(' '), hasSegments) === segmentsOf(typed, hasSegments);
}

export const hasHighlight = (frame: Frame, field: Region): boolean => withoutHighlight(frame, field) !== frame;

/** A copy in which the selected text of a field is drawn like the rest. */
function withoutHighlight(frame: Frame, field: Region): Frame {
  const inside = grow(field, -2);
  const fill = fillOf(frame, field);
  const isSelected = (colour: number): boolean =>
    chromaOf(colour) > SELECTED_CHROMA && colourDistance(colour, fill) > SELECTED_CHROMA;
  const spots: Region[] = [];
  for (let y = inside.y; y < bottom(inside); y++)
    for (let x = inside.x, start = x; x <= right(inside); x++) {
      const colour = colourAt(frame, start, y);
      if (x < right(inside) && colourAt(frame, x, y) === colour) continue;
      if (isSelected(colour) && x - start > MIN_SEGMENT_HEIGHTS * field.height && x - start < field.width / 2)
        spots.push({ x: start, y, width: x - start, height: 1 });
      start = x;
    }
  if (spots.length === 0) return frame;
  const box = spots.reduce(union);
  const copy = cloneFrame(frame);
  const ground = colourAt(frame, spots[0]!.x, spots[0]!.y);
  const contrast = Math.max(1, ...Array.from(pixelsOf(crop(frame, box)), (pixel) => inkDistance(pixel, ground)));
  const [from, to] = isLight(fill) ? [brightnessOf(fill), 0] : [brightnessOf(fill), 255];
  for (let y = box.y; y < bottom(box); y++)
    for (let x = box.x; x < right(box); x++) {
      const share = inkDistance(colourAt(frame, x, y), ground) / contrast;
      pixelsOf(copy)[y * frame.width + x] =
        OPAQUE | (share === 0 ? fill : 0x10101 * Math.round(from + (to - from) * share));
    }
  return copy;
}
