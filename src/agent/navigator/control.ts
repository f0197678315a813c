import { around, gap, overlaps, sameRow } from '../../core/geometry.ts';
import type { Context, UnboundLabel } from '../../engine/context.ts';
import { requireWindow } from '../../engine/gate/gate.ts';
import { hasMoved } from '../../engine/screen/moved.ts';
import { frameForModel, perceive, QUIET_FOR_MODEL_MS } from '../../engine/screen/perceive.ts';
import type { Aim } from '../../engine/step/aim.ts';
import { pointAt } from '../../models/navigator.ts';
import { isWeak, labelsOf } from '../../scene/controls/labels.ts';
import { fieldAround } from '../../scene/controls/likely-field.ts';
import { sceneOf } from '../../scene/scene.ts';
import { describeRoles } from '../../scene/targets/by-text.ts';
import { requireUnreserved } from './point.ts';

const REACH_UNITS = 8; // Of the usual text's height, from a label to a control that is not level with it.

/**
 * A read-back shows that a control took the value, and not that it is the right control.
 * So a point is refused if it is far from the label, on another kind of control, or on one that another text names.
 */
export async function pointAtControl(context: Context, { label, box, roles }: UnboundLabel): Promise<Aim | undefined> {
  const { models } = context.services;
  const { progress, record } = context.scope;
  const seen = await perceive(context, QUIET_FOR_MODEL_MS);
  requireWindow(seen);
  context.attempt.trace.record({ kind: 'sight', seen });
  const description = `the ${describeRoles(roles)} that is labelled "${label}"`;
  const point = await pointAt(models.navigator!, description, await frameForModel(context, seen), progress);
  if (!point) return undefined;
  await requireUnreserved(context, seen, point);
  const scene = sceneOf(seen.frame);
  const hit = scene.controlAt(point);
  const known = hit?.isDoubtful && !roles.includes(hit.role) ? undefined : hit;
  const control = known ?? (roles.includes('field') ? fieldAround(scene, around(point)) : undefined);
  if (!control || !roles.includes(control.role) || control.role === 'button') return undefined;
  const isNear = sameRow(control.box, box) || gap(control.box, box) < REACH_UNITS * scene.unit;
  const isAnothers = labelsOf(scene, control).some(
    (link) => !isWeak(link) && !link.isContent && !overlaps(link.label, box),
  );
  const now = await perceive(context);
  if (!isNear || isAnothers || hasMoved(seen, now.frame, point)) return undefined;
  record.targets.push({ by: 'navigator', point });
  return { point, seen: now, control, box: control.box, texts: [box] };
}
