import { clock } from '../core/clock.ts';
import type { DeskhandError } from '../core/errors.ts';
import type { Point, Region } from '../core/geometry.ts';
import type { Screen } from '../desktop/screen.ts';
import type { Frame } from '../image/frame.ts';
import type { ActionKind } from '../language/actions.ts';
import type { Check } from '../language/checks.ts';
import type { DataQuery } from '../language/data.ts';
import type { EarlierAnswer } from './data/answer.ts';
import { Lessons } from './lessons.ts';
import type { PendingReason, ProofEvent } from './proof/events.ts';
import { NO_PROOF_YET, reduce, type Proof } from './proof/reducer.ts';
import { FrameHistory } from './screen/history.ts';
import type { StepRecord } from './trace/record.ts';
import type { Trace } from './trace/trace.ts';
import type { HeldResult, TextScanner, WatchSubject } from './watch/subject.ts';

const MAX_RECONNECTS = 3; // In one attempt. A connection that breaks more often is not worth testing through.

/** The proof of one try at a test, and the frames, trace and lessons that go with it. */
export class AttemptState {
  readonly frames: FrameHistory;
  readonly lessons = new Lessons();
  /** By the path of a `file` check: the files that were there before the action. */
  readonly oldFiles = new Map<string, string[]>();
  /** For each `data` check that is yet to pass. */
  readonly earlierData = new Map<DataQuery, EarlierAnswer>();
  /** The screen's side of each of the proof's watches, by its id. */
  readonly subjects = new Map<number, WatchSubject>();
  /** Where checks have held, from the oldest that is still watched or the last input on. */
  results: HeldResult[] = [];
  /** The `never` checks in force. */
  readonly scanners = new Set<TextScanner>();
  /** The failed checks of `soft` steps. */
  readonly softFailures: DeskhandError[] = [];
  /** If no other follows it, `conclude` watches what is left to watch. */
  lastStep: { record: StepRecord; conclude(mustStay: boolean): Promise<void> } | undefined;
  /** Until the next input. */
  filled: { field: Region; before: Frame } | undefined;
  /** The screen as the last action left it, if it has been scrolled since in search of a target. */
  unscrolled: Frame | undefined;
  /** How to undo the scrolling to a column. */
  sideways: { at: Point; notches: number } | undefined;
  askedOfCrashAt = -Infinity;
  reconnectsLeft = MAX_RECONNECTS;
  #proof = NO_PROOF_YET;
  private lastId = 0;
  private readonly onLapse = new Map<number, () => void>();
  private readonly statements = new Map<string, number>();

  constructor(
    screen: Screen,
    readonly trace: Trace,
  ) {
    this.frames = new FrameHistory(screen, () => this.#proof);
  }

  get proof(): Proof {
    return this.#proof;
  }

  /** The only way in which the proof changes. It throws if that leaves an irreversible step unproven. */
  apply(event: ProofEvent): void {
    this.#proof = reduce(this.#proof, event);
    for (const id of this.subjects.keys())
      if (!this.#proof.watches.some((watch) => watch.id === id)) this.subjects.delete(id);
    for (const id of this.#proof.lapsed) this.onLapse.get(id)?.();
  }

  newId(): number {
    return ++this.lastId;
  }

  /** Waits for a check to turn true. Returns the id under which the proof lists that. */
  pendingCheck(reason: PendingReason, onLapse?: () => void, id = this.newId()): number {
    if (onLapse) this.onLapse.set(id, onLapse);
    this.apply({ kind: 'pending', id, reason });
    return id;
  }

  /** Input is about to go out, and checks are about it from now on. */
  beginInput(action: ActionKind, before: Frame, beforeLastBatch = before, withheld = false): void {
    this.apply({ kind: 'input', action, time: clock.now(), withheld });
    this.frames.restart(before, beforeLastBatch);
    const watched = this.#proof.watches.filter(({ kind }) => kind === 'result').map(({ id }) => id);
    this.results = this.results.filter(({ id }) => id >= Math.min(...watched));
    this.filled = undefined;
    this.unscrolled = undefined;
    for (const scanner of this.scanners) scanner.begin();
  }

  healed(how: string): void {
    this.apply({ kind: 'healed' });
    this.trace.healed(how);
  }

  /** 1 for the first time that a test makes a statement. Each time has a baseline of its own. */
  occurrenceOf(owner: string, statement: string): number {
    return (this.statements.get(JSON.stringify([owner, statement])) ?? 0) + 1;
  }

  /** Also for a step that is skipped, so that the baselines of later ones keep their numbers. */
  countStatements(owner: string, checks: readonly Check[]): void {
    for (const { statement } of checks.filter((check) => check.kind === 'expect'))
      this.statements.set(JSON.stringify([owner, statement]), this.occurrenceOf(owner, statement));
  }
}
