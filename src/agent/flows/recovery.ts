import { hasCode } from '../../core/errors.ts';
import { promptText } from '../../models/prompts.ts';
import { healerOf, type StepContext } from '../context.ts';
import { refuse } from '../gate/gate.ts';
import { navigate } from '../loop/navigate.ts';
import { freshState, type Task } from '../loop/task.ts';
import { perceive } from '../perceive.ts';
import { isShowing, type TargetNotFound } from '../targets.ts';
import { isDismissal, showsUninvitedDialog } from './dismiss.ts';

const MAX_ACTIONS = 3;

/** One bounded try at clearing a surprise dialog off a target. True if the target shows afterwards. */
export async function recover(context: StepContext, { target, veiled }: TargetNotFound): Promise<boolean> {
  const navigator = healerOf(context);
  if (!navigator || !(veiled || (await showsUninvitedDialog(await perceive(context))))) return false;
  const task: Task = {
    goal: '',
    instruction: promptText('recovery.md'),
    budget: { ...context.suite.budget, actions: MAX_ACTIONS },
    enter: 'enter',
    async vet(move, sight) {
      if (!(await isDismissal(move, sight)))
        refuse(
          'recovery',
          'Clearing a dialog may only dismiss it or go back. List this one under "interruptions" in the playbook.',
        );
    },
    isDone: async (sight) => !!(await isShowing(context, sight, target)),
  };
  await navigate({ ...context, aside: true }, navigator, task, freshState()).catch((error: unknown) => {
    if (!hasCode(error, 'BUDGET_SPENT', 'NO_PROGRESS', 'NAVIGATOR_GAVE_UP')) throw error;
  });
  if (!(await isShowing(context, await perceive(context), target))) return false;
  context.attempt.trace.heal(
    'The navigator dismissed a dialog. List it under "interruptions" to clear it with no model.',
  );
  return true;
}
