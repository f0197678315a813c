import { DeskhandError } from '../../core/errors.ts';
import { centre, contains, overlaps, smallest, type Region } from '../../core/geometry.ts';
import type { ActionOf } from '../../language/actions.ts';
import type { Target } from '../../language/target.ts';
import { withoutSecrets } from '../../language/variables.ts';
import { changesBetween } from '../../verify/effect.ts';
import { showsText } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { inkOf } from '../../vision/ink.ts';
import { inputsOn } from '../../vision/targets/fields.ts';
import { linesIn, type ReadLine, type View } from '../../vision/text/reader.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { requireWindow } from '../gate/gate.ts';
import { fails, HOLDS, inFront, waitFor } from '../screen/wait.ts';
import { findTarget } from '../step/target.ts';

const VALUE_CONTRAST_LEVELS = 160; // Of 255. A placeholder is paler than a value.
const ROW_HEIGHT_PX = 32; // Where no field's outline is found, the row of the click is read back.
const OVERFLOW_SHARE = 0.75; // Of a field's width. A line this wide may be cut off by the field.
const MIN_OVERFLOW_CHARACTERS = 8; // Fewer could be part of the text by chance.

export function fill(context: Context, action: ActionOf<'fill'>, hooks: StepHooks): Promise<void> {
  return inField(context, action.target, hooks, async (field) => {
    const pieces = context.scope.variables.pieces(action.text);
    const [text, isSecret] = [withoutSecrets(pieces), pieces.some(({ kind }) => kind === 'secret')];
    await deliver(context, { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } });
    await deliver(context, { kind: 'press', chord: { modifiers: [], key: 'backspace' } });
    const empty = await inFront(context);
    if (isSecret || text) await deliver(context, { kind: 'type', pieces, enter: 'enter' }, empty);
    await readBack(context, field, isSecret ? 'the secret' : JSON.stringify(text), async (view) => {
      if (isSecret) return changesBetween(empty.frame, view.frame).some((region) => overlaps(region, field));
      if (text.trim()) return showsAlone(view, text);
      return (await linesOf(view)).every(({ box }) => inkOf(view.frame, box).contrast < VALUE_CONTRAST_LEVELS);
    });
  });
}

/** Clicks a field, and gives `work` its outline and the frame before. To the checks, all of it is one action. */
export async function inField(
  context: Context,
  target: Target,
  hooks: StepHooks,
  work: (field: Region, before: Frame) => Promise<void>,
): Promise<void> {
  const { point, seen, box } = await findTarget(context, target);
  const { frame } = seen;
  const outline =
    target.label !== undefined && box ? box : smallest(inputsOn(frame).filter((each) => contains(each, point)));
  await hooks.confirm?.();
  await deliver(context, { kind: 'click', at: point }, seen);
  await work(outline ?? { x: 0, y: point.y - ROW_HEIGHT_PX / 2, width: frame.width, height: ROW_HEIGHT_PX }, frame);
  if (context.scope.origin !== 'dismissal') context.attempt.frames.backdate({ action: frame, lastBatch: frame });
}

export async function readBack(
  context: Context,
  bounds: Region,
  wanted: string,
  shows: (view: View) => Promise<boolean>,
): Promise<void> {
  const { kind, seen } = await waitFor(context, async (poll) => ((await shows({ ...poll, bounds })) ? HOLDS : fails()));
  requireWindow(seen);
  if (kind === 'holds') return;
  const read = (await linesOf({ ...seen, bounds })).map(({ text }) => text).join(' ');
  const shown =
    read && !context.services.secrets.resemble(read)
      ? `It reads ${JSON.stringify(read)}.`
      : 'Nothing in it can be read.';
  const remedy = 'For a field that hides or reformats its content, use "click" and "type".';
  throw new DeskhandError('CHECK_FAILED', `The field does not show ${wanted}. ${shown}\n${remedy}`);
}

async function linesOf(view: View): Promise<ReadLine[]> {
  return (await linesIn(view)).filter(({ box }) => contains(view.bounds, centre(box)));
}

/** With nothing left of the old content. Of a text that is too long for its field, all that shows must be part of it. */
export async function showsAlone(view: View, text: string): Promise<boolean> {
  if (await showsText(view, { text, exact: true })) return true;
  const line = (await linesOf(view)).find(({ box }) => box.width > OVERFLOW_SHARE * view.bounds.width);
  const [read = '', wanted = ''] = [line?.text ?? '', text].map((words) =>
    words.replace(/\s/g, '').replace(/[I|]/g, 'l'),
  );
  // A letter at either edge may be cut in two.
  return read.length > MIN_OVERFLOW_CHARACTERS && read.length < wanted.length && wanted.includes(read.slice(2, -2));
}
