import { DeskhandError } from '../../core/errors.ts';
import { formatPoint } from '../../core/geometry.ts';
import type { ActionOf } from '../../language/actions.ts';
import { percentAt, pointOn, thumbOn, trackIn, travelOf } from '../../scene/controls/slider.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { requireWindow } from '../gate/gate.ts';
import { fails, HOLDS, waitFor, type Finding } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { findTarget } from '../step/target.ts';
import { watchChoice } from '../watch/choice.ts';
import { asOneAction } from './field.ts';

const TOLERANCE = { share: 0.02, px: 3 }; // A slider snaps to its own steps, and its thumb is measured to a pixel or two.

export async function slide(context: Context, { target, percent }: ActionOf<'slide'>, hooks: StepHooks): Promise<void> {
  const aim = await findTarget(context, target, { roles: ['slider'] });
  const { frame, bounds } = aim.seen;
  const scene = sceneOf(frame);
  const control = aim.control ?? scene.controlAt(aim.point);
  const track = control?.role === 'slider' ? trackIn(frame, control.box, scene.unit) : undefined;
  const thumb = track && thumbOn(frame, track, scene.unit);
  if (!thumb)
    throw new DeskhandError(
      'TARGET_NOT_FOUND',
      `There is no slider with a thumb at ${formatPoint(aim.point)}. Use "drag".`,
    );
  const [start, end] = travelOf(track, thumb);
  const wanted = start + ((end - start) * percent) / 100;
  const tolerance = Math.max(TOLERANCE.px, TOLERANCE.share * Math.abs(end - start));
  // Some thumbs go on until their middle is at the end of the track.
  const beyond = percent % 100 === 0 ? Math.sign(wanted - (start + end) / 2) * thumb.length : 0;
  const size = track.axis === 'x' ? bounds.width : bounds.height;
  const to = Math.max(bounds[track.axis], Math.min(bounds[track.axis] + size - 1, wanted + beyond));
  if (beyond === 0 && Math.abs(thumb.middle - wanted) <= 1)
    return void context.scope.record.notes.push('It was there already.');
  await hooks.confirm?.();
  await deliver(
    context,
    { kind: 'drag', from: pointOn(track, thumb.middle), to: pointOn(track, to) },
    aim.seen,
    restsOn(aim),
  );
  const objection = async (stillMs: number): Promise<string | undefined> => {
    let middle: number | undefined;
    const { kind, seen } = await waitFor(context, (poll): Finding => {
      middle = thumbOn(poll.frame, track, scene.unit)?.middle;
      const isThere =
        !!middle && middle >= Math.min(wanted, to) - tolerance && middle <= Math.max(wanted, to) + tolerance;
      return isThere ? (poll.remainingStillness(stillMs) ?? HOLDS) : fails();
    });
    requireWindow(seen);
    if (kind === 'holds') return undefined;
    const share = middle && percentAt(track, { ...thumb, middle });
    return `The slider was dragged to ${percent}%, but ${middle ? `stands at ${share}%` : 'its thumb is no longer on screen'}.`;
  };
  const problem = await objection(0);
  if (problem) throw new DeskhandError('CHECK_FAILED', problem);
  await watchChoice(context, objection);
  asOneAction(context, frame);
}
