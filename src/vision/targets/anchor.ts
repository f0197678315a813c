import { z } from 'zod';
import {
  centre,
  contains,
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

const NEIGHBOURS = 10;
const MARGIN = 3;
/** A disabled control keeps at most about two thirds of its contrast, and a dialog's backdrop about half. */
const FADED = 0.7;
/** A change of theme swaps light and dark, and may cost a control some contrast. */
const FADED_IN_NEW_THEME = 0.5;

export function anchorFor(frame: Frame, seen: Seen): Required<Anchor> {
  const cut = intersection(grow(seen.box, MARGIN), whole(frame));
  const neighbours = layoutOf(frame)
    .lines.filter((line) => !overlaps(line, seen.box))
    .sort((a, b) => gap(a, seen.box) - gap(b, seen.box))
    .slice(0, NEIGHBOURS);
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

/** Whether the control's surroundings have been dimmed. Whatever has its name now is then part of a dialog. */
export function isVeiled(frame: Frame, sighting: Sighting): boolean {
  const ratios = [sighting, ...sighting.neighbours]
    .filter(({ box }) => contains(whole(frame), { x: box.x + box.width, y: box.y + box.height }))
    .flatMap((then) => {
      const now = appearanceOf(frame, then.box);
      return now.light === then.light && now.contrast > 8 ? [now.contrast / then.contrast] : [];
    });
  const faded = ratios.filter((ratio) => ratio < FADED).sort();
  // A backdrop dims everything by the same amount; other content that has moved there does not.
  const alike = faded.filter((ratio) => Math.abs(ratio - faded[faded.length >> 1]!) < 0.05);
  return alike.length >= 2 && alike.length > ratios.length - faded.length;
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
