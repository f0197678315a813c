import { DeskhandError } from '../../core/errors.ts';
import { describeStep } from '../../language/step-text.ts';
import { mapTexts, type Check, type Step } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import { browserError, fullnessOf, signOfLoading } from '../../verify/loading.ts';
import { presenceOf, type Presence } from '../../verify/naming.ts';
import { isDenial } from '../../verify/second-opinion.ts';
import { LANDMARKS } from '../../vision/targets/narrow.ts';
import type { Context, StepContext } from '../context.ts';
import { contextForStep, runStep } from '../steps.ts';
import { miss, waitFor, type Look } from '../wait.ts';
import { StepChecks } from './step-checks.ts';

const STILL_MS = 600;

/** Runs the last step of a workflow's `exists`, and says whether its checks hold. It rejects on any doubt. */
export async function isAlreadyThere(outer: Context, step: Step): Promise<boolean> {
  if (step.action) await runStep(outer, { ...step, checks: [] });
  const typed = [...outer.attempt.typedEarlier, ...outer.attempt.typed];
  return outer.attempt.trace.step(
    { text: describeStep({ checks: step.checks }), position: step.position },
    async (record) => {
      const context = { ...(await contextForStep(outer, step, record)), presentOnly: true };
      const answer = await waitFor<{ kind: 'hit'; holds: boolean }>(context, context.timeoutMs, async (look) => {
        const unsettled = look.unlessStill(STILL_MS);
        if (unsettled) return unsettled;
        const unready = (await signOfLoading(look, look.animations)) ?? (await browserError(look));
        if (unready) return miss(`The app is not ready: ${unready}.`);
        if (['blank', 'shell'].includes(await fullnessOf(look))) return miss('The page is empty.');
        let holds = true;
        for (const check of step.checks) {
          const presence = await judged(context, look, check, typed);
          if (presence.kind === 'doubt') return miss(presence.reason);
          holds &&= presence.kind === 'present';
        }
        // The results may have come while the reader was busy.
        const hasMoved = context.desktop.screen.quietSince > look.time - STILL_MS;
        if (holds || !hasMoved) return { kind: 'hit', holds };
        return look.isLast ? miss('The screen does not stay still.') : { kind: 'unsettled', ms: STILL_MS };
      });
      if (answer.kind === 'hit') return answer.holds;
      throw new DeskhandError('CHECK_FAILED', `There is no telling whether it exists. ${answer.reason ?? ''}`.trim());
    },
  );
}

async function judged(context: StepContext, look: Look, check: Check, typed: string[]): Promise<Presence> {
  if (check.kind !== 'see' && check.kind !== 'appears') {
    const unmet = await new StepChecks(context, [check]).firstUnmet(0);
    if (!unmet) return { kind: 'present' };
    return check.kind !== 'expect' || isDenial(unmet) ? { kind: 'absent' } : { kind: 'doubt', reason: unmet };
  }
  const pieces = context.scope.pieces(check.query.text.trim());
  const ends = { start: pieces[0]?.kind === 'value', end: pieces.at(-1)?.kind === 'value' };
  const query = mapTexts(check.query, context.scope.fill);
  // Nor may a row of "Acme Corp" pass for the row of "Acme".
  for (const key of LANDMARKS) {
    const written = check.query[key];
    if (typeof written !== 'string' || variablesIn(written).length === 0) continue;
    const landmark = await judged(context, look, { kind: 'see', query: { text: written } }, typed);
    if (landmark.kind !== 'present') return landmark;
  }
  const wasTyped = typed.some((text) => text.includes(query.text));
  return presenceOf(
    look,
    query,
    ends,
    wasTyped || pieces.every(({ kind }) => kind === 'value')
      ? { wasTyped, clicked: context.attempt.touched }
      : undefined,
  );
}
