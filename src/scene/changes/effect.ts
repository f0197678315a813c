import {
  area,
  contains,
  encloses,
  grow,
  overlaps,
  sameSize,
  totalArea,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { crop } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import type { View } from '../../reader/reader.ts';
import { clocksAmong } from './clocks.ts';
import { withoutCursors } from './cursors.ts';

const LARGEST_TOAST_SHARE = 0.25; // Of the screen. Anything larger is a page.
const HIGHLIGHT = { minAspect: 1.3, maxShare: 0.05 }; // A button is wider than a checkbox, and small on the screen.
const ICON_PX = 24; // A narrower change is no message.
const SPINNER_PX = 80; // A larger animation may be a ticker, or a message that blinks.
const SAME_WORDS_PX = { x: 2, width: 4 }; // A pressed button may shift its label, or embolden it.

/** Where two frames differ, apart from the pointer, the caret and the `ignored` regions. */
export function changesBetween(before: Frame, after: Frame, ignored: readonly Region[] = []): Region[] {
  if (!sameSize(before, after)) return [whole(after)];
  const layers = [{ regions: ignored.map((region) => grow(region, 4)), count: false }];
  return withoutCursors(differences(before, after, { layers }), before, after);
}

/** A spinner makes frames faster than they can be read, and none of them has a new text. */
export function mayHoldText(changes: readonly Region[], animations: readonly Region[]): boolean {
  const spinners = animations.filter(({ width, height }) => Math.max(width, height) <= SPINNER_PX);
  return changes.some(
    (change) => change.width > ICON_PX && !spinners.some((each) => encloses(grow(each, ICON_PX), change)),
  );
}

export function shareOf(regions: readonly Region[], frame: Frame): number {
  return totalArea(regions) / area(frame);
}

/** Whether the app did anything since `before`. A clock goes on whatever it does. */
export async function effectOn(
  view: View,
  before: Frame,
  touched: readonly Point[],
  ignored: readonly Region[] = [],
): Promise<ReturnType<typeof effectOf>> {
  const effect = effectOf(before, view.frame, touched, ignored);
  if (effect !== 'changed') return effect;
  const clocks = await clocksAmong(changesBetween(before, view.frame, ignored), view, before);
  return clocks.length === 0 ? effect : effectOf(before, view.frame, touched, [...ignored, ...clocks]);
}

/** By pixels alone. A dead button, too, lights up under the pointer and takes the focus. */
export function effectOf(
  before: Frame,
  after: Frame,
  touched: readonly Point[],
  ignored: readonly Region[] = [],
): 'changed' | 'unchanged' | 'unknown' {
  if (ignored.some((region) => encloses(region, whole(after))) && sameSize(before, after)) return 'unknown';
  const wordsIn = (frame: Frame, region: Region): Region[] =>
    layoutOf(frame).lines.filter((line) => overlaps(line, region));
  const isHighlight = (region: Region): boolean => {
    const isButton =
      region.width >= HIGHLIGHT.minAspect * region.height && shareOf([region], after) <= HIGHLIGHT.maxShare;
    if (!isButton || !touched.some((point) => contains(grow(region, 2), point))) return false;
    const then = wordsIn(before, region);
    const now = wordsIn(after, region);
    const stayed = (line: Region): boolean =>
      now.some(
        ({ x, width }) =>
          Math.abs(x - line.x) <= SAME_WORDS_PX.x && Math.abs(width - line.width) <= SAME_WORDS_PX.width,
      );
    return then.length === now.length && then.every(stayed);
  };
  return changesBetween(before, after, ignored).every(isHighlight) ? 'unchanged' : 'changed';
}

/** Whether `frame` shows a message that came and went. A half-painted page has nothing that the whole one lacks. */
export function isToast(before: Frame, frame: Frame, after: Frame): boolean {
  const gone = changesBetween(frame, after);
  if (gone.length === 0 || shareOf(gone, frame) > LARGEST_TOAST_SHARE) return false;
  const lasting = new Set([before, after].flatMap((each) => layoutOf(each).lines.map((line) => digestOf(each, line))));
  const isOwn = (line: Region): boolean => line.width > 2 * line.height && !lasting.has(digestOf(frame, line));
  return layoutOf(frame).lines.some((line) => gone.some((region) => overlaps(region, line)) && isOwn(line));
}

/** With a margin, since a digit more makes another number. A caret that blinks there changes no text. */
export function isUnchangedAt(box: Region, then: Frame, now: Frame): boolean {
  if (then === now) return true;
  if (!sameSize(then, now)) return false;
  const place = grow(box, box.height, 0);
  if (Buffer.compare(crop(then, place).data, crop(now, place).data) === 0) return true;
  const changes = differences(then, now, { within: grow(place, box.height) });
  return changes.length > 0 && withoutCursors(changes, then, now).length === 0;
}
