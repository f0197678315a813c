import { grow, intersection, overlaps, type Region } from '../../core/geometry.ts';
import { type Frame } from '../../image/frame.ts';
import type { CheckOf } from '../../language/checks.ts';
import { mapTexts, SIDES, textsOf, type Query } from '../../language/target.ts';
import { BUILT_IN, variablesIn } from '../../language/variables.ts';
import { cutShort, type View } from '../../reader/reader.ts';
import { findNewText, isInUrl, outsideUrls, wasUncovered } from '../../scene/changes/appearance.ts';
import { changesBetween, isUnchangedAt, mayHoldText } from '../../scene/changes/effect.ts';
import { recognise } from '../../scene/targets/anchor.ts';
import {
  boundsFor,
  findLandmarks,
  isNarrowed,
  LANDMARKS,
  missingLandmark,
  type Match,
} from '../../scene/targets/narrow.ts';
import { doubtOfMiss, findLookalikes, findText, objectionToCount, showsText } from '../../scene/text/search.ts';
import type { Context } from '../context.ts';
import { perceiveEarly } from '../screen/perceive.ts';
import { fails, HOLDS, type Finding, type Poll, type Unmet } from '../screen/wait.ts';
import { recall, rememberReading } from '../step/anchors.ts';
import { closestTo } from '../step/not-found.ts';
import type { CheckSetting, CheckType, Pass } from './checker.ts';

const SHORT_TEXT_CHARACTERS = 4; // A shorter text can be as narrow as a spinner.
const URL_STILL_MS = 1000; // An app changes its address first, and draws the page afterwards.
const COUNT_STILL_MS = 500; // A list that is still filling gets its next row within this.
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
        // The last of several matches may be yet to come.
        const isEarly =
          pass &&
          query.count &&
          (setting.purpose === 'proof' ? poll.unlessAtRest(COUNT_STILL_MS) : poll.unlessStill(COUNT_STILL_MS));
        if (isEarly) return isEarly;
        if (!pass) return (await inPast(poll)) ?? (await miss(poll, query, setting));
        if (!typing || pass.warning || query.count) return unlessHasty(context, poll, pass);
        // Text that only stands where it was typed does not show that Enter or Save did anything.
        return {
          ...pass,
          heldIn: async (earlier) => !(await findNewText(poll, query, { before: earlier, typed: typing })),
        };
      },
      async explain(seen) {
        if (query.count) return { advice: await describeCount(seen, query) };
        if (query.is) return {};
        const [cut] = query.row ? await cutShort(seen, query.row) : [];
        if (cut)
          return {
            advice: `The "row" text is cut short to ${JSON.stringify(cut.text)}, which could be another row's. Name the row by what shows.`,
          };
        const landmarks = await findLandmarks(seen, query, 'exact');
        const key = LANDMARKS.find((each) => landmarks[each]?.length === 0);
        if (key)
          return {
            advice: `${missingLandmark(query, landmarks)} ${await closestTo(context, seen, query[key] as string)}`,
          };
        const isNarrow = textsOf(query).length > 1 || query.within || query.nth || query.exact;
        if (isNarrow && (await showsText(seen, { text: query.text })))
          return { advice: 'It is on screen, but not where or how the check says.' };
        return { advice: await closestTo(context, seen, query.text) };
      },
    };
  },
};

async function describeCount(view: View, query: Query): Promise<string> {
  const found = await findText(view, { ...query, count: undefined });
  const doubt = found.length === query.count ? await objectionToCount(view, query, found) : undefined;
  return doubt ? `There may be more. ${doubt.reason}` : `It counts ${found.length}.`;
}

/** A pass with a warning waits for a better one. */
function unlessHasty({ scope }: Context, poll: Poll, pass: Pass): Finding<Pass> {
  if (!pass.warning || poll.isLast) return pass;
  return scope.strict ? fails(pass.warning) : (poll.unlessStill(URL_STILL_MS) ?? pass);
}

/** What every pass of a text has. Where its pixels have not changed, nothing is read again. */
function passOf(view: View, query: Query, box: Region): Omit<Pass, 'heldIn'> {
  const around = isNarrowed(query) || query.count ? view.bounds : box;
  const standsIn = async (later: View): Promise<boolean> =>
    isUnchangedAt(around, view.frame, later.frame) || showsText(later, query);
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
        return { advice: query.is ? undefined : await closestTo(context, seen, query.text) };
      },
    };
  },
};

/** By its anchor's pixels, or else by reading. */
async function onScreen(context: Context, view: View, written: Query, query: Query): Promise<Pass | undefined> {
  const isPlain = !query.is && !query.count;
  const anchor = isPlain ? await recall(context, written) : undefined;
  // An anchor of the first release may hold a match that was merely the nearest.
  const isByPlace = query.nth ?? query.near ?? query.column ?? SIDES.find((side) => query[side]);
  const record = anchor?.sameValues && !isByPlace ? anchor.record : undefined;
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
  const isSteady = match.whole.includes('text') && !changesEveryRun && isPlain;
  const keep = isSteady ? () => rememberReading(context, written, anchor, view.frame, match, true) : undefined;
  return {
    ...passOf(view, query, match.box),
    keep,
    warning,
    heldIn: (frame) => wasCovered(match.box, frame) || wasThere({ ...view, frame }, query, match.box),
  };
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
