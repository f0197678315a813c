import { DeskhandError } from '../../core/errors.ts';
import { contains, overlaps, smallest, type Region } from '../../core/geometry.ts';
import type { Modifier } from '../../core/keys.ts';
import type { ActionOf } from '../../language/actions.ts';
import type { Target } from '../../language/target.ts';
import { withoutSecrets } from '../../language/variables.ts';
import { changesBetween } from '../../verify/effect.ts';
import { linesInField, showsWhole, stretchShown, type Stretch } from '../../verify/read-back.ts';
import type { Frame } from '../../vision/frame.ts';
import { inkOf } from '../../vision/ink.ts';
import { inputsOn } from '../../vision/targets/fields.ts';
import type { View } from '../../vision/text/reader.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { requireWindow } from '../gate/gate.ts';
import { fails, HOLDS, inFront, waitFor, type Finding } from '../screen/wait.ts';
import { findTarget } from '../step/target.ts';

const VALUE_CONTRAST_LEVELS = 160; // Of 255. A placeholder is paler than a value.
const OVERLAP_CHARACTERS = 3; // Between two pieces of a long text, so that none can be lost at the seam.
const PAGE_SHARE = 0.5; // Of what a field shows, by which the caret moves on.
const ROW_HEIGHT_PX = 32; // Where no field's outline is found, the row of the click is read back.

export function fill(context: Context, action: ActionOf<'fill'>, hooks: StepHooks): Promise<void> {
  return inField(context, action.target, hooks, async (field) => {
    const pieces = context.scope.variables.pieces(action.text);
    const [text, isSecret] = [withoutSecrets(pieces), pieces.some(({ kind }) => kind === 'secret')];
    await deliver(context, { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } });
    await deliver(context, { kind: 'press', chord: { modifiers: [], key: 'backspace' } });
    const empty = await inFront(context);
    if (isSecret || text) await deliver(context, { kind: 'type', pieces, enter: 'enter' }, empty);
    if (isSecret)
      return readBack(context, field, 'the secret', (view) =>
        changesBetween(empty.frame, view.frame).some((region) => overlaps(region, field)),
      );
    if (text.trim()) return readText(context, field, text);
    await readBack(context, field, '""', async (view) =>
      (await linesInField(view)).every(({ box }) => inkOf(view.frame, box).contrast < VALUE_CONTRAST_LEVELS),
    );
  });
}

/** A text that is too long for its field is read from its end, its start, and then piece by piece with the caret. */
async function readText(context: Context, field: Region, text: string): Promise<void> {
  const [wanted, isMac] = [JSON.stringify(text), context.services.desktop.os === 'macos'];
  let shown: Stretch | undefined;
  const read = (find: (view: View) => Promise<Stretch | undefined>): Promise<void> =>
    readBack(context, field, wanted, async (view) => !!(shown = await find(view)));
  const length = [...text].length;
  await read(async (view) =>
    (await showsWhole(view, text)) ? { from: 0, to: length } : stretchShown(view, text, length),
  );
  const tail = shown!.from;
  if (tail === 0 && shown!.to === length) return;
  const seen = await inFront(context);
  const press = (key: string, modifiers: Modifier[] = []): Promise<void> =>
    deliver(context, { kind: 'press', chord: { modifiers, key } }, seen);
  await (isMac ? press('up', ['cmd']) : press('home', ['ctrl']));
  await read((view) => stretchShown(view, text, 0));
  for (let caret = 0; shown!.to < Math.min(length, tail + OVERLAP_CHARACTERS);) {
    const { from, to } = shown!;
    const next = Math.min(length, to + Math.max(1, Math.floor(PAGE_SHARE * (to - from))));
    for (; caret < next; caret++) await press('right');
    await read(async (view) => {
      const stretch = await stretchShown(view, text, caret, 'anywhere');
      return stretch && stretch.to > to && stretch.from < to ? stretch : undefined;
    });
  }
  await (isMac ? press('down', ['cmd']) : press('end', ['ctrl']));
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
  shows: (view: View) => boolean | Promise<boolean>,
  stillMs = 0,
): Promise<void> {
  const { kind, seen } = await waitFor(context, async (poll): Promise<Finding> =>
    (await shows({ ...poll, bounds })) ? ((stillMs > 0 ? poll.unlessStill(stillMs) : undefined) ?? HOLDS) : fails(),
  );
  requireWindow(seen);
  if (kind === 'holds') return;
  const read = (await linesInField({ ...seen, bounds })).map(({ text }) => text).join(' ');
  const shown =
    read && !context.services.secrets.resemble(read)
      ? `It reads ${JSON.stringify(read)}.`
      : 'Nothing in it can be read.';
  const remedy = 'For a field that hides or reformats its content, use "click" and "type".';
  throw new DeskhandError('CHECK_FAILED', `The field does not show ${wanted}. ${shown}\n${remedy}`);
}
