import { clock } from '../../core/clock.ts';
import type { Context } from '../context.ts';
import { blocksInput, isOpenEnded, type EvidenceOutcome, type Watch } from '../proof/watches.ts';
import type { Observation } from '../screen/observation.ts';
import { perceive, reconnecting } from '../screen/perceive.ts';
import { report } from './report.ts';

/** Before input: fails if the app has taken back a result that is still watched. It waits for no watch. */
export async function reviewWatches(context: Context, seen: Observation): Promise<void> {
  const { attempt, scope, services } = context;
  const results = attempt.proof.watches.filter(({ kind }) => kind === 'result');
  if (results.length === 0 || scope.origin === 'dismissal') return;
  // What happened while the target was being read must not be put down to the input that is about to go out.
  const now = services.desktop.screen.quietSince > seen.time ? await perceive(context) : seen;
  for (const watch of results) await observe(context, watch, now, scope.strict);
}

/** Ends the watching of results, for a change of the screen that says nothing against them. */
export function releaseResults({ attempt }: Context): void {
  const ids = attempt.proof.watches.filter(({ kind }) => kind === 'result').map(({ id }) => id);
  attempt.apply({ kind: 'released', ids });
}

/** Waits for as long as the watches need before any input may go out. */
export async function waitUntilInputAllowed(context: Context): Promise<void> {
  const due = context.attempt.proof.watches.filter(blocksInput);
  if (due.length === 0) return;
  const now = await watchUntil(context, Math.max(...due.map(({ since, requiredMs }) => since + requiredMs)));
  for (const watch of due) {
    const outcome = await outcomeOf(context, watch, now);
    // What became of a result after that is judged later, since the test's next check may name it.
    const hasLasted = 'shownMs' in outcome && outcome.shownMs >= watch.requiredMs;
    report(context.attempt, watch.id, {
      outcome: hasLasted ? { kind: 'stayed' } : outcome,
      time: hasLasted ? watch.since + watch.requiredMs : now.time,
      isStrict: context.scope.strict,
      frame: now.frame,
    });
  }
}

/** Waits until every watch that has an end is over: before an irreversible step, and at the end of a test. */
export async function waitUntilExpired(context: Context, isStrict = context.scope.strict): Promise<void> {
  const due = context.attempt.proof.watches.filter((watch) => !isOpenEnded(watch));
  if (due.length === 0) return;
  const now = await watchUntil(context, Math.max(...due.map(({ since, lengthMs }) => since + lengthMs)));
  for (const watch of due) await observe(context, watch, now, isStrict);
}

/** Gives the first settled frame from `until` on. The `never` checks scan each one before it. */
async function watchUntil(context: Context, until: number): Promise<Observation> {
  const { screen } = context.services.desktop;
  const { progress, dismissDialog } = context.scope;
  let seen = await perceive(context);
  while (seen.time < until) {
    const { frame } = seen;
    if (context.attempt.scanners.size === 0) await progress.pause(Math.max(0, until - clock.now()));
    else await reconnecting(context, () => screen.changesFrom(frame, until - clock.now(), progress));
    seen = await perceive(context);
  }
  // A known dialog that has come up over a result says nothing against it. Clearing it releases the results.
  return (await dismissDialog?.()) ? perceive(context) : seen;
}

async function observe(context: Context, watch: Watch, now: Observation, isStrict: boolean): Promise<void> {
  const outcome = await outcomeOf(context, watch, now);
  report(context.attempt, watch.id, { outcome, time: now.time, isStrict, frame: now.frame });
}

async function outcomeOf({ attempt }: Context, watch: Watch, now: Observation): Promise<EvidenceOutcome> {
  return (await attempt.subjects.get(watch.id)?.observe(now, watch)) ?? { kind: 'stayed' };
}
