import type { CheckOf } from '../../language/checks.ts';
import { mapTexts } from '../../language/target.ts';
import { browserError, fullnessOf, signOfLoading } from '../../verify/loading.ts';
import { objectionToAbsence, showsText } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { HOLDS, unknown, type Unmet } from '../screen/wait.ts';
import type { CheckType } from './checker.ts';

const STILL_MS = 500; // A message that is about to show usually does so within this.
const STILL_IF_SPARSE_MS = 1500; // A page with little on it may still be waiting for its data.

export const notSee: CheckType<CheckOf<'notSee'>> = {
  recompute: async (view, { query }) => !(await objectionToAbsence(view, query)),
  failsByHistory: true,
  create: ({ scope }, check, { hasContent }) => ({
    async judge(poll) {
      const query = mapTexts(check.query, scope.variables.fill);
      const objection = await objectionToAbsence(poll, query);
      if (objection) return objection;
      const showsNothing = (why: string, remedy = ''): Unmet =>
        unknown(`${why}, so the absence of a text shows nothing.${remedy}`);
      const loading = await signOfLoading(poll, poll.animations);
      if (loading) return showsNothing(`The screen is still loading (${loading})`);
      const error = hasContent ? undefined : await browserError(poll);
      if (error) return showsNothing(`The page says "${error}"`);
      const fullness = await fullnessOf(poll);
      if ((fullness === 'blank' || fullness === 'shell') && !hasContent)
        return showsNothing('The page is empty', ' If it should be, add a "see" to this step.');
      const heldIn = async (frame: Frame): Promise<boolean> => !(await showsText({ ...poll, frame }, query));
      return (
        poll.unlessStill(fullness === 'full' ? STILL_MS : STILL_IF_SPARSE_MS) ?? { ...HOLDS, by: 'reader', heldIn }
      );
    },
  }),
};
