import { sameSize, whole, type Region } from '../../core/geometry.ts';
import { Progress } from '../../core/progress.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { onlyBarsOf } from '../../image/browser-window.ts';
import { attachCache, isCachedFor } from '../../image/frame-cache.ts';
import type { Frame } from '../../image/frame.ts';
import { tilesIn, tilesOf } from '../../image/tiles.ts';
import { layoutOf } from '../../reader/layout.ts';
import { detector } from '../../scene/detect/detector.ts';
import type { Context } from '../context.ts';

const NEW_PAGE_SHARE = 0.08; // Of the screen's tiles. A link that is clicked changes fewer.
const MOST_LINES = 300; // Reading more would hold up a check that "within" narrows to a few of them.

/** Each desktop has its own, so that one worker's input does not undo what was begun for another. */
const latest = new WeakMap<Desktop, { frame: WeakRef<Frame>; reading: AbortController }>();

/**
 * Has other threads lay out, read and describe a frame that the screen may settle on. It only fills their memories, so no
 * answer depends on it. This thread stays free to note when each update comes.
 */
export function readAhead({ services, attempt }: Context, frame: Frame): void {
  const { cache, desktop, reader } = services;
  if (latest.get(desktop)?.frame.deref() === frame || isAboutToLeave(attempt.frames.before?.action, frame)) return;
  stopReadingAhead(desktop);
  attachCache(frame, cache);
  if (isCachedFor(frame, detector().name)) return;
  const reading = new AbortController();
  latest.set(desktop, { frame: new WeakRef(frame), reading });
  detector().findAhead(frame, reading.signal, (sensitivity) => {
    if (sensitivity !== 'normal' || layoutOf(frame).lines.length > MOST_LINES) return;
    // Whoever needs the reading gets its error.
    reader.read(frame, whole(frame), new Progress(reading.signal)).catch(() => undefined);
  });
}

/** A browser shows in its bars that it is loading, while the old page is still there. */
function isAboutToLeave(before: Frame | undefined, frame: Frame): boolean {
  if (!before || !sameSize(before, frame)) return false;
  const [then, now] = [before, frame].map((each) => tilesOf(each).hashes);
  const changedIn = (region: Region): number =>
    tilesIn(frame, region).filter((tile) => then![tile] !== now![tile]).length;
  return changedIn(onlyBarsOf(frame)) > 0 && changedIn(whole(frame)) < NEW_PAGE_SHARE * now!.length;
}

/** The app needs the processor to answer input. */
export function stopReadingAhead(desktop: Desktop): void {
  latest.get(desktop)?.reading.abort();
  latest.delete(desktop);
}
