import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { around, contains, grow, type Point } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { refuse, requireWindow } from '../../engine/gate/gate.ts';
import { hasMoved } from '../../engine/screen/moved.ts';
import { frameForModel, perceive, QUIET_FOR_MODEL_MS } from '../../engine/screen/perceive.ts';
import type { Aim } from '../../engine/step/aim.ts';
import { remember } from '../../engine/step/anchors.ts';
import { TargetNotFound } from '../../engine/step/not-found.ts';
import { Recogniser } from '../../language/recognise.ts';
import { mapTexts, textsOf, type Target } from '../../language/target.ts';
import { pointAt } from '../../models/navigator.ts';
import type { View } from '../../reader/reader.ts';
import type { Clues } from '../../scene/targets/clues.ts';
import { identify } from '../../scene/targets/identify.ts';
import { locate, offsetOn } from '../../scene/targets/locate.ts';

const MAX_GROUNDINGS = 3; // Model calls for one target, while the screen keeps changing.
const RESERVED_REACH_HEIGHTS = 1.5; // A button's padding, beside its text.

/** Refuses a point of the navigator's that is on the target of an irreversible step still to come. */
export async function requireUnreserved({ scope }: Context, view: View, point: Point): Promise<void> {
  for (const target of scope.irreversible ? [] : scope.ahead.reserved) {
    const found = await locate(view, target);
    if (found.kind === 'unknown')
      refuse('irreversible', `There is no telling where the target of an irreversible step is. ${found.reason}`);
    const boxes =
      found.kind === 'found'
        ? [found.box]
        : found.kind === 'ambiguous'
          ? found.points.map((each) => around(each, 8))
          : [];
    if (boxes.some((box) => contains(grow(box, RESERVED_REACH_HEIGHTS * box.height, box.height), point)))
      refuse('irreversible', 'The navigator aimed at the target of an irreversible step.');
  }
}

/** What `identify` needs to describe a control for a goal or description that may name variables. */
export const cluesFor = ({ services }: Context, { shareIn, isInGoal }: Recogniser): Clues => ({
  isInGoal,
  shareOfValues: shareIn,
  isPrivate: (text) => services.secrets.resemble(text),
});

export async function askNavigator(context: Context, target: Target): Promise<Aim> {
  const { models, desktop } = context.services;
  const { variables, progress, record, timeoutMs } = context.scope;
  const problem = 'This target has no anchor yet, and there is no navigator to find it.';
  if (!models.navigator)
    throw new DeskhandError('MODEL_MISSING', `${problem} Add one to models.config.yaml, or use text, label or image.`);
  const { looks, row, near } = mapTexts(target, variables.fill);
  const description = [looks, row && `in the row of "${row}"`, near && `near "${near}"`].filter(Boolean).join(' ');
  const values = new Recogniser(variables, textsOf(target).join(' '));
  const deadline = clock.now() + timeoutMs;
  for (let asked = 0; asked < MAX_GROUNDINGS; asked++) {
    const seen = await perceive(context, QUIET_FOR_MODEL_MS);
    requireWindow(seen);
    context.attempt.trace.record({ kind: 'sight', seen });
    const point = await pointAt(models.navigator, description, await frameForModel(context, seen), progress);
    if (!point && !(await desktop.screen.changesFrom(seen.frame, deadline - clock.now(), progress))) break;
    if (!point) continue;
    await requireUnreserved(context, seen, point);
    const identity = await identify(seen, point, cluesFor(context, values));
    const now = await perceive(context);
    if (hasMoved(seen, now.frame, point)) continue;
    const means = identity && mapTexts(identity.target, values.shown);
    if (identity) await remember(context, target, identity.anchor, seen.frame, means);
    const offset = offsetOn(now, target);
    const aimed = { x: point.x + offset.x, y: point.y + offset.y };
    record.targets.push({ by: 'navigator', point: aimed });
    return { point: aimed, seen: now };
  }
  throw new TargetNotFound('The navigator does not find it on screen.', target);
}
