import { isFlow, targetsOf } from '../../language/actions.ts';
import { flowForGoal } from '../../language/playbook.ts';
import { isReadOnly, type Step } from '../../language/step.ts';
import { mapTexts, textsOf, type Target } from '../../language/target.ts';
import type { Variables } from '../../language/variables.ts';
import { withScope, type Context, type Scope } from '../context.ts';

/** For each irreversible step among these, or in a flow that they lead to: its targets, with variables filled in. */
export async function irreversibleIn(context: Context<Scope>, steps: readonly Step[]): Promise<Target[][]> {
  const { variables } = context.scope;
  const found: Target[][] = [];
  for (const { action, irreversible, service: own = context.scope.service } of steps) {
    const targets = action?.kind === 'menu' ? [{ text: action.items.at(-1) }] : targetsOf(action);
    if (irreversible) found.push(targets.flatMap((target) => filledIn(target, variables)));
    if (!isFlow(action)) continue;
    const service = (action.kind === 'use' && action.service) || own;
    const playbook = await context.services.playbooks.store.load(service);
    const flow = action.kind === 'use' ? playbook.flows.get(action.flow) : flowForGoal(playbook, action.goal);
    const known = [...(action.kind === 'use' ? action.with : [])].filter(([, text]) => variables.canFill(text));
    const inFlow = withScope(context, { service, variables: variables.with(new Map(known)) });
    found.push(...(await irreversibleIn(inFlow, flow?.steps ?? [])));
  }
  return found;
}

/** A target that is narrowed by a value still to be extracted is reserved wherever it stands. */
function filledIn(target: Target, variables: Variables): Target[] {
  const known = [target, { text: target.text, label: target.label }].find((each) =>
    textsOf(each).every(variables.canFill),
  );
  return known ? [mapTexts(known, variables.fill)] : [];
}

/** The context for a step that `later` steps follow. The navigator must leave their irreversible targets to them. */
export async function followedBy<S extends Scope>(context: Context<S>, later: readonly Step[]): Promise<Context<S>> {
  const next = later.findIndex((step) => !isReadOnly(step));
  const checks = later.slice(0, next < 0 ? undefined : next).flatMap((step) => step.checks);
  const targets = context.services.models.navigator ? await irreversibleIn(context, later) : [];
  return withScope(context, {
    ahead: { checks, reserved: [...context.scope.ahead.reserved, ...targets.flat()] },
  });
}
