import { DeskhandError } from '../../core/errors.ts';
import { sameSize } from '../../core/geometry.ts';
import { parseChord, type Chord } from '../../core/keys.ts';
import { formatDuration } from '../../core/progress.ts';
import { barsOf } from '../../image/browser-window.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { hasSpinnerInTab } from '../../scene/page/loading.ts';
import { hasOtherButton } from '../../scene/page/toolbar.ts';
import { warnOfProof, type Context } from '../context.ts';
import { requireWindow } from '../gate/gate.ts';
import { sameChord } from '../gate/keys.ts';
import { HOLDS, unknown, waitFor, withoutDismissing, type Finding, type Poll } from './wait.ts';

const RELOADS = ['mod+r', 'mod+shift+r', 'f5', 'ctrl+f5', 'shift+f5'].map((keys) => parseChord(keys) as Chord);
const STILL_MS = 300; // A browser shows that it is loading within this.

export const isReload = ({ services }: Context, chord: Chord): boolean =>
  RELOADS.some((each) => sameChord(each, chord, services.desktop.os));

/**
 * After `open` or a reload: waits until the page on screen is no longer `old`. One that looks the same is new only once
 * the browser has shown that it was loading, and has stopped.
 */
export async function awaitNewPage(context: Context, old: Frame): Promise<void> {
  const { attempt, scope } = context;
  const bars = barsOf(old);
  let hasLeft = false;
  let hasReacted = false;
  let scannedUntil = 0;
  const note = (frame: Frame): void => {
    hasLeft ||= !sameSize(frame, old) || (frame !== old && !isSamePage(old, frame));
    hasReacted ||= hasLeft || differences(old, frame, { within: bars }).length > 0;
  };
  const judge = async (poll: Poll): Promise<Finding> => {
    for (const { frame, time } of attempt.frames.all(scannedUntil)) if (!hasLeft) [scannedUntil] = [time, note(frame)];
    note(poll.frame);
    if (hasLeft) return HOLDS;
    if (hasSpinnerInTab(poll.frame, poll.animations)) return unknown('The browser is still loading.');
    if (!hasReacted && !attempt.frames.hasChangedIn(bars))
      return unknown('The browser has not reacted, and may have frozen.');
    // Safari has no spinner, only a button to stop the load.
    if (await hasOtherButton(poll, old)) {
      if (!poll.isLast) return unknown();
      warnOfProof(context, 'The page looks as it did, and the browser may still be loading the new one.');
    }
    return poll.remainingStillness(STILL_MS) ?? HOLDS;
  };
  for (const scanner of attempt.scanners) scanner.pause();
  const arrival = await waitFor(withoutDismissing(context), judge);
  for (const scanner of attempt.scanners) scanner.begin();
  requireWindow(arrival.seen);
  attempt.frames.notePage();
  if (arrival.kind === 'holds') return attempt.apply({ kind: 'page' });
  const problem = `The old page is still on screen after ${formatDuration(scope.timeoutMs)}. ${arrival.reason ?? ''}`;
  throw new DeskhandError('TIMEOUT', problem.trim());
}
