import { dirname, resolve } from 'node:path';
import { saveImages } from '../../authoring/suite-file.ts';
import { DeskhandError } from '../../core/errors.ts';
import type { Point } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import { syntaxOf, targetsOf, type Action } from '../../language/actions.ts';
import { inlineYaml } from '../../language/step-text.ts';
import { textsOf, type Target } from '../../language/target.ts';
import { YamlEditor } from '../../playbook/yaml-editor.ts';
import { INPUTS, LISTS, TOGGLES } from '../../scene/controls/control.ts';
import type { Clues } from '../../scene/targets/clues.ts';
import { RecordingDescriber } from '../recording/folding.ts';

const CLUES: Partial<Record<Action['kind'], Partial<Clues>>> = {
  fill: { roles: INPUTS, isTypedInto: true },
  select: { roles: LISTS, isTypedInto: true },
  deselect: { roles: LISTS, isTypedInto: true },
  check: { roles: TOGGLES },
  uncheck: { roles: TOGGLES },
  slide: { roles: ['slider'] },
};

export const hasOneTarget = (action?: Action): action is Action & { target: Target } =>
  !!action && 'target' in action && !!action.target;

/** The text of a step, with its action aimed at what is at `point`. Its other keys, its comments and its variables stay. */
export async function retargeted(
  context: Context,
  seen: Observation,
  point: Point,
  step: { action?: Action; text: string; file: string },
): Promise<string> {
  const { action } = step;
  if (!hasOneTarget(action)) throw new DeskhandError('BAD_OPTION', 'This step has no target to point at.');
  const describer = new RecordingDescriber(context, targetsOf(action).flatMap(textsOf).join(' '), `${Date.now()}`);
  const { target, hit } = await describer.describe(seen, point, CLUES[action.kind] ?? { isTypedInto: false });
  if (hit.kind === 'blank')
    throw new DeskhandError(
      'BAD_OPTION',
      'There is nothing there that a target could name. Point at the control itself.',
    );
  await saveImages(describer.imagesFor([target]));
  const editor = new YamlEditor(step.text);
  editor.set(
    editor.root,
    action.kind,
    inlineYaml(syntaxOf(action).write({ ...action, target } as Action, dirname(resolve(step.file)))),
  );
  return editor.toString().trimEnd();
}
