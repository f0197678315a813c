import { bottom, centre, right, type Point, type Region } from '../../core/geometry.ts';
import { colourAt, surroundingsOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';

// A unit is the height of the screen's usual text.
const THUMB = { reachUnits: 1.2, leastPx: 2, leastUnits: 0.3 }; // It stands out this far on both sides of its track.
const LIKELY = { afterUnits: 14, belowUnits: 3, lengthUnits: 5 }; // From a label to its track, and of the track.
const DRAWN_LEVELS = 7; // Of 255. A track can be very pale.

/** A slider, measured along its own direction. */
export interface Track {
  axis: 'x' | 'y';
  /** Where its middle line lies, across that direction. */
  line: number;
  breadth: number;
  from: number;
  to: number;
}

export interface Thumb {
  middle: number;
  length: number;
}

export const pointOn = ({ axis, line }: Pick<Track, 'axis' | 'line'>, along: number): Point =>
  axis === 'x' ? { x: Math.round(along), y: line } : { x: line, y: Math.round(along) };

/** The whole of the track that has a part in `box`. */
export function trackIn(frame: Frame, box: Region, unit: number): Track {
  const axis = box.width >= box.height ? 'x' : 'y';
  const [start, length, side, breadth] =
    axis === 'x' ? [box.x, box.width, box.y, box.height] : [box.y, box.height, box.x, box.width];
  const ground = surroundingsOf(frame, box);
  const isDrawn = (line: number, along: number): boolean => {
    const { x, y } = pointOn({ axis, line }, along);
    return colourDistance(colourAt(frame, x, y), ground) >= DRAWN_LEVELS;
  };
  const places = Array.from({ length }, (_, step) => start + step);
  const lines = Array.from({ length: breadth + 2 }, (_, step) => side - 1 + step);
  const drawn = lines.map((line) => places.filter((along) => isDrawn(line, along)).length);
  const fullest = lines.filter((_, at) => drawn[at]! >= Math.max(...drawn) - 2 * unit);
  const line = (fullest[0]! + fullest.at(-1)!) >> 1;
  const isTrack = (along: number): boolean => fullest.some((each) => isDrawn(each, along));
  // A pale thumb is a gap in its track. Only the track, which has nothing just beside it, goes on after one.
  const clearance = Math.round(fullest.length / 2 + THUMB.leastPx);
  const resumes = (along: number, step: number): boolean =>
    Array.from({ length: 2 * unit }, (_, count) => along + step * count).every(
      (each) => isTrack(each) && !isDrawn(line - clearance, each),
    );
  const endFrom = (step: number): number => {
    let along = axis === 'x' ? centre(box).x : centre(box).y;
    for (let skip = 1; skip <= 2 * unit && along > 0 && along < Math.max(frame.width, frame.height); skip++) {
      const next = along + step * skip;
      const isInBox = next >= start && next < start + length;
      if (isTrack(next) && (skip === 1 || isInBox || resumes(next, step))) {
        along = next;
        skip = 0;
      }
    }
    return along;
  };
  return { axis, line, breadth: fullest.length, from: endFrom(-1), to: endFrom(1) + 1 };
}

/** The longest stretch that stands out on both sides of the track. Tick marks stand on one. */
export function thumbOn(frame: Frame, track: Track, unit: number): Thumb | undefined {
  const reach = Math.round(THUMB.reachUnits * unit);
  const colourOn = (offset: number, along: number): number => {
    const { x, y } = pointOn({ ...track, line: track.line + offset }, along);
    return colourAt(frame, x, y);
  };
  const places = Array.from({ length: track.to - track.from + 2 * unit }, (_, step) => track.from - unit + step);
  const middleOf = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;
  const extentsOn = (sign: number): number[] => {
    // Another control may stand close by, so each line has a ground of its own.
    const grounds = Array.from({ length: reach + 1 }, (_, offset) =>
      middleOf(places.map((along) => colourOn(sign * offset, along))),
    );
    return places.map((along) => {
      let offset = reach;
      while (offset > 0 && colourDistance(colourOn(sign * offset, along), grounds[offset]!) < DRAWN_LEVELS) offset--;
      return offset;
    });
  };
  const before = extentsOn(-1);
  const extents = extentsOn(1).map((extent, at) => Math.min(extent, before[at]!));
  const least = Math.max(middleOf(extents) + THUMB.leastPx, track.breadth / 2 + 1, Math.max(...extents) / 2);
  let best: Thumb | undefined;
  for (let at = 0, length = 0; at <= extents.length; at++) {
    if ((extents[at] ?? 0) >= least) length++;
    else {
      const isOnTrack = places[0]! + at > track.from && places[0]! + at - length < track.to;
      if (isOnTrack && length >= THUMB.leastUnits * unit && length > (best?.length ?? 0))
        best = { middle: places[0]! + at - (length + 1) / 2, length: length + 2 };
      length = 0;
    }
  }
  return best;
}

/** Where the middle of the thumb is at 0% and at 100%. An upright slider rises. */
export function travelOf({ axis, from, to }: Track, { length }: Thumb): [number, number] {
  const ends: [number, number] = [from + (length - 1) / 2, to - (length + 1) / 2];
  return axis === 'x' ? ends : [ends[1], ends[0]];
}

/** For a label that names no known slider: the first thin line after or under it, if that has a thumb. */
export function likelySliderOf(frame: Frame, label: Region, unit: number): Region | undefined {
  const ground = surroundingsOf(frame, label);
  const isDrawn = (x: number, y: number): boolean => colourDistance(colourAt(frame, x, y), ground) >= DRAWN_LEVELS;
  const length = LIKELY.lengthUnits * unit;
  const range = (from: number, count: number): number[] => Array.from({ length: count }, (_, step) => from + step);
  const starts = [
    ...range(label.y, label.height).map((y) => ({ y, xs: range(right(label) + 2, LIKELY.afterUnits * unit) })),
    ...range(bottom(label) + 2, LIKELY.belowUnits * unit).map((y) => ({ y, xs: range(label.x - unit, 3 * unit) })),
  ];
  for (const { y, xs } of starts) {
    const isThin = (x: number): boolean => isDrawn(x, y) && !isDrawn(x, y - unit + 2) && !isDrawn(x, y + unit - 2);
    const x = xs.find(
      (each) =>
        isThin(each) &&
        range(each, length).filter((next) => isDrawn(next, y)).length >= length - 2 * unit &&
        range(each, 2 * unit).every((next) => isDrawn(next, y)),
    );
    if (x === undefined) continue;
    const track = trackIn(frame, { x, y: y - (unit >> 1), width: length, height: unit }, unit);
    if (thumbOn(frame, track, unit))
      return { x: track.from, y: track.line - (unit >> 1), width: track.to - track.from, height: unit };
  }
  return undefined;
}

export function percentAt(track: Track, thumb: Thumb): number {
  const [start, end] = travelOf(track, thumb);
  return Math.min(100, Math.max(0, Math.round((100 * (thumb.middle - start)) / (end - start))));
}
