import type { Direction, Point } from '../../core/geometry.ts';
import { Progress } from '../../core/progress.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { appleKeyboard } from '../../desktop/keyboard.ts';
import { isKeyEvent, keyEvent, pointOf, WHEELS } from '../../desktop/rfb/client-messages.ts';
import { characterOf } from '../../desktop/rfb/keysyms.ts';

const MAX_NOTCHES = 10; // A trackpad sends far more than a slow way of scrolling can catch up with.

/** Sends a person's input on. Apple's server may drop the wheel, so there it scrolls as a test does. */
export class ViewerOutput {
  private queue = Promise.resolve();
  private hasShift = false;
  /** The scroll that waits for its turn, and that further notches join. */
  private waiting: { at: Point; direction: Direction; notches: number } | undefined;

  constructor(private readonly desktop: Desktop) {}

  send(message: Buffer): Promise<void> {
    const { connection, input } = this.desktop;
    if (connection.kind !== 'virtualization') return connection.send(message);
    const direction = isKeyEvent(message) ? undefined : WHEELS[message[1]!];
    if (!direction) {
      if (message[1]) this.waiting = undefined;
      for (const each of this.withShift(message)) this.enqueue(() => connection.send(each));
    } else if (this.waiting?.direction === direction)
      this.waiting.notches = Math.min(MAX_NOTCHES, this.waiting.notches + 1);
    else {
      const scroll = { at: pointOf(message), direction, notches: 1 };
      this.waiting = scroll;
      this.enqueue(async () => {
        if (this.waiting === scroll) this.waiting = undefined;
        await input.perform([{ kind: 'scroll', ...scroll }], new Progress());
      });
    }
    return Promise.resolve();
  }

  flush(): Promise<void> {
    return this.queue;
  }

  /** Apple's server takes a character for its key on a US keyboard, where it may need a Shift that the viewer's does not. */
  private withShift(message: Buffer): Buffer[] {
    if (!isKeyEvent(message)) return [message];
    const keysym = message.readUInt32BE(4);
    const keyboard = appleKeyboard(this.desktop.os);
    const [shift = 0] = keyboard.chord({ modifiers: ['shift'] });
    if (keysym === shift || keysym === shift + 1) this.hasShift = !!message[1];
    const lacksShift = !!message[1] && !this.hasShift && keyboard.character(characterOf(keysym) ?? '')?.[0] === shift;
    return lacksShift ? [keyEvent(shift, true), message, keyEvent(shift, false)] : [message];
  }

  /** A connection that has closed ends the viewer by itself. */
  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue.then(work).catch(() => undefined);
  }
}
