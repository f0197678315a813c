import { DeskhandError } from '../../core/errors.ts';
import {
  formatPoint,
  grow,
  intersection,
  overlaps,
  sameSize,
  whole,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Modifier } from '../../core/keys.ts';
import { changesBetween } from '../../verify/effect.ts';
import { differences } from '../../vision/difference.ts';
import type { Frame } from '../../vision/frame.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Answer } from '../proof/events.ts';
import type { Observation } from '../screen/perceive.ts';
import { fails, HOLDS, inFront, waitFor, type Finding } from '../screen/wait.ts';
import { listBeside } from '../step/suggestions.ts';
import type { Field } from './field.ts';

const SIGN_MS = 700; // A caret blinks once within this.
const RING_PX = 5; // Around a field, for its focus ring.
const PROBE = '1'; // Every kind of field takes a digit.

export const press = (context: Context, key: string, modifiers: Modifier[] = [], seen?: Observation): Promise<void> =>
  deliver(context, { kind: 'press', chord: { modifiers, key } }, seen);

/** Clicks a field and selects its content. It throws, with nothing lost, if the keys would go elsewhere. */
export async function focusAndSelect(context: Context, field: Field, at: Point): Promise<void> {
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
  for (const seen of filled && listBeside(filled, field.seen.frame) ? [field.seen, undefined] : [field.seen]) {
    await deliver(context, { kind: 'click', at }, seen);
    const clicked = await changesFrom(field.seen.frame);
    await press(context, 'a', ['mod'], clicked.seen);
    const selected = await inFront(context);
    const changes = changesBetween(clicked.seen.frame, selected.frame, selected.animations);
    const isElsewhere = changes.length > 0 && !changes.some((change) => overlaps(change, ring));
    if (!isElsewhere && (clicked.kind === 'holds' || changes.length > 0)) return;
    // Another field's content must not stay selected, or the probe would replace it.
    if (isElsewhere) await press(context, 'right', [], selected);
    if (await takesKeys(context, field)) return press(context, 'a', ['mod']);
  }
  const problem = `The field at ${formatPoint(at)} does not take the focus, so its text was not typed.`;
  throw new DeskhandError('CHECK_FAILED', `${problem}\nIt may be disabled or read-only, or something may cover it.`);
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
