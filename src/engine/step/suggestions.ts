import { DeskhandError } from '../../core/errors.ts';
import { encloses, gap, grow, overlaps, union, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween, isUnchangedAt } from '../../scene/changes/effect.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Location } from '../../scene/targets/location.ts';
import { linesInField } from '../../scene/text/read-back.ts';
import { AttemptState } from '../attempt.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';

import { inFront } from '../screen/wait.ts';
import { aside } from './auto-scroll.ts';

const GAP_HEIGHTS = 0.6; // Of a field's height, between it and its list.

type Filled = NonNullable<AttemptState['filled']>;

/** If the last `fill` opened a list of suggestions over the target, closes it with Escape. Returns whether it did. */
export async function closeSuggestions(
  context: Context,
  now: Observation,
  find: (view: View) => Promise<Location>,
): Promise<boolean> {
  const { filled } = context.attempt;
  const list = filled && listBeside(filled, now.frame);
  if (!list) return false;
  const then = await find({ ...now, frame: filled.before });
  const found = await find(now);
  const isUnder = (place: Location): boolean =>
    place.kind === 'found' && [place.box, ...(place.match?.lines ?? [])].some((box) => overlaps(box, list));
  if (!isUnder(then) || (found.kind === 'found' && !isUnder(found))) return false;
  // With no list open, Escape would close the dialog.
  if (
    then.kind === 'found' &&
    [then.box, ...(then.texts ?? [])].every((box) => isUnchangedAt(box, filled.before, now.frame))
  )
    return false;
  context.attempt.filled = undefined;
  await deliver(aside(context), { kind: 'press', chord: { modifiers: [], key: 'escape' } }, now);
  const [typed, left] = [now, await inFront(aside(context))].map((view) =>
    linesInField({ ...view, bounds: filled.field }),
  );
  const [was, is] = [await typed!, await left!].map(([line]) => line);
  // Neither is proof alone: a caret can change the reading, and an icon or the list's edge the width.
  if (was?.text !== is?.text && Math.abs((was?.box.width ?? 0) - (is?.box.width ?? 0)) > filled.field.height / 2)
    throw new DeskhandError(
      'CHECK_FAILED',
      'A list of suggestions covered the target, and Escape changed the field as it closed that. Pick a suggestion, or press tab, before this step.',
    );
  context.scope.record.notes.push('Closed a list of suggestions that covered its target.');
  return true;
}

export function listBeside({ field, before }: Filled, frame: Frame): Region | undefined {
  const boxesOf = (each: Frame): Region[] => [
    ...layoutOf(each, 'faint').boxes,
    ...layoutOf(each).boxes,
    ...sceneOf(each).enclosures(),
  ];
  const changes = changesBetween(before, frame).filter((change) => !encloses(grow(field, field.height / 2), change));
  if (changes.length === 0) return undefined;
  const isNew = (box: Region): boolean =>
    !boxesOf(before).some((old) => encloses(grow(old, 4), box) && encloses(grow(box, 4), old));
  const isBeside = (box: Region): boolean =>
    Math.abs(box.x - field.x) < field.height &&
    gap(box, field) < GAP_HEIGHTS * field.height &&
    !encloses(grow(field, field.height / 2), box);
  const first = boxesOf(frame).find(
    (box) => isBeside(box) && changes.some((change) => overlaps(change, box)) && isNew(box),
  );
  return first && changes.filter((change) => overlaps(change, first)).reduce(union, first);
}
