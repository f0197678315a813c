import { grow, sameSize } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import type { CheckOf } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import { mapTexts, type TextQuery } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { isCoveredIn } from '../../scene/changes/overlay.ts';
import { judgeRemoval, type Sighting } from '../../scene/changes/removal.ts';
import { errorOfPage } from '../../scene/page/error-page.ts';
import { fullnessOf, signOfLoading } from '../../scene/page/loading.ts';
import { findLookalikes, objectionToAbsence, showsText } from '../../scene/text/search.ts';
import type { Context } from '../context.ts';
import { isNewPage } from '../proof/reducer.ts';
import { HOLDS, unknown, type Poll, type Unmet } from '../screen/wait.ts';
import type { CheckSetting, CheckType } from './checker.ts';
import { adviceOnLandmarks } from './text-advice.ts';

const STILL_MS = 500; // A message that is about to show usually does so within this.
const STILL_IF_SPARSE_MS = 1500; // A page with little on it may still be waiting for its data.
const STILL_IF_EMPTIED_MS = 3000; // A list that has lost its other rows too may be about to be loaded again.
const DIMMED_SHARE = 0.6; // Of a text's contrast, which a backdrop leaves it at most.
const NEVER_THERE =
  'The text was not there before the action either, so this proves nothing. To watch for a message, use "never".';

export const notSee: CheckType<CheckOf<'notSee'>> = {
  recompute: async (view, { query }) => !(await objectionToAbsence(view, query)),
  failsByHistory: true,
  create(context, check, setting) {
    const query = mapTexts(check.query, context.scope.variables.fill);
    let stood: Promise<Sighting | undefined> | undefined;
    return {
      async judge(poll) {
        const objection = (await objectionToAbsence(poll, query)) ?? (await unlessWorking(poll, setting));
        if (objection) return objection;
        const fullness = await fullnessOf(poll);
        const isProof = setting.purpose === 'proof' && !!context.attempt.proof.action;
        const isEmpty =
          fullness === 'blank' || (fullness === 'shell' && !(isProof && (await stoodInShell(context, poll, query))));
        if (isEmpty && !setting.hasContent)
          return showsNothing('The page is empty', ' If it should be, add a "see" to this step.');
        const sighting = isProof ? await (stood ??= lastSighting(context, poll, query)) : undefined;
        const { frames, proof } = context.attempt;
        const removal =
          sighting &&
          (await judgeRemoval(poll, sighting, {
            earlier: frames.earlier,
            typed: frames.typed,
            hasContent: setting.hasContent,
            isNewPage: isNewPage(proof),
          }));
        if (removal?.kind === 'unknown') {
          const reason = context.services.secrets.resemble(removal.reason)
            ? 'Its place shows something else'
            : removal.reason;
          return {
            ...showsNothing(reason, removal.needsSee && ' If it should, add a "see" for that.'),
            region: removal.region,
          };
        }
        const heldIn = async (frame: Frame): Promise<boolean> =>
          !(await showsText({ ...poll, frame }, query)) &&
          !sighting?.places.some((place) => isCoveredIn(frame, sighting.frame, place));
        const standsIn = async (later: View): Promise<boolean> =>
          changesBetween(poll.frame, later.frame).length === 0 || (await findLookalikes(later, query)).length === 0;
        // A page that was just opened has no "before", so what it lacks is news.
        const isNeverThere = isProof && !sighting && !isNewPage(proof);
        const warning = isNeverThere
          ? `${NEVER_THERE}\nWrite: ${describeCheck({ kind: 'never', query: check.query })}`
          : undefined;
        const stillMs =
          removal?.kind === 'emptied' ? STILL_IF_EMPTIED_MS : fullness === 'full' ? STILL_MS : STILL_IF_SPARSE_MS;
        return poll.remainingStillness(stillMs) ?? { ...HOLDS, by: 'reader', heldIn, standsIn, warning };
      },
      explain: async (seen) => ({ advice: await adviceOnLandmarks(context, seen, 'notSee', query) }),
    };
  },
};

const showsNothing = (why: string, remedy = ''): Unmet =>
  unknown(`${why}, so the absence of a text shows nothing.${remedy}`);

/** An error page counts only if the step looks for what it says. */
export async function unlessWorking(poll: Poll, { sought }: Pick<CheckSetting, 'sought'>): Promise<Unmet | undefined> {
  const loading = await signOfLoading(poll, poll.animations);
  if (loading) return showsNothing(`The screen is still loading (${loading})`);
  const error = await errorOfPage(poll);
  const isMeant = sought.some((text) => error?.includes(text) || text.includes(error ?? '\0'));
  return error && !isMeant
    ? showsNothing(`The page says "${error}"`, ' If it should, add a "see" for that.')
    : undefined;
}

/** Whether the test acted on this page while it showed the text around an empty middle, as an editor does. */
async function stoodInShell({ attempt }: Context, view: View, query: TextQuery): Promise<boolean> {
  for (const frame of attempt.frames.earlierOnPage)
    if ((await fullnessOf({ ...view, frame })) === 'shell' && (await showsText({ ...view, frame }, query))) return true;
  return false;
}

/** Where the text stood before the action, or before a dialog or another page came in between. */
async function lastSighting({ attempt }: Context, view: View, query: TextQuery): Promise<Sighting | undefined> {
  const { action, flow } = attempt.frames.before!;
  const frames = [...new Set([action, flow ?? action, ...attempt.frames.earlier])];
  // What was on screen before the test opened its first page was left by another test.
  for (const frame of isNewPage(attempt.proof) ? frames.slice(0, -1) : frames) {
    const places = (await findLookalikes({ ...view, frame }, query)).map(({ box }) => box);
    if (places.length > 0) return undimmed(view, query, { frame, places }, attempt.frames.earlierOnPage);
  }
  // It may have come with the action, as a notice of progress does.
  const seen = attempt.results.findLast(({ text }) => text === query.text);
  return seen?.box && { frame: seen.frame, places: [seen.box] };
}

/** The same places before a backdrop dimmed them. When it lifts, everything changes, and a new cover would not stand out. */
async function undimmed(
  view: View,
  query: TextQuery,
  sighting: Sighting,
  earlier: readonly Frame[],
): Promise<Sighting> {
  for (const frame of earlier.filter((each) => sameSize(each, sighting.frame)))
    for (const place of sighting.places) {
      const isDimmed = inkOf(sighting.frame, place).contrast < DIMMED_SHARE * inkOf(frame, place).contrast;
      const there = { ...view, frame, bounds: grow(place, place.height) };
      const found = isDimmed ? await findLookalikes(there, { text: query.text, exact: query.exact }) : [];
      if (found.length > 0) return { frame, places: found.map(({ box }) => box) };
    }
  return sighting;
}
