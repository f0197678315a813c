import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { intersection, grow, mergeRegions } from '../../core/geometry.ts';
import type { FrameFeed } from '../../desktop/frame-feed.ts';
import { mapCheck, type CheckOf, type Check } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import { mapTexts } from '../../language/target.ts';
import { changesBetween, mayHoldText } from '../../verify/effect.ts';
import { objectionToAbsence, type Objection } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { isNarrowed } from '../../vision/targets/narrow.ts';
import type { Context, Scope } from '../context.ts';
import { perceive, reconnecting, type Observation } from '../screen/perceive.ts';
import { HOLDS } from '../screen/wait.ts';
import type { TextWatch } from '../screen/watched.ts';
import type { StepRecord } from '../trace/record.ts';
import type { CheckType } from './checker.ts';
import { unlessWorking } from './not-see.ts';

const DEFAULT_FOR_MS = 2000; // Long enough for a slow server to refuse.

const AROUND_CHANGE_PX = 60; // A text can change in one of its words, or one of its lines.

/** Looks for the texts of `never` checks in every frame, from the first input on. */
export class Watch implements TextWatch {
  readonly forMs: number;
  private feed: FrameFeed | undefined;
  /** The last frame that was searched, and the last one that had settled. */
  private scanned: Frame | undefined;
  private settled: Frame | undefined;
  private first: Frame | undefined;
  private failure: DeskhandError | undefined;
  private readonly checks: CheckOf<'never'>[];

  /** With no `step`, a sighting is put down to the one that is running. */
  constructor(
    private readonly context: Context<Scope>,
    written: readonly CheckOf<'never'>[],
    private readonly step?: StepRecord,
  ) {
    this.checks = written.map((check) => mapCheck(check, context.scope.variables.fill));
    this.forMs = Math.max(...written.map(({ forMs = DEFAULT_FOR_MS }) => forMs));
    context.attempt.watches.add(this);
  }

  begin(): void {
    const { screen } = this.context.services.desktop;
    if (!this.feed) [this.feed, this.first] = [screen.keepFrames(), screen.last];
  }

  /** Until `begin`. What was not scanned yet is dropped. */
  pause(): void {
    this.feed?.close();
    this.feed = undefined;
  }

  close(): void {
    this.pause();
    this.context.attempt.watches.delete(this);
  }

  /** For a step with no action of its own, which is about the frames since the last one. */
  async catchUp(seen: Observation): Promise<void> {
    this.begin();
    for (const { frame } of this.context.attempt.frames.all()) await this.look({ ...seen, frame }, false);
  }

  /** Throws if a text is in `seen`, which has settled, or in a frame that came and went before it. */
  async scan(seen: Observation): Promise<void> {
    if (this.failure) throw this.failure;
    const [{ feed, first }, { screen }] = [this, this.context.services.desktop];
    if (!feed) return;
    [this.feed, this.first] = [screen.keepFrames(), screen.last];
    try {
      await this.look({ ...seen, frame: first! }, false);
      for (const { frame } of feed.since(0)) await this.look({ ...seen, frame }, false);
      this.scanned = this.settled;
      await this.look(seen, true);
      this.settled = seen.frame;
    } finally {
      feed.close();
    }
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
        if (objection?.kind === 'fails' || (objection?.region && isSettled)) this.fail(check, objection, view.frame);
      }
  }

  private fail(check: Check, { reason, region: unread }: Objection, frame: Frame): never {
    const { attempt } = this.context;
    const step = this.step ?? attempt.lastStep!.record;
    const isOld = frame === attempt.frames.before?.action;
    const advice = isOld ? '\nIt was there before the action already. To wait until it has gone, use "notSee".' : '';
    this.failure = new DeskhandError('CHECK_FAILED', `${describeCheck(check)} does not hold. ${reason}${advice}`);
    attempt.apply({ kind: 'refuted' });
    step.status = 'failed';
    throw attempt.trace.attribute(this.failure, { step, frame, unread });
  }
}

/** Goes on looking until the watch's `for` has passed since `from`. */
export async function sitOut(context: Context, watch: TextWatch, from: number): Promise<void> {
  const [{ screen }, until] = [context.services.desktop, from + watch.forMs];
  watch.begin();
  for (let seen; (seen = await perceive(context)).time < until;) {
    const { frame } = seen;
    await reconnecting(context, () => screen.changesFrom(frame, until - clock.now(), context.scope.progress));
  }
}

/** The frames up to the step's other checks are the watch's business. This is about the last one. */
export const never: CheckType<CheckOf<'never'>> = {
  create: ({ scope }, check, setting) => ({
    async judge(poll) {
      const query = mapTexts(check.query, scope.variables.fill);
      const objection = (await objectionToAbsence(poll, query)) ?? (await unlessWorking(poll, setting));
      return objection ?? { ...HOLDS, by: 'reader', heldIn: () => true };
    },
  }),
};
