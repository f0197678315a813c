import { healerOf, withScope, type Context, type RunStep } from '../../engine/context.ts';
import type { Suspect } from '../../engine/lessons.ts';
import { followedBy } from '../../engine/step/ahead.ts';
import { TargetNotFound } from '../../engine/step/not-found.ts';
import { isFlow } from '../../language/actions.ts';
import { stepLines } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { anchorNamesInPlaybook } from '../../playbook/anchor-names.ts';
import type { KnownFlow } from '../../playbook/cache.ts';
import { flowFingerprint, scoreOf } from '../../playbook/confidence.ts';
import { choicesFor } from '../learning/choices.ts';
import { heal, type Repair } from './heal.ts';

export interface Replayed {
  /** The pending check that the flow's success needs. */
  success: number;
  /** Says that the checks of the step that ran it have passed. A later failure is then none of a flow that has worked. */
  passedOwnChecks(): void;
}

/** Runs a flow's steps, and heals those whose target has gone. */
export async function replay(outer: Context, flow: KnownFlow, runStep: RunStep): Promise<Replayed> {
  const { attempt } = outer;
  const { service, record, playbook } = outer.scope;
  const { folder } = outer.services.playbooks.store;
  const inFlow = withScope(outer, { anchorNames: anchorNamesInPlaybook(playbook) });
  const about = { service, flow: flow.name, ran: flowFingerprint(flow, folder) };
  const suspect: Suspect = { failure: { kind: 'replayed', ...about, success: false } };
  if (!flow.unsaved) attempt.lessons.suspects.push(suspect);
  record.flow = { name: flow.name, confidence: scoreOf(flow).confidence };

  const steps: Step[] = [];
  const repairs: (Repair & { needs: number })[] = [];
  for (let index = 0, healedAt = -1; index < flow.steps.length;) {
    const step = flow.steps[index]!;
    const context = await followedBy(inFlow, flow.steps.slice(index + 1));
    try {
      await runStep(context, step);
      steps.push(step);
      index++;
    } catch (error) {
      const navigator = healerOf(context);
      const isHealable = step.heal !== false && !step.irreversible && !step.requires && !isFlow(step.action);
      if (!(error instanceof TargetNotFound) || error.dimmed || !navigator || !isHealable || healedAt === index)
        throw error;
      const repair = await heal(context, navigator, flow, (healedAt = index), error);
      attempt.healed(`The target of step ${index + 1} was not found, so the navigator took over.`);
      repairs.push({ ...repair, needs: attempt.pendingCheck('replay') });
      steps.push(...('steps' in repair.written ? repair.written.steps : []));
      index += repair.replaced;
    }
  }
  suspect.endedAt = attempt.proof.actionNumber;

  const success = attempt.pendingCheck('replay');
  const replayed = { success, passedOwnChecks: () => void (suspect.clearedBy = success) };
  if (flow.unsaved) return replayed;
  const [reason] = repairs.flatMap(({ written }) => ('reason' in written ? written.reason : []));
  if (repairs.length === 0)
    attempt.lessons.propose({ outcome: { kind: 'replayed', ...about, success: true } }, success);
  else if (reason) attempt.trace.warn(record, `The repair is not kept: ${reason}.`);
  else {
    const lines = steps.map((step) => stepLines(step, folder));
    const all = repairs.flatMap(({ written }) => ('images' in written ? Object.entries(written.images) : []));
    const images = Object.fromEntries(all.filter(([path]) => lines.flat().some((line) => line.includes(path))));
    const outcome = { kind: 'healed' as const, ...about, steps: lines, images };
    const describers = repairs.flatMap(({ written }) => ('describer' in written ? written.describer : []));
    const open = { goal: flow.goal, choices: await choicesFor(outer, describers, steps) };
    attempt.lessons.propose({ outcome, open }, success, ...repairs.map(({ needs }) => needs));
  }
  return replayed;
}
