import { union } from '../../core/geometry.ts';
import { mapCheck, type CheckOf } from '../../language/checks.ts';
import type { View } from '../../reader/reader.ts';
import { compareOrder } from '../../scene/text/order.ts';
import { HOLDS } from '../screen/wait.ts';
import type { CheckType } from './checker.ts';

const COMPLETE_STILL_MS = 500; // A column that is still filling gets its next row within this.

const holdsIn = async (view: View, check: CheckOf<'order'>): Promise<boolean> =>
  (await compareOrder(view, check)).kind === 'holds';

export const order: CheckType<CheckOf<'order'>> = {
  recompute: holdsIn,
  failsByHistory: true,
  create(context, written) {
    const check = mapCheck(written, context.scope.variables.fill);
    return {
      async judge(poll) {
        const answer = await compareOrder(poll, check);
        if (answer.kind !== 'holds')
          return context.services.secrets.resemble(answer.reason) ? { kind: answer.kind } : answer;
        const isEarly = check.column !== undefined && poll.remainingStillness(COMPLETE_STILL_MS);
        return (
          isEarly || {
            ...HOLDS,
            by: 'reader',
            box: answer.boxes.reduce(union),
            heldIn: (frame) => holdsIn({ ...poll, frame }, check),
            standsIn: (later) => holdsIn(later, check),
          }
        );
      },
    };
  },
};
