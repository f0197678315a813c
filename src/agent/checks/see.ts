import { grow, intersection, overlaps, type Region } from '../../core/geometry.ts';
import type { CheckOf } from '../../language/checks.ts';
import { mapTexts, textsOf, type TextQuery } from '../../language/target.ts';
import { BUILT_IN, variablesIn } from '../../language/variables.ts';
import { doubtOfMiss, findLookalikes, findNewText, findText, showsText } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { recognise } from '../../vision/targets/anchor.ts';
import { boundsFor } from '../../vision/targets/narrow.ts';
import type { View } from '../../vision/text/reader.ts';
import type { Context } from '../context.ts';
import { perceiveEarly } from '../screen/perceive.ts';
import { fails, HOLDS, type Poll, type Unmet } from '../screen/wait.ts';
import { recall, rememberReading } from '../step/anchors.ts';
import { closestTo } from '../step/target.ts';
import type { CheckSetting, CheckType, Pass } from './checker.ts';

export const see: CheckType<CheckOf<'see'>> = {
  recompute: (view, { query }) => showsText(view, query),
  create(context, { query: written }, setting) {
    const { frames } = context.attempt;
    const query = mapTexts(written, context.scope.variables.fill);
    const inPast = pastSearch(context, query, setting);
    return {
      early: async () => perceiveEarly(context, await recall(context, written)),
      async judge(poll) {
        const pass = await onScreen(context, poll, written, query);
        const typing = frames.whileTyping(query.text);
        if (!pass || !typing) return pass ?? (await inPast(poll)) ?? (await miss(poll, query, setting));
        // Text that only stands where it was typed does not show that Enter or Save did anything.
        return { ...pass, heldIn: async (earlier) => !(await findNewText(poll, earlier, query, typing)) };
      },
      async explain(seen) {
        const isNarrow = textsOf(query).length > 1 || query.within || query.nth || query.exact;
        if (isNarrow && (await showsText(seen, { text: query.text })))
          return { advice: 'It is on screen, but not where or how the check says.' };
        return { advice: await closestTo(context, seen, query.text) };
      },
    };
  },
};

/** Telling "not there" from "not read" takes more reading, and matters only to a condition or a message. */
async function miss(poll: Poll, query: TextQuery, { purpose }: CheckSetting): Promise<Unmet> {
  const doubt = purpose === 'condition' || poll.isLast ? await doubtOfMiss(poll, query) : undefined;
  return doubt ?? fails();
}

export const appears: CheckType<CheckOf<'appears'>> = {
  recompute: (view, { query }) => showsText(view, query),
  failsByHistory: true,
  create(context, check, setting) {
    const { frames } = context.attempt;
    const query = mapTexts(check.query, context.scope.variables.fill);
    const inPast = pastSearch(context, query, setting);
    let first: Frame | undefined;
    return {
      async judge(poll) {
        const before = frames.referenceFor(poll.frame) ?? (first ??= poll.frame);
        const match = await findNewText(poll, before, query, frames.whileTyping(query.text));
        if (!match) return (await inPast(poll)) ?? fails();
        const heldIn = async (earlier: Frame): Promise<boolean> =>
          earlier !== before && !(await findNewText(poll, earlier, query));
        return { ...HOLDS, by: 'reader', box: match.box, heldIn };
      },
      async explain(seen) {
        if (await showsText(seen, query)) return { advice: 'It is on screen, but it was there before the action.' };
        return { advice: await closestTo(context, seen, query.text) };
      },
    };
  },
};

/** By its anchor's pixels, or else by reading. */
async function onScreen(context: Context, view: View, written: TextQuery, query: TextQuery): Promise<Pass | undefined> {
  const anchor = await recall(context, written);
  const record = anchor?.sameValues && query.nth === undefined ? anchor.record : undefined;
  const byPixels = (frame: Frame): Region | undefined => record && recognise(frame, record, boundsFor(view, query))[0];
  const box = byPixels(view.frame);
  if (box) {
    const heldIn: Pass['heldIn'] = (frame, thorough) =>
      !!byPixels(frame) || (thorough && wasThere({ ...view, frame }, query, box));
    return { ...HOLDS, by: 'anchor', box, heldIn };
  }
  const [match] = await findText(view, query, { changedSince: context.attempt.frames.before?.action });
  if (!match) return undefined;
  const changesEveryRun = textsOf(written).some((text) => variablesIn(text).some((name) => BUILT_IN.includes(name)));
  // The rest of a longer line may be different tomorrow, and its anchor with it.
  const isSteady = match.whole.includes('text') && !changesEveryRun;
  const keep = isSteady ? () => rememberReading(context, written, anchor, view.frame, match, true) : undefined;
  return {
    ...HOLDS,
    by: 'reader',
    box: match.box,
    keep,
    heldIn: (frame) => wasThere({ ...view, frame }, query, match.box),
  };
}

/** A match that the reader was unsure of then, in the same place, counts too. */
async function wasThere(earlier: View, query: TextQuery, box: Region): Promise<boolean> {
  const near = { ...earlier, bounds: intersection(earlier.bounds, grow(box, 4)) };
  const alike = textsOf(query).length > 1 ? [] : await findLookalikes(near, { text: query.text, exact: query.exact });
  return alike.some((each) => overlaps(each.box, box)) || showsText(earlier, query);
}

/** Searches the frames that came and went since the action, each once, for a match that the action brought. */
function pastSearch(
  { attempt }: Context,
  query: TextQuery,
  { purpose }: CheckSetting,
): (view: View) => Promise<Pass | undefined> {
  let searchedUntil = 0;
  return async (view) => {
    for (const { frame, time, shownMs } of purpose === 'requirement' ? [] : attempt.frames.past(searchedUntil)) {
      const { lastBatch, action, flow = action } = attempt.frames.before!;
      const heldIn = async (earlier: Frame): Promise<boolean> =>
        !(await findNewText({ ...view, frame }, earlier, query));
      if (!(await heldIn(lastBatch)) && !(await heldIn(flow)))
        return { ...HOLDS, by: 'reader', shownAt: time, frame, heldIn };
      searchedUntil = time + shownMs;
    }
    return undefined;
  };
}
