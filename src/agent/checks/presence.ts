import { grow, intersection, overlaps, type Region } from '../../core/geometry.ts';
import { mapTexts, textsOf, type TextQuery } from '../../language/step.ts';
import { BUILT_IN, variablesIn } from '../../language/variables.ts';
import { newSighting, sightingsOf, tracesOf } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { recognise, type Seen } from '../../vision/targets/anchor.ts';
import { boundsFor, type View } from '../../vision/targets/narrow.ts';
import { recall, rememberReading } from '../anchors.ts';
import type { Context, StepContext } from '../context.ts';
import { glimpse } from '../hurry.ts';
import { closestTo } from '../targets.ts';
import { miss } from '../wait.ts';
import type { Pass, Watcher } from './watcher.ts';

export function watchSee(context: StepContext, written: TextQuery): Watcher {
  const watcher = watchText(context, written);
  return {
    ...watcher,
    glimpse: async () => glimpse(context, await recall(context, written)),
    async judge(look) {
      const finding = await watcher.judge(look);
      const query = mapTexts(written, context.scope.fill);
      const echo = context.attempt.echoOf(query.text);
      if (finding.kind !== 'hit' || finding.shownAt !== undefined || !echo) return finding;
      // Text that only stands where it was typed does not show that Enter or Save did anything.
      return { ...finding, heldIn: async (earlier) => !(await newSighting(look, earlier, query, echo)) };
    },
  };
}

function watchText(context: Context, written: TextQuery): Watcher {
  const query = mapTexts(written, context.scope.fill);
  const changesEveryRun = textsOf(written)
    .flatMap(variablesIn)
    .some((name) => BUILT_IN.includes(name));
  const inPast = pastSearch(context, query);
  return {
    async judge(look) {
      const anchor = await recall(context, written);
      const sighting = anchor?.sameValues && query.nth === undefined ? anchor.sighting : undefined;
      const byPixels = (frame: Frame): Region | undefined =>
        sighting && recognise(frame, sighting, boundsFor(look, query))[0];
      const box = byPixels(look.frame);
      if (box)
        return {
          kind: 'hit',
          by: 'anchor',
          box,
          heldIn: async (earlier, thorough) =>
            !!byPixels(earlier) || (thorough && wasThere({ ...look, frame: earlier }, query, box)),
        };

      const [seen] = await sightingsOf(look, query, { changedSince: context.attempt.moment?.before });
      if (!seen) return (await inPast(look)) ?? miss();
      // The rest of a longer line may be different tomorrow, and its anchor with it.
      const keep =
        seen.whole.includes('text') && !changesEveryRun
          ? () => rememberReading(context, written, anchor, look.frame, seen)
          : undefined;
      return {
        kind: 'hit',
        by: 'reader',
        box: seen.box,
        heldIn: (earlier) => wasThere({ ...look, frame: earlier }, query, seen.box),
        keep,
      };
    },
    async explain(sight) {
      const elsewhere =
        textsOf(query).length > 1 || query.within || query.nth || query.exact
          ? await sightingsOf(sight, { text: query.text }, {})
          : [];
      return {
        advice:
          elsewhere.length > 0
            ? 'It is on screen, but not where or how the check says.'
            : await closestTo(context, sight, query.text),
      };
    },
  };
}

export function watchAppears(context: Context, written: TextQuery): Watcher {
  const query = mapTexts(written, context.scope.fill);
  const inPast = pastSearch(context, query);
  let first: Frame | undefined;
  return {
    async judge(look) {
      const before = context.attempt.frameBefore(look.frame) ?? (first ??= look.frame);
      const seen = await newSighting(look, before, query, context.attempt.echoOf(query.text));
      if (!seen) return (await inPast(look)) ?? miss();
      return {
        kind: 'hit',
        by: 'reader',
        box: seen.box,
        heldIn: async (earlier) => earlier !== before && !(await newSighting(look, earlier, query)),
      };
    },
    async explain(sight) {
      const old = (await sightingsOf(sight, query, {})).length > 0;
      return {
        advice: old
          ? 'It is on screen, but it was there before the action.'
          : await closestTo(context, sight, query.text),
      };
    },
  };
}

/** A match that the reader was unsure of then, in the same place, counts too. */
async function wasThere(earlier: View, query: TextQuery, box: Region): Promise<boolean> {
  const traces = await tracesOf(
    { ...earlier, bounds: intersection(earlier.bounds, grow(box, 4)) },
    { text: query.text, exact: query.exact },
  );
  const isNarrowedByText = textsOf(query).length > 1;
  return (
    (!isNarrowedByText && traces.some((trace) => overlaps(trace.box, box))) ||
    (await sightingsOf(earlier, query, {})).length > 0
  );
}

/** Searches the frames that came and went since the action, each once, for a match that the action brought. */
function pastSearch({ attempt, presentOnly }: Context, query: TextQuery): (view: View) => Promise<Pass | undefined> {
  let searchedUntil = 0;
  return async (view) => {
    const { moment } = attempt;
    for (const { frame, time, shownMs } of presentOnly ? [] : attempt.pastFrames(searchedUntil)) {
      const past = { ...view, frame };
      const isNew = async (earlier: Frame): Promise<Seen | undefined> => newSighting(past, earlier, query);
      if ((await isNew(moment!.justBefore)) && (await isNew(moment!.flowStart ?? moment!.before)))
        return { kind: 'hit', by: 'reader', shownAt: time, frame, heldIn: async (earlier) => !(await isNew(earlier)) };
      searchedUntil = time + shownMs;
    }
    return undefined;
  };
}
