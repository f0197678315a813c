import { DeskhandError } from '../../core/errors.ts';
import {
  area,
  encloses,
  grow,
  intersection,
  overlapX,
  overlapY,
  right,
  sameSize,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { CARET_PX } from '../../image/ink.ts';
import { strokeChanges } from '../../image/stroke-changes.ts';
import { mapTexts, type Target } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween, isUnchangedAt } from '../../scene/changes/effect.ts';
import { INPUTS, isInput, ONE_LINE_UNITS, type Control } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { valueAreaOf } from '../../scene/controls/values.ts';
import { locateNamed } from '../../scene/targets/locate.ts';
import { linesInField } from '../../scene/text/read-back.ts';
import type { Context } from '../context.ts';
import { requireWindow } from '../gate/gate.ts';
import type { Observation } from '../screen/observation.ts';
import { HOLDS, waitFor, type Finding } from '../screen/wait.ts';
import type { Aim } from '../step/aim.ts';
import { findTarget } from '../step/target.ts';
import { uncovering } from './uncover.ts';

export const RING_PX = 5; // Around a field, for its focus ring.
const ROW_HEIGHT_PX = 32; // Where no field's outline is found, the row of the click is read back.
const SHIFTED_SHARE = 0.7; // Of its width, which a field that has shifted still shares with its old place.

/** A field, list or cell that an action is about to work on. */
export interface Field extends Aim {
  box: Region;
  /** Where its value shows. */
  area: Region;
  target?: Target;
}

export async function findField(context: Context, target: Target, roles = INPUTS): Promise<Field> {
  return { ...fieldAt(await findTarget(context, target, { roles })), target };
}

export function fieldAt(aim: Aim): Field {
  const { point, seen } = aim;
  const scene = sceneOf(aim.seen.frame);
  const control = aim.control ?? (aim.isCell ? undefined : scene.controlAt(point));
  const row = { x: 0, y: point.y - ROW_HEIGHT_PX / 2, width: seen.frame.width, height: ROW_HEIGHT_PX };
  const box = control?.box ?? (aim.isCell ? aim.box! : row);
  return { ...aim, control, box, area: control ? valueAreaOf(scene, control) : box };
}

/** What has changed on the screen. Where a background moves behind `place`, only letters, carets and borders count. */
export function changesAt(place: Region, then: Frame, now: Observation, only?: 'but cursors'): Region[] {
  const { frame, animations } = now;
  if (!sameSize(then, frame)) return [whole(frame)];
  const isBehind = (animation: Region): boolean => area(intersection(animation, place)) > area(place) / 2;
  const others = animations.filter((each) => !isBehind(each));
  if (others.length === animations.length)
    return only
      ? changesBetween(then, frame, animations)
      : differences(then, frame, { layers: [{ regions: animations, count: false }] });
  const strokes = strokeChanges(then, frame, whole(frame)).filter(
    (change) => !others.some((each) => encloses(each, change)),
  );
  return only ? strokes.filter(({ width }) => width > CARET_PX) : strokes;
}

/** The field's control on a later frame. Its pane may have scrolled sideways to show all of it. */
export function controlNow({ frame }: View, { box, control }: Field): Control | undefined {
  const scene = sceneOf(frame);
  const isSame = (other: Control): boolean =>
    isInput(other) &&
    (Math.abs(other.box.x - box.x) < scene.unit ||
      overlapX(other.box, box) > SHIFTED_SHARE * Math.max(box.width, other.box.width)) &&
    overlapY(other.box, box) > box.height / 2 &&
    Math.abs(other.box.y - box.y) < scene.unit &&
    other.box.width > box.width / 2;
  return control && scene.controls().find(isSame);
}

/** Where the field's value shows now. A label may have floated up, and a field with no border has grown. */
export function areaNow(view: View, field: Field): Region {
  const { frame } = view;
  const { box, area, control } = field;
  const scene = sceneOf(frame);
  const now = controlNow(view, field);
  if (now) return valueAreaOf(scene, now);
  return control?.isDoubtful ? { ...area, width: right(scene.dialogAt(box) ?? whole(frame)) - area.x } : area;
}

/** A new value can add rows to the form, scroll it or sort its table, and so move its own field along with its label. */
export async function whereMoved(
  { scope }: Context,
  view: View,
  field: Field,
): Promise<{ area: Region; down: number } | undefined> {
  const { target, box, area, texts: [label] = [] } = field;
  if (!target || (target.label === undefined && !field.isCell)) return undefined;
  const found = await locateNamed(view, mapTexts(target, scope.variables.fill), undefined, INPUTS);
  if (found.kind !== 'found') return undefined;
  const scene = sceneOf(view.frame);
  // A focus ring may lie inside the field's own border.
  const isInLine = (now: Region, then: Region): boolean =>
    Math.abs(now.x - then.x) < scene.unit / 2 && now.y !== then.y;
  if (field.isCell)
    return found.isCell && isInLine(found.box, box) ? { area: found.box, down: found.box.y - box.y } : undefined;
  if (found.control && isInLine(found.box, box))
    return { area: valueAreaOf(scene, found.control), down: found.box.y - box.y };
  const [now] = found.texts ?? [];
  return now && label && isInLine(now, label)
    ? { area: { ...area, y: area.y + now.y - label.y }, down: now.y - label.y }
    : undefined;
}

/** To the checks, all the input since `before` is one action, which has been read back. */
export function asOneAction({ scope, attempt }: Context, before: Frame): void {
  if (scope.origin === 'dismissal') return;
  attempt.frames.backdate({ action: before, lastBatch: before });
  attempt.apply({ kind: 'read-back' });
}

interface Expectation {
  wanted: string;
  remedy?: string;
  stillMs?: number;
}

export type Shows = (view: Observation) => boolean | Promise<boolean>;

export async function readBack(context: Context, field: Field, expectation: Expectation, shows: Shows): Promise<void> {
  const objection = await objectionToValue(context, field, expectation, shows);
  if (objection) throw new DeskhandError('CHECK_FAILED', objection);
}

/** A field of one line that the networks are sure of. Only in such a one does the picture alone show what a key has done. */
export const isPlain = ({ control, box, seen }: Field): boolean =>
  control?.role === 'field' && !control.isDoubtful && box.height <= ONE_LINE_UNITS * sceneOf(seen.frame).unit;

/** Whether more than a caret has changed in a plain field since `then`, and nothing anywhere else. */
export function hasChangedAlone(field: Field, then: Frame, now: Frame): boolean {
  const changes = isPlain(field) ? changesBetween(then, now) : [];
  return changes.length > 0 && changes.every((change) => encloses(grow(field.box, RING_PX), change));
}

/** Whether a plain field's label is where it was, and nothing has changed right around the field. */
function standsAsBefore(field: Field, { frame }: View): boolean {
  const { box, seen, texts: [label] = [] } = field;
  if (!isPlain(field) || !label || !isUnchangedAt(label, seen.frame, frame)) return false;
  const near = differences(seen.frame, frame, { within: grow(box, 2 * RING_PX) });
  return near.every((change) => encloses(grow(box, RING_PX), change));
}

export async function isShownIn(context: Context, now: Observation, field: Field, shows: Shows): Promise<boolean> {
  // Finding the controls anew takes longer than reading one line.
  if (standsAsBefore(field, now) && (await shows({ ...now, bounds: field.area }))) return true;
  if (await shows({ ...now, bounds: areaNow(now, field) })) return true;
  const moved = await whereMoved(context, now, field);
  return !!moved && shows({ ...now, bounds: moved.area });
}

/** Waits for the field to show what is wanted, and says what it shows if it does not. */
export async function objectionToValue(
  context: Context,
  field: Field,
  { wanted, remedy = '', stillMs = 0 }: Expectation,
  shows: Shows,
): Promise<string | undefined> {
  const uncover = uncovering(context, field);
  const { kind, seen } = await waitFor(context, async (poll): Promise<Finding> => {
    const isShown = await isShownIn(context, poll, field, shows);
    if (!isShown) return uncover(poll);
    return (stillMs > 0 ? poll.remainingStillness(stillMs) : undefined) ?? HOLDS;
  });
  requireWindow(seen);
  if (kind === 'holds') return undefined;
  const read = (await linesInField({ ...seen, bounds: areaNow(seen, field) })).map(({ text }) => text).join(' ');
  const shown =
    read && !context.services.secrets.resemble(read)
      ? `It reads ${JSON.stringify(read)}.`
      : 'Nothing in it can be read.';
  return `The field does not show ${wanted}. ${shown}\n${remedy}`.trim();
}
