import { area, bottom, encloses, grow, mergeRegions, overlaps, type Region, type Size } from '../core/geometry.ts';

const ANIMATION_MS = 1200; // What keeps moving in one place for this long need not be waited out.
const PAUSE_MS = 700; // A pause this long ends an animation.
const ARRIVAL_MS = 300; // What changes beside a spinner as it appears, such as its caption, is no part of it.

const ANIMATION_UPDATES = 5; // Fewer in that time are separate events.
const CARET_PX = { maxWidth: 3, minHeight: 8, maxHeight: 80 }; // In any size of text, at 1x or 2x.
const REACH_PX = { oneChange: 8, inside: 12, touching: 24 }; // By which the changes of one activity can lie apart.
const MAX_AREA_RATIO = 30; // A repaint this much larger than the activity that it covers is an event of its own.

interface Activity {
  region: Region;
  since: number;
  last: number;
  updates: number;
}

const isCaret = ({ width, height }: Region): boolean =>
  width <= CARET_PX.maxWidth && height >= CARET_PX.minHeight && height <= CARET_PX.maxHeight;

/** Tells a screen that is still reacting from one that merely has a caret, a spinner or a video on it. */
export class Motion {
  private activities: Activity[] = [];
  private lastActivity = 0;
  /** How far down the latest changes have reached. Each is later than the one before it, and less deep. */
  private depths: { bottom: number; time: number }[] = [];

  record(changed: readonly Region[], now: number): void {
    this.activities = this.activities.filter(({ last }) => now - last < PAUSE_MS);
    for (const region of mergeRegions(changed, REACH_PX.oneChange).filter((each) => !isCaret(each))) {
      const known = this.activities.find((activity) => encloses(grow(activity.region, REACH_PX.inside), region));
      if (known && isAnimation(known)) {
        known.last = now;
        continue;
      }
      this.lastActivity = now;
      this.depths = [
        ...this.depths.filter((each) => each.bottom > bottom(region)),
        { bottom: bottom(region), time: now },
      ];
      const touching = this.activities.filter((activity) => overlaps(grow(activity.region, REACH_PX.touching), region));
      const ratioTo = (other: Region): number => Math.max(area(other) / area(region), area(region) / area(other));
      const continued = touching.filter((activity) => ratioTo(activity.region) < MAX_AREA_RATIO);
      this.activities = this.activities.filter((activity) => !continued.includes(activity));
      const since = Math.min(now, ...continued.map((activity) => activity.since));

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
    this.lastActivity = now;
  }

  /** When the screen last did something that is neither a caret nor a known animation. */
  get quietSince(): number {
    return this.lastActivity;
  }

  quietSinceBelow(y: number): number {
    return this.depths.findLast((each) => each.bottom > y)?.time ?? 0;
  }

  animations(screen: Size, now: number): Region[] {
    const running = this.activities.filter((activity) => isAnimation(activity) && now - activity.last < PAUSE_MS);
    return running.map(({ region }) => region).filter((region) => region.x < screen.width && region.y < screen.height);
  }
}

function isAnimation({ since, last, updates }: Activity): boolean {
  return last - since >= ANIMATION_MS && updates >= ANIMATION_UPDATES;
}
