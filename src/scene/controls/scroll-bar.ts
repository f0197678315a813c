import type { Point, Region } from '../../core/geometry.ts';
import { pixelsOf, type Frame } from '../../image/frame.ts';

export type Axis = 'x' | 'y';

/** From its first pixel to the one after its last. */
export interface Span {
  from: number;
  to: number;
}

export interface ScrollBar {
  /** Where its middle line is, on the other axis. */
  across: number;
  thumb: Span;
  track: Span;
}

// A unit is the height of the screen's usual text.
const THUMB = { minWidthPx: 3, minWidthUnits: 0.22, maxWidthUnits: 1.3, minAspect: 1.5 };
const TRACK_UNITS = { minLength: 5, margin: 1, button: 2.5 }; // The margin is beside the thumb, and a button at each end.
const EDGE_UNITS = 3; // A shorter line is not the edge of a pane.
const LEVELS = { same: 2, contrast: 16, tint: 24 }; // Of 255. A thumb is grey, or nearly.
const BLUR_PX = 3; // Of the rounded end of a thumb.

type Colour = number;
type Picture = (along: number, across: number) => Colour;

const channels = (colour: Colour): number[] => [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255];
const distance = (a: Colour, b: Colour): number =>
  a === b ? 0 : Math.max(...channels(a).map((level, at) => Math.abs(level - channels(b)[at]!)));
const isSame = (a: Colour, b: Colour): boolean => distance(a, b) <= LEVELS.same;
const isGrey = (colour: Colour): boolean =>
  Math.max(...channels(colour)) - Math.min(...channels(colour)) <= LEVELS.tint;
export const lengthOf = ({ from, to }: Span): number => to - from;

/** The stretch around `start` in which `holds` does. */
function spanAround(start: number, within: Span, holds: (at: number) => boolean): Span {
  let from = start;
  let to = start;
  while (from > within.from && holds(from - 1)) from--;
  while (to < within.to && holds(to)) to++;
  return { from, to };
}

/**
 * The scroll bar of the pane that holds `point`: a plain grey thumb on a plain track, at the pane's far edge, as macOS
 * and browsers draw it. Whoever asks will drag it, so anything in doubt is not one.
 */
export function scrollBarAt(
  frame: Frame,
  point: Point,
  axis: Axis,
  bounds: Region,
  unit: number,
): ScrollBar | undefined {
  const pixels = pixelsOf(frame);
  const xs = { from: bounds.x, to: bounds.x + bounds.width };
  const ys = { from: bounds.y, to: bounds.y + bounds.height };
  const search =
    axis === 'y'
      ? new Search((y, x) => pixels[y * frame.width + x]!, ys, xs, unit)
      : new Search((x, y) => pixels[y * frame.width + x]!, xs, ys, unit);
  return axis === 'y' ? search.from(point.y, point.x) : search.from(point.x, point.y);
}

class Search {
  constructor(
    private readonly colourAt: Picture,
    private readonly along: Span,
    private readonly across: Span,
    private readonly unit: number,
  ) {}

  from(along: number, across: number): ScrollBar | undefined {
    const slack = TRACK_UNITS.button * this.unit;
    for (let line = across; line < this.across.to; line++)
      for (let from = this.along.from, to; from < this.along.to; from = to) {
        const colour = this.colourAt(from, line);
        ({ to } = spanAround(from, { ...this.along, from }, (at) => isSame(this.colourAt(at, line), colour)));
        const bar = to - from >= this.unit ? this.barWith({ from, to }, line, colour) : undefined;
        if (bar && along > bar.track.from - slack && along < bar.track.to + slack && this.serves(bar, across))
          return bar;
      }
    return undefined;
  }

  private barWith(thumb: Span, line: number, colour: Colour): ScrollBar | undefined {
    const { colourAt, unit } = this;
    const middle = (thumb.from + thumb.to) >> 1;
    const reach = Math.ceil(THUMB.maxWidthUnits * unit);
    const near = { from: Math.max(this.across.from, line - reach), to: Math.min(this.across.to, line + reach) };
    const sides = spanAround(line, near, (at) => isSame(colourAt(middle, at), colour));
    const width = lengthOf(sides);
    if (line !== (sides.from + sides.to) >> 1 || width > reach || lengthOf(thumb) < THUMB.minAspect * width)
      return undefined;
    if (width < Math.max(THUMB.minWidthPx, THUMB.minWidthUnits * unit) || !isGrey(colour)) return undefined;
    const beside = sides.from - 2;
    const ground = colourAt(middle, beside);
    if (beside < this.across.from || distance(ground, colour) < LEVELS.contrast) return undefined;

    // The knob of a slider is wider than its groove, and so ends the track beside it.
    const isOnThumb = (at: number): boolean => at >= thumb.from - BLUR_PX && at < thumb.to + BLUR_PX;
    const isClear = (at: number): boolean =>
      isSame(colourAt(at, beside), ground) && (isOnThumb(at) || isSame(colourAt(at, line), ground));
    const track = spanAround(middle, this.along, isClear);
    const endsFreely = [thumb.from - 1, thumb.to].every(
      (at) => at < this.along.from || at >= this.along.to || isClear(at) || this.isEdge(at, line),
    );
    const hasRoom = lengthOf(track) >= Math.max(TRACK_UNITS.minLength * unit, lengthOf(thumb) + 2 * BLUR_PX + 1);
    if (!endsFreely || !hasRoom || track.from > thumb.from || track.to < thumb.to) return undefined;
    // The track has a colour of its own, and is little wider than the thumb.
    const isTrack = (at: number): boolean =>
      (at >= sides.from - 1 && at <= sides.to) || colourAt(middle, at) === ground;
    const lane = spanAround(line, this.across, isTrack);
    const margin = Math.max(sides.from - lane.from, lane.to - sides.to);
    return margin <= TRACK_UNITS.margin * unit ? { across: line, thumb, track } : undefined;
  }

  /** A thumb may touch the end of its pane. */
  private isEdge(along: number, line: number): boolean {
    const colour = this.colourAt(along, line);
    const run = spanAround(line, this.across, (at) => isSame(this.colourAt(along, at), colour));
    return lengthOf(run) >= EDGE_UNITS * this.unit;
  }

  /** A bar runs from one edge of its pane to the other, and those edges run on to `across`. A slider ends in the open. */
  private serves({ track, across: line }: ScrollBar, across: number): boolean {
    const { colourAt, unit } = this;
    const start = Math.round(line - 2 * unit);
    const slack = Math.round(TRACK_UNITS.button * unit);
    const toPoint = { from: Math.min(across, start), to: start };
    const [atStart, atEnd] = [track.from - slack, track.to - BLUR_PX].map((first) => {
      if (first <= this.along.from || first + slack + BLUR_PX >= this.along.to) return 'unknown';
      const lengths = Array.from({ length: slack + BLUR_PX }, (_, step) => first + step).map((at) =>
        lengthOf(spanAround(start, toPoint, (each) => colourAt(at, each) !== colourAt(at - 1, each))),
      );
      const longest = Math.max(...lengths);
      return longest === lengthOf(toPoint) ? 'reaches' : longest < EDGE_UNITS * unit ? 'open' : 'stops';
    });
    return [atStart, atEnd].includes('reaches') || (atStart === 'unknown' && atEnd === 'unknown');
  }
}
