import { centre, contains, encloses, grow, overlaps, right, sameSize, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { Query } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { View } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import { findLookalikes } from '../text/search.ts';
import { wasEntered } from './entries.ts';
import { isCoveredIn } from './overlay.ts';

const SAME_PX = 3; // By which a line that has not moved is found elsewhere once it is no longer dimmed.

/** The frames that a text must be new against. */
export interface Past {
  before: Frame;
  /** The screen just before Enter. Text that still stands where it was typed has not appeared. */
  typed?: Frame;
  /** Before earlier inputs, newest first. What covers the text in `before` may not have been there yet. */
  earlier?: readonly Frame[];
  /** What the test has typed or chosen. */
  entered?: readonly string[];
}

export const MAY_HAVE_BEEN_COVERED =
  'A dialog covered its place for as long as the page was in view, so it may have stood there all along.\n' +
  'Check that the dialog has gone with "notSee", or check the text after a reload.';

/** Whether a match stood under a dialog or menu before the action. It is unknown if its place was never seen clear. */
export async function wasUncovered(
  view: View,
  query: Query,
  box: Region,
  past: Past,
): Promise<'yes' | 'no' | 'unknown'> {
  const { frame } = view;
  const { before, earlier = [], entered } = past;
  if (!sameSize(before, frame)) return 'no';
  const dialogOver = (each: Frame): Region | undefined => {
    const dialog = sceneOf(each).dialog();
    return dialog && contains(dialog, centre(box)) ? dialog : undefined;
  };
  const wasCovered = isCoveredIn(before, frame, box);
  // A window that hides nearly all, such as a file dialog, can pass for a clear view. Then an older one has to tell.
  for (const clear of earlier) {
    if (clear === before || !sameSize(clear, frame) || isCoveredIn(clear, frame, box)) continue;
    if (!wasCovered && !isCoveredIn(before, clear, box)) break;
    const old = await findLookalikes({ ...view, frame: clear }, query);
    if (old.some((each) => overlaps(each.box, box))) return 'yes';
    if (old.length > 0 && old.length >= (await findLookalikes(view, query)).length) return 'yes';
    if (isCoveredIn(before, clear, box)) return 'no';
  }
  const dialog = wasCovered && dialogOver(before);
  if (!dialog || dialogOver(frame) || wasEntered(query, entered)) return 'no';
  return hasMadeRoom(before, frame, dialog, box) ? 'no' : 'unknown';
}

/** Whether a line that showed beside the dialog, level with the text or below it, has moved or gone. */
function hasMadeRoom(before: Frame, now: Frame, dialog: Region, text: Region): boolean {
  const beside = layoutOf(before).lines.filter(
    (line) => !encloses(grow(dialog, SAME_PX), line) && line.y > text.y - text.height && line.width > 2 * line.height,
  );
  const { lines } = layoutOf(now);
  const stands = (line: Region): boolean =>
    lines.some(
      (other) =>
        Math.abs(other.y - line.y) <= SAME_PX &&
        (Math.abs(other.x - line.x) <= SAME_PX || Math.abs(right(other) - right(line)) <= SAME_PX),
    );
  return !beside.every(stands);
}
