import { stepLines } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { anchorNamesInPlaybook } from '../../playbook/anchor-names.ts';
import { flowFingerprint, scoreOf } from '../../playbook/confidence.ts';
import type { KnownFlow } from '../../playbook/memory.ts';
import type { Attempt } from '../attempt.ts';
import { healerOf, type Context, type StepContext } from '../context.ts';
import { Claim } from '../proof.ts';
import { TargetNotFound } from '../targets.ts';
import { heal, type Repair } from './heal.ts';
import { followedBy } from './irreversible.ts';

export type RunStep = (context: Context, step: Step) => Promise<void>;

/** Runs a flow's steps, heals those whose target has gone, and notes what that means for its confidence. */
export async function replay(outer: StepContext, flow: KnownFlow, run: RunStep): Promise<Claim> {
  const { attempt, service, memory } = outer;
  const context = { ...outer, anchorNames: anchorNamesInPlaybook(outer.playbook) };
  const about = { service, flow: flow.name, ran: flowFingerprint(flow, memory.store.folder) };
  const stake = { failure: { kind: 'replayed' as const, ...about, success: false }, ended: false };
  if (!flow.unsaved) attempt.atStake.add(stake);
  outer.record.flow = { name: flow.name, confidence: scoreOf(flow).confidence };

  const steps: Step[] = [];
  const repairs: (Repair & { claim: Claim })[] = [];
  for (let index = 0, healedAt = -1; index < flow.steps.length;) {
    const step = flow.steps[index]!;
    try {
      await run(await followedBy(context, flow.steps.slice(index + 1)), step);
      steps.push(step);
      index++;
    } catch (error) {
      const navigator = healerOf(context);
      const isOwnTarget = error instanceof TargetNotFound && step.action?.kind !== 'use' && step.action?.kind !== 'do';
      if (
        !isOwnTarget ||
        error.veiled ||
        !navigator ||
        step.heal === false ||
        step.irreversible ||
        step.requires ||
        healedAt === index
      )
        throw error;
      const repair = await heal(
        await followedBy(context, flow.steps.slice(index + 1)),
        navigator,
        flow,
        (healedAt = index),
        error,
      );
      attempt.trace.heal(`The target of step ${index + 1} was not found, so the navigator took over.`);
      repairs.push({ ...repair, claim: claimOnLastAction(attempt) });
      steps.push(...(repair.written?.steps ?? []));
      index += repair.replaced;
    }
  }
  stake.ended = true;

  const success = claimOnLastAction(attempt);
  if (flow.unsaved) return success;
  if (repairs.length === 0) attempt.learn({ outcome: { ...stake.failure, success: true } }, success);
  else if (repairs.some(({ written }) => !written))
    attempt.trace.warn(outer.record, 'The repair is not kept: one of its targets cannot be found again by sight.');
  else {
    const images = Object.fromEntries(repairs.flatMap(({ written }) => Object.entries(written!.images)));
    const lines = steps.map((step) => stepLines(step, memory.store.folder));
    const used = Object.entries(images).filter(([path]) => lines.flat().some((line) => line.includes(path)));
    attempt.learn(
      { outcome: { kind: 'healed', ...about, steps: lines, images: Object.fromEntries(used) } },
      success,
      ...repairs.map(({ claim }) => claim),
    );
  }
  return success;
}

/** A check that has turned true since that action is proof enough. */
function claimOnLastAction({ moment, claims }: Attempt): Claim {
  const claim = new Claim('patient');
  claim.proven = moment?.proven ?? false;
  return claim.proven ? claim : claims.add(claim);
}
