import { isDeepStrictEqual } from 'node:util';
import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { grow, intersection, mergeRegions } from '../../core/geometry.ts';
import type { FrameFeed } from '../../desktop/frame-feed.ts';
import type { Frame } from '../../image/frame.ts';
import { mapCheck, type Check, type CheckOf } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import { isReadOnly } from '../../language/step.ts';
import { mapTexts } from '../../language/target.ts';
import { digestOf } from '../../reader/line-ink.ts';
import { changesBetween, mayHoldText } from '../../scene/changes/effect.ts';
import { addressBarOf } from '../../scene/page/loading.ts';
import { isNarrowed } from '../../scene/targets/narrow.ts';
import { objectionToAbsence, type Objection } from '../../scene/text/search.ts';
import type { Context, Scope } from '../context.ts';
import type { Observation } from '../screen/observation.ts';
import { perceive, reconnecting } from '../screen/perceive.ts';
import { HOLDS } from '../screen/wait.ts';
import type { TextWatch } from '../screen/watched.ts';
import { keepWatching } from '../step/deferred.ts';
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
  private firstTime = 0;
  private failure: DeskhandError | undefined;
  readonly checks: CheckOf<'never'>[];
  /** The steps that it watches for, each until a time. With none, a sighting is put down to the one that is running. */
  readonly claims = new Set<{ step: StepRecord; until: number }>();
  /** A text has shown after the time of every claim. */
  hasShownLate = false;
  /** How often a new page has been waited for. */
  pauses = 0;

  constructor(
    private readonly context: Context<Scope>,
    written: readonly CheckOf<'never'>[],
  ) {
    this.checks = written.map((check) => mapCheck(check, context.scope.variables.fill));
    this.forMs = Math.max(...written.map(({ forMs = DEFAULT_FOR_MS }) => forMs));
    context.attempt.watches.add(this);
  }

  begin(): void {
    const { screen } = this.context.services.desktop;
    if (!this.feed && !this.hasShownLate)
      [this.feed, this.first, this.firstTime] = [screen.keepFrames(), screen.last, screen.quietSince];
  }

  /** Until `begin`. What was not scanned yet is dropped. */
  pause(): void {
    this.feed?.close();
    this.feed = undefined;
    this.pauses++;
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
    const [{ feed, first, firstTime }, { screen }] = [this, this.context.services.desktop];
    if (!feed) return;
    [this.feed, this.first, this.firstTime] = [screen.keepFrames(), screen.last, screen.quietSince];
    try {
      const time = Math.min(seen.time, screen.quietSince);
      await this.look({ ...seen, time: firstTime, frame: first! }, false);
      for (const past of feed.since(0)) await this.look({ ...seen, ...past }, false);
      this.scanned = this.settled;
      await this.look({ ...seen, time }, true);
      this.settled = seen.frame;
    } finally {
      feed.close();
    }
  }

  /** A frame in the middle of a repaint has much that cannot be read, so only a settled one can leave a doubt. */
  private async look(view: Observation, isSettled: boolean): Promise<void> {
    const changes = this.scanned ? changesBetween(this.scanned, view.frame) : [view.bounds];
    if (this.hasShownLate) return;
    if (isSettled ? changes.length === 0 : !mayHoldText(changes, view.animations)) return;
    this.scanned = view.frame;
    const changed = mergeRegions(changes.map((change) => intersection(view.bounds, grow(change, AROUND_CHANGE_PX))));
    for (const check of this.checks)
      for (const bounds of isNarrowed(check.query) ? [view.bounds] : changed) {
        const objection = await objectionToAbsence({ ...view, bounds }, check.query);
        if (objection?.kind === 'fails' || (objection?.region && isSettled)) return this.fail(check, objection, view);
      }
  }

  private fail(check: Check, { reason, region: unread }: Objection, { frame, time }: Observation): void {
    const { attempt } = this.context;
    const claim = [...this.claims].findLast(({ until }) => time <= until);
    this.hasShownLate = !claim && this.claims.size > 0;
    if (this.hasShownLate) return this.close();
    const step = claim?.step ?? attempt.lastStep!.record;
    const isOld = frame === attempt.frames.before?.action;
    const advice = isOld ? '\nIt was there before the action already. To wait until it has gone, use "notSee".' : '';
    this.failure = new DeskhandError('CHECK_FAILED', `${describeCheck(check)} does not hold. ${reason}${advice}`);
    attempt.apply({ kind: 'refuted' });
    step.status = 'failed';
    throw attempt.trace.attribute(this.failure, { step, frame, unread });
  }
}

/** The `never` checks of one step. Steps that watch for the same texts at once share the reading. */
export class StepWatch {
  private readonly watch: Watch;
  private readonly claim: { step: StepRecord; until: number };
  private isKept = false;

  constructor(
    private readonly context: Context,
    written: readonly CheckOf<'never'>[],
  ) {
    const checks = written.map((check) => mapCheck(check, context.scope.variables.fill));
    const isSame = (other: TextWatch): other is Watch =>
      other instanceof Watch && other.claims.size > 0 && isDeepStrictEqual(other.checks, checks);
    // A step with no action looks back, at frames that the other has let pass.
    const shared = isReadOnly(context.scope.step) ? undefined : [...context.attempt.watches].find(isSame);
    this.watch = shared ?? new Watch(context, written);
    this.watch.claims.add((this.claim = { step: context.scope.record, until: Infinity }));
  }

  catchUp(seen: Observation): Promise<void> {
    return this.watch.catchUp(seen);
  }

  /** Once the step's other checks have held. A message that comes late is lost with its page, so that must stay. */
  async keep(): Promise<void> {
    const [{ context, watch, claim }, from] = [this, clock.now()];
    const addressOn = async (view: Observation): Promise<string | undefined> => {
      const line = await addressBarOf(view);
      return line && digestOf(view.frame, line);
    };
    watch.begin();
    const [address, { pauses }] = [await addressOn(await perceive(context)), watch];
    [claim.until, this.isKept] = [from + watch.forMs, true];
    await keepWatching(context, {
      ...{ name: 'never', from, forMs: watch.forMs },
      stands: async (view) =>
        watch.hasShownLate ? 'spoilt' : watch.pauses === pauses && (await addressOn(view)) === address,
      confirm: () => sitOut(context, watch, from),
      close: () => this.release(),
    });
  }

  /** At the step's end. */
  leave(): void {
    if (!this.isKept) this.release();
  }

  private release(): void {
    if (this.watch.claims.delete(this.claim) && this.watch.claims.size === 0) this.watch.close();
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
