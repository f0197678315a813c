import { mapAssertion } from '../../language/assertion.ts';
import type { CheckOf } from '../../language/checks.ts';
import { fails, HOLDS } from '../screen/wait.ts';
import { objectionTo } from './assertions.ts';
import type { CheckType } from './checker.ts';

export const assert: CheckType<CheckOf<'assert'>> = {
  create: ({ scope }, { assertion }) => ({
    isFinal: true,
    judge() {
      const objection = objectionTo(mapAssertion(assertion, scope.variables.fill));
      return objection ? fails(objection) : { ...HOLDS, by: 'value', heldIn: () => true };
    },
  }),
};
