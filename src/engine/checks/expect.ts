import type { Expectation } from '../../baseline/evidence.ts';
import { isEmpty } from '../../baseline/line-style.ts';
import { askVerifier, type Opinion } from '../../baseline/second-opinion.ts';
import { DeskhandError } from '../../core/errors.ts';
import { intersection, type Region } from '../../core/geometry.ts';
import type { PastFrame } from '../../desktop/frame-feed.ts';
import { masked, type Frame } from '../../image/frame.ts';
import { mapCheck, type CheckOf } from '../../language/checks.ts';
import type { Model } from '../../models/model.ts';
import { changesBetween, effectOn, isToast } from '../../scene/changes/effect.ts';
import { fullnessOf, signOfLoading } from '../../scene/page/loading.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/observation.ts';

import { fails, HOLDS, unknown, unlessLoading, type Finding, type Poll } from '../screen/wait.ts';
import type { FailureDetail } from '../trace/record.ts';
import { BaselineTier } from './baseline.ts';
import type { Checker, CheckSetting, Pass } from './checker.ts';

const STILL_MS = 1000; // Before a model is asked, which costs seconds.
const STILL_IF_LATE_MS = 2500; // A page that is late may yet match its baseline.
const MAX_QUESTIONS = 3; // About a screen that keeps changing. One more is asked when the time is up.
const MAX_TOASTS = 2; // Each costs model calls, so only those that showed longest are asked about.
const APPROVE = 'If this screen is right, run: deskhand baseline approve';

/** Decides an `expect`: by its baseline if that matches, and otherwise by the verifier. */
export class ExpectChecker implements Checker {
  private readonly expectation: Expectation;
  private readonly occurrence: number;
  private baseline: BaselineTier | undefined;
  private readonly opinions: { frame: Frame; opinion: Opinion }[] = [];
  private differing: Region[] = [];
  private closest: Frame | undefined;
  private passedLastFrame = false;
  private pastComparedUntil = 0;

  constructor(
    private readonly context: Context,
    private readonly check: CheckOf<'expect'>,
    private readonly setting: CheckSetting,
  ) {
    const { variables, owner } = context.scope;
    this.expectation = { ...mapCheck(check, variables.fill), values: variables.valuesIn(check.statement) };
    this.occurrence = context.attempt.occurrenceOf(owner, check.statement);
  }

  async judge(whole: Poll): Promise<Finding<Pass>> {
    const { models, policy } = this.context.services;
    const { record, timeoutMs } = this.context.scope;
    const poll = inWindow(whole, whole.frame);
    const baseline = await this.baselineFor(poll.frame);
    const comparison = await baseline.compare(poll, 'present');
    if (comparison.kind === 'match' && !policy.reverify) return this.pass('baseline', comparison.sample.file, poll);
    this.differing = comparison.kind === 'differs' ? comparison.regions : [];
    this.closest = comparison.kind === 'differs' ? comparison.sample?.frame : undefined;
    const early = (policy.reverify ? undefined : await this.toastInBaseline(poll)) ?? (await unlessLoading(poll));
    if (early) return early;

    const fullness = this.setting.hasContent ? 'full' : await fullnessOf(poll);
    if (fullness === 'blank') return unknown('The page is blank. If it should be, add a "see" to this step.');
    const mayBeLate = comparison.kind === 'differs' || fullness === 'shell';
    const unsettled = poll.remainingStillness(
      Math.max(STILL_MS, mayBeLate ? Math.min(STILL_IF_LATE_MS, timeoutMs / 2) : 0),
    );
    if (models.verifier) return unsettled ?? this.byVerifier(models.verifier, poll, comparison.kind === 'match');
    if (comparison.kind === 'differs') {
      const how = comparison.reason.replace(/^(?!differs)/, 'does not match: ');
      return (comparison.contradicts ? fails : unknown)(`The screen ${how}, and there is no verifier to judge it.`);
    }
    if (unsettled) return unsettled;
    const remedy = `Add a verifier to models.config.yaml, or look at the screenshot. ${APPROVE}`;
    const error = new DeskhandError('MODEL_MISSING', `There is no baseline for this check, and no verifier. ${remedy}`);
    throw this.context.attempt.trace.attribute(error, {
      step: record,
      frame: poll.frame,
      ...(await this.explain(poll)),
    });
  }

  async explain(seen: Observation): Promise<Partial<FailureDetail> & { advice: string }> {
    this.showComparison();
    const baseline = await this.baselineFor(seen.frame);
    const { frame, ...sample } = await baseline.sampleOf(inWindow(seen, seen.frame), [], 'person');
    return { frame, differences: this.differing, candidate: { key: baseline.key, sample }, advice: APPROVE };
  }

  private async byVerifier(verifier: Model, poll: Poll, isKnown: boolean): Promise<Finding<Pass>> {
    const opinion = await this.opinionOf(verifier, poll, this.opinions.length < MAX_QUESTIONS || poll.isLast);
    const passedBefore = this.passedLastFrame;
    this.passedLastFrame = opinion?.kind === 'holds';
    if (opinion?.kind === 'holds') {
      // A page that went on changing was half painted. One that passes twice running merely has an advert on it.
      const now = inWindow(poll, this.context.services.desktop.screen.last).frame;
      const changes = passedBefore
        ? []
        : changesBetween(poll.frame, now, [...poll.animations, ...this.baseline!.changing]);
      if (changes.length > 0) return { kind: 'unsettled', ms: 0 };
      return this.pass('verifier', opinion.observed, poll, isKnown ? undefined : opinion.regions);
    }
    for (const { frame, time } of await this.toasts(poll)) {
      const view = inWindow(poll, frame);
      const ofToast = await this.opinionOf(verifier, view, this.opinions.length < MAX_QUESTIONS + MAX_TOASTS);
      if (ofToast?.kind !== 'holds') continue;
      const isNew = (await this.baseline!.compare(view, 'past')).kind !== 'match';
      return this.pass('verifier', ofToast.observed, view, isNew ? ofToast.regions : undefined, time);
    }
    return opinion ?? unknown();
  }

  /** A frame is never asked about twice. */
  private async opinionOf(verifier: Model, view: Observation, mayAsk: boolean): Promise<Opinion | undefined> {
    const ignored = [...view.animations, ...this.check.ignore];
    const known = this.opinions.find(({ frame }) => changesBetween(frame, view.frame, ignored).length === 0);
    if (known || !mayAsk) return known?.opinion;
    const before = await this.context.attempt.frames.referenceFor(view);
    const detail =
      this.differing.length > 0 || !before ? this.differing : changesBetween(inWindow(view, before).frame, view.frame);
    const redacted = { ...view, frame: await this.context.services.redactor.redact(view.frame) };
    const opinion = await askVerifier(verifier, redacted, this.expectation, detail);
    this.opinions.push({ frame: view.frame, opinion });
    return opinion;
  }

  private pastFrames(poll: Poll, after?: number): Iterable<PastFrame> {
    return this.setting.purpose === 'requirement' ? [] : this.context.attempt.frames.past(poll, after);
  }

  private async toasts(poll: Poll): Promise<PastFrame[]> {
    let longest: PastFrame[] = [];
    for (const past of this.pastFrames(poll)) {
      if (longest.length === MAX_TOASTS && past.shownMs <= longest.at(-1)!.shownMs) continue;
      const view = inWindow(poll, past.frame);
      const before = this.context.attempt.frames.before!.lastBatch;
      if (!isToast(before, view.frame, poll.frame) || (await signOfLoading(view, []))) continue;
      longest = [...longest, past].sort((a, b) => b.shownMs - a.shownMs).slice(0, MAX_TOASTS);
    }
    return longest;
  }

  private async toastInBaseline(poll: Poll): Promise<Pass | undefined> {
    if (!this.baseline!.samples.some(({ transient }) => transient)) return undefined;
    for (const { frame, time, shownMs } of this.pastFrames(poll, this.pastComparedUntil)) {
      const view = inWindow(poll, frame);
      const comparison = await this.baseline!.compare(view, 'past');
      if (comparison.kind === 'match') return this.pass('baseline', comparison.sample.file, view, undefined, time);
      this.pastComparedUntil = time + shownMs;
    }
    return undefined;
  }

  /** With `evidence`, the frame joins the baseline. */
  private pass(by: Pass['by'], on: string, view: Observation, evidence?: Region[], shownAt?: number): Pass {
    const { frames, lessons } = this.context.attempt;
    const baseline = this.baseline!;
    const focused = (frame: Frame): Frame => masked(frame, intersection(view.bounds, this.check.within ?? view.bounds));
    const heldIn = async (other: Frame): Promise<boolean> => {
      // A line that may change is news all the same where there was none.
      const changing = baseline.changing.filter((region) => !isEmpty(other, region));
      const ignored = [...view.animations, ...changing, ...this.check.ignore];
      return (
        (await effectOn({ ...view, frame: focused(view.frame) }, focused(other), frames.points, ignored)) !== 'changed'
      );
    };
    const standsIn: Pass['standsIn'] = async ({ frame }, age) => {
      const later = inWindow(view, frame);
      const { verifier } = this.context.services.models;
      if (await heldIn(frame)) return true;
      if (shownAt !== undefined) return false;
      if ((await baseline.compare(later, 'present')).kind === 'match') return true;
      return age === 'present' && !!verifier && (await this.opinionOf(verifier, later, true))?.kind === 'holds';
    };
    const keep = async (): Promise<void> => {
      const sample = evidence && (await baseline.sampleOf(view, evidence, 'verifier', shownAt !== undefined));
      if (sample) lessons.propose({ key: baseline.key, sample });
    };
    if (by === 'verifier') this.showComparison();
    return { ...HOLDS, by, on, box: evidence?.[0], shownAt, frame: view.frame, heldIn, standsIn, keep };
  }

  private showComparison(): void {
    if (this.closest) this.context.attempt.trace.comparedWith(this.context.scope.record, this.closest, this.differing);
  }

  private async baselineFor({ width, height }: Frame): Promise<BaselineTier> {
    const { context, occurrence, check } = this;
    if (this.baseline?.key.width === width && this.baseline.key.height === height) return this.baseline;
    const where = { service: context.scope.suite.service, test: context.scope.owner, statement: check.statement };
    const key = { ...where, occurrence, guest: context.services.desktop.os, width, height };
    return (this.baseline = await BaselineTier.load(context, key, this.expectation));
  }
}

/** Neither the verifier nor a baseline gets anything from outside the suite's `window`. */
function inWindow<S extends Observation>(seen: S, frame: Frame): S {
  return { ...seen, frame: masked(frame, seen.bounds) };
}
