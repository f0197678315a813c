import { DeskhandError } from '../../core/errors.ts';
import { overlapY, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { mapTexts, type Target } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { INPUTS, isInput, type Control } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { valueAreaOf } from '../../scene/controls/values.ts';
import { locateNamed } from '../../scene/targets/locate.ts';
import { linesInField } from '../../scene/text/read-back.ts';
import type { Context } from '../context.ts';
import { requireWindow } from '../gate/gate.ts';
import { fails, HOLDS, waitFor, type Finding } from '../screen/wait.ts';
import type { Aim } from '../step/aim.ts';
import { findTarget } from '../step/target.ts';

const ROW_HEIGHT_PX = 32; // Where no field's outline is found, the row of the click is read back.

/** A field, list or cell that an action is about to work on. */
export interface Field extends Aim {
  box: Region;
  /** Where its value shows. */
  area: Region;
  target: Target;
}

export async function findField(context: Context, target: Target): Promise<Field> {
  const aim = await findTarget(context, target, { roles: INPUTS });
  const { point, seen } = aim;
  const scene = sceneOf(aim.seen.frame);
  const control = aim.control ?? (aim.isCell ? undefined : scene.controlAt(point));
  const row = { x: 0, y: point.y - ROW_HEIGHT_PX / 2, width: seen.frame.width, height: ROW_HEIGHT_PX };
  const box = control?.box ?? (aim.isCell ? aim.box! : row);
  return { ...aim, target, control, box, area: control ? valueAreaOf(scene, control) : box };
}

/** Where the field's value shows now. A label may have floated up, and a field with no border has grown. */
export function areaNow({ frame }: View, { box, area, control }: Field): Region {
  const scene = sceneOf(frame);
  const isSame = (other: Control): boolean =>
    isInput(other) &&
    Math.abs(other.box.x - box.x) < scene.unit &&
    overlapY(other.box, box) > box.height / 2 &&
    Math.abs(other.box.y - box.y) < scene.unit &&
    other.box.width > box.width / 2;
  const now = control && scene.controls().find(isSame);
  if (now) return valueAreaOf(scene, now);
  return control?.isDoubtful ? { ...area, width: frame.width - area.x } : area;
}

/** A new value can add rows to the form, and so move its own field. */
async function areaIfMoved({ scope }: Context, view: View, { target, box }: Field): Promise<Region | undefined> {
  const found =
    target.label === undefined
      ? undefined
      : await locateNamed(view, mapTexts(target, scope.variables.fill), undefined, INPUTS);
  // A focus ring may lie inside the field's own border.
  const isInLine = (other: Region): boolean => Math.abs(other.x - box.x) < sceneOf(view.frame).unit / 2;
  const control = found?.kind === 'found' && isInLine(found.box) && found.box.y !== box.y ? found.control : undefined;
  return control && valueAreaOf(sceneOf(view.frame), control);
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

type Shows = (view: View) => boolean | Promise<boolean>;

export async function readBack(context: Context, field: Field, expectation: Expectation, shows: Shows): Promise<void> {
  const objection = await objectionToValue(context, field, expectation, shows);
  if (objection) throw new DeskhandError('CHECK_FAILED', objection);
}

/** Waits for the field to show what is wanted, and says what it shows if it does not. */
export async function objectionToValue(
  context: Context,
  field: Field,
  { wanted, remedy = '', stillMs = 0 }: Expectation,
  shows: Shows,
): Promise<string | undefined> {
  const { kind, seen } = await waitFor(context, async (poll): Promise<Finding> => {
    const moved = async (): Promise<boolean> => {
      const bounds = await areaIfMoved(context, poll, field);
      return !!bounds && shows({ ...poll, bounds });
    };
    const isShown = (await shows({ ...poll, bounds: areaNow(poll, field) })) || (await moved());
    return isShown ? ((stillMs > 0 ? poll.remainingStillness(stillMs) : undefined) ?? HOLDS) : fails();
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
