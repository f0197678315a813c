import { DeskhandError } from '../../core/errors.ts';
import { describeStep } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { anchorNamesInPlaybook } from '../../playbook/anchor-names.ts';
import { StepChecks } from '../checks/step-checks.ts';
import type { Context, StepContext } from '../context.ts';
import { TargetNotFound } from '../targets.ts';

/** One that comes back more often than this within a step is not being cleared. */
const MAX_TIMES = 2;

/** What clears the service's known dialogs during one step, or undefined if it lists none. */
export function wayClearer(
  context: StepContext,
  run: (context: Context, step: Step) => Promise<void>,
): Context['clearWay'] {
  const { interruptions } = context.playbook;
  if (context.aside || interruptions.length === 0) return undefined;
  const aside = {
    ...context,
    aside: true,
    heal: false,
    irreversible: false,
    clearWay: undefined,
    anchorNames: anchorNamesInPlaybook(context.playbook),
  };
  const times = new Map<Step, number>();
  return async () => {
    for (const step of interruptions.filter((each) => (times.get(each) ?? 0) < MAX_TIMES)) {
      const { checks, wanted } = step.condition!;
      if ((await new StepChecks(aside, checks).holdNow()) !== wanted) continue;
      times.set(step, (times.get(step) ?? 0) + 1);
      context.record.notes.push(`Cleared an interruption with ${describeStep(step)}.`);
      await run(aside, { ...step, condition: undefined }).catch((error: unknown) => {
        // Its missing target must not be healed as the step's own, whose input may have been sent.
        if (!(error instanceof TargetNotFound)) throw error;
        const { trace } = context.attempt;
        throw trace.blame(new DeskhandError(error.code, error.message), trace.sceneOf(error)!);
      });
      return true;
    }
    return false;
  };
}
