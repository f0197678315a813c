import { DeskhandError } from '../../core/errors.ts';
import type { Check } from '../../language/checks.ts';
import type { Step } from '../../language/step.ts';
import { mapTexts } from '../../language/target.ts';
import { variablesIn } from '../../language/variables.ts';
import { errorOfPage } from '../../scene/page/error-page.ts';
import { fullnessOf, signOfLoading } from '../../scene/page/loading.ts';
import { LANDMARKS } from '../../scene/targets/narrow.ts';
import { presenceOf } from '../../scene/text/existence.ts';
import type { Context, Scope } from '../context.ts';
import { HOLDS, unknown, waitFor, type Holds, type Poll, type Unmet } from '../screen/wait.ts';
import { StepChecks } from './checks.ts';
import { inStep, runStep } from './run.ts';

const STILL_MS = 600; // Search results often come a moment after the page around them.

/** Runs the last step of a workflow's `exists`, and says whether its checks hold. It rejects on any doubt. */
export async function isAlreadyThere(outer: Context<Scope>, step: Step): Promise<boolean> {
  if (step.action) await runStep(outer, { ...step, checks: [] });
  return inStep(outer, { ...step, action: undefined }, undefined, async (context) => {
    const found = await waitFor<Holds & { exists: boolean }>(context, async (poll) => {
      const unsettled = poll.remainingStillness(STILL_MS);
      if (unsettled) return unsettled;
      const unready = (await signOfLoading(poll, poll.animations)) ?? (await errorOfPage(poll));
      if (unready) return unknown(`The app is not ready: ${unready}.`);
      if (['blank', 'shell'].includes(await fullnessOf(poll))) return unknown('The page is empty.');
      let exists = true;
      for (const check of step.checks) {
        const presence = await judged(context, poll, check);
        if (presence.kind === 'unknown') return presence;
        exists &&= presence.kind === 'holds';
      }
      // The results may have come while the reader was busy.
      if (exists || context.services.desktop.screen.quietSince <= poll.time - STILL_MS) return { ...HOLDS, exists };
      return poll.isLast ? unknown('The screen does not stay still.') : { kind: 'unsettled', ms: STILL_MS };
    });
    if (found.kind === 'holds') return found.exists;
    throw new DeskhandError('CHECK_FAILED', `There is no telling whether it exists. ${found.reason ?? ''}`.trim());
  });
}

async function judged(context: Context, poll: Poll, check: Check): Promise<Holds | Unmet> {
  const { variables } = context.scope;
  const { typed, points } = context.attempt.frames;
  if (check.kind !== 'see' && check.kind !== 'appears')
    return (await new StepChecks(context, [check], 'requirement').firstUnmet(0)) ?? HOLDS;
  // A row of "Acme Corp" must not pass for the row of "Acme".
  for (const text of LANDMARKS.map((key) => check.query[key])) {
    if (typeof text !== 'string' || variablesIn(text).length === 0) continue;
    const landmark = await judged(context, poll, { kind: 'see', query: { text } });
    if (landmark.kind !== 'holds') return landmark;
  }
  const pieces = variables.pieces(check.query.text.trim());
  const query = mapTexts(check.query, variables.fill);
  const ends = { start: pieces[0]?.kind === 'value', end: pieces.at(-1)?.kind === 'value' };
  const wasTyped = typed.some((text) => text.includes(query.text));
  const mayEcho = wasTyped || pieces.every(({ kind }) => kind === 'value');
  return presenceOf(poll, query, ends, mayEcho ? { wasTyped, clicked: points } : undefined);
}
