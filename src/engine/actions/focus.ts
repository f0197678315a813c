import { DeskhandError } from '../../core/errors.ts';
import {
  encloses,
  formatPoint,
  grow,
  centre,
  overlaps,
  right,
  sameSize,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { CARET_PX } from '../../image/ink.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { shareOf } from '../../scene/changes/effect.ts';
import { isInput, ONE_LINE_UNITS } from '../../scene/controls/control.ts';
import { isPlaceholder } from '../../scene/controls/labels.ts';
import { fieldAround } from '../../scene/controls/likely-field.ts';
import { sceneOf } from '../../scene/scene.ts';
import { signIn, type Sign } from '../../scene/controls/signs.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Answer } from '../proof/events.ts';
import type { Observation } from '../screen/observation.ts';
import type { IsEnough } from '../screen/perceive.ts';
import { fails, HOLDS, inFront, waitFor, type Finding, type Poll } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { listBeside } from '../step/suggestions.ts';
import { changesAt, controlNow, fieldAt, hasChangedAlone, isPlain, RING_PX, type Field } from './field.ts';
import { press, typeValue } from './keys.ts';

const SIGN_MS = 700; // A caret blinks once within this.
const INSET_PX = 4; // Past a border and its rounded corners.
const COMMAND_SHARE = 0.05; // Of the screen. Selecting a field's text changes less around it.
const PAGE_CHANGES = 3; // With so many changes outside a field, the page's text has been selected.
const BLOCK = { aspect: 0.7, inkShare: 0.95 }; // The caret of a field that types over its text.
const CARET_UNITS = 0.7; // Of the usual text's height.
const ECHO_MS = 2000; // A busy app draws a character within this.
const PROBE = '1'; // Every kind of field takes a digit.

/** Clicks a field and selects its content, if it has any. It throws, with nothing lost, if the keys would go elsewhere. */
export async function focusAndSelect(context: Context, field: Field, at: Point): Promise<'selected' | 'blank'> {
  const ring = grow(field.box, RING_PX);
  const isTurning = (animation: Region): boolean => overlaps(animation, ring) && !encloses(animation, field.box);
  const changesFrom = async (then: Frame, isEnough: IsEnough): Promise<{ kind: Answer; seen: Observation }> =>
    waitFor(
      context,
      (poll): Finding =>
        changesAt(ring, then, poll).some((change) => overlaps(change, ring)) || poll.animations.some(isTurning)
          ? HOLDS
          : fails(),
      { timeoutMs: SIGN_MS, isEnough },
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
    const clicked = await changesFrom(field.seen.frame, (frame) => showsFocus(field, frame));
    // Where there is no field, select-all would take the whole page, and the text would be shortcuts.
    if (
      field.control?.isDoubtful &&
      !(await caretBlinksIn(context, field.box, field.seen.frame)) &&
      !(await takesKeys(context, field))
    )
      continue;
    // A placeholder may go with the focus.
    if (isBlank({ ...field, seen: clicked.seen }) && (await showsCaret(context, field))) return 'blank';
    await press(context, 'a', ['mod'], clicked.seen);
    // A busy app answers late. Selecting a value shows in the field, and so does a dialog that covers it.
    const content = signIn(field.seen.frame, grow(field.area, -INSET_PX));
    const hasValue = content && !isPlaceholder(sceneOf(field.seen.frame), content);
    const isSelected: IsEnough = (frame) => hasChangedAlone(field, clicked.seen.frame, frame);
    const selected = hasValue
      ? (await changesFrom(clicked.seen.frame, isSelected)).seen
      : await inFront(context, isSelected);
    const changes = changesAt(field.box, clicked.seen.frame, selected, 'but cursors');
    requireNoCommand(field, selected.frame, changes);
    // A tall box may be a panel, whose text is selected along with the rest of the page.
    const isOutside = (change: Region): boolean => !overlaps(change, ring);
    const isTall = field.box.height > ONE_LINE_UNITS * sceneOf(field.seen.frame).unit;
    const outside = changes.filter(isOutside).length;
    const isElsewhere = outside > 0 && (isTall || outside === changes.length || outside >= PAGE_CHANGES);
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
async function showsCaret(context: Context, field: Field): Promise<boolean> {
  const hasCaret = (frame: Frame): boolean => {
    const sign = signAtStart(frame, field.area);
    return !!sign && (sign.width <= CARET_PX || isBlock(sign)) && sign.height > 2 * CARET_PX;
  };
  const isEnough: IsEnough = (frame) => isPlain(field) && hasCaret(frame);
  const judge = ({ frame }: Poll): Finding => (hasCaret(frame) ? HOLDS : fails());
  return (await waitFor(context, judge, { timeoutMs: SIGN_MS, isEnough })).kind === 'holds';
}

/** Whether a caret or a selection has come inside a plain field. Its border also changes under the pointer. */
function showsFocus(field: Field, frame: Frame): boolean {
  const within = grow(field.area, -CARET_PX, -INSET_PX);
  return (
    isPlain(field) && sameSize(field.seen.frame, frame) && differences(field.seen.frame, frame, { within }).length > 0
  );
}

/** Only a list of suggestions, above or below the field, may come of a click and select-all. */
export function requireNoCommand({ box }: Field, frame: Frame, changes: readonly Region[]): void {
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

/** Whether a caret has come to this place since `before`, or blinks there. */
export async function caretBlinksIn(context: Context, box: Region, before: Frame): Promise<boolean> {
  const { unit } = sceneOf(before);
  const isCaret = ({ width, height }: Region): boolean => width <= CARET_PX && height >= CARET_UNITS * unit;
  const inside = (change: Region): boolean => encloses(grow(box, -1, CARET_PX), change);
  let last = before;
  const judge = (poll: Poll): Finding => {
    const changes = changesAt(box, last, poll).filter((change) => overlaps(change, box));
    last = poll.frame;
    return changes.length === 1 && changes.every(isCaret) && changes.every(inside) ? HOLDS : fails();
  };
  return (await waitFor(context, judge, { timeoutMs: SIGN_MS })).kind === 'holds';
}

/** For a field that shows no sign of the focus: types one character, and takes it back. */
async function takesKeys(context: Context, field: Field): Promise<boolean> {
  const isIn = (change: Region, view: View): boolean =>
    overlaps(change, field.box) || overlaps(change, controlNow(view, field)?.box ?? field.box);
  return !!(await probe(context, field.box, ({ changes, view }) => changes.find((change) => isIn(change, view))));
}

/** The field that takes the keys, with its content selected. */
export async function selectFocusedField(context: Context): Promise<Field> {
  const seen = await inFront(context);
  const scene = sceneOf(seen.frame);
  await scene.ready();
  const control = await probe(context, seen.bounds, async ({ changes, view }) => {
    const inputs = scene
      .controls()
      .filter((each) => isInput(each) && changes.some((change) => overlaps(change, each.box)));
    const places = [
      ...inputs.map(({ box }) => box),
      ...changes.filter(({ height }) => height < ONE_LINE_UNITS * scene.unit),
    ];
    for (const place of places) {
      const typed = changes.find((change) => overlaps(change, place))!;
      const isOnlyChange = changes.every((change) => encloses(grow(place, RING_PX), change));

      // A tab that marks its document as changed may have had the same character in its title.
      const isEcho = (await probesIn(view, typed)) > (await probesIn(seen, typed));
      if ((isOnlyChange && inputs.length > 0) || isEcho)
        return inputs.find(({ box }) => box === place) ?? fieldAround(scene, typed);
    }
    return undefined;
  });
  if (!control)
    throw new DeskhandError('CHECK_FAILED', 'No field has the focus, so the text was not typed. Give "fill" a target.');
  const field = fieldAt({ seen, control, point: centre(control.box) });
  const before = await inFront(context);
  await press(context, 'a', ['mod'], before);
  const selected = await inFront(context);
  requireNoCommand(field, selected.frame, changesAt(field.box, before.frame, selected, 'but cursors'));
  return field;
}

/** How often the probe's character stands in the lines at a place, or in the place alone if it is too small for a line. */
async function probesIn(view: View, place: Region): Promise<number> {
  const countIn = (lines: readonly { text: string }[]): number =>
    lines.flatMap(({ text }) => [...text]).filter((each) => each === PROBE).length;
  return Math.max(
    countIn(await linesIn(view, place)),
    countIn(await view.reader.readBoxes(view.frame, [grow(place, 1)], view.progress)),
  );
}

/** Types one character, and gives `find` what that changes. Wherever the character has gone, it is taken back. */
async function probe<T>(
  context: Context,
  place: Region,
  find: (effect: { changes: Region[]; view: View }) => T | undefined | Promise<T | undefined>,
): Promise<T | undefined> {
  const before = await inFront(context);
  await typeValue(context, PROBE, before);
  let found: T | undefined;
  let hasLanded = false;
  const judge = async (poll: Poll): Promise<Finding> => {
    const changes = changesAt(place, before.frame, poll).filter(({ width }) => width > CARET_PX);
    hasLanded ||= changes.length > 0;
    found = changes.length > 0 ? await find({ changes, view: poll }) : undefined;
    return found ? HOLDS : hasLanded ? (poll.remainingStillness(SIGN_MS) ?? HOLDS) : fails();
  };
  const { seen } = await waitFor(context, judge, { timeoutMs: ECHO_MS });
  if (hasLanded) await press(context, 'backspace', [], seen);
  return found;
}
