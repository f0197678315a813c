import { formatDuration } from '../../core/progress.ts';
import type { Frame } from '../../image/frame.ts';
import type { Check, CheckOf } from '../../language/checks.ts';
import { mapTexts } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { findNewText } from '../../scene/changes/appearance.ts';
import { replacementOf } from '../../scene/changes/replacement.ts';
import type { Pass } from '../checks/checker.ts';
import type { Context } from '../context.ts';
import { SHORTEST_EVIDENCE_MS, type Fate } from '../proof/lasting.ts';

const MAX_FRAMES_AFTER = 3; // In which something may have taken its place, and gone again.

/** A check that has held. */
export interface Held {
  context: Context;
  /** With its variables filled in. */
  check: Check;
  pass: Pass;
  frame: Frame;
  time: number;
  /** When it was last seen to stand, if that was after later input. */
  stoodUntil?: number;
}

/** What has become of it by `now`. What happens more than `hold` after it held is no longer its affair. */
export async function fateOf({ context, check, pass, frame, time, stoodUntil = time }: Held, now: View): Promise<Fate> {
  const [{ frames }, { holdMs, ahead, variables }] = [context.attempt, context.scope];
  const isPast = pass.shownAt !== undefined;
  if (!pass.standsIn || (await pass.standsIn(now, 'present'))) return { kind: 'stayed' };
  let [from, until] = [time, stoodUntil];
  let [began, after]: [number | undefined, Frame[]] = [undefined, []];
  // Later input may have started the history anew.
  let isUnbroken = !isPast;
  for (const past of frames.all()) {
    if (!(await pass.standsIn({ ...now, frame: past.frame }, 'past'))) {
      [began, isUnbroken] = [undefined, false];
      if (past.time >= until && past.shownMs >= SHORTEST_EVIDENCE_MS && after.length < MAX_FRAMES_AFTER)
        after.push(past.frame);
      continue;
    }
    began ??= isUnbroken ? Math.min(time, past.time) : past.time;
    if (past.time + past.shownMs >= until) [from, until, after] = [began, past.time + past.shownMs, []];
  }
  if (!isPast && until - time >= holdMs) return { kind: 'stayed' };
  const shownMs = until - from;
  if (pass.isAbsence) return { kind: 'replaced', shownMs, by: (check as CheckOf<'notSee'>).query.text };
  for (const later of [...after, now.frame]) {
    const by = await replacementOf({ ...now, frame }, pass.box, later, frames.before?.action);
    if (by === undefined) continue;
    // The test itself may say what comes next, as "Done" does after "Uploading".
    for (const next of ahead.checks)
      if (
        (next.kind === 'see' || next.kind === 'appears') &&
        (await findNewText({ ...now, frame: later }, mapTexts(next.query, variables.fill), { before: frame }))
      )
        return { kind: 'went', shownMs };
    return { kind: 'replaced', shownMs, by };
  }
  return { kind: 'went', shownMs };
}

export function describeFate({ services, scope }: Context, fate: Exclude<Fate, { kind: 'stayed' }>): string {
  const shown = `It held for ${formatDuration(Math.round(fate.shownMs))}`;
  if (fate.kind === 'went')
    return `${shown}, and then no longer. It must for ${formatDuration(fate.shownMs < SHORTEST_EVIDENCE_MS ? SHORTEST_EVIDENCE_MS : scope.holdMs)}.`;
  const by = services.secrets.resemble(fate.by) ? 'another text' : JSON.stringify(fate.by);
  return `${shown}, and then ${by} showed instead. If that is right, add a step that checks for it.`;
}
