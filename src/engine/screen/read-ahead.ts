import { sameSize, whole, type Region } from '../../core/geometry.ts';
import { Progress } from '../../core/progress.ts';
import { onlyBarsOf } from '../../image/browser-window.ts';
import { attachCache, isCachedFor } from '../../image/frame-cache.ts';
import type { Frame } from '../../image/frame.ts';
import { tilesIn, tilesOf } from '../../image/tiles.ts';
import { layoutOf } from '../../reader/layout.ts';
import { detector } from '../../scene/detect/detector.ts';
import type { Context } from '../context.ts';

const NEW_PAGE_SHARE = 0.08; // Of the screen's tiles. A link that is clicked changes fewer.
const MOST_LINES = 300; // Reading more would hold up a check that "within" narrows to a few of them.

let latest: { frame: WeakRef<Frame>; reading: AbortController } | undefined;

/**
 * Has other threads lay out, read and describe a frame that the screen may settle on. It only fills their memories, so no
 * answer depends on it. This thread stays free to note when each update comes.
 */
export function readAhead({ services, attempt }: Context, frame: Frame): void {
  const { cache, reader } = services;
  if (latest?.frame.deref() === frame || isAboutToLeave(attempt.frames.before?.action, frame)) return;
  stopReadingAhead();
  attachCache(frame, cache);
  if (isCachedFor(frame, detector().name)) return;
  const reading = new AbortController();
  latest = { frame: new WeakRef(frame), reading };
  detector().findAhead(frame, (sensitivity) => {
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
export function stopReadingAhead(): void {
  latest?.reading.abort();
  latest = undefined;
  detector().dropUnwanted();
}
