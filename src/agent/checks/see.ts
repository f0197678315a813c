import { grow, intersection, overlaps, sameSize, type Region } from '../../core/geometry.ts';
import type { CheckOf } from '../../language/checks.ts';
import { mapTexts, textsOf, type TextQuery } from '../../language/target.ts';
import { BUILT_IN, variablesIn } from '../../language/variables.ts';
import { findNewText, isInUrl, wasUncovered, outsideUrls } from '../../verify/appearance.ts';
import { mayHoldText, changesBetween } from '../../verify/effect.ts';
import { doubtOfMiss, findLookalikes, findText, showsText } from '../../verify/text-checks.ts';
import { crop, type Frame } from '../../vision/frame.ts';
import { recognise, type Match } from '../../vision/targets/anchor.ts';
import { boundsFor } from '../../vision/targets/narrow.ts';
import type { View } from '../../vision/text/reader.ts';
import type { Context } from '../context.ts';
import { perceiveEarly } from '../screen/perceive.ts';
import { fails, HOLDS, type Finding, type Poll, type Unmet } from '../screen/wait.ts';
import { recall, rememberReading } from '../step/anchors.ts';
import { closestTo } from '../step/target.ts';
import type { CheckSetting, CheckType, Pass } from './checker.ts';

const SHORT_TEXT_CHARACTERS = 4; // A shorter text can be as narrow as a spinner.
const URL_STILL_MS = 1000; // An app changes its address first, and draws the page afterwards.
const ONLY_IN_URL =
  'The text is only part of an address, so it may be no more than what was typed. Check a text of the page itself.';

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
        if (!pass) return (await inPast(poll)) ?? (await miss(poll, query, setting));
        if (!typing || pass.warning) return unlessHasty(context, poll, pass);
        // Text that only stands where it was typed does not show that Enter or Save did anything.
        return {
          ...pass,
          heldIn: async (earlier) => !(await findNewText(poll, query, { before: earlier, typed: typing })),
        };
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

/** A pass with a warning waits for a better one. */
function unlessHasty({ scope }: Context, poll: Poll, pass: Pass): Finding<Pass> {
  if (!pass.warning || poll.isLast) return pass;
  return scope.strict ? fails(pass.warning) : (poll.unlessStill(URL_STILL_MS) ?? pass);
}

/** What every pass of a text has. Where its pixels have not changed, nothing is read again. */
function passOf(view: View, query: TextQuery, box: Region): Omit<Pass, 'heldIn'> {
  const around = textsOf(query).length > 1 ? view.bounds : box;
  const standsIn = async (later: View): Promise<boolean> =>
    isUnchangedAt(around, view.frame, later.frame) || showsText(later, query);
  return { ...HOLDS, by: 'reader', box, standsIn };
}

/** With a margin, since a digit more makes another number. */
const isUnchangedAt = (box: Region, then: Frame, now: Frame): boolean =>
  sameSize(then, now) &&
  Buffer.compare(crop(then, grow(box, box.height, 0)).data, crop(now, grow(box, box.height, 0)).data) === 0;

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
        const before = (await frames.referenceFor(poll)) ?? (first ??= poll.frame);
        const past = { before, typed: frames.whileTyping(query.text), earlier: frames.earlierOnPage };
        const match = await findNewText(poll, query, past);
        if (!match) return (await inPast(poll)) ?? fails();
        const heldIn = async (earlier: Frame): Promise<boolean> =>
          earlier !== before && !(await findNewText(poll, query, { before: earlier }));
        const warning = (await isInUrl(poll, query, match.box)) ? ONLY_IN_URL : undefined;
        const pass = passOf(poll, query, match.box);
        // An old match elsewhere must not stand in for the new one.
        const standsIn: Pass['standsIn'] = async (later) =>
          isUnchangedAt(match.box, poll.frame, later.frame) || !!(await findNewText(later, query, past));
        return unlessHasty(context, poll, { ...pass, heldIn, warning, standsIn });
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
  // An anchor of the first release may hold a match that was merely the nearest.
  const record = anchor?.sameValues && !(query.nth ?? query.near ?? query.column) ? anchor.record : undefined;
  const wasCovered = (place: Region, before: Frame): boolean =>
    wasUncovered(view.frame, place, { before, earlier: context.attempt.frames.earlierOnPage });
  const byPixels = (frame: Frame): Region | undefined => record && recognise(frame, record, boundsFor(view, query))[0];
  const box = byPixels(view.frame);
  if (box) {
    const heldIn: Pass['heldIn'] = (frame, thorough) =>
      !!byPixels(frame) || wasCovered(box, frame) || (thorough && wasThere({ ...view, frame }, query, box));
    return { ...passOf(view, query, box), by: 'anchor', heldIn };
  }
  const [first] = await findText(view, query, { changedSince: context.attempt.frames.before?.action });
  if (!first) return undefined;
  const isUrl = await isInUrl(view, query, first.box);
  const match = (isUrl && (await outsideUrls(view, query, await findText(view, query)))) || first;
  const warning = isUrl && (await isInUrl(view, query, match.box)) ? ONLY_IN_URL : undefined;
  const changesEveryRun = textsOf(written).some((text) => variablesIn(text).some((name) => BUILT_IN.includes(name)));
  // The rest of a longer line may be different tomorrow, and its anchor with it.
  const isSteady = match.whole.includes('text') && !changesEveryRun;
  const keep = isSteady ? () => rememberReading(context, written, anchor, view.frame, match, true) : undefined;
  return {
    ...passOf(view, query, match.box),
    keep,
    warning,
    heldIn: (frame) => wasCovered(match.box, frame) || wasThere({ ...view, frame }, query, match.box),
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
): (view: Poll) => Promise<Pass | undefined> {
  let searchedUntil = 0;
  let searched: Frame | undefined;
  return async (view) => {
    for (const { frame, time, shownMs } of purpose === 'requirement' ? [] : attempt.frames.past(view, searchedUntil)) {
      const { lastBatch, action, flow = action } = attempt.frames.before!;
      const isWorthReading =
        !searched ||
        query.text.length < SHORT_TEXT_CHARACTERS ||
        mayHoldText(changesBetween(searched, frame), view.animations);
      if (!isWorthReading) {
        searchedUntil = time + shownMs;
        continue;
      }
      const then = { ...view, frame };
      const newSince = (before: Frame): Promise<Match | undefined> =>
        findNewText(then, query, { before, earlier: attempt.frames.earlierOnPage });
      const heldIn = async (earlier: Frame): Promise<boolean> => !(await newSince(earlier));
      const match = await newSince(lastBatch);
      if (match && !(await heldIn(flow)) && !(await isInUrl(then, query, match.box))) {
        const standsIn: Pass['standsIn'] = async (later) =>
          isUnchangedAt(match.box, frame, later.frame) || !!(await findNewText(later, query, { before: lastBatch }));
        return { ...passOf(then, query, match.box), shownAt: time, frame, heldIn, standsIn };
      }
      [searched, searchedUntil] = [frame, time + shownMs];
    }
    return undefined;
  };
}
