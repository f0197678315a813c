import { area, contains, grow, overlaps, sameSize, type Point, type Region } from '../core/geometry.ts';
import { differences } from '../vision/difference.ts';
import type { Frame } from '../vision/frame.ts';
import { layoutOf } from '../vision/layout.ts';
import { digestOf } from '../vision/text/line-reader.ts';
import { withoutCursors } from './cursors.ts';

const LARGEST_TOAST = 0.25;

/** Where two frames differ, apart from the pointer, the caret and the `ignored` regions. */
export function changesBetween(before: Frame, after: Frame, ignored: readonly Region[] = []): Region[] {
  if (!sameSize(before, after)) return [{ x: 0, y: 0, width: after.width, height: after.height }];
  const layers = [{ regions: ignored.map((region) => grow(region, 4)), count: false }];
  return withoutCursors(differences(before, after, { layers }), before, after);
}

export function shareOf(regions: readonly Region[], frame: Frame): number {
  return regions.reduce((sum, region) => sum + area(region), 0) / area(frame);
}

/** Whether the app did anything. A dead button, too, lights up under the pointer and takes the focus. */
export function hadEffect(
  before: Frame,
  after: Frame,
  touched: readonly Point[],
  ignored: readonly Region[] = [],
): boolean {
  const wordsIn = (frame: Frame, region: Region): Region[] =>
    layoutOf(frame).lines.filter((line) => overlaps(line, region));
  const isHighlight = (region: Region): boolean => {
    if (
      !touched.some((point) => contains(grow(region, 2), point)) ||
      region.width < 1.3 * region.height ||
      shareOf([region], after) > 0.05
    )
      return false;
    const [then, now] = [wordsIn(before, region), wordsIn(after, region)];
    const stayed = (line: Region): boolean =>
      now.some((other) => Math.abs(other.x - line.x) <= 2 && Math.abs(other.width - line.width) <= 4);
    return then.length === now.length && then.every(stayed);
  };
  return !changesBetween(before, after, ignored).every(isHighlight);
}

/** Whether `frame` shows a message that came and went. A half-painted page has nothing that the whole one lacks. */
export function isToast(before: Frame, frame: Frame, after: Frame): boolean {
  const gone = changesBetween(frame, after);
  if (gone.length === 0 || shareOf(gone, frame) > LARGEST_TOAST) return false;
  const lasting = new Set([before, after].flatMap((each) => layoutOf(each).lines.map((line) => digestOf(each, line))));
  const isOwn = (line: Region): boolean => line.width > 2 * line.height && !lasting.has(digestOf(frame, line));
  return layoutOf(frame).lines.some((line) => gone.some((region) => overlaps(region, line)) && isOwn(line));
}
