import { clock } from '../core/clock.ts';
import { DeskhandError } from '../core/errors.ts';
import { whole, type Region, type Size } from '../core/geometry.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { BrowserWindow, Frame } from '../image/frame.ts';
import { FrameFeed } from './frame-feed.ts';
import { Framebuffer, regionOf } from './framebuffer.ts';
import { Motion } from './motion.ts';
import { pointerEvent, updateRequest } from './rfb/client-messages.ts';
import type { Connection } from './rfb/connection.ts';
import type { Change } from './rfb/server-messages.ts';

export interface SettledFrame {
  frame: Frame;
  /** Places that never stopped moving. */
  animations: Region[];
}

const QUIET_MS = { standard: 150, apple: 400 }; // Longer than the gaps within one repaint, which Apple's server spaces out.
const LULL_SHARE = 0.25; // Of that. An animation draws its next picture sooner.
const PROBE = { x: 0, y: 0, width: 1, height: 1 };
const PROBE_RETRY_MS = 250; // A server may fold a request into an update that is under way.
const LEARN_PROBE_MS = 1500; // A server that takes longer is taken not to answer probes.
const RESTLESS_MS = 4000; // A screen that moves for longer is judged as it is.

/** The remote screen, kept current by the connection's updates. */
export class Screen {
  /** How long nothing must happen before the screen counts as settled. */
  readonly quietMs: number;
  private readonly framebuffer: Framebuffer;
  private readonly motion = new Motion();
  private readonly feeds = new Set<FrameFeed>();
  private readonly watchers = new Set<(changed: Region[]) => void>();
  private readonly waiters = new Set<() => void>();
  private closedBy: DeskhandError | undefined;
  private answersProbes = false;
  private probesAnswered = 0;
  private lastInput = 0;
  private lastChange = 0;

  private constructor(public connection: Connection) {
    this.quietMs = connection.isApple ? QUIET_MS.apple : QUIET_MS.standard;
    this.framebuffer = new Framebuffer(connection.size);
  }

  static async of(connection: Connection, progress: Progress): Promise<Screen> {
    const screen = new Screen(connection);
    await screen.attach(connection, progress);
    // Apple's server leaves requests unanswered on a still screen. Others get one chance to show that they do not.
    if (!connection.isApple) screen.answersProbes = await screen.probe(LEARN_PROBE_MS, progress);
    return screen;
  }

  /** Takes its picture from this connection from now on. The one before it has closed. */
  attach(connection: Connection, progress: Progress): Promise<void> {
    this.connection = connection;
    this.closedBy = undefined;
    this.framebuffer.expire(connection.size);
    connection.listen({
      update: (changes) => this.apply(changes),
      closed: (error) => {
        this.closedBy = error;
        this.wake();
      },
    });
    return this.whenComplete(progress);
  }

  get size(): Size {
    return this.framebuffer.size;
  }

  get alive(): boolean {
    return !this.closedBy;
  }

  /** What was last received, with no claim that it is fresh. For reports, never for a verdict. */
  get last(): Frame {
    return this.framebuffer.snapshot();
  }

  /** The time of the last input, or of the last change that was neither a caret nor an animation. */
  get quietSince(): number {
    return this.motion.quietSince;
  }

  /** The same for the part of the screen from this row down. */
  quietSinceBelow(y: number): number {
    return Math.max(this.lastInput, this.motion.quietSinceBelow(y));
  }

  /** Whether more than a caret or an animation has moved since the last input. */
  get reacted(): boolean {
    return this.motion.quietSince > this.lastInput;
  }

  placeBrowser(browser: BrowserWindow | undefined): void {
    this.framebuffer.placeBrowser(browser);
  }

  noteInput(): void {
    this.lastInput = clock.now();
    this.motion.noteInput(this.lastInput);
  }

  /** Resolves once the server has shown, as far as it can, that it is alive and has read all that was sent. */
  async confirmAlive(progress: Progress): Promise<void> {
    if (this.answersProbes && !(await this.probe(this.connection.patienceMs, progress)))
      throw new DeskhandError('VNC_TIMEOUT', 'The VNC server no longer answers. The desktop may be frozen.');
    if (this.closedBy) throw this.closedBy;
  }

  /** A fresh frame: an update has come since the last input, or a quiet period has passed on a live connection. */
  async capture(progress: Progress): Promise<Frame> {
    await this.whenFresh(progress);
    return this.last;
  }

  private async whenFresh(progress: Progress): Promise<void> {
    const isFresh = (): boolean => this.lastChange > this.lastInput;
    await this.until(isFresh, this.lastInput + this.quietMs - clock.now(), progress);
    if (clock.now() - this.lastChange > this.quietMs) await this.confirmAlive(progress);
    await this.whenComplete(progress);
  }

  /** A fresh frame once the screen has stopped reacting. `inLull` gets each frame on which it pauses, and ends the wait by true. */
  async settle(
    progress: Progress,
    quietMs = this.quietMs,
    latest = Infinity,
    inLull?: (frame: Frame) => boolean,
  ): Promise<SettledFrame> {
    const giveUpAt = Math.max(clock.now(), Math.min(clock.now() + RESTLESS_MS, latest)) + quietMs;
    for (;;) {
      // A frame is taken only where it is used, since the next update then has to copy the screen.
      await this.whenFresh(progress);
      const now = clock.now();
      const { quietSince } = this.motion;
      const animations = this.motion.animations(this.size, now);
      const untilLull = inLull && animations.length === 0 ? quietSince + LULL_SHARE * this.quietMs - now : Infinity;
      if (now >= quietSince + quietMs || (untilLull <= 0 && inLull!(this.last)))
        return { frame: this.last, animations };
      if (now > giveUpAt) return { frame: this.last, animations: [whole(this.size)] };
      const remaining = quietSince + quietMs - clock.now();
      const since = this.lastChange;
      if (untilLull > 0) await this.until(() => false, Math.min(untilLull, remaining), progress);
      else await this.until(() => this.lastChange > since, remaining, progress);
    }
  }

  /** Whether the screen came to differ from `frame` within `ms`. */
  changesFrom(frame: Frame, ms: number, progress: Progress): Promise<boolean> {
    const since = this.lastChange;
    return this.framebuffer.isStill(frame)
      ? this.until(() => this.lastChange > since, ms, progress)
      : Promise.resolve(true);
  }

  /** Keeps every frame from now on, until the feed is closed. */
  keepFrames(): FrameFeed {
    const feed: FrameFeed = new FrameFeed(this.last, () => this.feeds.delete(feed));
    this.feeds.add(feed);
    return feed;
  }

  /** Tells `watcher` what each update changes. Returns how to stop. */
  watch(watcher: (changed: Region[]) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  private apply(changes: Change[]): void {
    const patches = this.framebuffer.apply(changes);
    if (changes.some((change) => change.kind === 'pixels' && change.at.x === 0 && change.at.y === 0))
      this.probesAnswered++;
    if (patches.length > 0 && this.framebuffer.complete) {
      this.lastChange = clock.now();
      this.motion.record(patches.map(regionOf), this.lastChange);
      for (const feed of this.feeds) feed.add({ patches, size: this.size, time: this.lastChange });
      for (const watcher of this.watchers) watcher(patches.map(regionOf));
    }
    this.wake();
  }

  /** A server handles messages in order, so the answer to a request for one pixel shows that it has read the rest. */
  private async probe(ms: number, progress: Progress): Promise<boolean> {
    const answered = this.probesAnswered;
    for (let waited = 0; waited < ms; waited += PROBE_RETRY_MS) {
      await progress.race(this.connection.send(updateRequest(PROBE, false)));
      if (await this.until(() => this.probesAnswered > answered, PROBE_RETRY_MS, progress)) return true;
    }
    return false;
  }

  private async whenComplete(progress: Progress): Promise<void> {
    const patienceMs = this.connection.patienceMs * (this.connection.isApple ? 6 : 1);
    for (let round = 0; !(await this.until(() => this.framebuffer.complete, 1000, progress)); round++) {
      if (round * 1000 >= patienceMs)
        throw new DeskhandError('VNC_TIMEOUT', `The VNC server sent no picture within ${formatDuration(patienceMs)}.`);
      await progress.race(this.connection.send(updateRequest(whole(this.size), false)));
      // Apple's server answers only after a repaint, which a moving pointer causes.
      await progress.race(
        this.connection.send(pointerEvent({ x: this.size.width - 2 - (round % 2), y: this.size.height >> 1 }, 0)),
      );
    }
  }

  private async until(holds: () => boolean, ms: number, progress: Progress): Promise<boolean> {
    const deadline = clock.now() + ms;
    for (;;) {
      if (this.closedBy) throw this.closedBy;
      progress.signal.throwIfAborted();
      const remaining = deadline - clock.now();
      if (holds() || remaining <= 0) return holds();
      let wake = (): void => undefined;
      const woken = new Promise<void>((resolve) => this.waiters.add((wake = resolve)));
      await progress.pause(remaining, woken).finally(() => this.waiters.delete(wake));
    }
  }

  private wake(): void {
    for (const wake of this.waiters) wake();
  }
}
