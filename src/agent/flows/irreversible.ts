import { flowForGoal } from '../../language/playbook.ts';
import { mapTexts, targetsOf, type Step, type Target } from '../../language/step.ts';
import type { Context } from '../context.ts';

/** The irreversible steps among these, and in the flows that they lead to. Their targets have their variables filled in. */
export async function irreversibleIn(
  context: Pick<Context, 'memory' | 'service' | 'scope'>,
  steps: readonly Step[],
): Promise<{ targets: Target[] }[]> {
  const found: { targets: Target[] }[] = [];
  for (const { action, irreversible } of steps) {
    if (!action) continue;
    if (irreversible) found.push({ targets: targetsOf(action).map((target) => mapTexts(target, context.scope.fill)) });
    if (action.kind !== 'use' && action.kind !== 'do') continue;
    const service = (action.kind === 'use' && action.service) || context.service;
    const playbook = await context.memory.store.load(service);
    const flow = action.kind === 'use' ? playbook.flows.get(action.flow) : flowForGoal(playbook, action.goal);
    const scope = action.kind === 'use' ? context.scope.with(action.with) : context.scope;
    found.push(...(await irreversibleIn({ ...context, service, scope }, flow?.steps ?? [])));
  }
  return found;
}

/** The context for a step that `later` steps follow. The navigator must leave their irreversible targets to them. */
export async function followedBy<C extends Context>(context: C, later: readonly Step[]): Promise<C> {
  if (!context.models.navigator) return context;
  return {
    ...context,
    reserved: [...context.reserved, ...(await irreversibleIn(context, later)).flatMap(({ targets }) => targets)],
  };
}
