import { centre, gap, overlaps, union, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { INK_LEVELS, inkOf } from '../../image/ink.ts';
import type { Picture } from '../parts.ts';
import { proseOf } from './proposals.ts';

const ARROW = { mostUnits: 1.1, inkShare: 0.4 }; // A filled triangle, smaller than a letter. A chevron has less ink.
const TRACK_UNITS = 3; // The arrows of a spin box are closer together.
const SLACK_PX = 2;

/** Whether an icon is one of two small triangles that point apart, at the ends of a strip with no text in it. */
export function isScrollArrow(frame: Frame, { box }: Picture, marks: readonly Region[], unit: number): boolean {
  const axis = box.width > box.height ? 'y' : 'x';
  const across = axis === 'y' ? 'x' : 'y';
  const pointingOf = (mark: Region): number => {
    if (Math.max(mark.width, mark.height) > ARROW.mostUnits * unit) return 0;
    const { strength, width, height } = inkOf(frame, mark);
    const inked = [...strength.keys()].filter((at) => strength[at]! >= INK_LEVELS.strong);
    if (inked.length < ARROW.inkShare * strength.length) return 0;
    const offsets = inked.map((at) =>
      axis === 'x' ? (at % width) - (width - 1) / 2 : Math.floor(at / width) - (height - 1) / 2,
    );
    // Most of a triangle's ink is at its base.
    return -Math.sign(offsets.reduce((sum, offset) => sum + offset, 0));
  };
  const pointing = pointingOf(box);
  const isOtherEnd = (mark: Region): boolean =>
    [mark.width - box.width, mark.height - box.height, centre(mark)[across] - centre(box)[across]].every(
      (difference) => Math.abs(difference) <= SLACK_PX,
    ) &&
    Math.sign(box[axis] - mark[axis]) === pointing &&
    gap(mark, box) >= TRACK_UNITS * unit &&
    pointingOf(mark) === -pointing &&
    !proseOf(frame).some((line) => line.height >= unit / 2 && isAcross(line, union(mark, box)));
  return pointing !== 0 && marks.some(isOtherEnd);
}

/** The thumb of a bar can pass for a line of text, but it lies within the strip. */
const isAcross = (line: Region, strip: Region): boolean =>
  overlaps(line, strip) && (line.height > strip.height + SLACK_PX || line.width > strip.width + SLACK_PX);
