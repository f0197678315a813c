import { z } from 'zod';
import {
  centre,
  encloses,
  gap,
  grow,
  intersection,
  overlaps,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { crop, type Frame } from '../../image/frame.ts';
import { inkOf, isLightOnDark } from '../../image/ink.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import { LANDMARKS, type Match } from './narrow.ts';

export const regionSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const appearance = z.object({ box: regionSchema, contrast: z.number(), light: z.boolean() });
type Appearance = z.infer<typeof appearance>;

/** What a control looked like when it last worked. Positions are those of that screen, and are never clicked as they are. */
export const anchorRecordSchema = appearance.extend({
  /** Where to click, if not on the control itself. */
  point: z.object({ x: z.number(), y: z.number() }).optional(),
  /** Where the anchor's image was cut. */
  cut: regionSchema,
  /** The control's line of text, then the lines that it was narrowed by, each by its exact pixels. */
  lines: z.array(z.object({ digest: z.string(), x: z.number(), y: z.number() })),
  /** Which texts stood alone. */
  whole: z.array(z.enum(['text', ...LANDMARKS])),
  /** What stood next to it. When these fade, something has been laid over the screen. */
  neighbours: z.array(appearance),
});
export type AnchorRecord = z.infer<typeof anchorRecordSchema>;

/** An image that a person supplied has no record. */
export interface Anchor {
  image: Frame;
  record?: AnchorRecord;
}

export type NewAnchor = Required<Anchor>;

const NEIGHBOURS = { near: 6, far: 8 }; // Lines that are noted with a control. A dialog can cover all the near ones.
const MARGIN_PX = 3; // Around the control, in its picture.
const FADED_SHARE = 0.7; // Of its contrast. A disabled control keeps two thirds at most, and a dimmed one half.
const FADED_IN_NEW_THEME_SHARE = 0.5; // A theme that swaps light and dark may cost a control some contrast.
const SWAPPED_SHARE = 1 / 3; // Of a control's neighbours. The nearest ones are in its own bar.
const EMPTY_LEVELS = 8; // Of 255. With less contrast, nothing stands there.
const SAME_DIMMING_SHARE = 0.05; // A backdrop dims everything by the same amount, and a new theme does not.

export function anchorFor(frame: Frame, match: Match): NewAnchor {
  const cut = intersection(grow(match.box, MARGIN_PX), whole(frame));
  const nearestFirst = layoutOf(frame)
    .lines.filter((line) => !overlaps(line, match.box))
    .sort((a, b) => gap(a, match.box) - gap(b, match.box));
  const stride = Math.ceil((nearestFirst.length - NEIGHBOURS.near) / NEIGHBOURS.far);
  const neighbours = nearestFirst.filter(
    (_, rank) => rank < NEIGHBOURS.near || (rank - NEIGHBOURS.near) % stride === 0,
  );
  return {
    image: crop(frame, cut),
    record: {
      ...appearanceOf(frame, match.box),
      point: match.point,
      cut,
      lines: match.lines.map((line) => ({ digest: digestOf(frame, line), x: line.x, y: line.y })),
      whole: match.whole,
      neighbours: neighbours.map((line) => appearanceOf(frame, line)),
    },
  };
}

/** Whether the control at `box` is much paler than the one that was recorded: disabled, or behind a dialog. */
export function hasFaded(frame: Frame, box: Region, record: AnchorRecord): boolean {
  const now = appearanceOf(frame, box);
  const isOtherTheme = now.light !== record.light || hasSwappedTheme(frame, record);
  return now.contrast < record.contrast * (isOtherTheme ? FADED_IN_NEW_THEME_SHARE : FADED_SHARE);
}

/** A bar that is dark in both themes says nothing of them, so the lines that were recorded with the control are asked. */
function hasSwappedTheme(frame: Frame, { neighbours }: AnchorRecord): boolean {
  const swaps = neighbours
    .filter(({ box }) => encloses(whole(frame), box))
    .map((then) => ({ then, now: appearanceOf(frame, then.box) }))
    .filter(({ now }) => now.contrast > EMPTY_LEVELS)
    .map(({ then, now }) => then.light !== now.light);
  return swaps.filter(Boolean).length > SWAPPED_SHARE * swaps.length;
}

/**
 * Whether the control's surroundings have been dimmed. Whatever has its name now is then part of a dialog.
 * `at` is where the control may be by now.
 */
export function isDimmed(frame: Frame, record: AnchorRecord, at: Point = record.box): boolean {
  const others = surroundings(frame, record, at);
  if (others.filter(({ ratio }) => ratio < FADED_SHARE).length < 2) return false;
  const standing = standingOf(frame, others);
  const faded = standing.filter(({ ratio }) => ratio < FADED_SHARE).sort((a, b) => a.ratio - b.ratio);

  const alike = faded.filter(({ ratio }) => Math.abs(ratio - faded[faded.length >> 1]!.ratio) < SAME_DIMMING_SHARE);
  const undimmed = standing.filter(({ ratio, isNear }) => isNear && ratio >= FADED_SHARE);
  return alike.length >= 2 && alike.length > 2 * undimmed.length;
}

/** Whether the control at `at` has most of its nearest neighbours around it, as strong as they were. */
export function isUndimmed(frame: Frame, record: AnchorRecord, at: Point): boolean {
  const near = surroundings(frame, record, at).filter(({ isNear }) => isNear);
  return 2 * standingOf(frame, near).filter(({ ratio }) => ratio >= FADED_SHARE).length > near.length;
}

/** A recorded line's place now, and the share of its contrast that is left there. */
type Surrounding = { box: Region; isNear: boolean; ratio: number };

function surroundings(frame: Frame, record: AnchorRecord, at: Point): Surrounding[] {
  return [record, ...record.neighbours].map((then, rank) => {
    const box = { ...then.box, x: then.box.x + at.x - record.box.x, y: then.box.y + at.y - record.box.y };
    const now = encloses(whole(frame), box) ? appearanceOf(frame, box) : undefined;
    // A backdrop never swaps light and dark. A new theme does, and has contrasts of its own.
    const ratio = now && now.contrast > EMPTY_LEVELS && now.light === then.light ? now.contrast / then.contrast : NaN;
    return { box, isNear: rank <= NEIGHBOURS.near, ratio };
  });
}

/** Where something else has moved to, its contrast says nothing. */
function standingOf(frame: Frame, all: Surrounding[]): Surrounding[] {
  const { lines } = layoutOf(frame, 'faint');
  return all.filter(({ box }) => lines.some((line) => encloses(grow(line, 2), box) && encloses(grow(box, 3), line)));
}

/** Where to click now that the recorded control is at `box`. */
export function pointFor(box: Region, record: AnchorRecord | undefined): Point {
  if (!record?.point) return centre(box);
  const then = centre(record.box);
  const now = centre(box);
  const scale = box.height / record.box.height;
  return {
    x: Math.round(now.x + (record.point.x - then.x) * scale),
    y: Math.round(now.y + (record.point.y - then.y) * scale),
  };
}

function appearanceOf(frame: Frame, { x, y, width, height }: Region): Appearance {
  const box = { x, y, width, height };
  const ink = inkOf(frame, box);
  return { box, contrast: Math.round(ink.contrast), light: isLightOnDark(ink) };
}
