import { clock } from '../core/clock.ts';
import { DeskhandError } from '../core/errors.ts';
import type { Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { EventWriter, type Gesture } from './gestures.ts';
import type { Guest } from './guest.ts';
import type { Keyboard } from './keyboard.ts';
import type { Connection } from './rfb/connection.ts';
import type { Screen } from './screen.ts';
import { Scroller, type Delivery } from './scroller.ts';

/** RFB acknowledges nothing, so `executed` means written on a connection that then proved alive. */
export type Receipt =
  { status: 'executed' } | { status: 'not_executed' | 'partially_executed' | 'outcome_uncertain'; cause: unknown };

type Send = Delivery['send'];

const NEW_KEY_QUIET_MS = 400; // For apps to fetch a changed keymap.
const WHEEL_END_MS = 650; // Chromium ends a turn of the wheel after 500 ms, and that closes any list opened since.
/** Delivers gestures and says how far they got. */
export class Input {
  readonly scroller: Scroller;
  private readonly writer: EventWriter;
  /** What would undo each press since the last batch that is known to have arrived. */
  private readonly inDoubt = new Map<string, Buffer>();
  private readonly introduced = new Set<string>();
  private scrolledAt = -Infinity;

  constructor(
    private readonly screen: Screen,
    private readonly keyboard: Keyboard,
    private readonly guest: Guest | undefined,
  ) {
    this.writer = new EventWriter(keyboard, this.connection.isApple);
    this.scroller = new Scroller(screen, this.writer, guest);
  }

  private get connection(): Connection {
    return this.screen.connection;
  }

  /** For a new connection, after a batch broke off. There is no telling which of its releases arrived. */
  async releaseAll(): Promise<void> {
    for (const release of [...this.inDoubt.values()].reverse()) await this.connection.send(release);
  }

  /** Waits until the last scrolling can no longer undo these gestures. */
  async readyFor(gestures: readonly Gesture[], progress: Progress): Promise<void> {
    const leftMs = this.scrolledAt + WHEEL_END_MS - clock.now();
    if (leftMs > 0 && gestures.some(({ kind }) => kind === 'click')) await progress.pause(leftMs);
  }

  /** Scrolling may drag a scroll bar, but none outside `windows`. */
  async perform(gestures: readonly Gesture[], progress: Progress, windows?: readonly Region[]): Promise<Receipt> {
    const held: Buffer[] = [];
    let status: Exclude<Receipt['status'], 'executed'> = 'not_executed';
    const send: Send = async (events) => {
      for (const { message, release, pauseMs } of events) {
        progress.signal.throwIfAborted();
        status = 'partially_executed';
        if (release) this.inDoubt.set(release.toString('hex'), release);
        if (release) held.push(release);
        else if (held.at(-1)?.equals(message)) held.pop();
        this.screen.noteInput();
        await progress.race(this.connection.send(message));
        if (pauseMs > 0) await progress.pause(pauseMs);
      }
    };
    try {
      await this.prepare(gestures, progress);
      await this.screen.confirmAlive(progress);
      for (const gesture of gestures) {
        if (gesture.kind === 'type') await this.type(gesture.text.normalize('NFC'), send, progress);
        else if (gesture.kind === 'scroll') await this.scroller.scroll(gesture, { send, windows, progress });
        else await send(this.writer.eventsFor(gesture));
        if (gesture.kind === 'scroll') this.scrolledAt = clock.now();
      }
      status = 'outcome_uncertain';
      await this.screen.confirmAlive(progress);
      this.inDoubt.clear();
      return { status: 'executed' };
    } catch (cause) {
      for (const release of held.reverse()) this.connection.send(release).catch(() => undefined);
      return { status, cause };
    }
  }

  /** Refuses what cannot be typed before any of the batch is sent. */
  private async prepare(gestures: readonly Gesture[], progress: Progress): Promise<void> {
    const typed = gestures.filter((gesture) => gesture.kind === 'type');
    for (const { text, secret } of typed) {
      if (this.hasKeysFor(text) || (!secret && this.guest)) continue;
      const reason = secret
        ? 'a secret must not enter the clipboard'
        : 'this desktop has no guest commands to paste with';
      throw new DeskhandError('CANNOT_TYPE', `This VNC server has keys for ASCII only, and ${reason}.`);
    }
    // Only an X server looks a character up in the guest's keymap.
    if (this.connection.kind !== 'x') return;
    await this.guest?.prepareKeys?.(
      typed.flatMap(({ text }) => [...text.normalize('NFC')].filter(isBeyondAscii)),
      progress,
    );
  }

  private async type(text: string, send: Send, progress: Progress): Promise<void> {
    if (!this.hasKeysFor(text)) {
      // The app may not have fetched the last paste yet.
      await this.screen.settle(progress);
      await this.guest!.setClipboard(text, progress);
      return send(this.writer.eventsFor({ kind: 'press', chord: { modifiers: ['mod'], key: 'v' } }));
    }
    for (const character of text)
      if (!(await this.introduce(character, send, progress)))
        await send(this.writer.strike(this.keyboard.character(character)!));
  }

  /**
   * An X server adds a key for a new character as it is first pressed, and Chromium drops that press. So the first
   * press is made with Control down, which text fields ignore. A terminal types it all the same: then this is true.
   */
  private async introduce(character: string, send: Send, progress: Progress): Promise<boolean> {
    const addsKeys = this.connection.kind === 'x' && !this.guest?.prepareKeys;
    if (!addsKeys || !isBeyondAscii(character) || this.introduced.has(character)) return false;
    this.introduced.add(character);
    await this.screen.settle(progress, NEW_KEY_QUIET_MS);
    await send(
      this.writer.strike([...this.keyboard.chord({ modifiers: ['ctrl'] }), ...this.keyboard.character(character)!]),
    );
    await this.screen.settle(progress, NEW_KEY_QUIET_MS);
    return this.screen.reacted;
  }

  private hasKeysFor(text: string): boolean {
    return [...text].every((character) => this.keyboard.character(character));
  }
}

const isBeyondAscii = (character: string): boolean => character > '~';
