import { DeskhandError } from '../../core/errors.ts';
import {
  encloses,
  formatPoint,
  grow,
  intersection,
  overlaps,
  right,
  sameSize,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Modifier } from '../../core/keys.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { CARET_PX } from '../../image/ink.ts';
import { changesBetween, shareOf } from '../../scene/changes/effect.ts';
import { ONE_LINE_UNITS } from '../../scene/controls/control.ts';
import { isPlaceholder } from '../../scene/controls/labels.ts';
import { sceneOf } from '../../scene/scene.ts';
import { signIn, type Sign } from '../../scene/controls/signs.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Answer } from '../proof/events.ts';
import type { Observation } from '../screen/observation.ts';

import { fails, HOLDS, inFront, waitFor, type Finding, type Poll } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { listBeside } from '../step/suggestions.ts';
import type { Field } from './field.ts';

const SIGN_MS = 700; // A caret blinks once within this.
const RING_PX = 5; // Around a field, for its focus ring.
const INSET_PX = 4; // Past a border and its rounded corners.
const COMMAND_SHARE = 0.05; // Of the screen. Selecting a field's text changes less around it.
const BLOCK = { aspect: 0.7, inkShare: 0.95 }; // The caret of a field that types over its text.
const PROBE = '1'; // Every kind of field takes a digit.

export const press = (context: Context, key: string, modifiers: Modifier[] = [], seen?: Observation): Promise<void> =>
  deliver(context, { kind: 'press', chord: { modifiers, key } }, seen);

/** Clicks a field and selects its content, if it has any. It throws, with nothing lost, if the keys would go elsewhere. */
export async function focusAndSelect(context: Context, field: Field, at: Point): Promise<'selected' | 'blank'> {
  const ring = grow(field.box, RING_PX);
  const hasChanged = (then: Frame, now: Frame): boolean =>
    !sameSize(then, now) || differences(then, now, { within: intersection(ring, whole(now)) }).length > 0;
  const changesFrom = async (then: Frame): Promise<{ kind: Answer; seen: Observation }> =>
    waitFor(
      context,
      (poll): Finding =>
        hasChanged(then, poll.frame) || poll.animations.some((each) => overlaps(each, ring)) ? HOLDS : fails(),
      { timeoutMs: SIGN_MS },
    );
  // A first click may only close the suggestions of the last field. Otherwise it is not repeated, since it may have hit a button.
  const { filled } = context.attempt;
  const isSurelyField = field.control?.role === 'field' && !field.control.isDoubtful;
  const mayRepeat = filled && (isSurelyField || listBeside(filled, field.seen.frame));
  for (const seen of mayRepeat ? [field.seen, undefined] : [field.seen]) {
    await deliver(context, { kind: 'click', at }, seen, seen && restsOn(field));

    // In some dialogs the keys that select all are a command, so they are spared where they can be.
    if (isBlank(field)) {
      const isLastTry = !mayRepeat || !seen;
      if ((await showsCaret(context, field)) || (isLastTry && (await takesKeys(context, field)))) return 'blank';
      continue;
    }
    const clicked = await changesFrom(field.seen.frame);
    // A placeholder may go with the focus.
    if (isBlank({ ...field, seen: clicked.seen }) && (await showsCaret(context, field))) return 'blank';
    await press(context, 'a', ['mod'], clicked.seen);
    // A busy app answers late. Selecting a value shows in the field, and so does a dialog that covers it.
    const content = signIn(field.seen.frame, grow(field.area, -INSET_PX));
    const hasValue = content && !isPlaceholder(sceneOf(field.seen.frame), content);
    const selected = hasValue ? (await changesFrom(clicked.seen.frame)).seen : await inFront(context);
    const changes = changesBetween(clicked.seen.frame, selected.frame, selected.animations);
    requireNoCommand(field, selected.frame, changes);
    const isElsewhere = changes.length > 0 && !changes.some((change) => overlaps(change, ring));
    if (!isElsewhere && (clicked.kind === 'holds' || changes.length > 0)) return 'selected';
    // Another field's content must not stay selected, or the probe would replace it.
    if (isElsewhere) await press(context, 'right', [], selected);
    if (await takesKeys(context, field)) return press(context, 'a', ['mod']).then(() => 'selected');
  }
  const problem = `The field at ${formatPoint(at)} does not take the focus, so its text was not typed.`;
  throw new DeskhandError('CHECK_FAILED', `${problem}\nIt may be disabled or read-only, or something may cover it.`);
}

/** A text area may hold blank lines, or be scrolled past its text. */
function isBlank({ seen: { frame }, area, control }: Field): boolean {
  const isOneLine = !!control && area.height <= ONE_LINE_UNITS * sceneOf(frame).unit;
  if (!isOneLine) return false;
  const inside = grow(area, -INSET_PX);
  const caret = signAtStart(frame, area);
  const from = caret && isBlock(caret) ? right(caret) : inside.x;
  const sign = signIn(frame, { ...inside, x: from, width: right(inside) - from });
  if (!sign) return true;
  // A caret, and the line before a list's arrow, are thin upright bars.
  const inked = sign.rows[0]!.map((_, x) => sign.rows.filter((row) => row[x]).length).filter(Boolean);
  if (inked.length > CARET_PX + 1 || inked.some((rows) => rows <= sign.height / 2)) return false;
  // Beside a black caret, faint text is too weak to be part of the sign.
  const beforeCaret = { ...inside, x: from, width: sign.x - CARET_PX - from };
  return beforeCaret.width <= 0 || (signIn(frame, beforeCaret)?.width ?? 0) <= CARET_PX;
}

const signAtStart = (frame: Frame, area: Region): Sign | undefined =>
  signIn(frame, grow({ ...area, width: area.width >> 1 }, -CARET_PX, -INSET_PX));

const isBlock = ({ width, height, rows }: Sign): boolean =>
  width > CARET_PX &&
  width <= BLOCK.aspect * height &&
  rows.flat().filter(Boolean).length >= BLOCK.inkShare * width * height;

/** A border also changes under the pointer, so in a blank field only the caret shows the focus. */
async function showsCaret(context: Context, { area }: Field): Promise<boolean> {
  const judge = ({ frame }: Poll): Finding => {
    const sign = signAtStart(frame, area);
    return sign && (sign.width <= CARET_PX || isBlock(sign)) && sign.height > 2 * CARET_PX ? HOLDS : fails();
  };
  return (await waitFor(context, judge, { timeoutMs: SIGN_MS })).kind === 'holds';
}

/** Only a list of suggestions, above or below the field, may come of a click and select-all. */
function requireNoCommand({ box }: Field, frame: Frame, changes: readonly Region[]): void {
  const isOwn = ({ x }: Region): boolean => x > box.x - 2 * box.height && x < right(box) + 2 * box.height;
  const covers = (change: Region): boolean => encloses(change, grow(box, box.height));
  if (
    shareOf(
      changes.filter((change) => covers(change) || !isOwn(change)),
      frame,
    ) < COMMAND_SHARE
  )
    return;
  const problem = 'The keys that select all did something else here, so the text was not typed.';
  throw new DeskhandError('CHECK_FAILED', `${problem}\nUse "tripleClick" and "type" for this field.`);
}

/** For a field that shows no sign of the focus: types one character, and takes it back. */
async function takesKeys(context: Context, field: Field): Promise<boolean> {
  const before = await inFront(context);
  await deliver(context, { kind: 'type', pieces: [{ kind: 'value', text: PROBE }], enter: 'enter' }, before);
  const changesIn = ({ frame, animations }: Observation): Region[] =>
    differences(before.frame, frame, { layers: [{ regions: animations, count: false }] });
  const { kind, seen } = await waitFor(
    context,
    (poll): Finding => (changesIn(poll).some((change) => overlaps(change, field.box)) ? HOLDS : fails()),
    { timeoutMs: SIGN_MS },
  );
  if (changesIn(seen).length > 0) await press(context, 'backspace', [], seen);
  return kind === 'holds';
}
