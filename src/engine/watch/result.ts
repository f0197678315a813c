import {
  around,
  contains,
  grow,
  mergeRegions,
  overlaps,
  sameRow,
  sameSize,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { Frame } from '../../image/frame.ts';
import { WORDS } from '../../language/app-words.ts';
import type { Check } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { isCoveredIn } from '../../scene/changes/overlay.ts';
import { replacementOf, type Replacement } from '../../scene/changes/replacement.ts';
import { findLookalikes } from '../../scene/text/search.ts';
import type { Pass } from '../checks/checker.ts';
import type { Context } from '../context.ts';
import { SHORTEST_RESULT_MS, spansOfResult, type EvidenceOutcome, type Watch } from '../proof/watches.ts';
import type { Observation } from '../screen/observation.ts';
import { startWatch } from './report.ts';
import type { HeldResult, WatchSubject } from './subject.ts';

const MAX_FRAMES_AFTER = 3; // In which something may have taken a result's place, and gone again.
const REACTION_MS = 500; // What follows unchecked input within this is the answer to that input.
const ONE_PANEL_PX = 60; // Changes this close together belong to one dialog, menu or row.

interface TimedFrame {
  frame: Frame;
  time: number;
}

/** The result of a check that has held. It finds out from the frames what has become of it. */
export class ResultSubject implements WatchSubject {
  readonly step: Context['scope']['record'];
  mustStay = false;
  private readonly frame: Frame;
  private readonly time: number;
  private readonly action: number | undefined;
  /** The stretch of time in which the result was last seen to stand, and its end once that is known. */
  private stood: { from: number; until: number; hasEnded: boolean };
  /** The id of its watch. Later results have higher ones. */
  private id = Infinity;
  private turnedTrue = true;

  /** The check has its variables filled in. */
  constructor(
    private readonly context: Context,
    private readonly check: Check,
    private readonly pass: Pass,
    private readonly seen: Observation,
  ) {
    const { screen } = context.services.desktop;
    const hasStoodSinceQuiet = screen.quietSince <= seen.time && seen.animations.length === 0;
    // A browser's own buttons go on changing for a moment after its page is there.
    const top = pageTopOf(seen.frame);
    const quietSince = pass.box && pass.box.y > top ? screen.quietSinceBelow(top) : screen.quietSince;
    this.step = context.scope.record;
    this.frame = pass.frame ?? seen.frame;
    this.time = pass.shownAt ?? (hasStoodSinceQuiet ? quietSince : seen.time);
    this.action = context.attempt.proof.action?.time;
    this.stood = { from: this.time, until: this.time, hasEnded: false };
  }

  /** With `isHeldAtOnce`, all of `hold` passes before the next input. */
  watch(options: { turnedTrue: boolean; isHeldAtOnce: boolean }): void {
    const { context, check, pass, frame, time, step } = this;
    const { attempt, scope } = context;
    const id = attempt.newId();
    this.id = id;
    this.turnedTrue = options.turnedTrue;
    const text = 'query' in check ? check.query.text : undefined;
    attempt.results.push({ id, step, text, box: pass.box, frame, time, standsIn: (other) => this.standsIn(other) });
    startWatch(attempt, { id, kind: 'result', since: time, ...spansOfResult(scope.holdMs, options) }, this);
  }

  async observe(now: Observation, { lengthMs }: Pick<Watch, 'lengthMs'>): Promise<EvidenceOutcome> {
    const hasLaterInput = this.context.attempt.proof.action?.time !== this.action;
    // The watch's required part was over before that input went out.
    const movedOn: EvidenceOutcome = { kind: 'superseded', shownMs: Infinity };
    if (hasLaterInput && !(this.turnedTrue && isSamePage(this.frame, now.frame))) return movedOn;
    if (await this.pass.standsIn!(now, hasLaterInput ? 'past' : 'present')) {
      this.stood = { from: this.stood.from, until: now.time, hasEnded: false };
      return { kind: 'stayed' };
    }
    const after = await this.traceEnd(now, lengthMs);
    const shownMs = this.stood.until - this.stood.from;
    if (shownMs >= lengthMs) return { kind: 'stayed' };
    const replacement = await this.replacementIn(after, now);
    if (hasLaterInput && !this.isOwnDoing(replacement, now)) return movedOn;
    if (await this.isExpected(replacement, hasLaterInput)) return { kind: 'superseded', shownMs };
    if (!replacement) return { kind: 'vanished', shownMs };
    const { text: by, isError, time } = replacement;
    return { kind: 'replaced', shownMs, afterMs: time - this.stood.from, by, isError };
  }

  describe(outcome: EvidenceOutcome, { holdMs }: Pick<Watch, 'holdMs'>): string {
    return `${describeCheck(this.check)} did not last. ${this.explain(outcome, holdMs)}`;
  }

  explain(outcome: EvidenceOutcome, holdMs: number): string {
    if (!('shownMs' in outcome)) return '';
    const held = `It held for ${formatDuration(Math.round(outcome.shownMs))}`;
    if (outcome.kind === 'replaced') {
      const by = this.context.services.secrets.resemble(outcome.by) ? 'another text' : JSON.stringify(outcome.by);
      return `${held}, and then ${by} showed instead. If that is right, add a step that checks for it.`;
    }
    if (outcome.shownMs < SHORTEST_RESULT_MS)
      return `${held}, and then no longer. It must for ${formatDuration(SHORTEST_RESULT_MS)}.`;
    const remedy = `If it is meant to go, check something that stays, or add to the step: hold: ${SHORTEST_RESULT_MS}ms`;
    return `${held}, and went within "hold", which is ${formatDuration(holdMs)}.\n${remedy}`;
  }

  private async standsIn(frame: Frame): Promise<boolean> {
    return this.pass.standsIn!({ ...this.seen, frame }, 'past');
  }

  /** Finds when the result went, and gives the frames that followed. */
  private async traceEnd(now: Observation, lengthMs: number): Promise<TimedFrame[]> {
    let began: number | undefined =
      this.stood.from < (this.context.attempt.proof.action?.time ?? 0) ? this.stood.from : undefined;
    let after: TimedFrame[] = [];
    let presentSince = Math.min(now.time, this.context.services.desktop.screen.quietSince);
    const noteEnd = (time: number): void => {
      if (!this.stood.hasEnded) this.stood = { ...this.stood, until: Math.max(time, this.stood.until), hasEnded: true };
    };
    for (const { frame, time, shownMs } of this.context.attempt.frames.all()) {
      presentSince = time;
      if (time + shownMs > now.time || time > this.time + lengthMs) break;
      presentSince = time + shownMs;
      if (await this.standsIn(frame)) {
        began ??= time;
        if (time + shownMs < this.stood.until) continue;
        this.stood = { from: began, until: time + shownMs, hasEnded: true };
        after = [];
        continue;
      }
      began = undefined;
      if (time < this.stood.until) continue;
      noteEnd(time);
      if (shownMs >= SHORTEST_RESULT_MS && after.length < MAX_FRAMES_AFTER) after.push({ frame, time });
    }
    noteEnd(presentSince);
    return [...after, { frame: now.frame, time: presentSince }];
  }

  /** An error comes before any other text. A text that a `notSee` saw go is an error when it comes back. */
  private async replacementIn(after: TimedFrame[], now: Observation): Promise<(Replacement & TimedFrame) | undefined> {
    const { check, context, frame, pass } = this;
    if (check.kind === 'notSee') {
      const [match] = await findLookalikes(now, check.query);
      const back = { text: check.query.text, box: match?.box ?? now.bounds, isError: true };
      return { ...back, frame: now.frame, time: this.stood.until };
    }
    const found: (Replacement & TimedFrame)[] = [];
    for (const later of after) {
      const replacement = await replacementOf(
        { ...now, frame },
        pass.box,
        later.frame,
        context.attempt.frames.before?.action,
      );
      if (replacement) found.push({ ...replacement, ...later });
    }
    return found.find(({ isError }) => isError) ?? found[0];
  }

  /** Whether the app ended the result by itself, and not in answer to the input that has gone out since. */
  private isOwnDoing(replacement: (Replacement & TimedFrame) | undefined, now: Observation): boolean {
    const { frames, proof } = this.context.attempt;
    const { kind, time, proven, provenAt = Infinity } = proof.action!;
    const { box } = this.pass;
    const outlastedEffect = proven && this.stood.until > provenAt;
    if (replacement?.isError) {
      if (box && !overlaps(grow(box, box.height), replacement.box)) return false;
      const isLaterThanEffect = proven
        ? outlastedEffect || replacement.time > provenAt
        : replacement.time > time + REACTION_MS;
      // What comes together with the input's effect may be a dialog's warning, or a mere "not" on the next page.
      const isPlainError =
        WORDS.error.test(replacement.text) && !(box && isCoveredIn(replacement.frame, this.frame, box));
      return isLaterThanEffect || isPlainError;
    }
    // A dialog or a row that was clicked in may well go a moment after the click's own result has come.
    const clicked = frames.points.at(-1);
    if (!outlastedEffect || kind !== 'click' || !box || !clicked) return false;
    const changes = mergeRegions(changesBetween(frames.before!.action, now.frame), ONE_PANEL_PX);
    const isAroundClick = (change: Region): boolean =>
      overlaps(change, box) && contains(change, clicked) && !this.isStillThere(clicked, now);
    return !sameRow(around(clicked), box) && !changes.some(isAroundClick);
  }

  /** Whether what was clicked is still on screen as it was when the result showed, in whichever place. */
  private isStillThere(clicked: Point, now: Observation): boolean {
    const line = layoutOf(this.frame).lines.find((each) => contains(grow(each, 2), clicked));
    const isSame = (other: Region): boolean => other.x === line!.x && sameSize(other, line!);
    return !!line && layoutOf(now.frame).lines.some(isSame);
  }

  /** Whether the test itself says what comes next, as "Done" does after "Uploading". */
  private async isExpected(replacement: Replacement | undefined, hasLaterInput: boolean): Promise<boolean> {
    const later = this.context.attempt.results.filter(({ id, step }) => id > this.id && step !== this.step);
    const names = ({ box, text }: HeldResult): boolean =>
      box ? !!replacement && overlaps(box, replacement.box) : text === undefined;
    if (later.some(names)) return true;
    if (replacement?.isError) return false;
    for (const result of later) {
      const isNextStage = !(await this.standsIn(result.frame)) && !(await result.standsIn(this.frame));
      if (isNextStage && (!hasLaterInput || result.box === undefined)) return true;
    }
    return false;
  }
}
