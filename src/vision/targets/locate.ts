import {
  around,
  centre,
  contains,
  formatPoint,
  overlaps,
  readingOrder,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Target } from '../../language/target.ts';
import type { Frame } from '../frame.ts';
import { inkOf, profileLikeness } from '../ink.ts';
import { layoutOf } from '../layout.ts';
import { findCopies, formDistance } from '../template.ts';
import { bestOf, hasBest } from '../text/choose.ts';
import { cutShort, describeUnread, whyUnreadable, type TextMatch, type View } from '../text/reader.ts';
import { hasFaded, isDimmed, pointFor, recognise, type Anchor, type AnchorRecord, type Match } from './anchor.ts';
import { fieldOf, type Field } from './fields.ts';
import {
  boundsFor,
  findLandmarks,
  isNarrowed,
  LANDMARKS,
  missingLandmark,
  narrow,
  pickNth,
  type Landmarks,
} from './narrow.ts';

export interface Found {
  kind: 'found';
  point: Point;
  /** What the point belongs to: the text, field or picture. */
  box: Region;
  by: 'anchor' | 'reader' | 'image' | 'position';
  /** What to make a new anchor from, when the target had to be searched for. */
  match?: Match;
  /** Only a part of the text shows. */
  isCutShort?: true;
}

export type Location =
  | Found
  | { kind: 'missing'; reason?: string; dimmed?: boolean }
  | { kind: 'unknown'; reason: string }
  | { kind: 'ambiguous'; points: Point[] };

export interface Remembered extends Anchor {
  /** False when the target's variables now have other values, so that its old pixels say nothing. */
  sameValues?: boolean;
}

const SAME_FORM_DISTANCE = 0.2; // Of 1. Icons that differ in one stroke are further apart.
const ICON = { minScale: 0.42, maxScale: 2.4, skewLog: 0.25 }; // From a 2x screen to 1x and back, with its proportions.
const TWIN_SHARES = { width: 0.12, height: 0.3 }; // One text in one font measures so alike, however badly it reads.
const TWIN_LIKENESS = 0.55; // Of 1. Blur or noise leaves more, and other words of the same length have less.
const SHOWN_POINTS = 6; // In a message.
const DIMMED: Location = { kind: 'missing', dimmed: true, reason: 'The screen is dimmed, as if by a dialog.' };

/** Finds a target whose variables are filled in: by its anchor's pixels if that is sure, and otherwise by reading. */
export async function locate(view: View, target: Target, anchor?: Remembered): Promise<Location> {
  if (target.at) return { kind: 'found', point: target.at, box: around(target.at), by: 'position' };
  const record = anchor?.record;
  if (record && isDimmed(view.frame, record)) return DIMMED;

  const text = target.text ?? target.label;
  if (text !== undefined && record && anchor.sameValues && target.nth === undefined) {
    const [box, twin] = recognise(view.frame, record, boundsFor(view, target));
    const found = box && !twin && aim(view, target, box, record);
    if (found) return { kind: 'found', ...found, by: 'anchor' };
  }

  const mustBeWhole = LANDMARKS.filter((key) => record?.whole.includes(key));
  const landmarks = await findLandmarks(view, target, 'label', mustBeWhole);
  const reason = missingLandmark(target, landmarks);
  if (reason) return { kind: 'missing', reason };
  if (text === undefined) return anchor ? byImage(view, target, anchor, landmarks) : { kind: 'missing' };
  const location = await byText(view, target, landmarks, record);
  return location.kind === 'missing' && anchor && !record ? byImage(view, target, anchor, landmarks) : location;
}

export function describeAmbiguity(points: Point[]): string {
  const shown =
    points.slice(0, SHOWN_POINTS).map(formatPoint).join(', ') + (points.length > SHOWN_POINTS ? ' and more' : '');
  return `${points.length} equally good matches, at ${shown}. Narrow it with row, column, near, within or nth.`;
}

async function byText(view: View, target: Target, landmarks: Landmarks, record?: AnchorRecord): Promise<Location> {
  const [{ frame }, text] = [view, (target.text ?? target.label)!];
  const enough = isNarrowed(target) || target.label ? undefined : hasBest;
  const search = { strictness: 'label', within: boundsFor(view, target), enough } as const;
  const { matches: spelt, doubts } = await view.reader.find(frame, text, search, view.progress);
  if (record && spelt.some(({ box }) => hasFaded(frame, box, record) && isDimmed(frame, record, box))) return DIMMED;
  const mustBeWhole = target.exact ?? record?.whole.includes('text');
  const fitting = spelt.filter((match) => match.whole || !mustBeWhole);
  const placed = narrow(frame, fitting, landmarks);
  const usable = placed.filter(({ box }) => aim(view, target, box, record));
  const counted = bestOf(usable, target.nth === undefined ? undefined : 'any strength');
  const ranked = pickNth(counted, target.nth);
  const matches = ranked.filter(({ box }) => !record || !hasFaded(frame, box, record));

  const aims = matches.map(({ box }) => aim(view, target, box, record)!);
  // A label and the placeholder that repeats it name one field.
  const distinct = aims.filter((each, index) => !aims.slice(0, index).some((other) => overlaps(other.box, each.box)));
  if (distinct.length > 1) return { kind: 'ambiguous', points: distinct.map(({ point }) => point) };
  const twin = matches[0] && unreadTwin(frame, matches[0], doubts, landmarks, target.nth);
  if (twin) {
    const found = `It is at ${formatPoint(centre(matches[0]!.box))}, but may not be the only match.`;
    return { kind: 'unknown', reason: `${found} ${describeUnread(twin)} Narrow the target.` };
  }
  const point = record?.point && distinct[0]?.point;
  if (matches[0])
    return { kind: 'found', ...distinct[0]!, by: 'reader', match: { ...withLandmarks(matches[0], landmarks), point } };
  const missing = (reason?: string): Location => ({ kind: 'missing', reason });
  const isAt = ([first]: TextMatch[], but: string): Location =>
    missing(`It is at ${formatPoint(centre(first!.box))}, but ${but}.`);
  if (ranked.length > 0) return isAt(ranked, 'much paler than in its anchor: disabled, or behind a dialog');
  if (usable.length > 0) return missing(`"nth" is ${target.nth}, but it counts only ${counted.length}.`);
  if (placed.length > 0) return isAt(placed, 'no input field belongs to it');
  if (view.reader.unreadable(text)) return missing(whyUnreadable(view.reader, text));
  if (spelt.length === 0) return byCutText(view, target, landmarks);
  return isAt(spelt, fitting.length > 0 ? 'not where the target says' : 'only inside a longer text');
}

/** A region that could not be read, has the size and the look of the match, and would have been as good a choice. */
function unreadTwin(
  frame: Frame,
  match: TextMatch,
  doubts: Region[],
  landmarks: Landmarks,
  nth?: number,
): Region | undefined {
  const differs = (a: number, b: number, share: number): boolean => Math.abs(a - b) > share * Math.max(a, b);
  const alike = doubts
    .filter(({ width }) => !differs(width, match.box.width, TWIN_SHARES.width))
    .filter(({ height }) => !differs(height, match.box.height, TWIN_SHARES.height))
    .filter((box) => profileLikeness(inkOf(frame, box), inkOf(frame, match.box)) >= TWIN_LIKENESS)
    .filter((box) => nth === undefined || readingOrder(box, match.box) < 0);
  return narrow(frame, [match, ...alike.map((box) => ({ box }))], landmarks).find((each) => each !== match)?.box;
}

/** Text that an ellipsis cuts short, if there is only one such. It gets no anchor, which a check could take for proof. */
async function byCutText(view: View, target: Target, landmarks: Landmarks): Promise<Location> {
  const lines = target.exact ? [] : await cutShort(view, (target.text ?? target.label)!, boundsFor(view, target));
  const aims = narrow(view.frame, lines, landmarks).flatMap(({ box }) => aim(view, target, box) ?? []);
  if (aims.length > 1) return { kind: 'ambiguous', points: aims.map(({ point }) => point) };
  return aims[0] && (target.nth ?? 1) === 1
    ? { kind: 'found', ...aims[0], by: 'reader', isCutShort: true }
    : { kind: 'missing' };
}

function aim(view: View, target: Target, box: Region, record?: AnchorRecord): Field | undefined {
  return target.label === undefined ? { box, point: pointFor(box, record) } : fieldOf(view.frame, box);
}

function byImage(view: View, target: Target, anchor: Anchor, landmarks: Landmarks): Location {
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
  if (inner.width > 2 * inner.height) return [];
  const wanted = inkOf(image, inner);
  const { lines, marks } = layoutOf(frame);
  const plausible = [...lines, ...marks].filter((box) => {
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

export function withLandmarks({ box, lines, whole }: TextMatch, landmarks: Landmarks): Match {
  const others = landmarkLines(landmarks);
  return { box, lines: [...lines, ...others.lines], whole: whole ? ['text', ...others.whole] : others.whole };
}

export function landmarkLines(landmarks: Landmarks): Pick<Match, 'lines' | 'whole'> {
  return {
    lines: LANDMARKS.flatMap((key) => landmarks[key]?.flatMap((match) => match.lines) ?? []),
    whole: LANDMARKS.filter((key) => landmarks[key]?.every((match) => match.whole)),
  };
}
