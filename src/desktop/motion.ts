import { area, encloses, grow, mergeRegions, overlaps, type Region, type Size } from '../core/geometry.ts';

/** Something that has kept moving in one place for this long is an animation, and need not be waited out. */
const ANIMATION_MS = 1200;
/** A pause this long ends an animation. */
const PAUSE_MS = 700;
const ARRIVAL_MS = 300;

interface Activity {
  region: Region;
  since: number;
  last: number;
  updates: number;
}

export const isCaret = ({ width, height }: Region): boolean => width <= 3 && height >= 8 && height <= 80;

/** Tells a screen that is still reacting from one that merely has a caret, a spinner or a video on it. */
export class Motion {
  private activities: Activity[] = [];
  private lastNews = 0;

  record(changed: readonly Region[], now: number): void {
    this.activities = this.activities.filter(({ last }) => now - last < PAUSE_MS);
    for (const region of mergeRegions(changed, 8).filter((each) => !isCaret(each))) {
      const known = this.activities.find((activity) => encloses(grow(activity.region, 12), region));
      if (known && isAnimation(known)) {
        known.last = now;
        continue;
      }
      this.lastNews = now;
      const touching = this.activities.filter((activity) => overlaps(grow(activity.region, 24), region));
      // A repaint much larger than the activity that it covers is an event of its own.
      const continued = touching.filter(
        (activity) => area(region) < 30 * area(activity.region) && area(activity.region) < 30 * area(region),
      );
      this.activities = this.activities.filter((activity) => !continued.includes(activity));
      const since = Math.min(now, ...continued.map((activity) => activity.since));
      // What changed beside a spinner as it appeared, such as its caption, is no part of it.
      const earlier = now - since < ARRIVAL_MS ? [] : continued.map((activity) => activity.region);
      this.activities.push({
        region: mergeRegions([region, ...earlier], Infinity)[0]!,
        since,
        last: now,
        updates: 1 + Math.max(0, ...continued.map((activity) => activity.updates)),
      });
    }
  }

  /** Our own typing keeps one place changing too, so input starts the count again. */
  noteInput(now: number): void {
    this.activities = this.activities.filter(isAnimation);
    this.lastNews = now;
  }

  /** When the screen last did something that is neither a caret nor a known animation. */
  get quietSince(): number {
    return this.lastNews;
  }

  animations(screen: Size, now: number): Region[] {
    const running = this.activities.filter((activity) => isAnimation(activity) && now - activity.last < PAUSE_MS);
    return running.map(({ region }) => region).filter((region) => region.x < screen.width && region.y < screen.height);
  }
}

function isAnimation({ since, last, updates }: Activity): boolean {
  return last - since >= ANIMATION_MS && updates >= 5;
}
