import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import type { ActionOf } from '../../language/actions.ts';
import { mapTexts } from '../../language/target.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { wheelPointIn } from '../../scene/controls/panes.ts';
import { showsText } from '../../scene/text/search.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';

import { fails, HOLDS, inFront, waitFor, type Finding, type Poll } from '../screen/wait.ts';
import { TargetNotFound } from '../step/not-found.ts';
import { findTarget } from '../step/target.ts';
import { heldKeys } from './input.ts';

export const DEFAULT_NOTCHES = 3; // Less than a screenful in any app, so no row is skipped.
const END_OF_LIST_MS = 1000; // A list that loads more at its end gets this long to do so.
const MAX_SCROLLS = 200; // Some lists never end.

export async function scroll(context: Context, { direction, until, over, amount }: ActionOf<'scroll'>): Promise<void> {
  const aim = over && (await findTarget(context, over, { mayBeGreyed: true }));
  const first = aim?.seen ?? (await inFront(context));
  const at = aim?.point ?? wheelPointIn(first.frame, first.bounds);
  const intent = { kind: 'scroll', direction, at, notches: amount ?? DEFAULT_NOTCHES, ...heldKeys(context) } as const;
  const turn = async (seen: Observation): Promise<void> => {
    await deliver(context, intent, seen);
    const { obstacle } = context.services.desktop.input.scroller;
    if (obstacle) throw new DeskhandError('CANNOT_SCROLL', obstacle);
  };
  if (!until) return turn(first);

  const query = mapTexts(until, context.scope.variables.fill);
  const start = clock.now();
  for (let seen = first, scrolls = 0; !(await showsText(seen, query)); scrolls++) {
    await turn(seen);
    const hasScrolled = (poll: Poll): Finding =>
      changesBetween(seen.frame, poll.frame, poll.animations).length > 0 ? HOLDS : fails();
    // The step's timeout is for a list that does not move. One that does may take longer than that to go through.
    const moved = await waitFor(context, hasScrolled, { timeoutMs: scrolls === 0 ? undefined : END_OF_LIST_MS });
    const extent = `Scrolled ${direction} for ${formatDuration(clock.now() - start)}, as far as it goes`;
    if (moved.kind !== 'holds' || scrolls >= MAX_SCROLLS)
      throw new TargetNotFound(`${extent}, and the text did not show.`, until);
    seen = moved.seen;
  }
  if (context.attempt.proof.action?.kind === 'scroll') context.attempt.frames.backdate({ action: first.frame });
}
