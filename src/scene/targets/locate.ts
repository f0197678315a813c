import { around, centre, contains, intersection, type Point } from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import { isCell, type ControlRole, type Target } from '../../language/target.ts';
import { cutShort, remembered, type View } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import { isDimmed, type Anchor } from './anchor.ts';
import { byCell } from './by-cell.ts';
import { byIcon } from './by-icon.ts';
import { byImage } from './by-image.ts';
import { byRole } from './by-role.ts';
import { byText, DIMMED, type TextSearch } from './by-text.ts';
import type { Location } from './location.ts';
import { findLandmarks, landmarkLines, markAt, missingLandmark, type Landmarks } from './narrow.ts';
import { entryAround, rowOf } from './relations.ts';

export interface Remembered extends Anchor {
  /** False when the target's variables now have other values, so that its old pixels say nothing. */
  sameValues?: boolean;
}

/**
 * Finds a target whose variables are filled in: a text by reading, and a picture by its anchor.
 * A label names only controls with one of the `roles`.
 */
export async function locate(
  view: View,
  target: Target,
  anchor?: Remembered,
  roles?: readonly ControlRole[],
): Promise<Location> {
  const location = await locateCentre(view, { target, record: anchor?.record, roles }, anchor);
  if (location.kind !== 'found' || !target.offset) return location;
  const { x, y } = centre(location.box);
  const offset = offsetOn(view, target);
  return { ...location, point: { x: x + offset.x, y: y + offset.y } };
}

/** Only a doubling or a halving counts, because the usual text of one screen is not quite that of the next. */
export function offsetOn({ frame }: View, { offset = { x: 0, y: 0 }, textHeight }: Target): Point {
  const scale = textHeight ? 2 ** Math.round(Math.log2(sceneOf(frame).unit / textHeight)) : 1;
  return { x: Math.round(scale * offset.x), y: Math.round(scale * offset.y) };
}

const locateOnce = remembered('target', locate);

/** For a target that a test names in every run. The search for a column also notes its heading, so that is made anew. */
export const locateNamed: typeof locate = (view, target, ...rest) =>
  ((view.row ?? (view.headings && (target.column ?? target.keyColumn))) ? locate : locateOnce)(view, target, ...rest);

async function locateCentre(view: View, search: TextSearch, anchor?: Remembered): Promise<Location> {
  const { target, record } = search;
  if (target.at) return { kind: 'found', point: target.at, box: around(target.at), by: 'position' };
  if (record && isDimmed(view.frame, record)) return DIMMED;
  const scene = sceneOf(view.frame);
  const [all] = await Promise.all([findLandmarks(view, target, 'label'), scene.ready()]);
  const inFront = Object.entries(all).map(([key, marks]) => [
    key,
    marks.filter(({ box }) => !scene.isBehindModal(box)),
  ]);
  const landmarks = Object.fromEntries(inFront) as Landmarks;
  const reason = missingLandmark(target, landmarks);
  if (reason && !missingLandmark(target, all)) return DIMMED;
  if (reason) return inCutRow(view, search, landmarks, reason, anchor);
  const anywhere = await among(view, search, landmarks, anchor);
  const location = anywhere.kind === 'ambiguous' ? await inEntry(view, search, landmarks, anywhere, anchor) : anywhere;
  if (location.kind === 'missing' && target.row && !landmarks.row?.some(({ whole }) => whole))
    return inCutRow(view, search, landmarks, location.reason, anchor);
  if (location.kind === 'missing' && (target.text ?? target.label) === undefined) {
    // A text that stands alone may be a menu's entry, with the table's row further down.
    const row = landmarks.row?.find(({ box }) => box.y > pageTopOf(view.frame) && rowOf(view.frame, box).length > 1);
    return { ...location, namedAt: row?.box };
  }
  if (location.kind !== 'found') return location;
  if (scene.isBehindModal(location.box)) return DIMMED;
  const isInOtherCase = !!landmarks.row && !target.keyColumn && !landmarks.row.some(({ exactCase }) => exactCase);
  return { ...location, isInOtherCase, texts: location.match?.lines ?? landmarkLines(landmarks).lines };
}

/** A list is one panel, but `within` a text of it means that text's own entry. */
async function inEntry(
  view: View,
  search: TextSearch,
  landmarks: Landmarks,
  tie: Extract<Location, { kind: 'ambiguous' }>,
  anchor?: Anchor,
): Promise<Location> {
  const [mark, other] = landmarks.within ?? [];
  const entry = mark && !other ? entryAround(view.frame, mark.box) : undefined;
  if (!entry || tie.points.filter((point) => contains(entry, point)).length !== 1) return tie;
  const found = await among({ ...view, bounds: intersection(view.bounds, entry) }, search, landmarks, anchor);
  return found.kind === 'found' ? found : tie;
}

/** A narrow column cuts its names short. Where a part is allowed and only one can be the row's, that is the row. */
async function inCutRow(
  view: View,
  search: TextSearch,
  landmarks: Landmarks,
  reason: string | undefined,
  anchor?: Anchor,
): Promise<Location> {
  const { target } = search;
  const [line, other] =
    target.row && !landmarks.row?.some(({ whole }) => whole) && target.exact === false
      ? await cutShort(view, target.row)
      : [];
  const row = line && !other ? [markAt(line.box)] : [];
  if (row.length === 0 || missingLandmark(target, { ...landmarks, row })) return { kind: 'missing', reason };
  const location = await among(view, search, { ...landmarks, row }, anchor);
  return location.kind === 'found' ? { ...location, match: undefined, texts: [line!.box], isCutShort: true } : location;
}

async function among(view: View, search: TextSearch, landmarks: Landmarks, anchor?: Anchor): Promise<Location> {
  const { target, record } = search;
  if ((target.text ?? target.label) !== undefined) {
    const location = await byText(view, search, landmarks);
    return location.kind === 'missing' && anchor && !record ? byImage(view, target, anchor, landmarks) : location;
  }
  if (target.icon !== undefined) return byIcon(view, target, landmarks);
  // A checkbox or a cell looks different with each state and value.
  const isByPlace = anchor?.record && !target.image && (isCell(target) || (target.role && target.role !== 'icon'));
  if (anchor && !isByPlace) return byImage(view, target, anchor, landmarks);
  if (target.role && target.looks === undefined) return byRole(view, target, landmarks, !!search.roles);
  return isCell(target) ? byCell(view, target, landmarks, search.roles) : { kind: 'missing' };
}
