import { centre, formatPoint, overlaps } from '../core/geometry.ts';
import type { TextQuery } from '../language/target.ts';
import type { Frame } from '../vision/frame.ts';
import type { Match } from '../vision/targets/anchor.ts';
import { withLandmarks } from '../vision/targets/locate.ts';
import { boundsFor, findLandmarks, isNarrowed, missingLandmark, narrow, pickNth } from '../vision/targets/narrow.ts';
import type { TextMatch, View } from '../vision/text/reader.ts';

const SAME_WIDTH_SHARE = 0.15; // A line whose width differs by less may be an old one that has moved.

export const showsText = async (view: View, query: TextQuery): Promise<boolean> =>
  (await findText(view, query, {})).length > 0;

/** Where `query` is on screen, with every letter and digit exact. `any` stops at the first, and looks first at what is new. */
export async function findText(view: View, query: TextQuery, any?: { changedSince?: Frame }): Promise<Match[]> {
  const landmarks = await findLandmarks(view, query, 'exact');
  if (missingLandmark(query, landmarks)) return [];
  const counts = (match: { whole: boolean }): boolean => match.whole || !query.exact;
  const enough = any && !isNarrowed(query) ? (found: { whole: boolean }[]) => found.some(counts) : undefined;
  const search = { strictness: 'exact', within: boundsFor(view, query), enough, ...any } as const;
  const matches = (await view.reader.find(view.frame, query.text, search, view.progress)).filter(counts);
  return pickNth(narrow(view.frame, matches, landmarks), query.nth).map((match) => withLandmarks(match, landmarks));
}

/** Where something that could be `query` is: in faint text too, in any letter case, by a single reading. */
export async function findLookalikes(view: View, query: TextQuery): Promise<TextMatch[]> {
  const landmarks = await findLandmarks(view, query, 'label');
  for (const sensitivity of ['normal', 'faint'] as const) {
    const search = { strictness: 'lookalike', sensitivity, within: boundsFor(view, query) } as const;
    const matches = await view.reader.find(view.frame, query.text, search, view.progress);
    const fitting = matches.filter((match) => match.whole || !query.exact);
    const placed = pickNth(narrow(view.frame, fitting, landmarks), query.nth);
    if (placed.length > 0) return placed;
  }
  return [];
}

export type Objection = { kind: 'fails' | 'unknown'; reason: string };

/** Why `query` cannot be said to be absent, or undefined if it is. */
export async function objectionToAbsence(view: View, query: TextQuery): Promise<Objection | undefined> {
  const missing = missingLandmark(query, await findLandmarks(view, query, 'label'));
  if (missing) return { kind: 'unknown', reason: `${missing} So there is no telling what stands by it.` };
  const [match] = await findLookalikes(view, query);
  return match && { kind: 'fails', reason: `It is on screen at ${formatPoint(centre(match.box))}.` };
}

/**
 * A match that was not there before: one more than there were, or one in a new place that is no old line moved.
 * `typed` is the screen just before Enter. Text that still stands where it was typed has not appeared.
 */
export async function findNewText(
  view: View,
  before: Frame,
  query: TextQuery,
  typed = before,
): Promise<Match | undefined> {
  let now = await findText(view, query);
  if (now.length === 0) return undefined;
  const inField = typed === before ? undefined : await findNewText({ ...view, frame: typed }, before, query);
  if (inField) now = now.filter(({ box }) => !overlaps(box, inField.box));
  // An old match that the reader was unsure of must not pass for new once it reads clearly.
  const old = await findLookalikes({ ...view, frame: before }, query);
  const elsewhere = now.filter(({ box }) => !old.some((each) => overlaps(each.box, box)));
  if (now.length > old.length) return elsewhere[0] ?? now[0];
  const sameSizeAsOld = ({ lines: [line] }: Match): boolean =>
    old.some(({ lines: [was] }) => Math.abs(was!.width - line!.width) <= SAME_WIDTH_SHARE * line!.width);
  return elsewhere.find((seen) => !sameSizeAsOld(seen));
}
