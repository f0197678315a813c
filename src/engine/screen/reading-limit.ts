import { clock } from '../../core/clock.ts';
import type { Expiry, Progress } from '../../core/progress.ts';
import type { Reader } from '../../reader/reader.ts';

const OVERTIME_MS = 700; // For the last frame of a wait, which comes when its time is up.
const TOO_MUCH_TEXT: Expiry = [
  'TIMEOUT',
  'The screen has more text than could be read in time. Raise "timeout", or narrow the step with "within".',
];

/** Ends reading that goes on for too long after a deadline. The time that a model takes does not count. */
export class ReadingLimit {
  private overtimeLeftMs = OVERTIME_MS;

  constructor(public deadline: number) {}

  /** The reader, held to this limit. */
  on(reader: Reader): Reader {
    return {
      advice: reader.advice,
      unreadable: reader.unreadable.bind(reader),
      remember: reader.remember.bind(reader),
      warmUp: reader.warmUp.bind(reader),
      close: reader.close.bind(reader),
      find: (frame, text, search, progress) => this.limit(progress, (own) => reader.find(frame, text, search, own)),
      read: (frame, region, progress) => this.limit(progress, (own) => reader.read(frame, region, own)),
      readAll: (frame, region, progress) => this.limit(progress, (own) => reader.readAll(frame, region, own)),
      readBoxes: (frame, boxes, progress) => this.limit(progress, (own) => reader.readBoxes(frame, boxes, own)),
    };
  }

  /** A result keeps the reader that it was found with, and is looked at again later. */
  lift(): void {
    this.deadline = Infinity;
  }

  private async limit<T>(progress: Progress, read: (limited: Progress) => Promise<T>): Promise<T> {
    if (this.deadline === Infinity) return read(progress);
    const overtimeFrom = Math.max(this.deadline, clock.now());
    const leftMs = this.overtimeLeftMs;
    const result = await progress.within(overtimeFrom + leftMs - clock.now(), TOO_MUCH_TEXT, read);
    this.overtimeLeftMs = Math.min(this.overtimeLeftMs, leftMs - (clock.now() - overtimeFrom));
    return result;
  }
}
