import { DeskhandError } from '../../core/errors.ts';
import { bottom, overlaps, right, type Point } from '../../core/geometry.ts';
import type { ActionOf } from '../../language/actions.ts';
import { withoutSecrets, type Piece } from '../../language/variables.ts';
import { whyUnreadable } from '../../reader/reader.ts';
import { codeBoxesAt } from '../../scene/controls/code-boxes.ts';
import { ONE_LINE_UNITS, pointIn } from '../../scene/controls/control.ts';
import { blankPointIn } from '../../scene/controls/likely-field.ts';
import { signIn } from '../../scene/controls/signs.ts';
import { textIn } from '../../scene/controls/values.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Context, StepHooks } from '../context.ts';
import { approve, deliver } from '../gate/execute.ts';
import type { IsEnough } from '../screen/perceive.ts';
import { inFront } from '../screen/wait.ts';
import { editCell } from './cell.ts';
import { hasClipboard, withClipboard } from './clipboard.ts';
import { fillCodeBoxes } from './code.ts';
import { fillDate, firstSegmentOf, isDate } from './date.ts';
import { asOneAction, changesAt, findField, hasChangedAlone, isPlain, readBack, type Field } from './field.ts';
import { focusAndSelect, selectFocusedField } from './focus.ts';
import { press } from './keys.ts';
import { REMEDY, objectionToText } from './read-text.ts';

const TWO_LINES_UNITS = 1.8; // Of text height. A text area this low is known by the grip in its corner.
const COMPLETED_BY_EDITORS = /[\n([{<"'`*#_]|^(\d+\.|[->]) /; // They close a bracket, indent a line, or start a list.

interface Value {
  pieces: Piece[];
  /** Without its secrets. */
  text: string;
  isSecret: boolean;
}

export async function fill(context: Context, action: ActionOf<'fill'>, hooks: StepHooks): Promise<void> {
  const pieces = context.scope.variables.pieces(action.text);
  const value = { pieces, text: withoutSecrets(pieces), isSecret: pieces.some(({ kind }) => kind === 'secret') };
  const named = action.target && (await findField(context, action.target));
  const unreadable = !value.isSecret && whyUnreadable(context.services.reader, value.text);
  if (unreadable && (named?.isCell ?? !(await hasClipboard(context))))
    throw new DeskhandError('CANNOT_TYPE', `The text could not be read back, so it was not typed. ${unreadable}`);
  if (named) await requireRoomForLines(context, named, value);
  await hooks.confirm?.();
  const field = named ?? (await selectFocusedField(context));
  if (!named) await requireRoomForLines(context, field, value);
  const { frame } = field.seen;
  const boxes = field.isCell ? [] : codeBoxesAt(sceneOf(frame), field.box);
  const characters = [...value.text.replace(/[\s-]/g, '')];
  if (boxes.length > 0 && (value.isSecret || characters.length === boxes.length)) {
    if ((await fillCodeBoxes(context, field, boxes, value.isSecret ? pieces : characters.join(''))) === 'sent') return;
  } else if (!value.isSecret && !field.isCell && isDate(value.text)) {
    if (named) await focusAndSelect(context, field, firstSegmentOf(field) ?? pointFor(field));
    await fillDate(context, field, value.text);
  } else if (field.isCell) {
    const { cell, content } = await editCell(context, field);
    await replaceText(context, cell, value, content);
  } else {
    await replaceText(
      context,
      field,
      value,
      named ? await focusAndSelect(context, field, pointFor(field)) : 'selected',
    );
  }
  asOneAction(context, frame);
  context.attempt.filled = { field: field.box, before: frame };
}

/** `content` says what is left of the old text. A cell with no editor is `closed`, and takes what is typed over it. */
async function replaceText(
  context: Context,
  field: Field,
  { pieces, text, isSecret }: Value,
  content: 'selected' | 'blank' | 'closed',
): Promise<void> {
  // A secret is read back by any change, so nothing else may still be changing.
  const mayHurry = isPlain(field) && !isSecret;
  const focused = await inFront(context, mayHurry ? () => true : undefined);
  // A cell's editor may close once it is empty.
  if (content === 'selected' && !(field.isCell && (isSecret || text))) await press(context, 'backspace', [], focused);
  if (content === 'closed' && !isSecret && !text) await press(context, 'delete', [], focused);
  const isEmptied: IsEnough = (frame) => content === 'blank' || hasChangedAlone(field, focused.frame, frame);
  const empty = await inFront(context, mayHurry ? isEmptied : undefined);
  const intent = { kind: 'type', pieces, enter: 'enter' } as const;
  const paste = (): Promise<boolean | undefined> => {
    approve(context, intent, empty, 'person');
    return withClipboard(context, (clipboard) => clipboard.paste(text).then(() => true));
  };
  const mustPaste = text.includes('\n') && !isTextArea(field);
  if (mustPaste) await paste();
  else if (isSecret || text) await deliver(context, intent, empty);
  if (field.isCell && (isSecret || text || content !== 'closed')) await press(context, 'enter');
  if (isSecret)
    return readBack(context, field, { wanted: 'the secret', remedy: REMEDY }, (now) =>
      changesAt(field.box, empty.frame, now, 'but cursors').some((change) => overlaps(change, field.box)),
    );
  if (!text.trim())
    return readBack(
      context,
      field,
      { wanted: JSON.stringify(text), remedy: REMEDY },
      async (view) => (await textIn(view, view.bounds, field.control)).lines.length === 0,
    );
  const typing = { text, before: empty.frame, wasBlank: content === 'blank' };
  let objection = await objectionToText(context, field, typing);
  const mayBeEditor = !field.isCell && (isTextArea(field) || !field.control || field.control.isDoubtful);
  if (objection?.wasCopied && mayBeEditor && !mustPaste && COMPLETED_BY_EDITORS.test(text)) {
    await press(context, 'a', ['mod']);
    await paste();
    context.scope.record.notes.push('The editor changed what was typed, so the text was pasted.');
    objection = await objectionToText(context, field, typing);
  }
  if (objection) throw new DeskhandError('CHECK_FAILED', objection.problem);
}

/** An editor may have one line until it is given more. Those are pasted, since Enter could send a form. */
async function requireRoomForLines(context: Context, field: Field, { text, isSecret }: Value): Promise<void> {
  if (!text.includes('\n') || isTextArea(field)) return;
  const mayGrow = !field.isCell && (!field.control || field.control.isDoubtful);
  if (mayGrow && !isSecret && (await hasClipboard(context))) return;
  throw new DeskhandError(
    'CANNOT_TYPE',
    'The text has a line break, and this field has one line. Enter could send its form, so nothing was typed.',
  );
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

/** In an editor, a text may be a link or a button. */
function pointFor({ seen, area, control, point }: Field): Point {
  if (control?.arrow) return pointIn({ role: 'field', box: area });
  return (control?.isDoubtful && !control.isBare && blankPointIn(sceneOf(seen.frame), area, point)) || point;
}
