import type { Modifier } from '../../core/keys.ts';
import type { ActionOf, PointerKind } from '../../language/actions.ts';
import type { Piece } from '../../language/variables.ts';
import { addressBarOf } from '../../scene/page/loading.ts';
import { withScope, type Context, type StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { pointsOf, refuse, type Intent } from '../gate/gate.ts';
import { hasMoved } from '../screen/moved.ts';
import { awaitNewPage, isReload } from '../screen/new-page.ts';
import type { Observation } from '../screen/observation.ts';

import { inFront } from '../screen/wait.ts';
import { findTarget } from '../step/target.ts';

const MAX_AIMS = 3; // A target that moves while `requires` is confirmed is looked for this often.

export const heldKeys = ({ scope: { step } }: Context): { modifiers?: Modifier[] } =>
  step.modifiers ? { modifiers: step.modifiers } : {};

export function point(context: Context, { kind, target }: ActionOf<PointerKind>, hooks: StepHooks): Promise<void> {
  return aimAndDeliver(context, hooks, async () => {
    const { point: at, seen } = await findTarget(context, target);
    return [{ kind, at, ...heldKeys(context) }, seen];
  });
}

export function drag(context: Context, action: ActionOf<'drag'>, hooks: StepHooks): Promise<void> {
  return aimAndDeliver(context, hooks, async () => {
    // Scrolling to where it goes would move where it starts.
    const inPlace = withScope(context, { autoScroll: false });
    const [from, to] = [await findTarget(context, action.from), await findTarget(inPlace, action.to)];
    return [{ kind: 'drag', from: from.point, to: to.point, ...heldKeys(context) }, to.seen];
  });
}

export function type(context: Context, { text, totp }: ActionOf<'type'>, hooks: StepHooks): Promise<void> {
  const { variables, step, playbook } = context.scope;
  const pieces: Piece[] = totp
    ? [{ kind: 'secret', name: variables.secretsIn(text)[0] ?? '', totp }]
    : variables.pieces(text);
  const intent = { kind: 'type', pieces, enter: step.enter ?? playbook.enter } as const;
  return aimAndDeliver(context, hooks, async () => [intent, await inFront(context)]);
}

export async function press(context: Context, action: ActionOf<'press'>, hooks: StepHooks): Promise<void> {
  let seen: Observation | undefined;
  await aimAndDeliver(context, hooks, async () => [action, (seen = await inFront(context))]);
  // In another app, these keys mean something else.
  if (isReload(context, action.chord) && (await addressBarOf(seen!))) await awaitNewPage(context, seen!.frame);
}

async function aimAndDeliver(
  context: Context,
  { confirm }: StepHooks,
  aim: () => Promise<[Intent, Observation]>,
): Promise<void> {
  for (let aims = 0; aims < MAX_AIMS; aims++) {
    const [intent, seen] = await aim();
    await confirm?.();
    const now = context.services.desktop.screen.last;
    if (!confirm || !pointsOf(intent).some((at) => hasMoved(seen, now, at))) return deliver(context, intent, seen);
  }
  refuse('requires', 'The target kept changing while that was checked.\nThe action was not sent.');
}
