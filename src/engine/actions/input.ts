import type { Modifier } from '../../core/keys.ts';
import type { ActionOf, PointerKind } from '../../language/actions.ts';
import type { Piece } from '../../language/variables.ts';
import { addressBarOf } from '../../scene/page/loading.ts';
import { withScope, type Context, type StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { awaitNewPage, isReload } from '../screen/new-page.ts';

import { inFront } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { findTarget } from '../step/target.ts';

export const heldKeys = ({ scope: { step } }: Context): { modifiers?: Modifier[] } =>
  step.modifiers ? { modifiers: step.modifiers } : {};

export async function point(
  context: Context,
  { kind, target }: ActionOf<PointerKind>,
  hooks: StepHooks,
): Promise<void> {
  const aim = await findTarget(context, target, { mayBeGreyed: kind === 'hover' });
  await hooks.confirm?.();
  await deliver(context, { kind, at: aim.point, ...heldKeys(context) }, aim.seen, restsOn(aim));
}

export async function drag(context: Context, action: ActionOf<'drag'>, hooks: StepHooks): Promise<void> {
  const from = await findTarget(context, action.from, { mayBeGreyed: true });
  // Scrolling to where it goes would move where it starts.
  const to = await findTarget(withScope(context, { autoScroll: false }), action.to, { mayBeGreyed: true });
  await hooks.confirm?.();
  const intent = { kind: 'drag', from: from.point, to: to.point, ...heldKeys(context) } as const;
  await deliver(context, intent, from.seen, [...restsOn(from), ...restsOn(to)]);
}

export async function type(context: Context, { text, totp }: ActionOf<'type'>, hooks: StepHooks): Promise<void> {
  const { variables, step, playbook } = context.scope;
  const pieces: Piece[] = totp
    ? [{ kind: 'secret', name: variables.secretsIn(text)[0] ?? '', totp }]
    : variables.pieces(text);
  const intent = { kind: 'type', pieces, enter: step.enter ?? playbook.enter } as const;
  const seen = await inFront(context);
  await hooks.confirm?.();
  await deliver(context, intent, seen);
}

export async function press(context: Context, action: ActionOf<'press'>, hooks: StepHooks): Promise<void> {
  const seen = await inFront(context);
  await hooks.confirm?.();
  await deliver(context, action, seen);
  // In another app, these keys mean something else.
  if (isReload(context, action.chord) && (await addressBarOf(seen))) await awaitNewPage(context, seen.frame);
}
