import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import { describeCheck } from '../../language/step-text.ts';
import type { View } from '../../vision/text/reader.ts';
import { warnOfProof, type Context } from '../context.ts';
import { weigh, type Demand } from '../proof/lasting.ts';
import { perceive } from '../screen/perceive.ts';
import type { Evidence } from '../screen/watched.ts';
import { fateOf, describeFate, type Held } from './fate.ts';

/** Adds to the evidence. What gave way to a later check's text was a stage on the way to it. */
export async function addEvidence(held: Held, turnedTrue: boolean, view: View): Promise<void> {
  const { context, check, pass, frame, time } = held;
  const { attempt, scope } = context;
  if (!pass.standsIn) return;
  const evidence: Evidence = {
    ...{ step: scope.record, text: 'query' in check ? check.query.text : undefined, box: pass.box, frame, turnedTrue },
    until: pass.shownAt === undefined && scope.holdMs > 0 ? time + scope.holdMs : 0,
    standsIn: async (other) => pass.standsIn!({ ...view, frame: other }, 'past'),
    judge: (now, demand) => judge(held, now, demand),
  };
  const kept: Evidence[] = [];
  for (const old of attempt.evidence) {
    const isStage =
      turnedTrue && old.step !== scope.record && !(await old.standsIn(frame)) && !(await evidence.standsIn(old.frame));
    if (!isStage) kept.push(old);
  }
  attempt.evidence = [...kept, evidence];
}

/** Before input: fails if the app has taken back what the last checks rested on. It does not wait. */
export async function reviewEvidence({ attempt, scope }: Context, now: View): Promise<void> {
  const due = attempt.evidence.splice(0).filter(({ turnedTrue, until }) => turnedTrue && until > 0);
  for (const evidence of scope.origin === 'dismissal' ? [] : due) await evidence.judge(now, 'none');
}

/** Watches the evidence until its `hold` is over. Only what turned true can be a proof that must stay. */
export async function holdEvidence(
  context: Context,
  demand: Demand,
  watched = context.attempt.evidence,
): Promise<void> {
  const { attempt, scope } = context;
  if (watched.length === 0) return;
  await scope.progress.pause(Math.max(0, ...watched.map(({ until }) => until - clock.now())));
  // A known dialog that has come up over it says nothing against it.
  if (await scope.dismissDialog?.()) return;
  const now = await perceive(context);
  for (const evidence of watched) {
    const hasStayed = await evidence.judge(now, demand === 'stay' && !evidence.turnedTrue ? 'watch' : demand);
    if (!hasStayed) attempt.evidence = attempt.evidence.filter((each) => each !== evidence);
  }
}

async function judge(held: Held, now: View, demand: Demand): Promise<boolean> {
  const { context, check } = held;
  const [{ attempt, scope }, fate] = [context, await fateOf(held, now)];
  const weight = weigh(fate, demand, scope.holdMs);
  if (fate.kind === 'stayed' || weight === 'counts') return fate.kind === 'stayed';
  if (weight === 'warns') {
    const went = `${describeCheck(check)} went after ${formatDuration(Math.round(fate.shownMs))}, within "hold".`;
    warnOfProof(context, `${went} If it is meant to, check something that stays.`);
    return false;
  }
  attempt.apply({ kind: 'refuted' });
  scope.record.status = 'failed';
  const problem = `${describeCheck(check)} did not last. ${describeFate(context, fate)}`;
  throw attempt.trace.attribute(new DeskhandError('CHECK_FAILED', problem), { step: scope.record, frame: now.frame });
}
