import {
  centre,
  contains,
  gap,
  overlaps,
  readingOrder,
  sameRow,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { inkOf } from '../../image/ink.ts';
import { findCopies, formDistance } from '../../image/template.ts';
import type { Target } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { View } from '../../reader/reader.ts';
import { hasFaded, pointFor, type Anchor, type AnchorRecord } from './anchor.ts';
import type { Location } from './location.ts';
import { boundsFor, narrow, pickNth, type Landmarks } from './narrow.ts';

export const SAME_FORM_DISTANCE = 0.2; // Of 1. Icons that differ in one stroke are further apart.
const ICON = { minScale: 0.42, maxScale: 2.4, skewLog: 0.25, maxAspect: 3 }; // From a 2x screen to 1x and back, and with an arrow beside it.

export function byImage(view: View, target: Target, anchor: Anchor, landmarks: Landmarks): Location {
  const { frame } = view;
  const { image, record } = anchor;
  const bounds = boundsFor(view, target);
  const inner = record
    ? { ...record.box, x: record.box.x - record.cut.x, y: record.box.y - record.cut.y }
    : whole(image);
  const copies = findCopies(frame, image, bounds).map((copy) => ({
    box: { ...inner, x: copy.x + inner.x, y: copy.y + inner.y },
  }));
  // A twin in a striped or highlighted row has other pixels, and must count as a twin all the same.
  const restyled = record
    ? sameForm(view, anchor, inner, record).filter(({ box }) => contains(bounds, centre(box)))
    : [];
  const all = [...copies, ...restyled.filter(({ box }) => !copies.some((copy) => overlaps(copy.box, box)))];
  all.sort((a, b) => readingOrder(a.box, b.box));
  const matches = pickNth(narrow(frame, all, landmarks), target.nth);
  const [match] = matches;
  if (matches.length > 1) return { kind: 'ambiguous', points: matches.map(({ box }) => centre(box)) };
  const reason =
    all.length > 0 ? 'Its image is on screen, but not where the target says.' : 'Its image is not on screen.';
  if (!match) return { kind: 'missing', reason };
  return { kind: 'found', box: match.box, point: pointFor(match.box, record), by: record ? 'anchor' : 'image' };
}

/** Icons of the anchor's form in any size and theme. Wider things are left out: two words can differ in one letter. */
function sameForm({ frame }: View, { image }: Anchor, inner: Region, record: AnchorRecord): { box: Region }[] {
  if (inner.width > ICON.maxAspect * inner.height) return [];
  const wanted = inkOf(image, inner);
  const { lines, marks } = layoutOf(frame);
  // An icon and the arrow beside it are one mark at one scale, and two at another.
  const pairs = marks.flatMap((mark) =>
    [...lines, ...marks]
      .filter(
        (other) => other !== mark && sameRow(mark, other) && gap(mark, other) < Math.max(mark.height, other.height),
      )
      .map((other) => union(mark, other)),
  );
  const plausible = [...lines, ...marks, ...pairs].filter((box) => {
    const scale = box.height / inner.height;
    return (
      scale > ICON.minScale &&
      scale < ICON.maxScale &&
      Math.abs(Math.log(box.width / inner.width / scale)) < ICON.skewLog
    );
  });
  const alike = plausible.filter(
    (box) => formDistance(wanted, inkOf(frame, box)) < SAME_FORM_DISTANCE && !hasFaded(frame, box, record),
  );
  return alike
    .filter((box, index) => !alike.slice(0, index).some((other) => overlaps(other, box)))
    .map((box) => ({ box }));
}
