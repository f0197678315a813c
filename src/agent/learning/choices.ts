import type { Context } from '../../engine/context.ts';
import { masked, outlined } from '../../image/frame.ts';
import { encodePng } from '../../image/image-file.ts';
import { grow } from '../../core/geometry.ts';
import { targetsOf, type Action } from '../../language/actions.ts';
import { describeTarget, stepLines } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import type { Choice } from '../../playbook/choose.ts';
import type { Describer } from './describer.ts';

const RED = 0x0000ff;
const MARGIN_PX = 4; // Between a control and its outline.

/** For each of a flow's steps whose control has several descriptions: its picture, and the step as each would make it. */
export async function choicesFor(
  context: Context,
  describers: readonly Describer[],
  steps: readonly Omit<Step, 'position'>[],
): Promise<Choice[]> {
  const { playbooks, redactor, secrets } = context.services;
  const { suite, variables } = context.scope;
  // A recording keeps the picture, and has no reader by then to hide these.
  const redacted = suite.redact.filter((name) => variables.has(name));
  const hidden = secrets.including(redacted.map((name) => [name, variables.fill(`\${${name}}`)]));
  const choices: Choice[] = [];
  for (const [index, step] of steps.entries()) {
    const [best, second] = targetsOf(step.action);
    const describer = best && !second && describers.find(({ described }) => described.has(best));
    if (!describer) continue;
    const { targets, hit, seen } = describer.described.get(best)!;
    const namesOf = (target: typeof best): string => variablesIn(describeTarget(target)).toSorted().join();
    const options = targets
      .filter((target) => namesOf(target) === namesOf(best))
      .map((target) => ({
        description: describeTarget({ ...target, image: undefined }),
        lines: stepLines({ ...step, action: { ...step.action, target } as Action }, playbooks.store.folder),
        images: describer.imagesFor([target]),
      }));
    if (options.length < 2) continue;
    const shown = await redactor.redact(masked(seen.frame, seen.bounds), hidden);
    choices.push({ index, options, picture: await encodePng(outlined(shown, [grow(hit.box, MARGIN_PX)], RED)) });
  }
  return choices;
}
