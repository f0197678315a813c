import { grow, intersection, overlaps, type Region } from '../../core/geometry.ts';
import { type Frame } from '../../image/frame.ts';
import type { CheckOf } from '../../language/checks.ts';
import { mapTexts, type Query } from '../../language/target.ts';
import { type View } from '../../reader/reader.ts';
import { findNewText, isInUrl, outsideUrls } from '../../scene/changes/appearance.ts';
import { changesBetween, isUnchangedAt, mayHoldText } from '../../scene/changes/effect.ts';
import { entriesOf } from '../../scene/changes/entries.ts';
import { MAY_HAVE_BEEN_COVERED, wasUncovered } from '../../scene/changes/uncovered.ts';
import { isNarrowed, type Match } from '../../scene/targets/narrow.ts';
import { doubtOfMiss, findLookalikes, findText, showsText } from '../../scene/text/search.ts';
import type { Context } from '../context.ts';
import { fails, HOLDS, type Finding, type Poll, type Unmet } from '../screen/wait.ts';
import type { CheckSetting, CheckType, Pass } from './checker.ts';
import { adviceOnText } from './text-advice.ts';

const SHORT_TEXT_CHARACTERS = 4; // A shorter text can be as narrow as a spinner.
const URL_STILL_MS = 1000; // An app changes its address first, and draws the page afterwards.
const COUNT_STILL_MS = 500; // A list that is still filling gets its next row within this.
const UNCHANGED_STILL_MS = 500; // An app that is about to change a text usually does so within this.
const ONLY_IN_URL =
  'The text is only part of an address, so it may be no more than what was typed. Check a text of the page itself.';

export const see: CheckType<CheckOf<'see'>> = {
  recompute: (view, { query }) => showsText(view, query),
  create(context, { query: written }, setting) {
    const { frames } = context.attempt;
    const query = mapTexts(written, context.scope.variables.fill);
    const inPast = pastSearch(context, query, setting);
    return {
      async judge(poll) {
        const pass = await onScreen(context, poll, query);
        const typing = frames.whileTyping(query.text);
        // The last of several matches may be yet to come.
        const isEarly = pass && query.count && poll.remainingStillness(COUNT_STILL_MS);
        if (isEarly) return isEarly;
        if (!pass) return (await inPast(poll)) ?? (await miss(poll, query, setting));
        if (!typing || pass.warning || query.count) return unlessHasty(context, poll, pass);
        // Text that only stands where it was typed does not show that Enter or Save did anything.
        return {
          ...pass,
          heldIn: async (earlier) => !(await findNewText(poll, query, { ...frames.pastOf(earlier), typed: typing })),
        };
      },
      explain: async (seen) => ({ advice: await adviceOnText(context, seen, 'see', query) }),
    };
  },
};

/** It was there before the action, and still is. */
export const still: CheckType<CheckOf<'still'>> = {
  recompute: (view, { query }) => showsText(view, query),
  failsByHistory: true,
  create(context, check, setting) {
    const query = mapTexts(check.query, context.scope.variables.fill);
    let isNew = false;
    return {
      async judge(poll) {
        isNew = false;
        const pass = await onScreen(context, poll, query);
        if (!pass) return miss(poll, query, setting);
        const { flow, action } = context.attempt.frames.before ?? {};
        const before = flow ?? action;
        const wasShown = !before || (await showsText({ ...poll, frame: before }, query));
        isNew =
          !wasShown && (await wasUncovered(poll, query, pass.box!, context.attempt.frames.pastOf(before))) !== 'yes';
        if (isNew)
          return fails('It is on screen, but was not seen there before the action. For a text that is new, use "see".');
        return poll.remainingStillness(UNCHANGED_STILL_MS) ?? unlessHasty(context, poll, pass);
      },
      explain: async (seen) => (isNew ? {} : { advice: await adviceOnText(context, seen, 'still', query) }),
    };
  },
};

/** A pass with a warning waits for a better one. */
function unlessHasty({ scope }: Context, poll: Poll, pass: Pass): Finding<Pass> {
  if (!pass.warning || poll.isLast) return pass;
  return scope.strict ? fails(pass.warning) : (poll.remainingStillness(URL_STILL_MS) ?? pass);
}

/** What every pass of a text has. Where its pixels have not changed, nothing is read again. */
function passOf(view: View, query: Query, { box, lines }: Match): Omit<Pass, 'heldIn'> {
  const places = query.count || query.nth ? [view.bounds] : isNarrowed(query) ? lines : [box];
  const standsIn = async (later: View): Promise<boolean> =>
    places.every((place) => isUnchangedAt(place, view.frame, later.frame)) || showsText(later, query);
  return { ...HOLDS, by: 'reader', box, standsIn };
}

/** Telling "not there" from "not read" takes more reading, and matters only to a condition or a message. */
async function miss(poll: Poll, query: Query, { purpose }: CheckSetting): Promise<Unmet> {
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
        const past = { ...frames.pastOf(before), typed: frames.whileTyping(query.text) };
        const match = await findNewText(poll, query, past);
        if (!match) return (await inPast(poll)) ?? fails();
        const heldIn = async (earlier: Frame): Promise<boolean> =>
          earlier !== before && !(await findNewText(poll, query, { before: earlier, entered: past.entered }));
        const warning = (await isInUrl(poll, query, match.box)) ? ONLY_IN_URL : undefined;
        const pass = passOf(poll, query, match);
        // An old match elsewhere must not stand in for the new one.
        const standsIn: Pass['standsIn'] = async (later) =>
          isUnchangedAt(match.box, poll.frame, later.frame) || !!(await findNewText(later, query, past));
        return unlessHasty(context, poll, { ...pass, heldIn, warning, standsIn });
      },
      async explain(seen) {
        const [match] = await findText(seen, query);
        if (!match) return { advice: await adviceOnText(context, seen, 'appears', query) };
        const before = await frames.referenceFor(seen);
        const isUnknown = before && (await wasUncovered(seen, query, match.box, frames.pastOf(before))) === 'unknown';
        return { advice: isUnknown ? MAY_HAVE_BEEN_COVERED : 'It is on screen, but it was there before the action.' };
      },
    };
  },
};

async function onScreen({ attempt }: Context, view: View, query: Query): Promise<Pass | undefined> {
  const [first] = await findText(view, query);
  if (!first) return undefined;
  const isUrl = await isInUrl(view, query, first.box);
  const match = (isUrl && (await outsideUrls(view, query, await findText(view, query)))) || first;
  const warning = isUrl && (await isInUrl(view, query, match.box)) ? ONLY_IN_URL : undefined;
  let doubt: string | undefined;
  const heldIn = async (frame: Frame): Promise<boolean> => {
    const past = attempt.frames.pastOf(frame);
    const then = { ...view, frame };
    if (await wasThere(then, query, match.box)) {
      const entries = query.count ? [] : await entriesOf(then, query, past.entered);
      const wasOnlyEntered = entries.length > 0 && entries.length === (await findText(then, query)).length;
      return !wasOnlyEntered || !(await findNewText(view, query, past));
    }
    const uncovered = await wasUncovered(view, query, match.box, past);
    if (uncovered === 'unknown') doubt = MAY_HAVE_BEEN_COVERED;
    // Another match may be new although this one is not.
    return uncovered !== 'no' && !(await findNewText(view, query, past));
  };
  return { ...passOf(view, query, match), warning, heldIn, doubtOfChange: () => doubt };
}

/** A match that the reader was unsure of then, in the same place, counts too. */
async function wasThere(earlier: View, query: Query, box: Region): Promise<boolean> {
  const near = { ...earlier, bounds: intersection(earlier.bounds, grow(box, 4)) };
  const alike =
    isNarrowed(query) || query.count
      ? []
      : await findLookalikes(near, { text: query.text, is: query.is, exact: query.exact });
  return alike.some((each) => overlaps(each.box, box)) || showsText(earlier, query);
}

/** Searches the frames that came and went since the action, each once, for a match that the action brought. */
function pastSearch(
  { attempt }: Context,
  query: Query,
  { purpose }: CheckSetting,
): (view: Poll) => Promise<Pass | undefined> {
  let searchedUntil = 0;
  let searched: Frame | undefined;
  return async (view) => {
    for (const { frame, time, shownMs } of purpose === 'requirement' || query.count
      ? []
      : attempt.frames.past(view, searchedUntil)) {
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
        findNewText(then, query, attempt.frames.pastOf(before));
      const heldIn = async (earlier: Frame): Promise<boolean> => !(await newSince(earlier));
      const match = await newSince(lastBatch);
      if (match && !(await heldIn(flow)) && !(await isInUrl(then, query, match.box))) {
        const standsIn: Pass['standsIn'] = async (later) =>
          isUnchangedAt(match.box, frame, later.frame) || !!(await findNewText(later, query, { before: lastBatch }));
        return { ...passOf(then, query, match), shownAt: time, frame, heldIn, standsIn };
      }
      searched = frame;
      searchedUntil = time + shownMs;
    }
    return undefined;
  };
}
