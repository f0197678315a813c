import { DeskhandError } from '../../core/errors.ts';
import type { ActionOf } from '../../language/actions.ts';
import { isSure, type View } from '../../reader/reader.ts';
import { chipOf, nameOnChip } from '../../scene/controls/chips.ts';
import { LISTS } from '../../scene/controls/control.ts';
import { textIn } from '../../scene/controls/values.ts';
import { doubtOfMiss, findLookalikes } from '../../scene/text/search.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { restsOn } from '../step/aim.ts';
import { watchChoice } from '../watch/choice.ts';
import { asOneAction, findField, objectionToValue, readBack } from './field.ts';
import { closeIfOpen, pickFromList } from './select.ts';

const HIDES_SOME = /\+ ?\d|\d (more|selected|items|others)|…|\.\.\./i; // As in "Oak, Ash +2".

/** Clicks the cross of the option's chip, or else the option in the open list. */
export async function deselect(context: Context, action: ActionOf<'deselect'>, hooks: StepHooks): Promise<void> {
  const option = context.scope.variables.fill(action.option);
  const field = await findField(context, action.target, LISTS);
  const before = { ...field.seen, bounds: field.area };
  const { lines } = await textIn(before, field.area, field.control);
  const isGone = async (view: View): Promise<boolean> =>
    !(await chipOf(view, option)) &&
    !(await findLookalikes(view, { text: option })).some(({ isLabel }) => isLabel) &&
    !(await doubtOfMiss(view, { text: option }));
  const chip = await chipOf(before, option);
  if (!chip && !lines.some(({ text }) => HIDES_SOME.test(text)) && (await isGone(before)))
    return void context.scope.record.notes.push('It was not selected.');
  if (!chip)
    throw new DeskhandError(
      'CHECK_FAILED',
      `The field does not plainly show whether ${JSON.stringify(option)} is chosen. Use "click".`,
    );
  const others: string[] = [];
  for (const { text } of lines.filter(isSure)) {
    const name = nameOnChip(text);
    if (
      name &&
      !name.toLowerCase().includes(option.toLowerCase()) &&
      !HIDES_SOME.test(text) &&
      (await chipOf(before, name))
    )
      others.push(name);
  }
  await hooks.confirm?.();
  if (chip.cross) await deliver(context, { kind: 'click', at: chip.cross }, field.seen, [chip.text, ...restsOn(field)]);
  else await closeIfOpen(context, field, await pickFromList(context, field, option));
  const shows = async (view: View): Promise<boolean> => {
    for (const other of others) if (!(await chipOf(view, other))) return false;
    return isGone(view);
  };
  const wanted = `its other choices without ${JSON.stringify(option)}`;
  await readBack(context, field, { wanted }, shows);
  await watchChoice(context, (stillMs) => objectionToValue(context, field, { wanted, stillMs }, shows));
  asOneAction(context, field.seen.frame);
}
