import { centre, formatPoint, overlaps } from '../core/geometry.ts';
import type { TextQuery } from '../language/step.ts';
import type { Frame } from '../vision/frame.ts';
import type { TextMatch } from '../vision/text/reader.ts';
import { seenAround } from '../vision/targets/locate.ts';
import {
  boundsFor,
  findLandmarks,
  isNarrowed,
  missingLandmark,
  narrow,
  pickNth,
  type View,
} from '../vision/targets/narrow.ts';
import type { Seen } from '../vision/targets/anchor.ts';

/** Where `query` is on screen, with every letter and digit exact. `any` stops at the first, and looks first at what is new. */
export async function sightingsOf(view: View, query: TextQuery, any?: { changedSince?: Frame }): Promise<Seen[]> {
  const landmarks = await findLandmarks(view, query, 'exact');
  if (missingLandmark(query, landmarks)) return [];
  const counts = (match: { whole: boolean }): boolean => match.whole || !query.exact;
  const enough = any && !isNarrowed(query) ? (found: { whole: boolean }[]) => found.some(counts) : undefined;
  const search = {
    strictness: 'exact',
    within: boundsFor(view, query),
    enough,
    changedSince: any?.changedSince,
  } as const;
  const matches = (await view.reader.find(view.frame, query.text, search, view.progress)).filter(counts);
  const around = seenAround(landmarks);
  return pickNth(narrow(view.frame, matches, landmarks), query.nth).map(({ box, lines, whole }) => {
    return { box, lines: [...lines, ...around.lines], whole: whole ? ['text', ...around.whole] : around.whole };
  });
}

/** Where something that could be `query` is: in faint text too, in any letter case, on the word of a single look. */
export async function tracesOf(view: View, query: TextQuery): Promise<TextMatch[]> {
  const landmarks = await findLandmarks(view, query, 'label');
  const traces: TextMatch[] = [];
  for (const sensitivity of ['normal', 'faint'] as const) {
    const search = { strictness: 'lookalike', sensitivity, within: boundsFor(view, query) } as const;
    const matches = (await view.reader.find(view.frame, query.text, search, view.progress)).filter(
      (match) => match.whole || !query.exact,
    );
    traces.push(...pickNth(narrow(view.frame, matches, landmarks), query.nth));
    if (traces.length > 0) break;
  }
  return traces;
}

/** Why `query` cannot be said to be absent, or undefined if it is. */
export async function doubtOfAbsence(view: View, query: TextQuery): Promise<string | undefined> {
  const missing = missingLandmark(query, await findLandmarks(view, query, 'label'));
  if (missing) return `${missing} So there is no telling what stands by it.`;
  const [trace] = await tracesOf(view, query);
  return trace && `It is on screen at ${formatPoint(centre(trace.box))}.`;
}

/**
 * A match that was not there before: one more than there were, or one in a new place that is no old line moved.
 * `typed` is the screen just before Enter. Text that still stands where it was typed has not appeared.
 */
export async function newSighting(
  view: View,
  before: Frame,
  query: TextQuery,
  typed = before,
): Promise<Seen | undefined> {
  let now = await sightingsOf(view, query);
  if (now.length === 0) return undefined;
  const inField = typed === before ? undefined : await newSighting({ ...view, frame: typed }, before, query);
  if (inField) now = now.filter(({ box }) => !overlaps(box, inField.box));
  // An old match that the reader was unsure of must not pass for new once it reads clearly.
  const old = await tracesOf({ ...view, frame: before }, query);
  const elsewhere = now.filter(({ box }) => !old.some((each) => overlaps(each.box, box)));
  if (now.length > old.length) return elsewhere[0] ?? now[0];
  const sameSizeAsOld = ({ lines: [line] }: Seen): boolean =>
    old.some(({ lines: [was] }) => Math.abs(was!.width - line!.width) <= 0.15 * line!.width);
  return elsewhere.find((seen) => !sameSizeAsOld(seen));
}
