import { z } from 'zod';
import {
  centre,
  contains,
  encloses,
  gap,
  grow,
  intersection,
  overlaps,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { crop, type Frame } from '../frame.ts';
import { inkOf, isLightOnDark } from '../ink.ts';
import { layoutOf } from '../layout.ts';
import { digestOf } from '../text/line-reader.ts';
import { LANDMARKS, type Landmark } from './narrow.ts';

export const regionSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const appearance = z.object({ box: regionSchema, contrast: z.number(), light: z.boolean() });
type Appearance = z.infer<typeof appearance>;

/** What a control looked like when it last worked. Positions are those of that screen, and are never clicked as they are. */
export const sightingSchema = appearance.extend({
  /** Where to click, if not on the control itself. */
  point: z.object({ x: z.number(), y: z.number() }).optional(),
  /** Where the anchor's image was cut. */
  cut: regionSchema,
  /** The control's line of text, then the lines that it was narrowed by, each by its exact pixels. */
  lines: z.array(z.object({ digest: z.string(), x: z.number(), y: z.number() })),
  /** Which texts stood alone, and so must not be found inside longer ones. */
  whole: z.array(z.enum(['text', ...LANDMARKS])),
  /** What stood next to it. When these fade, something has been laid over the screen. */
  neighbours: z.array(appearance),
});
export type Sighting = z.infer<typeof sightingSchema>;

/** An image that a person supplied has no sighting. */
export interface Anchor {
  image: Frame;
  sighting?: Sighting;
}

export interface Seen {
  box: Region;
  lines: Region[];
  whole: ('text' | Landmark)[];
  point?: Point;
}

const NEAR_NEIGHBOURS = 6;
/** A dialog can cover all the near ones. */
const FAR_NEIGHBOURS = 8;
const MARGIN = 3;
/** A disabled control keeps at most about two thirds of its contrast, and a dialog's backdrop about half. */
const FADED = 0.7;
/** A change of theme swaps light and dark, and may cost a control some contrast. */
const FADED_IN_NEW_THEME = 0.5;

export function anchorFor(frame: Frame, seen: Seen): Required<Anchor> {
  const cut = intersection(grow(seen.box, MARGIN), whole(frame));
  const nearestFirst = layoutOf(frame)
    .lines.filter((line) => !overlaps(line, seen.box))
    .sort((a, b) => gap(a, seen.box) - gap(b, seen.box));
  const stride = Math.ceil((nearestFirst.length - NEAR_NEIGHBOURS) / FAR_NEIGHBOURS);
  const neighbours = nearestFirst.filter(
    (_, rank) => rank < NEAR_NEIGHBOURS || (rank - NEAR_NEIGHBOURS) % stride === 0,
  );
  return {
    image: crop(frame, cut),
    sighting: {
      ...appearanceOf(frame, seen.box),
      point: seen.point,
      cut,
      lines: seen.lines.map((line) => ({ digest: digestOf(frame, line), x: line.x, y: line.y })),
      whole: seen.whole,
      neighbours: neighbours.map((line) => appearanceOf(frame, line)),
    },
  };
}

/** Every place where the sighting's lines stand pixel for pixel, and as they stood to each other. Nothing is read. */
export function recognise(frame: Frame, sighting: Sighting, bounds: Region): Region[] {
  const [first, ...others] = sighting.lines;
  if (!first) return [];
  const { lines } = layoutOf(frame);
  const shows = (line: Region, digest: string): boolean =>
    digest.startsWith(`${line.width}x${line.height}-`) && digestOf(frame, line) === digest;
  return lines
    .filter((line) => shows(line, first.digest))
    .map((line) => ({ x: line.x - first.x, y: line.y - first.y }))
    .filter((shift) =>
      others.every(({ x, y, digest }) =>
        lines.some((line) => line.x === x + shift.x && line.y === y + shift.y && shows(line, digest)),
      ),
    )
    .map((shift) => ({ ...sighting.box, x: sighting.box.x + shift.x, y: sighting.box.y + shift.y }))
    .filter((box) => contains(bounds, centre(box)));
}

/** Whether the control at `box` is much paler than the one that was sighted: disabled, or behind a dialog. */
export function hasFaded(frame: Frame, box: Region, sighting: Sighting): boolean {
  const now = appearanceOf(frame, box);
  return now.contrast < sighting.contrast * (now.light === sighting.light ? FADED : FADED_IN_NEW_THEME);
}

/**
 * Whether the control's surroundings have been dimmed. Whatever has its name now is then part of a dialog.
 * `at` is where the control may be by now.
 */
export function isVeiled(frame: Frame, sighting: Sighting, at: Point = sighting.box): boolean {
  const others = [sighting, ...sighting.neighbours].map((then, rank) => {
    const box = { ...then.box, x: then.box.x + at.x - sighting.box.x, y: then.box.y + at.y - sighting.box.y };
    const now = encloses(whole(frame), box) ? appearanceOf(frame, box) : undefined;
    return {
      box,
      isNear: rank <= NEAR_NEIGHBOURS,
      ratio: now && now.contrast > 8 ? now.contrast / then.contrast : NaN,
    };
  });
  if (others.filter(({ ratio }) => ratio < FADED).length < 2) return false;
  // Where something else has moved to, its contrast says nothing.
  const { lines } = layoutOf(frame, 'faint');
  const standing = others.filter(({ box }) =>
    lines.some((line) => encloses(grow(line, 2), box) && encloses(grow(box, 3), line)),
  );
  const faded = standing.filter(({ ratio }) => ratio < FADED).sort((a, b) => a.ratio - b.ratio);
  // A backdrop dims everything by the same amount; a new theme does not.
  const alike = faded.filter(({ ratio }) => Math.abs(ratio - faded[faded.length >> 1]!.ratio) < 0.05);
  return (
    alike.length >= 2 && alike.length > 2 * standing.filter(({ ratio, isNear }) => isNear && ratio >= FADED).length
  );
}

/** Where to click now that the sighted control is at `box`. */
export function pointFor(box: Region, sighting: Sighting | undefined): Point {
  if (!sighting?.point) return centre(box);
  const [then, now, scale] = [centre(sighting.box), centre(box), box.height / sighting.box.height];
  return {
    x: Math.round(now.x + (sighting.point.x - then.x) * scale),
    y: Math.round(now.y + (sighting.point.y - then.y) * scale),
  };
}

function appearanceOf(frame: Frame, { x, y, width, height }: Region): Appearance {
  const box = { x, y, width, height };
  const ink = inkOf(frame, box);
  return { box, contrast: Math.round(ink.contrast), light: isLightOnDark(ink) };
}
