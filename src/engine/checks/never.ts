import { type CheckOf } from '../../language/checks.ts';
import { mapTexts } from '../../language/target.ts';
import { objectionToAbsence } from '../../scene/text/search.ts';
import { HOLDS } from '../screen/wait.ts';
import type { CheckType } from './checker.ts';
import { unlessWorking } from './not-see.ts';

/** The frames up to the step's other checks are the business of watch/never.ts. This is about the last one. */
export const never: CheckType<CheckOf<'never'>> = {
  create: ({ scope }, check, setting) => ({
    async judge(poll) {
      const query = mapTexts(check.query, scope.variables.fill);
      const objection = (await objectionToAbsence(poll, query)) ?? (await unlessWorking(poll, setting));
      return objection ?? { ...HOLDS, by: 'reader', heldIn: () => true };
    },
  }),
};
