import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import { tilesOf } from '../../image/tiles.ts';
import { describeCheck } from '../../language/step-text.ts';
import type { View } from '../../reader/reader.ts';
import { isUnchangedAt } from '../../scene/changes/effect.ts';
import { warnOfProof, type Context } from '../context.ts';
import { SHORTEST_EVIDENCE_MS, weigh, type Demand } from '../proof/lasting.ts';
import { perceive } from '../screen/perceive.ts';
import type { Evidence } from '../screen/watched.ts';
import { keepWatching } from './deferred.ts';
import { describeFate, fateOf, type Held } from './fate.ts';

/** Adds to the evidence. What gave way to a later check's text was a stage on the way to it. */
export async function addEvidence(held: Held, turnedTrue: boolean, view: View): Promise<void> {
  const { context, check, pass, frame, time } = held;
  const { attempt, scope } = context;
  if (!pass.standsIn) return;
  const evidence: Evidence = {
    ...{ step: scope.record, text: 'query' in check ? check.query.text : undefined, box: pass.box, frame, turnedTrue },
    until: pass.shownAt === undefined && scope.holdMs > 0 ? time + scope.holdMs : 0,
    standsIn: async (other) => pass.standsIn!({ ...view, frame: other }, 'past'),
    stillStands: async (now) => (await evidence.standsIn(now)) && !!(held.stoodUntil = clock.now()),
    judge: (now, demand) => judge(held, now, demand),
  };
  const kept: Evidence[] = [];
  for (const old of attempt.evidence) {
    const isStage =
      turnedTrue && old.step !== scope.record && !(await old.standsIn(frame)) && !(await evidence.standsIn(old.frame));
    if (!isStage) kept.push(old);
  }
  attempt.evidence = [...kept, evidence];
  // Watching would take the settled frames that an anchor has just spared.
  const isHasty = pass.by === 'anchor' && !attempt.memory.isKnown(tilesOf(frame));
  const regions = pass.places ?? (pass.box ? [pass.box] : []);
  if (!turnedTrue || evidence.until === 0 || regions.length === 0 || isHasty) return;
  // On a screen that is known, it has passed sooner than it would have on another.
  await keepWatching(context, {
    ...{
      name: 'evidence',
      from: Math.min(time, context.services.desktop.screen.quietSince),
      forMs: pass.stillMs ?? SHORTEST_EVIDENCE_MS,
      mayBeCutShort: true,
      regions,
    },
    stands: (now) => regions.every((region) => isUnchangedAt(region, frame, now.frame)),
    confirm: async () =>
      void ((await scope.dismissDialog?.()) || (await evidence.judge(await perceive(context), 'none'))),
  });
}

/** For a step with a `hold` of its own. */
export function holdStep(context: Context, own: Evidence[]): Promise<void> {
  const from = clock.now();
  return keepWatching(context, {
    ...{ name: 'hold', from, forMs: Math.max(from, ...own.map(({ until }) => until)) - from },
    stands: async ({ frame }) => (await Promise.all(own.map((each) => each.stillStands(frame)))).every(Boolean),
    confirm: () => holdEvidence(context, 'watch', own),
  });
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
