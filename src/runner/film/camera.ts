import { clock } from '../../core/clock.ts';
import type { Screen } from '../../desktop/screen.ts';
import type { Frame } from '../../image/frame.ts';
import { packed, unpacked, type Packed } from '../../image/packing.ts';

/** A frame that is packed until a film is made of it. Most never are, since most tests pass. */
export interface Shot {
  /** Since the camera started. */
  timeMs: number;
  /** The screen had not paused, so a text on it may be half drawn. */
  isMoving: boolean;
  unpack(): Promise<Frame>;
}

const PAUSE_MS = 100; // A screen that has been quiet for this long is taken.
const MOVING_MS = 500; // A screen that keeps changing is taken this often.
const MAX_BYTES = 16 * 2 ** 20; // About 200 shots. Beyond it, every second one goes.

/** Takes the screen each time that it pauses after a change. A caret or a spinner alone is no change. */
export class Camera {
  readonly startedAt = clock.now();
  private shots: { shot: Shot; bytes: number }[] = [];
  private takenAt = -Infinity;
  private cancelTimer: (() => void) | undefined;
  private readonly stopWatching: () => void;

  constructor(private readonly screen: Screen) {
    this.take(false);
    this.stopWatching = screen.watch(() => this.lookLater(clock.now()));
  }

  /** Gives the shots, the last of which is the screen as it is now. */
  stop(): Shot[] {
    this.stopWatching();
    this.cancelTimer?.();
    this.take(clock.now() - this.screen.quietSince < PAUSE_MS);
    return this.shots.splice(0).map(({ shot }) => shot);
  }

  private lookLater(changingSince: number): void {
    if (this.cancelTimer || this.screen.quietSince < this.takenAt) return;
    this.cancelTimer = clock.after(Math.max(1, this.screen.quietSince + PAUSE_MS - clock.now()), () => {
      this.cancelTimer = undefined;
      const isMoving = clock.now() - this.screen.quietSince < PAUSE_MS;
      if (isMoving && clock.now() - changingSince < MOVING_MS) this.lookLater(changingSince);
      else this.take(isMoving);
    });
  }

  private take(isMoving: boolean): void {
    const { width, height, browser } = this.screen.last;
    const packing = packed(this.screen.last);
    const shownAt = isMoving ? clock.now() : Math.max(this.screen.quietSince, this.takenAt, this.startedAt);
    const shot = {
      timeMs: Math.round(shownAt - this.startedAt),
      isMoving,
      unpack: unpacker(packing, { width, height, browser }),
    };
    const entry = { shot, bytes: 0 };
    this.takenAt = clock.now();
    this.shots.push(entry);
    void packing.then(({ bytes: { length } }) => {
      entry.bytes = length;
      if (this.shots.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_BYTES)
        this.shots = this.shots.filter((each, at) => at % 2 === 0 || each === entry);
    });
  }
}

/** Apart from `take`, so that a shot does not hold on to the frame that it has packed. */
const unpacker = (packing: Promise<Packed>, about: Omit<Frame, 'data'>) => async (): Promise<Frame> => ({
  ...about,
  data: unpacked(await packing),
});
