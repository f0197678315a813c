import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import {
  area,
  centre,
  contains,
  encloses,
  formatPoint,
  grow,
  intersection,
  overlaps,
  overlapX,
  overlapY,
  type Region,
} from '../../core/geometry.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { isInput } from '../../scene/controls/control.ts';
import { sheetOf } from '../../scene/controls/sheet.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';
import { inFront } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { findField, whereMoved, type Field } from './field.ts';
import { caretBlinksIn } from './focus.ts';
import { press } from './keys.ts';

const DOUBLE_CLICK_MS = 500; // Two clicks that are further apart are not taken for one double click.

/** Opens a cell's editor, by a click or else a double click, and selects its text. A sheet's cell is typed over instead. */
export async function editCell(
  context: Context,
  cell: Field,
): Promise<{ cell: Field; content: 'selected' | 'closed' }> {
  const isSheet = !!(await sheetOf(cell.seen));
  await deliver(context, { kind: 'click', at: cell.point }, cell.seen, restsOn(cell));
  // In a sheet, selecting all would select every cell.
  if (isSheet) return { cell, content: 'closed' };
  const clicked = await inFront(context);
  // A selection can add a toolbar, which moves the table.
  const hasMoved = !isStillThere(cell, clicked) && (await whereMoved(context, clicked, cell));
  const now = hasMoved ? await findField(context, cell.target!) : cell;
  return { cell: now, content: await openEditor(context, now, clicked) };
}

async function openEditor(context: Context, cell: Field, clicked: Observation): Promise<'selected' | 'closed'> {
  const { box, point } = cell;
  requireStillThere(cell, clicked);
  if ((await caretBlinksIn(context, box, clicked.frame)) || hasNewField(cell, clicked))
    return selectAll(context, cell).then(() => 'selected');
  await pastDoubleClick(context, clicked);
  await deliver(context, { kind: 'doubleClick', at: point });
  const opened = await inFront(context);
  requireStillThere(cell, opened);
  // A click that selected the row has had its effect. What a second one changes in the cell is its editor.
  if (
    !changesBetween(clicked.frame, opened.frame, opened.animations).some((change) => overlaps(change, box)) &&
    !(await caretBlinksIn(context, box, opened.frame))
  )
    return 'closed';
  const selected = await selectAll(context, cell);
  // The focus may have gone to an editor in a side panel. One in the cell answers an arrow key, and nothing else does.
  await press(context, 'right', [], selected);
  const moved = await inFront(context);
  const editor = grow(box, box.height, box.height >> 1);
  const answers = changesBetween(selected.frame, moved.frame, moved.animations);
  const isInCell = answers.length > 0 && answers.every((change) => encloses(editor, change));
  if (isInCell || (await caretBlinksIn(context, editor, moved.frame)))
    return selectAll(context, cell).then(() => 'selected');
  await pastDoubleClick(context, opened);
  await deliver(context, { kind: 'click', at: point });
  // A click on a cell that is selected may open its editor once no second click has come, and keys are lost until then.
  const again = await inFront(context);
  await pastDoubleClick(context, again);
  const now = await inFront(context);
  const hasOpened = changesBetween(again.frame, now.frame, now.animations).some((change) => overlaps(change, box));
  return hasOpened ? selectAll(context, cell).then(() => 'selected') : 'closed';
}

const pastDoubleClick = ({ scope }: Context, clicked: Observation): Promise<void> =>
  scope.progress.pause(Math.max(0, clicked.time + DOUBLE_CLICK_MS - clock.now()));

async function selectAll(context: Context, { box, point }: Field): Promise<Observation> {
  const open = await inFront(context);
  await press(context, 'a', ['mod'], open);
  const selected = await inFront(context);
  // With no editor, that has selected every row or the whole page, where the next key could delete them.
  const isOutside = (change: Region): boolean =>
    !encloses(grow(box, box.width, box.height), change) &&
    change.height > box.height / 2 &&
    (overlapX(change, box) > 0 || overlapY(change, box) > 0);
  if (!changesBetween(open.frame, selected.frame, selected.animations).some(isOutside)) return selected;
  throw new DeskhandError(
    'CHECK_FAILED',
    `The cell at ${formatPoint(point)} opens no editor, so the text was not typed.`,
  );
}

function hasNewField({ box, seen }: Field, now: Observation): boolean {
  const fieldOn = ({ frame }: Observation): boolean =>
    sceneOf(frame)
      .controls()
      .some((each) => isInput(each) && !each.isDoubtful && contains(box, centre(each.box)));
  return fieldOn(now) && !fieldOn(seen);
}

function isStillThere({ box, seen, texts = [] }: Field, now: Observation): boolean {
  const isNewDialog = sceneOf(now.frame).dialog() && !sceneOf(seen.frame).dialog();
  const stays = (text: Region): boolean =>
    sceneOf(now.frame)
      .texts()
      .some((each) => area(intersection(each, text)) > area(text) / 2);
  return !isNewDialog && texts.filter((text) => !overlaps(text, box)).every(stays);
}

/** A click on a row may open a dialog or another page, where the text must not go. */
function requireStillThere(cell: Field, now: Observation): void {
  if (isStillThere(cell, now)) return;
  const problem = `The cell at ${formatPoint(cell.point)} opened something else than an editor, so the text was not typed.`;
  throw new DeskhandError(
    'CHECK_FAILED',
    `${problem}\nUse "click" or "doubleClick", and then fill the field that opens.`,
  );
}
