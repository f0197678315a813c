import { whole } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { recall } from '../../engine/step/anchors.ts';
import { blankFrame, paste, pixelsOf, type Frame } from '../../image/frame.ts';
import { targetsOf, type Action } from '../../language/actions.ts';
import { outlineOf } from '../../language/outline.ts';
import type { Flow } from '../../language/playbook.ts';
import type { Step } from '../../language/step.ts';
import { mapTexts, type Target } from '../../language/target.ts';
import { variablesIn } from '../../language/variables.ts';
import { promptText } from '../../models/prompts.ts';
import { hintsFor } from '../../playbook/hints.ts';
import { sceneOf } from '../../scene/scene.ts';
import { nameOfIcon } from '../../scene/targets/by-icon.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import { findLandmarks, LANDMARKS } from '../../scene/targets/narrow.ts';
import { TextKinds } from '../../scene/text/kinds.ts';
import { TITLE_PERCENT, titleOfDialog, titleOfPage } from '../../scene/text/titles.ts';
import type { Seen } from '../learning/demonstration.ts';
import { instructionFrom } from '../navigator/propose.ts';

const CANVAS_PX = 160; // Around an anchor's picture, which is looked at as if it were a screen.

/** What the navigator is told when the target of the flow's step at `index` is missing from `seen`. */
export async function healingInstruction(context: Context, flow: Flow, index: number, seen: Seen): Promise<string> {
  const { playbook, variables } = context.scope;
  const outline = async (steps: Step[], change: (target: Target) => Promise<Target>): Promise<string> => {
    const changed: Step[] = [];
    for (const step of steps) {
      const [target, second] = targetsOf(step.action);
      const isPlain = target && !second && step.action?.kind !== 'scroll';
      changed.push(isPlain ? { ...step, action: { ...step.action, target: await change(target) } as Action } : step);
    }
    return variables.fill(outlineOf(changed));
  };
  const kinds = new TextKinds(seen.frame, await textsOn(seen), { dialog: seen.dialog });
  const done = await outline(flow.steps.slice(0, index), (target) => withIconName(context, target));
  const step = await outline([flow.steps[index]!], async (target) =>
    withoutBrokenLandmarks(context, flow.goal, seen, kinds, await withIconName(context, target)),
  );
  const parts = [
    `The goal is: ${variables.fill(flow.goal)}`,
    done && `Already done, and not to be repeated: ${done}`,
    promptText('healing.md', { layer: layerOf(kinds), step }),
  ];
  return instructionFrom(context, parts, hintsFor({ ...playbook, flows: new Map() }, flow.goal));
}

function layerOf({ frame, texts, dialogs: [dialog] }: TextKinds): string {
  const title = dialog ? titleOfDialog(frame, dialog, texts) : titleOfPage(frame, texts);
  const name = title && title.confidence >= TITLE_PERCENT ? ` "${title.text}"` : '';
  const hasMenu = sceneOf(frame)
    .layers()
    .some(({ kind }) => kind === 'menu');
  return `Look for it ${hasMenu ? 'in the open menu, ' : ''}${dialog ? 'in the dialog' : 'on the page'}${name}.`;
}

/** A landmark that is not in the front layer would mislead. One that a variable or the goal names says which record is meant. */
async function withoutBrokenLandmarks(
  context: Context,
  goal: string,
  seen: Seen,
  kinds: TextKinds,
  target: Target,
): Promise<Target> {
  const landmarks = await findLandmarks(seen, mapTexts(target, context.scope.variables.fill), 'label');
  const kept = { ...target };
  for (const key of LANDMARKS) {
    const text = target[key];
    if (typeof text !== 'string' || variablesIn(text).length > 0 || goal.includes(text)) continue;
    if (!landmarks[key]?.some(({ box }) => !kinds.dialogs[0] || kinds.dialogAt(box))) delete kept[key];
  }
  return kept;
}

/** An icon that is known only by its picture gets the name of its shape, if that is plain. */
async function withIconName(context: Context, target: Target): Promise<Target> {
  const isPicture = target.image && (target.text ?? target.label ?? target.icon ?? target.looks) === undefined;
  const anchor = isPicture ? await recall(context, target) : undefined;
  if (!anchor) return target;
  const canvas = onCanvas(anchor.image);
  await sceneOf(canvas).ready();
  return { ...target, icon: nameOfIcon(sceneOf(canvas), whole(canvas)) };
}

function onCanvas(picture: Frame): Frame {
  const canvas = blankFrame({ width: picture.width + 2 * CANVAS_PX, height: picture.height + 2 * CANVAS_PX });
  pixelsOf(canvas).fill(pixelsOf(picture)[0]!);
  paste(canvas, picture, { x: CANVAS_PX, y: CANVAS_PX });
  return canvas;
}
