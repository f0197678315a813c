import {
  bottom,
  centre,
  contains,
  encloses,
  formatPoint,
  grow,
  overlaps,
  readingOrder,
  union,
  type Region,
} from '../../core/geometry.ts';
import { chromaOf } from '../../image/colours.ts';
import type { Frame } from '../../image/frame.ts';
import { inkOf, profileLikeness } from '../../image/ink.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { bestOf } from '../../reader/choose.ts';
import { isIcon } from '../../reader/placed-words.ts';
import {
  cutShort,
  describeUnread,
  linesIn,
  whyUnreadable,
  type Findings,
  type TextMatch,
  type View,
} from '../../reader/reader.ts';
import { CAPTIONED } from '../controls/control.ts';
import { controlsNamedBy, isAlert, isWeak, type Link } from '../controls/labels.ts';
import { sceneOf } from '../scene.ts';
import { wrapsOn } from '../text/wrapping.ts';
import { hasFaded, isDimmed, isUndimmed, pointFor, type AnchorRecord } from './anchor.ts';
import { controlByContent } from './by-content.ts';
import { inFrontDialog, inReach, placeOf, type Location, type Missing, type Place } from './location.ts';
import { boundsFor, isOwnText, narrow, pickNth, withLandmarks, type Landmarks } from './narrow.ts';
import { buttonAround } from './relations.ts';

const TWIN_SHARES = { width: 0.12, height: 0.3 }; // One text in one font measures so alike, however badly it reads.
const TWIN_LIKENESS = 0.55; // Of 1. Blur or noise leaves more, and other words of the same length have less.
const ABOVE_EDGE_HEIGHTS = 5; // A label this near the bottom may have its control just out of view.

const MINIATURE = { share: 0.65, otherUnits: 1.05 }; // A word that much smaller than ordinary text is part of an icon.

const PLAIN_CHROMA = 40; // Of 255. Black letters take on a tint from a stronger ground.

export const DIMMED: Location = { kind: 'missing', dimmed: true, reason: 'The screen is dimmed, as if by a dialog.' };

/** A target with a text or a label, and what is known besides. */
export interface TextSearch {
  target: Target;
  record?: AnchorRecord;
  /** Those that the action can work on. */
  roles?: readonly ControlRole[];
}

interface Candidate extends TextMatch {
  places: Place[];
  extent?: Region;
  isWeak?: boolean;
}

export async function byText(view: View, search: TextSearch, landmarks: Landmarks): Promise<Location> {
  const { frame } = view;
  const { target, record } = search;
  const text = (target.text ?? target.label)!;
  const findWith = (also: Region[]): Promise<Findings> =>
    view.reader.find(frame, text, { strictness: 'label', within: boundsFor(view, target), also }, view.progress);
  const asLaidOut = await findWith(sceneOf(frame).partedTexts());
  const { matches: spelt, doubts } =
    asLaidOut.matches.length > 0
      ? asLaidOut
      : await findWith([...sceneOf(frame).textsBesideIcons(), ...sceneOf(frame).joinedCaptions()]);
  if (record && isBehindDialog(frame, spelt, record)) return DIMMED;
  const inFront = spelt.filter(({ box }) => !sceneOf(frame).isBehindModal(box));
  if (spelt.length > 0 && inFront.length === 0) return DIMMED;
  const fitting: TextMatch[] = [];
  for (const match of inFront) {
    const isWrapped = target.text !== undefined && wrapsOn(frame, match.lines);
    const isLabel = !isWrapped && (isOwnText(frame, match) || (await fillsButton(view, match.box)));
    if (isLabel || target.exact === false || target.isCaption) fitting.push({ ...match, isLabel });
  }
  const all: Candidate[] = [];
  for (const match of fitting) all.push({ ...match, ...(await placesAt(view, search, match)) });
  const usable = narrow(
    frame,
    inReach(
      frame,
      all.filter(({ places }) => places.length > 0),
      landmarks,
    ),
    landmarks,
  ).sort((a, b) => readingOrder(a.box, b.box));
  // "thé" may be written "the", but not where both stand.
  const accented = usable.filter(({ lacksAccents }) => !lacksAccents);
  const nearest = accented.length > 0 ? accented : usable;
  const counted = target.nth === undefined ? likeliest(view, nearest, all) : bestOf(usable, 'any strength');
  const ranked = pickNth(counted, target.nth);
  // The anchor of a placeholder may have had the caret in it, which is much darker.
  const isPlaceholder = ({ box, places }: Candidate): boolean =>
    places.some(({ control }) => control?.role === 'field' && encloses(control.box, box));
  const isFaded = (each: Candidate): boolean => !!record && !isPlaceholder(each) && hasFaded(frame, each.box, record);
  // An anchor can refuse a match, but never chooses between two.
  const matches = ranked.length === 1 && isFaded(ranked[0]!) ? [] : ranked;
  const places = matches.flatMap((match) => match.places);
  // A label and the placeholder that repeats it name one field.
  const distinct = places.filter(
    (each, index) => !places.slice(0, index).some((other) => overlaps(other.box, each.box)),
  );
  if (distinct.length > 1) return { kind: 'ambiguous', points: distinct.map(({ point }) => point) };
  const twin = matches[0] && unreadTwin(frame, matches[0], doubts, landmarks, target.nth);
  if (twin) {
    const found = `It is at ${formatPoint(centre(matches[0]!.box))}, but may not be the only match.`;
    return { kind: 'unknown', reason: `${found} ${describeUnread(twin)} Narrow the target.` };
  }
  const point = record?.point && distinct[0]?.point;
  if (matches[0])
    return { kind: 'found', ...distinct[0]!, by: 'reader', match: { ...withLandmarks(matches[0], landmarks), point } };
  const missing = (reason?: string): Missing => ({ kind: 'missing', reason });
  const isAt = ([first]: TextMatch[], but: string): Missing =>
    missing(`It is at ${formatPoint(centre(first!.box))}, but ${but}.`);
  if (ranked.length > 0) return isAt(ranked, 'much paler than in its anchor: disabled, or behind a dialog');
  if (target.nth && usable.length > 0) return missing(`"nth" is ${target.nth}, but it counts only ${counted.length}.`);
  const placed = bestOf(narrow(frame, fitting, landmarks));
  const isPlainLabel = ({ box }: TextMatch): boolean =>
    target.label !== undefined &&
    !sceneOf(frame).roleAt(centre(box)) &&
    (!sceneOf(frame).dialog() || !!sceneOf(frame).dialogAt(box)) &&
    !isLink(frame, box) &&
    bottom(view.bounds) - bottom(box) >= ABOVE_EDGE_HEIGHTS * box.height;
  if (placed.length > 0)
    return {
      namedAt: placed.find(isPlainLabel)?.box,
      ...isAt(
        placed,
        target.role && CAPTIONED.includes(target.role)
          ? `not on a ${target.role}`
          : target.role === 'link'
            ? 'not in the colour of a link'
            : `no ${describeRoles(rolesOf(search))} belongs to it`,
      ),
    };
  if (view.reader.unreadable(text)) return missing(whyUnreadable(view.reader, text));
  if (spelt.length === 0) return byCutText(view, search, landmarks);
  if (fitting.length > 0) return isAt(spelt, 'not where the target says');
  return { ...isAt(spelt, 'only inside a longer text'), isPart: true };
}

/** In a colour of its own, on a plain ground. */
export const isLink = (frame: Frame, text: Region): boolean =>
  isAlert(sceneOf(frame), text) && chromaOf(inkOf(frame, text).background) < PLAIN_CHROMA;

/** A faint border does not end a line, so the text of a button can run into what stands beside it. */
async function fillsButton(view: View, text: Region): Promise<boolean> {
  const button = buttonAround(view.frame, text);
  if (!button) return false;
  const words = (await linesIn(view, button)).flatMap((line) => line.words);
  const others = words.filter(({ box }) => contains(button, centre(box)) && !contains(grow(text, 2), centre(box)));
  return others.every(isIcon);
}

function likeliest({ frame, bounds }: View, usable: Candidate[], all: Candidate[]): Candidate[] {
  const isAtEdge = ({ box, whole, places }: Candidate): boolean =>
    whole && places.length === 0 && bottom(bounds) - bottom(box) < ABOVE_EDGE_HEIGHTS * box.height;
  // "Password" is not "Password confirmation", if it is a label of the same form.
  const isSibling = ({ box, whole, places }: Candidate): boolean =>
    whole &&
    places.length === 0 &&
    usable.some(
      ({ lines: [line] }) => Math.abs(line!.x - box.x) <= 2 && Math.abs(line!.height - box.height) < box.height / 2,
    );
  if (!usable.some(({ whole }) => whole) && all.some((each) => isAtEdge(each) || isSibling(each))) return [];
  const named = usable.some(({ whole }) => whole) ? usable.filter(({ whole }) => whole) : usable;
  const isMiniature = ({ box }: Candidate): boolean =>
    named.some(
      (other) =>
        box.width < MINIATURE.share * other.box.width && other.box.height < MINIATURE.otherUnits * sceneOf(frame).unit,
    );
  const spelt = named.filter((each) => !isMiniature(each));
  return inFrontDialog(
    frame,
    bestOf(spelt.some(({ isWeak }) => !isWeak) ? spelt.filter(({ isWeak }) => !isWeak) : spelt),
  );
}

const rolesOf = ({ target, roles }: TextSearch): readonly ControlRole[] | undefined =>
  target.role ? [target.role] : roles;

export const describeRoles = (roles: readonly ControlRole[] = []): string =>
  roles.length === 0
    ? 'control'
    : roles.includes('field') && roles.length > 1
      ? 'input field'
      : roles.join(', ').replace(/, (\w+)$/, ' or $1');

/** What the target means if its text is at `box`: that text, or the controls that it names. */
async function placesAt(
  view: View,
  search: TextSearch,
  { box }: Pick<TextMatch, 'box'>,
): Promise<Pick<Candidate, 'places' | 'extent' | 'isWeak'>> {
  const { target, record } = search;
  if (target.role && CAPTIONED.includes(target.role))
    return { places: sceneOf(view.frame).roleAt(centre(box)) === target.role ? [{ box, point: centre(box) }] : [] };
  if (target.role === 'link') return { places: isLink(view.frame, box) ? [{ box, point: centre(box) }] : [] };
  if (target.label === undefined && !target.role) return { places: [{ box, point: pointFor(box, record) }] };
  const named = (hasColon: boolean): Link[] => controlsNamedBy(sceneOf(view.frame), { box, hasColon }, rolesOf(search));
  const plain = named(false);
  const pointing = named(true);
  const isSame =
    plain.length === pointing.length && plain.every(({ control }, at) => control === pointing[at]!.control);
  const links = !isSame && (await endsInColon(view, box)) ? pointing : plain;
  const likely = links.length === 0 && search.roles && (await controlByContent(view, box, rolesOf(search)!));
  if (likely) return { places: [placeOf(likely)], extent: union(box, likely.box), isWeak: true };
  const extent = links.map(({ control }) => control.box).reduce(union, box);
  return { places: links.map(({ control }) => placeOf(control)), extent, isWeak: links.every(isWeak) };
}

async function endsInColon(view: View, box: Region): Promise<boolean> {
  const words = (await linesIn(view, box)).flatMap((line) => line.words);
  return words.some((word) => overlaps(word.box, grow(box, 2, 0)) && /[:：]\W?$/.test(word.text));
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
async function byCutText(view: View, search: TextSearch, landmarks: Landmarks): Promise<Location> {
  const { target } = search;
  const lines =
    target.exact !== false ? [] : await cutShort(view, (target.text ?? target.label)!, boundsFor(view, target));
  const places: Place[] = [];
  for (const { box } of narrow(view.frame, lines, landmarks))
    places.push(...(await placesAt(view, { ...search, record: undefined }, { box })).places);
  if (places.length > 1) return { kind: 'ambiguous', points: places.map(({ point }) => point) };
  return places[0] && (target.nth ?? 1) === 1
    ? { kind: 'found', ...places[0], by: 'reader', isCutShort: true }
    : { kind: 'missing' };
}

/** A disabled copy of the control's group looks dimmed too, but then the control itself still stands. */
const isBehindDialog = (frame: Frame, matches: TextMatch[], record: AnchorRecord): boolean =>
  matches.some(({ box }) => hasFaded(frame, box, record) && isDimmed(frame, record, box)) &&
  !matches.some(({ box }) => !hasFaded(frame, box, record) && isUndimmed(frame, record, box));
