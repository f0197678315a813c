import { clock } from '../../core/clock.ts';
import type { Point, Region } from '../../core/geometry.ts';
import type { FrameFeed, PastFrame } from '../../desktop/frame-feed.ts';
import type { Screen } from '../../desktop/screen.ts';
import type { Frame } from '../../image/frame.ts';
import { shelve } from '../../image/packing.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween, effectOn, shareOf } from '../../scene/changes/effect.ts';
import type { Past } from '../../scene/changes/uncovered.ts';
import { isNewPage, type Proof } from '../proof/reducer.ts';

const KEPT_POINTS = 3; // A highlight can linger where the pointer was two moves ago.

const KEPT_EARLIER = 8; // Frames from before the latest inputs.
const AT_HAND = 2; // Of those. Few checks look at the older ones, which are packed.
const KEPT_VIEWS = 4; // Older frames, each the last before a dialog or another page came.
const NEW_VIEW_SHARE = 0.03; // Of the screen. A dialog changes more, and typing less.

/** The frames kept since the last action, and those from before it that checks compare with. */
export class FrameHistory {
  #before: { action: Frame; lastBatch: Frame; flow?: Frame; irreversible?: Frame } | undefined;
  private feed: FrameFeed | undefined;
  private since = 0;
  /** The screen before each of the latest inputs, and before some older dialogs and pages came. Newest first. */
  earlier: readonly Frame[] = [];
  /** Those of them since a page was last opened. */
  earlierOnPage: readonly Frame[] = [];
  /** Where the pointer was last put, and what was typed. `typedFrom` is where the last step of the test began. */
  points: readonly Point[] = [];
  readonly typed: string[] = [];
  private typedFrom = 0;
  private readonly chosen: string[] = [];
  private readonly lastOfView = new WeakSet<Frame>();

  constructor(
    private readonly screen: Screen,
    private readonly proof: () => Proof,
  ) {}

  /** The screen before the action, and before its last key or click. After a flow, also the screen before that. */
  get before(): Readonly<{ action: Frame; lastBatch: Frame; flow?: Frame; irreversible?: Frame }> | undefined {
    return this.#before;
  }

  get last(): Frame {
    return this.screen.last;
  }

  restart(action: Frame, lastBatch: Frame): void {
    this.close();
    const all = [...new Set([action, ...this.earlier])];
    const [newer, leaving] = all.slice(AT_HAND - 1);
    if (leaving) {
      if (shareOf(changesBetween(leaving, newer!), leaving) > NEW_VIEW_SHARE) this.lastOfView.add(leaving);
      void shelve(leaving);
    }
    const views = all.slice(KEPT_EARLIER).filter((frame) => this.lastOfView.has(frame));
    this.earlier = [...all.slice(0, KEPT_EARLIER), ...views.slice(0, KEPT_VIEWS)];
    this.earlierOnPage = this.earlier.filter((each) => each === action || this.earlierOnPage.includes(each));
    this.#before = { action, lastBatch };
    this.feed = this.screen.keepFrames();
    this.since = clock.now();
  }

  /** For several inputs that count as one action. */
  backdate(frames: Partial<NonNullable<FrameHistory['before']>>): void {
    this.#before &&= { ...this.#before, ...frames };
  }

  /** Frames that were gone by `time` no longer count, so that checks hold in the order of their steps. */
  forgetUntil(time: number): void {
    this.since = Math.max(this.since, time);
  }

  noteInput(points: Point[], typed?: string): void {
    this.points = [...this.points, ...points].slice(-KEPT_POINTS);
    if (typed !== undefined) this.typed.push(typed);
  }

  noteChoice(option: string): void {
    this.chosen.push(option);
  }

  /** What a text must be new against, given the frame before the action. */
  pastOf(before: Frame): Past {
    return { before, earlier: this.earlierOnPage, entered: [...this.typed, ...this.chosen] };
  }

  noteStep(): void {
    this.typedFrom = this.typed.length;
  }

  /** The frames that came and went since the action, after `time` and before `now`. What a page flashes while it opens is left out. */
  *past(now: { time: number }, time = 0): Iterable<PastFrame> {
    for (const each of isNewPage(this.proof()) ? [] : this.all(Math.max(this.since, time))) {
      // One that came while the reader was busy with `now` has not gone.
      if (each.time + each.shownMs > now.time) return;
      yield each;
    }
  }

  /** However briefly. */
  hasChangedIn(region: Region): boolean {
    return this.feed?.hasChangedIn(region) ?? false;
  }

  /** All that were still showing after `time`, whatever checks have made of them. */
  all(time = 0): Iterable<PastFrame> {
    return this.feed?.since(time) ?? [];
  }

  /** A new page has come, so the frames of the old one are of no more use. */
  notePage(): void {
    this.close();
    this.feed = this.screen.keepFrames();
    this.earlierOnPage = [];
  }

  /** The frame that `now` is compared with. If a flow's last click did nothing, its earlier steps prove nothing. */
  async referenceFor(now: View): Promise<Frame | undefined> {
    const { action, flow } = this.#before ?? {};
    const wasDeadClick =
      flow && this.proof().action?.kind === 'click' && (await effectOn(now, action!, this.points)) !== 'changed';
    return wasDeadClick ? action : (flow ?? action);
  }

  /** The screen before the last key or click, if `text` may have stood there only because it had been typed. */
  whileTyping(text: string): Frame | undefined {
    const { action, lastBatch, flow = action } = this.#before ?? {};
    const wasTyped = this.typed.slice(this.typedFrom).some((each) => each.toLowerCase().includes(text.toLowerCase()));
    return wasTyped && flow !== lastBatch ? lastBatch : undefined;
  }

  close(): void {
    this.feed?.close();
  }
}
