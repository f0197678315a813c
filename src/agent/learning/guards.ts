import type { Context } from '../../engine/context.ts';
import { syntaxOf, targetsOf, type Action } from '../../language/actions.ts';
import { mapCheck, type Check } from '../../language/checks.ts';
import type { Recogniser } from '../../language/recognise.ts';
import { textsOf } from '../../language/target.ts';
import { escapeTemplate, variablesIn } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween, shareOf } from '../../scene/changes/effect.ts';
import { findLookalikes } from '../../scene/text/search.ts';
import { proposeChecks } from '../proposer/propose.ts';
import type { Learnt } from './demonstration.ts';

const NEW_VIEW_SHARE = 0.01; // Of the screen. A change this large is a new page or dialog, which a replay waits for.

/**
 * A check that holds only once the page or dialog that the last of `steps` opens is there, so that `next` cannot act on
 * the old one. That is its title. Where it has none, other wording serves, unless `next` would wait by itself.
 */
export async function guardFor(
  context: Context,
  values: Recogniser,
  steps: readonly Learnt[],
  next: Action,
): Promise<Check[]> {
  const { action, earlier, before, after } = steps.at(-1)!;
  // What typing or a choice brings up on the same page is data, and will be different for another value.
  const isEntry = syntaxOf(action).by === 'form' || (action.kind === 'type' && !action.text.endsWith('\n'));
  const changes = changesBetween(before.frame, after.frame, after.animations);
  if (isEntry || action.kind === 'scroll' || shareOf(changes, after.frame) < NEW_VIEW_SHARE) return [];
  const { secrets } = context.services;
  const [proposal] = await proposeChecks({
    before,
    after,
    dialogs: { before: before.dialog, after: after.dialog },
    samples: [],
    earlier,
    entered: values.texts.map((text) => ({ text })),
    toggled: [],
    maySubmit: false,
    named: steps.flatMap((step) => targetsOf(step.action).flatMap(textsOf)).filter(hasVariable),
    clicked: targetsOf(action)[0]?.text,
    isRuledOut: (text) => secrets.resemble(text),
    mustOutlastData: true,
  });
  const isNeeded = proposal && (proposal.isTitle ?? !(await waitsByItself(context, before, next)));
  return isNeeded ? [mapCheck(proposal.check, escapeTemplate)] : [];
}

const hasVariable = (text: string): boolean => variablesIn(text).length > 0;

/** Keys have no target, and a target may have been on the last page too, today or with another value. */
export async function waitsByItself({ scope }: Context, before: View, next: Action): Promise<boolean> {
  const [target] = next.kind === 'scroll' ? [] : targetsOf(next);
  const text = target?.text ?? target?.label;
  if (!target || text === undefined || hasVariable(text)) return false;
  return (await findLookalikes(before, { text: scope.variables.fill(text) })).length === 0;
}
