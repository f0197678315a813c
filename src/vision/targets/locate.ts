import {
  centre,
  contains,
  formatPoint,
  overlaps,
  readingOrder,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Target } from '../../language/step.ts';
import { inkOf } from '../ink.ts';
import { layoutOf } from '../layout.ts';
import { findCopies, formDistance } from '../template.ts';
import { bestOf, hasBest } from '../text/choose.ts';
import { hasFaded, isVeiled, pointFor, recognise, type Anchor, type Seen, type Sighting } from './anchor.ts';
import { fieldOf } from './fields.ts';
import {
  boundsFor,
  findLandmarks,
  isNarrowed,
  LANDMARKS,
  missingLandmark,
  narrow,
  pickNth,
  type Landmarks,
  type View,
} from './narrow.ts';

export interface Found {
  kind: 'found';
  point: Point;
  /** What the point belongs to: the text, field or picture. */
  box: Region;
  by: 'anchor' | 'reader' | 'image' | 'position';
  /** What to make a new anchor from, when the target had to be searched for. */
  seen?: Seen;
}

export type Location =
  Found | { kind: 'missing'; reason?: string; veiled?: boolean } | { kind: 'ambiguous'; points: Point[] };

export interface Remembered extends Anchor {
  /** False when the target's variables now have other values, so that its old pixels say nothing. */
  sameValues?: boolean;
}

const SAME_FORM = 0.2;
const VEILED: Location = { kind: 'missing', veiled: true, reason: 'The screen is dimmed, as if by a dialog.' };

/** Finds a target whose variables are filled in: by its anchor's pixels if that is sure, and otherwise by reading. */
export async function locate(view: View, target: Target, anchor?: Remembered): Promise<Location> {
  if (target.at) return { kind: 'found', point: target.at, box: { ...target.at, width: 1, height: 1 }, by: 'position' };
  const sighting = anchor?.sighting;
  if (sighting && isVeiled(view.frame, sighting)) return VEILED;

  const text = target.text ?? target.label;
  if (text !== undefined && sighting && anchor.sameValues && target.nth === undefined) {
    const [box, twin] = recognise(view.frame, sighting, boundsFor(view, target));
    const found = box && !twin && aim(view, target, box, sighting);
    if (found) return { kind: 'found', ...found, by: 'anchor' };
  }

  const landmarks = await findLandmarks(
    view,
    target,
    'label',
    LANDMARKS.filter((key) => sighting?.whole.includes(key)),
  );
  const reason = missingLandmark(target, landmarks);
  if (reason) return { kind: 'missing', reason };
  if (text === undefined) return anchor ? byImage(view, target, anchor, landmarks) : { kind: 'missing' };
  const location = await byText(view, target, text, sighting, landmarks);
  return location.kind === 'missing' && anchor && !sighting ? byImage(view, target, anchor, landmarks) : location;
}

export function describeAmbiguity(points: Point[]): string {
  const shown = points.slice(0, 6).map(formatPoint).join(', ') + (points.length > 6 ? ' and more' : '');
  return `${points.length} equally good matches, at ${shown}. Narrow it with row, column, near, within or nth.`;
}

async function byText(
  view: View,
  target: Target,
  text: string,
  sighting: Sighting | undefined,
  landmarks: Landmarks,
): Promise<Location> {
  const { frame } = view;
  const search = {
    strictness: 'label',
    within: boundsFor(view, target),
    enough: isNarrowed(target) || target.label ? undefined : hasBest,
  } as const;
  const spelt = await view.reader.find(frame, text, search, view.progress);
  if (sighting && spelt.some(({ box }) => hasFaded(frame, box, sighting) && isVeiled(frame, sighting, box)))
    return VEILED;
  const mustBeWhole = target.exact ?? sighting?.whole.includes('text');
  const placed = narrow(
    frame,
    spelt.filter((match) => match.whole || !mustBeWhole),
    landmarks,
  );
  const usable = placed.filter(({ box }) => aim(view, target, box, sighting));
  const ranked = pickNth(target.nth === undefined ? bestOf(usable) : bestOf(usable, 'any strength'), target.nth);
  const matches = ranked.filter(({ box }) => !sighting || !hasFaded(frame, box, sighting));

  const aims = matches.map(({ box }) => aim(view, target, box, sighting)!);
  // A label and the placeholder that repeats it name one field.
  const distinct = aims.filter((each, index) => !aims.slice(0, index).some((other) => overlaps(other.box, each.box)));
  if (distinct.length > 1) return { kind: 'ambiguous', points: distinct.map(({ point }) => point) };
  const [match] = matches;
  if (match) {
    const around = seenAround(landmarks);
    const seen: Seen = {
      box: match.box,
      lines: [...match.lines, ...around.lines],
      whole: [...(match.whole ? ['text' as const] : []), ...around.whole],
    };
    return {
      kind: 'found',
      ...distinct[0]!,
      by: 'reader',
      seen: { ...seen, point: sighting?.point && distinct[0]!.point },
    };
  }
  const at = (found: { box: Region }[]): string => `It is at ${formatPoint(centre(found[0]!.box))}, but`;
  if (ranked.length > 0)
    return { kind: 'missing', reason: `${at(ranked)} much paler than in its anchor: disabled, or behind a dialog.` };
  if (usable.length > 0)
    return {
      kind: 'missing',
      reason: `"nth" is ${target.nth}, but it counts only ${bestOf(usable, 'any strength').length}.`,
    };
  if (placed.length > 0) return { kind: 'missing', reason: `${at(placed)} no input field belongs to it.` };
  if (spelt.length === 0) return { kind: 'missing' };
  return {
    kind: 'missing',
    reason: `${at(spelt)} ${spelt.some((each) => each.whole) || !mustBeWhole ? 'not where the target says' : 'only inside a longer text'}.`,
  };
}

function aim(
  view: View,
  target: Target,
  box: Region,
  sighting: Sighting | undefined,
): { box: Region; point: Point } | undefined {
  return target.label === undefined ? { box, point: pointFor(box, sighting) } : fieldOf(view.frame, box);
}

function byImage(view: View, target: Target, anchor: Anchor, landmarks: Landmarks): Location {
  const { frame } = view;
  const { image, sighting } = anchor;
  const bounds = boundsFor(view, target);
  const inner = sighting
    ? { ...sighting.box, x: sighting.box.x - sighting.cut.x, y: sighting.box.y - sighting.cut.y }
    : whole(image);
  const copies = findCopies(frame, image, bounds).map((copy) => ({
    box: { ...inner, x: copy.x + inner.x, y: copy.y + inner.y },
  }));
  // A twin in a striped or highlighted row has other pixels, and must count as a twin all the same.
  const restyled = sighting
    ? sameForm(view, anchor, inner, sighting).filter(({ box }) => contains(bounds, centre(box)))
    : [];
  const all = [...copies, ...restyled.filter(({ box }) => !copies.some((copy) => overlaps(copy.box, box)))];
  const matches = pickNth(
    narrow(
      frame,
      all.sort((a, b) => readingOrder(a.box, b.box)),
      landmarks,
    ),
    target.nth,
  );
  const [match] = matches;
  if (matches.length > 1) return { kind: 'ambiguous', points: matches.map(({ box }) => centre(box)) };
  if (!match)
    return {
      kind: 'missing',
      reason: all.length > 0 ? 'Its image is on screen, but not where the target says.' : 'Its image is not on screen.',
    };
  return { kind: 'found', box: match.box, point: pointFor(match.box, sighting), by: sighting ? 'anchor' : 'image' };
}

/** Icons of the anchor's form in any size and theme. Wider things are left out: two words can differ in one letter. */
function sameForm({ frame }: View, { image }: Anchor, inner: Region, sighting: Sighting): { box: Region }[] {
  if (inner.width > 2 * inner.height) return [];
  const wanted = inkOf(image, inner);
  const { lines, marks } = layoutOf(frame);
  const plausible = [...lines, ...marks].filter((box) => {
    const scale = box.height / inner.height;
    return scale > 0.42 && scale < 2.4 && Math.abs(Math.log(box.width / inner.width / scale)) < 0.25;
  });
  const alike = plausible.filter(
    (box) => formDistance(wanted, inkOf(frame, box)) < SAME_FORM && !hasFaded(frame, box, sighting),
  );
  return alike
    .filter((box, index) => !alike.slice(0, index).some((other) => overlaps(other, box)))
    .map((box) => ({ box }));
}

export function seenAround(landmarks: Landmarks): Pick<Seen, 'lines' | 'whole'> {
  return {
    lines: LANDMARKS.flatMap((key) => landmarks[key]?.flatMap((match) => match.lines) ?? []),
    whole: LANDMARKS.filter((key) => landmarks[key]?.every((match) => match.whole)),
  };
}
