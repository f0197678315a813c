import { ignoring } from '../../core/errors.ts';
import { grow } from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import { healerOf, withScope, type Context } from '../../engine/context.ts';
import { refuse } from '../../engine/gate/gate.ts';
import { perceive } from '../../engine/screen/perceive.ts';
import { reportedDialog } from '../../engine/screen/reported-dialog.ts';
import { TargetNotFound } from '../../engine/step/not-found.ts';
import { isShowing } from '../../engine/step/target.ts';
import { inkOf, type Ink } from '../../image/ink.ts';
import { WORDS } from '../../language/app-words.ts';
import { promptText } from '../../models/prompts.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { sceneOf } from '../../scene/scene.ts';
import { hitAt, textsAround } from '../../scene/targets/hit.ts';
import { navigate } from '../navigator/navigate.ts';
import { freshState, type InputMove, type Task } from '../navigator/task.ts';

const MAX_ACTIONS = 3; // No dialog that merely has to be dismissed takes more.
const CROSS_INK_LEVELS = 50; // Of 255. The thin arms of a cross are smoothed to well under full strength.
const CROSS_SKEW_SHARE = 0.25; // Of its height, by which a cross may be wider or narrower.
const DISMISSING_KEYS = ['escape', 'alt+left', 'cmd+['];

/** One bounded try at clearing a surprise dialog off a target. True if the target shows afterwards. */
export async function recover(
  context: Context,
  { target, dimmed }: Pick<TargetNotFound, 'target' | 'dimmed'>,
): Promise<boolean> {
  const navigator = healerOf(context);
  if (!navigator) return false;
  const start = await perceive(context);
  const dialog = sceneOf(start.frame).dialog() ?? (await reportedDialog(context, start));
  // A banner beside the page can have a "Dismiss" too, and hides nothing.
  const postpones = !dimmed && dialog && (await linesIn(start, dialog)).some(({ text }) => WORDS.postpones.test(text));
  if (!dimmed && !postpones) return false;
  const task: Task = {
    goal: '',
    instruction: promptText('recovery.md', {
      obstacle: dialog ? 'An unexpected dialog is in the way' : 'Something lies over the page and dims it',
    }),
    budget: { ...context.scope.suite.budget, actions: MAX_ACTIONS },
    enter: 'enter',
    async vet(move, seen) {
      const rule =
        'Clearing a dialog may only dismiss it or go back. List this one under "interruptions" in the playbook.';
      if (!(await isDismissal(move, seen))) refuse('recovery', rule);
    },
    isDone: (seen) => isShowing(context, seen, target),
  };
  const aside = withScope(context, { origin: 'dismissal' });
  await navigate(aside, navigator, task, freshState()).catch(
    ignoring('BUDGET_SPENT', 'NO_PROGRESS', 'NAVIGATOR_GAVE_UP'),
  );
  if (!(await isShowing(context, await perceive(context), target))) return false;
  context.attempt.healed('The navigator dismissed a dialog. List it under "interruptions" to clear it with no model.');
  return true;
}

/** Whether a move can only dismiss something or go back, going by the label under the pointer. */
export async function isDismissal(move: InputMove, view: View): Promise<boolean> {
  if (move.kind === 'press') return DISMISSING_KEYS.includes(formatChord(move.chord));
  const hit = move.kind === 'click' ? await hitAt(view, move.at, await textsAround(view, move.at), false) : undefined;
  if (hit?.kind === 'text') return WORDS.postpones.test(hit.line.text) || WORDS.declines.test(hit.line.text);
  return hit?.kind === 'icon' && isCross(inkOf(view.frame, grow(hit.box, -1)));
}

/** Ink on both diagonals, and none at the middle of any side. */
function isCross({ width, height, strength }: Ink): boolean {
  const hasInk = (across: number, down: number): boolean =>
    strength[Math.round(down * (height - 1)) * width + Math.round(across * (width - 1))]! > CROSS_INK_LEVELS;
  const hasArms = [0.25, 0.5, 0.75].every((at) => hasInk(at, at) && hasInk(at, 1 - at));
  const hasSides = [0.05, 0.95].some((at) => hasInk(at, 0.5) || hasInk(0.5, at));
  return hasArms && !hasSides && Math.abs(width - height) <= CROSS_SKEW_SHARE * height;
}
