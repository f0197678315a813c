import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import type { Check, CheckOf } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import { mapTexts } from '../../language/target.ts';
import { findNewText } from '../../verify/appearance.ts';
import { replacementOf } from '../../verify/replacement.ts';
import type { Frame } from '../../vision/frame.ts';
import type { View } from '../../vision/text/reader.ts';
import type { Pass } from '../checks/checker.ts';
import { warnOfProof, type Context } from '../context.ts';
import { SHORTEST_EVIDENCE_MS, weigh, type Fate, type Demand } from '../proof/lasting.ts';
import { perceive } from '../screen/perceive.ts';

const MAX_FRAMES_AFTER = 3; // In which something may have taken its place, and gone again.

/** A check that has held, for as long as what it rests on is watched. */
export interface Evidence {
  context: Context;
  /** With its variables filled in. */
  check: Check;
  pass: Pass;
  frame: Frame;
  time: number;
  turnedTrue: boolean;
}

/** What has become of it by `now`. What happens more than `hold` after it held is no longer its affair. */
export async function fateOf(
  { context, check, pass, frame, time }: Omit<Evidence, 'turnedTrue'>,
  now: View,
): Promise<Fate> {
  const [{ frames }, { holdMs, ahead, variables }] = [context.attempt, context.scope];
  const isPast = pass.shownAt !== undefined;
  if (!pass.standsIn || (await pass.standsIn(now, 'present'))) return { kind: 'stayed' };
  let [from, until] = [time, time];
  let [began, after]: [number | undefined, Frame[]] = [undefined, []];
  for (const past of frames.all()) {
    if (!(await pass.standsIn({ ...now, frame: past.frame }, 'past'))) {
      began = undefined;
      if (past.time >= until && past.shownMs >= SHORTEST_EVIDENCE_MS && after.length < MAX_FRAMES_AFTER)
        after.push(past.frame);
      continue;
    }
    began ??= past.time;
    if (past.time + past.shownMs >= until) [from, until, after] = [began, past.time + past.shownMs, []];
  }
  if (!isPast && until - time >= holdMs) return { kind: 'stayed' };
  const shownMs = until - from;
  if (pass.isAbsence) return { kind: 'replaced', shownMs, by: (check as CheckOf<'notSee'>).query.text };
  for (const later of [...after, now.frame]) {
    const by = await replacementOf({ ...now, frame }, pass.box, later, frames.before?.action);
    if (by === undefined) continue;
    // The test itself may say what comes next, as "Done" does after "Uploading".
    for (const next of ahead.checks)
      if (
        (next.kind === 'see' || next.kind === 'appears') &&
        (await findNewText({ ...now, frame: later }, mapTexts(next.query, variables.fill), { before: frame }))
      )
        return { kind: 'went', shownMs };
    return { kind: 'replaced', shownMs, by };
  }
  return { kind: 'went', shownMs };
}

export function describeFate({ services, scope }: Context, fate: Exclude<Fate, { kind: 'stayed' }>): string {
  const shown = `It held for ${formatDuration(Math.round(fate.shownMs))}`;
  if (fate.kind === 'went')
    return `${shown}, and then no longer. It must for ${formatDuration(fate.shownMs < SHORTEST_EVIDENCE_MS ? SHORTEST_EVIDENCE_MS : scope.holdMs)}.`;
  const by = services.secrets.resemble(fate.by) ? 'another text' : JSON.stringify(fate.by);
  return `${shown}, and then ${by} showed instead. If that is right, add a step that checks for it.`;
}

/** Adds to the evidence. What a later check has seen give way was a stage on the way to it. */
export async function addEvidence(evidence: Evidence, view: View): Promise<void> {
  const [{ attempt, scope }, kept] = [evidence.context, [] as Evidence[]];
  for (const old of attempt.evidence) {
    const isSuperseded =
      evidence.turnedTrue &&
      old.context.scope.record !== scope.record &&
      // The end of a text is no stage if the test does not ask for it.
      (!evidence.pass.isAbsence || old.pass.isAbsence !== true) &&
      !(await old.pass.standsIn?.({ ...view, frame: evidence.frame }, 'past'));
    if (!isSuperseded) kept.push(old);
  }
  attempt.evidence = [...kept, evidence];
}

/** Before input: fails if the app has taken back what the last checks rested on. It does not wait. */
export async function reviewEvidence({ attempt, scope }: Context, now: View): Promise<void> {
  const due = attempt.evidence.filter(({ turnedTrue, pass }) => turnedTrue && pass.shownAt === undefined);
  attempt.evidence = [];

  for (const evidence of scope.origin === 'dismissal' ? [] : due) await judge(evidence, now, 'none');
}

/** Watches the evidence until its `hold` is over. Only what turned true can be a proof that must stay. */
export async function holdEvidence(context: Context, demand: Demand, all = context.attempt.evidence): Promise<void> {
  const watched = all.filter(({ pass }) => pass.standsIn);
  if (watched.length === 0) return;
  const ends = watched.map(({ context: own, pass, time }) =>
    pass.shownAt === undefined ? time + own.scope.holdMs : 0,
  );
  await context.scope.progress.pause(Math.max(0, Math.max(...ends) - clock.now()));
  // A known dialog that has come up over it says nothing against it.
  if (await context.scope.dismissDialog?.()) return;
  const now = await perceive(context);
  context.attempt.evidence = context.attempt.evidence.filter((each) => !watched.includes(each) || demand === 'watch');
  for (const evidence of watched)
    await judge(evidence, now, demand === 'stay' && !evidence.turnedTrue ? 'watch' : demand);
}

async function judge(evidence: Evidence, now: View, demand: Demand): Promise<void> {
  const { context, check } = evidence;
  const [{ attempt, scope }, fate] = [context, await fateOf(evidence, now)];
  const weight = weigh(fate, demand, scope.holdMs);
  if (fate.kind === 'stayed' || weight === 'counts') return;
  attempt.evidence = attempt.evidence.filter((each) => each !== evidence);
  if (weight === 'warns')
    return warnOfProof(
      context,
      `${describeCheck(check)} went after ${formatDuration(Math.round(fate.shownMs))}, within "hold". If it is meant to, check something that stays.`,
    );
  attempt.apply({ kind: 'refuted' });
  scope.record.status = 'failed';
  const error = new DeskhandError(
    'CHECK_FAILED',
    `${describeCheck(check)} did not last. ${describeFate(context, fate)}`,
  );
  throw attempt.trace.attribute(error, { step: scope.record, frame: now.frame });
}
