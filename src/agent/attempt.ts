import type { Point } from '../core/geometry.ts';
import type { FrameFeed, PastFrame } from '../desktop/frame-feed.ts';
import type { Receipt } from '../desktop/input.ts';
import type { Screen } from '../desktop/screen.ts';
import type { Action } from '../language/step.ts';
import type { Outcome } from '../playbook/outcomes.ts';
import type { BaselineKey, NewSample } from '../verify/baseline-store.ts';
import { hadEffect } from '../verify/effect.ts';
import type { Frame } from '../vision/frame.ts';
import type { Witness } from './events.ts';
import type { Camera } from './filmstrip.ts';
import { Claims, type Claim } from './proof.ts';
import { Trace, type StepEvent } from './trace.ts';

/** The time from one action to the next, which is what checks are about. */
export interface Moment {
  action: Action['kind'];
  /** The screen before the step. */
  before: Frame;
  /** Set once a flow has ended: to the checks that follow, all of it is one action. */
  flowStart?: Frame;
  /** The screen before the very last key or click. Text that was there then is no toast. */
  justBefore: Frame;
  feed: FrameFeed;
  /** Frames that were gone by this time are out of reach, so that checks hold in the order of their steps. */
  since: number;
  proven: boolean;
  /** A check of a flow that is used by name turned true after that flow's last action. */
  provenInFlow?: boolean;
}

export type Lesson = { outcome: Outcome } | { key: BaselineKey; sample: NewSample };

const REMEMBERED_POINTS = 3;

/** The state of one try at one test. */
export class Attempt {
  readonly trace: Trace;
  readonly claims = new Claims();
  moment: Moment | undefined;
  sentIrreversible = false;
  readonly receipts: Receipt['status'][] = [];
  /** How many actions may have reached the app. */
  actions = 0;
  reconnects = 0;
  /** By the path of a `file` check: the files that were there before the action. */
  readonly oldFiles = new Map<string, string[]>();
  /** Passed checks that a person wrote for the test, in it or in a flow that it uses by name. */
  ownChecks = 0;
  /** What the last step, or flow, typed. */
  readonly typed: string[] = [];
  readonly typedEarlier: string[] = [];
  /** The last places where the pointer was put. */
  touched: Point[] = [];
  /** What to record if the test fails now: the flows that are running, or whose checks are. */
  readonly atStake = new Set<{ failure: Outcome; ended: boolean }>();
  private readonly lessons: { lesson: Lesson; needs: Claim[] }[] = [];
  private readonly statements = new Map<string, number>();

  constructor(
    private readonly screen: Screen,
    emit: (event: StepEvent) => void,
    readonly witness: Witness,
    camera?: Camera,
  ) {
    this.trace = new Trace(screen, emit, camera);
  }

  /** What came before can be neither proven nor blamed from here on. */
  turnPage(when: 'next action' | 'end of test'): void {
    this.claims.close(when);
    for (const flow of this.atStake) if (flow.ended) this.atStake.delete(flow);
  }

  beginMoment(action: Moment['action'], before: Frame, justBefore = before): void {
    this.moment?.feed.close();
    this.moment = {
      action,
      before,
      justBefore,
      feed: this.screen.keepFrames(),
      since: performance.now(),
      proven: false,
    };
  }

  /** The frames that came and went since the action, after `time`. What a page flashes while it opens is no message. */
  pastFrames(time = 0): Iterable<PastFrame> {
    const { moment } = this;
    return !moment || this.justOpened ? [] : moment.feed.since(Math.max(moment.since, time));
  }

  /** The frame that `now` is compared with. If a flow's last click did nothing, what the flow did earlier proves nothing. */
  frameBefore(now: Frame): Frame | undefined {
    const { moment } = this;
    if (!moment?.flowStart) return moment?.before;
    return moment.action === 'click' && !hadEffect(moment.before, now, this.touched) ? moment.before : moment.flowStart;
  }

  /** The screen before the last key or click, if `text` may have stood there merely because it had been typed. */
  echoOf(text: string): Frame | undefined {
    const { moment } = this;
    const wasTyped = this.typed.some((each) => each.toLowerCase().includes(text.toLowerCase()));
    return wasTyped && moment && (moment.flowStart ?? moment.before) !== moment.justBefore
      ? moment.justBefore
      : undefined;
  }

  get justOpened(): boolean {
    return this.moment?.action === 'open' || this.moment?.action === 'launch';
  }

  touch(point: Point): void {
    this.touched = [...this.touched, point].slice(-REMEMBERED_POINTS);
  }

  /** Kept only if the test ends green, with every one of `needs` proven. */
  learn(lesson: Lesson, ...needs: Claim[]): void {
    this.lessons.push({ lesson, needs });
  }

  get provenLessons(): Lesson[] {
    return this.lessons.filter(({ needs }) => needs.every((claim) => claim.proven)).map(({ lesson }) => lesson);
  }

  /** 1 for the first time that a test makes a statement. */
  occurrenceOf(owner: string, statement: string): number {
    return (this.statements.get(JSON.stringify([owner, statement])) ?? 0) + 1;
  }

  countStatement(owner: string, statement: string): void {
    this.statements.set(JSON.stringify([owner, statement]), this.occurrenceOf(owner, statement));
  }

  end(): void {
    this.trace.film.settled(this.screen.last);
    this.moment?.feed.close();
  }
}
