import { overlaps } from '../../core/geometry.ts';
import { mapCheck, type CheckOf, type StateKind } from '../../language/checks.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { INPUTS, TOGGLES } from '../../scene/controls/control.ts';
import { locateNamed } from '../../scene/targets/locate.ts';
import { describeAmbiguity, type Found, type Location } from '../../scene/targets/location.ts';
import { HOLDS, unknown } from '../screen/wait.ts';
import { recall } from '../step/anchors.ts';
import { adviceFor } from '../step/not-found.ts';
import type { CheckType } from './checker.ts';
import { compareState, compareValue, type ControlAnswer } from './control-state.ts';
import { PlaceholderProbe } from './placeholder.ts';

type ControlCheck = CheckOf<StateKind | 'value'>;

/** A check of a control's state or value. */
export const ofControl: CheckType<ControlCheck> = {
  create(context, written) {
    const check = mapCheck(written, context.scope.variables.fill);
    const roles =
      check.kind === 'value' ? INPUTS : check.kind === 'checked' || check.kind === 'unchecked' ? TOGGLES : undefined;
    const find = async (view: View): Promise<Location> =>
      locateNamed(view, check.target, await recall(context, written.target), roles);
    const verdictOn = async (view: View, found: Found): Promise<ControlAnswer> =>
      check.kind === 'value' ? compareValue(view, found, check.is) : compareState(view, found, check.kind);
    const answerOn = async (view: View): Promise<ControlAnswer['kind'] | 'missing'> => {
      const found = await find(view);
      return found.kind === 'found'
        ? (await verdictOn(view, found)).kind
        : found.kind === 'missing'
          ? 'missing'
          : 'unknown';
    };
    const probe = check.kind === 'value' && !check.is.trim() ? new PlaceholderProbe(context) : undefined;
    return {
      async judge(poll) {
        const found = await find(poll);
        if (found.kind === 'ambiguous') return unknown(describeAmbiguity(found.points));
        if (found.kind !== 'found')
          return unknown(found.reason ?? 'Its target is not on screen, and a check never scrolls.');
        if (found.isCutShort) return unknown('The text of its target is cut short, so it may be another.');
        const answer = await verdictOn(poll, found);
        const verdict = probe && 'pale' in answer ? await probe.judge(poll, answer) : answer;
        if (verdict.kind === 'unsettled') return verdict;
        if (verdict.kind !== 'holds')
          return context.services.secrets.resemble(verdict.reason ?? '')
            ? { kind: verdict.kind, reason: 'It holds something else.' }
            : verdict;
        return {
          ...HOLDS,
          by: 'reader',
          box: found.box,
          heldIn: async (frame) => ['holds', 'unknown'].includes(await answerOn({ ...poll, frame })),
          async standsIn(later) {
            const changes = changesBetween(poll.frame, later.frame);
            const places = [found.box, ...(found.texts ?? [])];
            if (!changes.some((change) => places.some((place) => overlaps(change, place)))) return true;
            // A placeholder that has been told from a value stays in doubt to a look alone.
            return ['holds', answer.kind].includes(await answerOn(later));
          },
        };
      },
      async explain(seen) {
        const found = await find(seen);
        return {
          advice: found.kind === 'found' ? undefined : await adviceFor(context, seen, check.target, found, roles),
        };
      },
    };
  },
};
