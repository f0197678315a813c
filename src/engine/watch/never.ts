import { clock } from '../../core/clock.ts';
import { grow, intersection, mergeRegions } from '../../core/geometry.ts';
import type { FrameFeed } from '../../desktop/frame-feed.ts';
import type { Frame } from '../../image/frame.ts';
import { mapCheck, type Check, type CheckOf } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import { changesBetween, mayHoldText } from '../../scene/changes/effect.ts';
import { isNarrowed } from '../../scene/targets/narrow.ts';
import { objectionToAbsence, type Objection } from '../../scene/text/search.ts';
import type { Context, Scope } from '../context.ts';
import type { Observation } from '../screen/observation.ts';
import type { StepRecord } from '../trace/record.ts';
import { report, startWatch } from './report.ts';
import type { TextScanner, WatchSubject } from './subject.ts';

const DEFAULT_FOR_MS = 2000; // Long enough for a slow server to refuse.
const AROUND_CHANGE_PX = 60; // A text can change in one of its words, or one of its lines.

/** Looks for the texts of the `never` checks of a step, a test or a suite in every frame, from the first input on. */
export class NeverWatch implements TextScanner {
  private readonly id: number;
  private readonly checks: CheckOf<'never'>[];
  private readonly subject: WatchSubject;
  private feed: FrameFeed | undefined;
  /** The frame that the feed began with. */
  private first: Frame | undefined;
  /** The last frame that was searched, and the last one that had settled. */
  private scanned: Frame | undefined;
  private settled: Frame | undefined;

  /** With no `step`, a sighting is put down to the one that is running. */
  constructor(
    private readonly context: Context<Scope>,
    written: readonly CheckOf<'never'>[],
    step?: StepRecord,
  ) {
    const { attempt, scope } = context;
    this.id = attempt.newId();
    this.checks = written.map((check) => mapCheck(check, scope.variables.fill));
    this.subject = {
      step,
      // A sighting is reported as soon as its frame is scanned.
      observe: () => ({ kind: 'stayed' }),
      describe: (outcome) => (outcome.kind === 'violated' ? outcome.reason : ''),
    };
    this.watchFor(0, Infinity);
    attempt.scanners.add(this);
  }

  begin(): void {
    if (!this.feed) this.restartFeed();
  }

  /** Until `begin`. What was not scanned yet is dropped. */
  pause(): void {
    this.feed?.close();
    this.feed = undefined;
  }

  startCountdown(): void {
    const forMs = Math.max(...this.checks.map((check) => check.forMs ?? DEFAULT_FOR_MS));
    this.begin();
    this.watchFor(forMs, forMs);
  }

  close(): void {
    this.pause();
    this.context.attempt.scanners.delete(this);
    this.context.attempt.apply({ kind: 'released', ids: [this.id] });
  }

  /** For a step with no action of its own, which is about the frames since the last one. */
  async catchUp(seen: Observation): Promise<void> {
    this.begin();
    for (const { frame } of this.context.attempt.frames.all()) await this.look({ ...seen, frame }, false);
  }

  /** Throws if a text is in `seen`, which has settled, or in a frame that came and went before it. */
  async scan(seen: Observation): Promise<void> {
    const { feed, first } = this;
    if (!feed) return;
    this.restartFeed();
    try {
      await this.look({ ...seen, frame: first! }, false);
      for (const past of feed.since(0)) await this.look({ ...seen, ...past }, false);
      this.scanned = this.settled;
      await this.look(seen, true);
      this.settled = seen.frame;
    } finally {
      feed.close();
    }
  }

  private watchFor(requiredMs: number, lengthMs: number): void {
    const watch = { id: this.id, kind: 'never', since: clock.now(), requiredMs, holdMs: lengthMs, lengthMs } as const;
    startWatch(this.context.attempt, watch, this.subject);
  }

  private restartFeed(): void {
    const { screen } = this.context.services.desktop;
    this.feed = screen.keepFrames();
    this.first = screen.last;
  }

  /** A frame in the middle of a repaint has much that cannot be read, so only a settled one can leave a doubt. */
  private async look(view: Observation, isSettled: boolean): Promise<void> {
    const changes = this.scanned ? changesBetween(this.scanned, view.frame) : [view.bounds];
    if (isSettled ? changes.length === 0 : !mayHoldText(changes, view.animations)) return;
    this.scanned = view.frame;
    const changed = mergeRegions(changes.map((change) => intersection(view.bounds, grow(change, AROUND_CHANGE_PX))));
    for (const check of this.checks)
      for (const bounds of isNarrowed(check.query) ? [view.bounds] : changed) {
        const objection = await objectionToAbsence({ ...view, bounds }, check.query);
        if (objection?.kind === 'fails' || (objection?.region && isSettled))
          return this.reportSighting(check, objection, view);
      }
  }

  private reportSighting(check: Check, { reason, region }: Objection, { frame, time }: Observation): void {
    const { attempt } = this.context;
    const isOld = frame === attempt.frames.before?.action;
    const advice = isOld ? '\nIt was there before the action already. To wait until it has gone, use "notSee".' : '';
    const outcome = { kind: 'violated', reason: `${describeCheck(check)} does not hold. ${reason}${advice}` } as const;
    report(attempt, this.id, { outcome, time, isStrict: true, frame, unread: region });
  }
}
