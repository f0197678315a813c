import {
  centre,
  contains,
  encloses,
  formatPoint,
  formatRegion,
  grow,
  overlaps,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { Query } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import {
  cutShort,
  describeUnread,
  remembered,
  whyUnreadable,
  type Findings,
  type TextMatch,
  type View,
} from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import {
  boundsFor,
  findLandmarks,
  LANDMARKS,
  missingLandmark,
  narrowForCheck,
  pickNth,
  withLandmarks,
  type Landmarks,
  type Match,
} from '../targets/narrow.ts';
import { findSought } from './queries.ts';

const SURE_ICON = 0.9; // The probability from which a mark is no letter.

export const showsText = async (view: View, query: Query): Promise<boolean> => (await findText(view, query)).length > 0;

/** Where `query` is on screen, with every letter and digit exact. */
export const findText = remembered('text', searchText);

/** A check matches words within a line, but not right after a negation that it leaves out, and not struck through. */
const mayCountFor =
  ({ exact, struck: wantsStruck }: Query) =>
  ({ whole, isDenied, struck }: TextMatch): boolean =>
    !isDenied && (whole || !exact) && struck !== (wantsStruck ? 'no' : 'yes');

const countsFor =
  (query: Query) =>
  (match: TextMatch): boolean =>
    mayCountFor(query)(match) && match.struck !== 'unknown';

async function searchText(view: View, query: Query): Promise<Match[]> {
  const landmarks = await findLandmarks(view, query, 'exact');
  if (missingLandmark(query, landmarks)) return [];
  const counts = countsFor(query);
  const { matches } = await findSought(view, query, { strictness: 'exact', within: boundsFor(view, query) });
  const found = pickNth(narrowForCheck(view.frame, matches.filter(counts), landmarks), query.nth);
  if (query.count && (found.length !== query.count || (await objectionToCount(view, query, found)))) return [];
  return found.map((match) => withLandmarks(match, landmarks));
}

/** Why there may be more than were found. */
export async function objectionToCount(
  view: View,
  query: Query,
  found: readonly { box: Region }[],
): Promise<Objection | undefined> {
  const landmarks = await findLandmarks(view, query, 'exact');
  const { matches, doubts } = await findSought(view, query, { strictness: 'exact', within: boundsFor(view, query) });
  const isCounted = (box: Region): boolean =>
    [...found, ...matches.filter(({ struck }) => struck !== 'unknown')].some((each) => overlaps(each.box, box));
  const nearly: Region[] = [];
  // A text in another letter case is plainly another, unless it is read as this one too.
  for (const { box, exactCase, whole } of query.is ? [] : (await lookalikesOf(view, query, landmarks)).matches)
    if (exactCase && (whole || !query.exact)) nearly.push(box);
  return doubtAmong(
    [...doubts, ...nearly].filter((box) => !isCounted(box)),
    view,
    query,
    landmarks,
  );
}

/** For a text that `findText` has not found: why it may be there all the same. */
export async function doubtOfMiss(view: View, query: Query): Promise<Objection | undefined> {
  const landmarks = await findLandmarks(view, query, 'exact');
  const missing = LANDMARKS.find((key) => landmarks[key]?.length === 0);
  if (missing) return doubtOfMiss(view, { text: query[missing] as string });
  const search = { strictness: 'exact', within: boundsFor(view, query) } as const;
  const { matches, doubts } = await findSought(view, query, search);
  const perhapsStruck = matches.filter((match) => mayCountFor(query)(match) && match.struck === 'unknown');
  return doubtAmong([...doubts, ...perhapsStruck.map(({ box }) => box)], view, query, landmarks);
}

async function doubtAmong(
  doubts: Region[],
  view: View,
  query: Query,
  landmarks: Landmarks,
): Promise<Objection | undefined> {
  const unreadable = !query.is && whyUnreadable(view.reader, query.text);
  if (unreadable) return { kind: 'unknown', reason: unreadable };
  const [unread] = narrowForCheck(
    view.frame,
    doubts.filter((box) => !isRowOfIcons(view.frame, box)).map((box) => ({ box })),
    landmarks,
  );
  if (unread) {
    const reason =
      query.is === 'image'
        ? `The picture in ${formatRegion(unread.box)} has its form, in other colours.`
        : describeUnread(unread.box);
    return { kind: 'unknown', reason, region: unread.box };
  }
  if (query.is) return undefined;
  const [cut] = narrowForCheck(view.frame, await cutShort(view, query.text, boundsFor(view, query)), landmarks);
  return (
    cut && {
      kind: 'unknown',
      reason: `The text in ${formatRegion(cut.box)} is cut short, and could be it.`,
      region: cut.box,
    }
  );
}

/** Whether everything that is drawn in `region` belongs to one of several icons. */
function isRowOfIcons(frame: Frame, region: Region): boolean {
  const icons = sceneOf(frame)
    .pictures()
    .filter(({ box, confidence }) => confidence >= SURE_ICON && contains(region, centre(box)));
  const buttons = sceneOf(frame)
    .controls()
    .filter(({ role, box }) => role === 'icon' && icons.some((icon) => overlaps(icon.box, box)));
  const marks = layoutOf(frame).marks.filter((mark) => contains(region, centre(mark)));
  const isOfIcon = (mark: Region): boolean => [...icons, ...buttons].some(({ box }) => encloses(grow(box, 2), mark));
  return icons.length > 1 && marks.every(isOfIcon);
}

/** Where something that could be `query` is: in faint text too, in any letter case. */
export const findLookalikes = remembered('lookalikes', async (view, query: Query): Promise<TextMatch[]> => {
  return (await lookalikesOf(view, query, await findLandmarks(view, query, 'label'))).matches;
});

async function lookalikesOf(view: View, query: Query, landmarks: Landmarks): Promise<Findings> {
  const counts = mayCountFor(query);
  const { matches, doubts } = await findSought(view, query, {
    strictness: 'lookalike',
    within: boundsFor(view, query),
  });
  return { matches: pickNth(narrowForCheck(view.frame, matches.filter(counts), landmarks), query.nth), doubts };
}

export type Objection = { kind: 'fails' | 'unknown'; reason: string; region?: Region };

/** Why `query` cannot be said to be absent, or undefined if it is. */
export const objectionToAbsence = remembered('absence', async (view, query: Query): Promise<Objection | undefined> => {
  const landmarks = await findLandmarks(view, query, 'label');
  const missing = missingLandmark(query, landmarks);
  if (missing) return { kind: 'unknown', reason: `${missing} So there is no telling what stands by it.` };
  const { matches, doubts } = await lookalikesOf(view, query, landmarks);
  if (matches[0]) return { kind: 'fails', reason: `It is on screen at ${formatPoint(centre(matches[0].box))}.` };
  return doubtAmong(doubts, view, query, landmarks);
});
