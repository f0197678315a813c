import { DeskhandError } from '../../core/errors.ts';
import { centre, grow, union, type Region } from '../../core/geometry.ts';
import { CARET_PX } from '../../image/ink.ts';
import type { Piece } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import { unify } from '../../reader/words.ts';
import { codeBoxesAt } from '../../scene/controls/code-boxes.ts';
import { signIn } from '../../scene/controls/signs.ts';
import { sceneOf } from '../../scene/scene.ts';
import { showsDots } from '../../scene/text/dots.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { fails, HOLDS, inFront, waitFor, type Finding } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import type { Field } from './field.ts';
import { press, typeValue } from './keys.ts';

const INSET_SHARE = 0.14; // Of a box's height: past its border and its focus ring.
const ALIKE: Record<string, string> = { o: '0', i: '1', l: '1', '|': '1' };

/** One character alone does not show its case, nor whether it is a letter or the digit that looks like it. */
const folded = (text: string): string => [...unify(text).toLowerCase()].map((sign) => ALIKE[sign] ?? sign).join('');

const insideOf = (box: Region): Region => grow(box, -Math.round(INSET_SHARE * box.height));

/** The character in a box. A caret is taller and thinner than any. */
function characterIn({ frame }: View, box: Region): Region | undefined {
  const sign = signIn(frame, insideOf(box));
  return sign && sign.width > CARET_PX - 1 ? sign : undefined;
}

/**
 * Types a code into one box for each character, as a person does: the app moves the focus on.
 * The code is a text, or the pieces of a secret. It is `sent` if the app has taken the boxes away at the last character.
 */
export async function fillCodeBoxes(
  context: Context,
  field: Field,
  boxes: readonly Region[],
  code: string | Piece[],
): Promise<'read' | 'sent'> {
  const filled = boxes.filter((box) => characterIn(field.seen, box));
  for (const box of filled.toReversed()) {
    await deliver(context, { kind: 'click', at: centre(box) });
    await press(context, 'a', ['mod']);
    await press(context, 'backspace');
  }
  const seen = filled.length === 0 && field.target ? field.seen : undefined;
  await deliver(context, { kind: 'click', at: centre(boxes[0]!) }, seen, seen && restsOn(field));
  const characters = typeof code === 'string' ? [...code] : [];
  const holds = async (view: View, at: number): Promise<boolean> => {
    const sign = characterIn(view, boxes[at]!);
    if (!sign || typeof code !== 'string' || showsDots({ ...view, bounds: insideOf(boxes[at]!) }, 1)) return !!sign;
    const [line] = await view.reader.readBoxes(view.frame, [grow(sign, 1)], view.progress);
    return folded(line?.text ?? '') === folded(characters[at]!);
  };
  const awaitBoxes = async (count: number): Promise<'read' | 'sent'> => {
    let wrong = 0;
    let isSent = false;
    const { kind } = await waitFor(context, async (poll): Promise<Finding> => {
      for (wrong = 0; wrong < count && (await holds(poll, wrong));) wrong++;
      isSent =
        wrong < count && count === boxes.length && codeBoxesAt(sceneOf(poll.frame), boxes.reduce(union)).length === 0;
      return wrong === count || isSent ? HOLDS : fails();
    });
    if (kind === 'holds') return isSent ? 'sent' : 'read';
    const wanted = typeof code === 'string' ? JSON.stringify(characters[wrong]) : 'its part of the secret';
    throw new DeskhandError('CHECK_FAILED', `Box ${wrong + 1} of the field's ${boxes.length} does not show ${wanted}.`);
  };
  if (typeof code !== 'string') await deliver(context, { kind: 'type', pieces: code, enter: 'enter' });
  for (const [at, character] of characters.entries()) {
    if (at === characters.length - 1) await awaitBoxes(at);
    await typeValue(context, character, await inFront(context));
  }
  return awaitBoxes(boxes.length);
}
