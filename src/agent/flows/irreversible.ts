import { flowForGoal } from '../../language/playbook.ts';
import { mapTexts, onlyLooks, targetsOf, textsOf, type Action, type Step, type Target } from '../../language/step.ts';
import { variablesIn, type Scope } from '../../language/variables.ts';
import type { Context } from '../context.ts';

/** The irreversible steps among these, and in the flows that they lead to. Their targets have their variables filled in. */
export async function irreversibleIn(
  context: Pick<Context, 'memory' | 'service' | 'scope'>,
  steps: readonly Step[],
): Promise<{ targets: Target[] }[]> {
  const found: { targets: Target[] }[] = [];
  for (const { action, irreversible, service: own = context.service } of steps) {
    if (!action) continue;
    if (irreversible) found.push({ targets: targetsIn(action).flatMap((target) => filledIn(target, context.scope)) });
    if (action.kind !== 'use' && action.kind !== 'do') continue;
    const service = (action.kind === 'use' && action.service) || own;
    const playbook = await context.memory.store.load(service);
    const flow = action.kind === 'use' ? playbook.flows.get(action.flow) : flowForGoal(playbook, action.goal);
    const known = [...(action.kind === 'use' ? action.with : [])].filter(([, text]) => canFill(context.scope, text));
    const scope = context.scope.with(new Map(known));
    found.push(...(await irreversibleIn({ ...context, service, scope }, flow?.steps ?? [])));
  }
  return found;
}

const canFill = (scope: Scope, template: string): boolean => variablesIn(template).every((name) => scope.has(name));
const targetsIn = (action: Action): Target[] =>
  action.kind === 'menu' ? [{ text: action.items.at(-1) }] : targetsOf(action);

/** What is narrowed by a value that is yet to be extracted is reserved wherever it stands. */
function filledIn(target: Target, scope: Scope): Target[] {
  const { text, label } = target;
  const known = [target, { text, label }].find((each) => textsOf(each).every((template) => canFill(scope, template)));
  return known ? [mapTexts(known, scope.fill)] : [];
}

/** The context for a step that `later` steps follow. The navigator must leave their irreversible targets to them. */
export async function followedBy<C extends Context>(context: C, later: readonly Step[]): Promise<C> {
  const next = later.findIndex((step) => !onlyLooks(step));
  const checksAhead = later.slice(0, next < 0 ? undefined : next).flatMap(({ checks }) => checks);
  const ahead = context.models.navigator ? await irreversibleIn(context, later) : [];
  return {
    ...context,
    checksAhead,
    actionFollows: next >= 0,
    reserved: [...context.reserved, ...ahead.flatMap(({ targets }) => targets)],
  };
}
