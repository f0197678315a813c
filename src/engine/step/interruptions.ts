import { DeskhandError } from '../../core/errors.ts';
import { describeStep } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { anchorNamesInPlaybook } from '../../playbook/anchor-names.ts';
import { withScope, type Context, type RunStep, type StepScope } from '../context.ts';
import { withoutDismissing } from '../screen/wait.ts';
import { StepChecks } from './checks.ts';
import { TargetNotFound } from './not-found.ts';

const MAX_TIMES = 2; // A dialog that comes back more often within a step is not being cleared.

/** What clears the service's known dialogs during one step, or undefined if it lists none. */
export function dialogDismisser(context: Context, runStep: RunStep): StepScope['dismissDialog'] {
  const { playbook, origin, record } = context.scope;
  const { trace } = context.attempt;
  if (origin === 'dismissal' || playbook.interruptions.length === 0) return undefined;
  const anchorNames = anchorNamesInPlaybook(playbook);
  const aside = withoutDismissing(
    withScope(context, { origin: 'dismissal', mayHeal: false, irreversible: false, anchorNames }),
  );
  const times = new Map<Step, number>();
  return async () => {
    for (const step of playbook.interruptions.filter((each) => (times.get(each) ?? 0) < MAX_TIMES)) {
      const { checks, wanted } = step.condition!;
      if ((await new StepChecks(aside, checks, 'condition').answerNow()).kind !== (wanted ? 'holds' : 'fails'))
        continue;
      times.set(step, (times.get(step) ?? 0) + 1);
      record.notes.push(`Cleared an interruption with ${describeStep(step)}.`);
      await runStep(aside, { ...step, condition: undefined }).catch((error: unknown) => {
        // Its missing target must not be healed as the step's own, whose input may have been sent.
        if (!(error instanceof TargetNotFound)) throw error;
        throw trace.attribute(new DeskhandError(error.code, error.message), trace.detailOf(error)!);
      });
      return true;
    }
    return false;
  };
}
