import { DeskhandError } from '../../core/errors.ts';
import { bottom, centre, grow, overlaps, right, type Point } from '../../core/geometry.ts';
import type { ActionOf } from '../../language/actions.ts';
import { withoutSecrets } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { ONE_LINE_UNITS, pointIn } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { signIn } from '../../scene/controls/signs.ts';
import { textIn } from '../../scene/controls/values.ts';
import { hasHighlight, showsMasked, showsSegmented } from '../../scene/text/masks.ts';
import { showsWhole, stretchShown, type Stretch } from '../../scene/text/read-back.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { inFront } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { asOneAction, findField, readBack, type Field } from './field.ts';
import { focusAndSelect, press } from './focus.ts';

const OVERLAP_CHARACTERS = 3; // Between two pieces of a long text, so that none can be lost at the seam.
const PAGE_SHARE = 0.5; // Of what a field shows, by which the caret moves on.
const TWO_LINES_UNITS = 1.8; // Of text height. A text area this low is known by the grip in its corner.
const INSET_PX = 3; // Past a border, or into a letter.
const DATE = /^(\d{1,4}[-/.] ?\d{1,2}(?:[-/.] ?\d{1,4})?)?(,? ?)(\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?)?$/i;
const REMEDY = 'For a field that hides or rewrites its content, use "click" and "type".';

export async function fill(context: Context, action: ActionOf<'fill'>, hooks: StepHooks): Promise<void> {
  const field = await findField(context, action.target);
  const pieces = context.scope.variables.pieces(action.text);
  const text = withoutSecrets(pieces);
  const isSecret = pieces.some(({ kind }) => kind === 'secret');
  const { frame } = field.seen;
  if (action.text.includes('\n') && !isTextArea(field))
    throw new DeskhandError(
      'CANNOT_TYPE',
      'The text has a line break, and this field has one line. Enter could send its form, so nothing was typed.',
    );
  await hooks.confirm?.();
  const isDate = !isSecret && !field.isCell && /\d[-/.] ?\d+[-/.]|\d:\d|^\d\d[-/]\d{4}$/.test(text) && DATE.test(text);
  // In a sheet, selecting all would select every cell.
  const content = field.isCell
    ? await deliver(context, { kind: 'click', at: field.point }, field.seen, restsOn(field))
    : await focusAndSelect(context, field, pointFor(field, isDate));
  // A field in segments is typed over, and may not be left empty.
  if (!isDate && content !== 'blank') await press(context, field.isCell ? 'delete' : 'backspace');
  const empty = await inFront(context);
  if (isDate) await typeDate(context, field, text);
  else if (isSecret || text) await deliver(context, { kind: 'type', pieces, enter: 'enter' }, empty);
  if (field.isCell && (isSecret || text)) await press(context, 'enter');
  const expectation = {
    wanted: isSecret ? 'the secret' : JSON.stringify(text),
    remedy: isDate ? 'Write a date in the order in which the field shows it.' : REMEDY,
  };
  if (isSecret)
    await readBack(context, field, expectation, (view) =>
      changesBetween(empty.frame, view.frame).some((region) => overlaps(region, field.box)),
    );
  else if (!text.trim())
    await readBack(
      context,
      field,
      expectation,
      async (view) => (await textIn(view, view.bounds, field.control)).lines.length === 0,
    );
  else if (isDate)
    await readBack(
      context,
      field,
      expectation,
      async (view) => (await showsWhole(view, text)) || showsSegmented(view, text),
    );
  else await readText(context, field, text.replace(/\s+/g, ' '));
  asOneAction(context, frame);
  context.attempt.filled = { field: field.box, before: frame };
}

function isTextArea({ seen, control, area }: Field): boolean {
  const scene = sceneOf(seen.frame);
  const grip = control && {
    x: right(control.box) - scene.unit,
    y: bottom(control.box) - scene.unit / 2,
    width: scene.unit - 2,
    height: scene.unit / 2 - 1,
  };
  const hasGrip = !!grip && !!signIn(seen.frame, { ...grip, y: Math.floor(grip.y), height: Math.floor(grip.height) });
  return (
    !!control && (area.height > ONE_LINE_UNITS * scene.unit || (hasGrip && area.height > TWO_LINES_UNITS * scene.unit))
  );
}

/** A date is typed from its first segment. */
function pointFor({ seen, area, control, point }: Field, isDate: boolean): Point {
  const ink = isDate && control && signIn(seen.frame, grow({ ...area, width: area.width >> 1 }, -INSET_PX));
  return ink
    ? { x: ink.x + INSET_PX, y: centre(area).y }
    : control?.arrow
      ? pointIn({ role: 'field', box: area })
      : point;
}

/** In a field of segments, a space opens the picker, and a year goes on to six digits unless an arrow key ends it. */
async function typeDate(context: Context, { area }: Field, text: string): Promise<void> {
  const parts = text.split(/(,? )(?=\d+:|[AP]M)/i);
  for (const [at, part] of parts.entries()) {
    const seen = await inFront(context);
    if (at % 2 === 0 || !hasHighlight(seen.frame, area))
      await deliver(context, { kind: 'type', pieces: [{ kind: 'value', text: part }], enter: 'enter' }, seen);
    else if (/\d{4}$/.test(parts[at - 1]!)) await press(context, 'right', [], seen);
  }
}

/** A text that is too long for its field is read from its end, its start, and then piece by piece with the caret. */
async function readText(context: Context, field: Field, text: string): Promise<void> {
  const isMac = context.services.desktop.os === 'macos';
  let shown: Stretch | undefined;
  const read = (find: (view: View) => Promise<Stretch | undefined>): Promise<void> =>
    readBack(
      context,
      field,
      { wanted: JSON.stringify(text), remedy: REMEDY },
      async (view) => !!(shown = await find(view)),
    );
  const length = [...text].length;
  await read(async (view) => {
    const isWhole = (await showsWhole(view, text)) || (await showsMasked(view, text));
    return isWhole ? { from: 0, to: length } : field.isCell ? undefined : stretchShown(view, text, length);
  });
  const tail = shown!.from;
  if (tail === 0 && shown!.to === length) return;
  const seen = await inFront(context);
  await (isMac ? press(context, 'up', ['cmd'], seen) : press(context, 'home', ['ctrl'], seen));
  await read((view) => stretchShown(view, text, 0));
  for (let caret = 0; shown!.to < Math.min(length, tail + OVERLAP_CHARACTERS);) {
    const { from, to } = shown!;
    const next = Math.min(length, to + Math.max(1, Math.floor(PAGE_SHARE * (to - from))));
    for (; caret < next; caret++) await press(context, 'right', [], seen);
    await read(async (view) => {
      const stretch = await stretchShown(view, text, caret, 'anywhere');
      return stretch && stretch.to > to && stretch.from < to ? stretch : undefined;
    });
  }
  await (isMac ? press(context, 'down', ['cmd'], seen) : press(context, 'end', ['ctrl'], seen));
}
