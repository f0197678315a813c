import { DeskhandError } from '../../core/errors.ts';
import { intersection, type Region } from '../../core/geometry.ts';
import type { PastFrame } from '../../desktop/frame-feed.ts';
import type { Check } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import type { Model } from '../../models/model.ts';
import type { BaselineSample, NewSample } from '../../verify/baseline-store.ts';
import type { Comparison } from '../../verify/compare.ts';
import { changesBetween, hadEffect, isToast } from '../../verify/effect.ts';
import { evidenceFor, type Claim } from '../../verify/evidence.ts';
import { fullnessOf, signOfLoading } from '../../verify/loading.ts';
import { askVerifier, type Opinion } from '../../verify/second-opinion.ts';
import { masked, type Frame } from '../../vision/frame.ts';
import type { StepContext } from '../context.ts';
import type { Sight } from '../perceive.ts';
import type { Scene } from '../trace.ts';
import { miss, type Look, type Miss, type Unsettled } from '../wait.ts';
import { Baseline } from './baseline.ts';
import type { Pass, Watcher } from './watcher.ts';

/** How long the screen must be still before a model is asked: a page that is late may yet match its baseline. */
const PATIENCE_MS = { cold: 1000, hopeful: 2500 };
/** A screen that keeps changing is asked about this often, and once more when the time is up. */
const MAX_QUESTIONS = 3;
const MAX_TOASTS = 2;
const APPROVE = 'If this screen is right, run: deskhand baseline approve';

/** Decides an `expect`: by its baseline if that matches, and otherwise by the verifier. */
export class Expectation implements Watcher {
  private readonly claim: Claim;
  private readonly occurrence: number;
  private baseline: Baseline | undefined;
  private readonly opinions: { frame: Frame; opinion: Opinion }[] = [];
  private differing: Region[] = [];
  private closest: Frame | undefined;
  private passedLastFrame = false;
  private pastComparedUntil = 0;

  constructor(
    private readonly context: StepContext,
    private readonly check: Check & { kind: 'expect' },
    private readonly hasWitness: boolean,
  ) {
    const { fill } = context.scope;
    const values = Object.fromEntries(variablesIn(check.statement).map((name) => [name, fill(`\${${name}}`)]));
    this.claim = { statement: fill(check.statement), values, within: check.within, ignore: check.ignore };
    this.occurrence = context.attempt.occurrenceOf(context.owner, check.statement);
  }

  async judge(seen: Look): Promise<Pass | Miss | Unsettled> {
    const { models, policy, attempt, record } = this.context;
    const look = inWindow(seen, seen.frame);
    const baseline = await this.baselineFor(look.frame);
    const comparison = await this.compare(look, 'present');
    if (comparison.kind === 'match' && !policy.reverify) return this.pass('baseline', comparison.sample.file, look);
    this.differing = comparison.kind === 'differs' ? comparison.regions : [];
    this.closest = comparison.kind === 'differs' ? comparison.sample?.frame : undefined;
    const toast = policy.reverify ? undefined : await this.toastInBaseline(look, baseline);
    if (toast) return toast;

    const loading = await signOfLoading(look, look.animations);
    if (loading) return miss(`The screen is still loading: ${loading}.`);
    const fullness = this.hasWitness ? 'full' : await fullnessOf(look);
    if (fullness === 'blank') return miss('The page is blank. If it should be, add a "see" to this step.');
    const hopeful = comparison.kind === 'differs' || fullness === 'shell';
    const unsettled = look.unlessStill(
      hopeful
        ? Math.min(PATIENCE_MS.hopeful, Math.max(PATIENCE_MS.cold, this.context.timeoutMs / 2))
        : PATIENCE_MS.cold,
    );
    if (models.verifier) return unsettled ?? this.consult(models.verifier, look, comparison.kind === 'match');
    if (comparison.kind !== 'no-baseline')
      return miss(
        `The screen ${comparison.reason.replace(/^(?!differs)/, 'does not match: ')}, and there is no verifier to judge it.`,
      );
    if (unsettled) return unsettled;
    const error = new DeskhandError(
      'MODEL_MISSING',
      `There is no baseline for this check, and no verifier. Add a verifier to models.config.yaml, or look at the screenshot. ${APPROVE}`,
    );
    throw attempt.trace.blame(error, { step: record, frame: look.frame, ...(await this.explain(look)) });
  }

  async explain(sight: Sight): Promise<Partial<Scene> & { advice: string }> {
    const view = inWindow(sight, sight.frame);
    this.showComparison();
    const { frame, ...sample } = await this.sampleOf(view, [], 'person');
    return {
      frame,
      differences: this.differing,
      candidate: { key: (await this.baselineFor(frame)).key, sample },
      advice: APPROVE,
    };
  }

  /** A stored frame has its secrets blacked out. Finding those takes reading, which most comparisons can do without. */
  private async compare(view: Sight, age: 'present' | 'past'): Promise<Comparison<BaselineSample>> {
    const plain = await this.baseline!.compare(view, age);
    if (plain.kind !== 'differs') return plain;
    const covered = await this.covered(view);
    return covered.frame === view.frame ? plain : this.baseline!.compare(covered, age);
  }

  private async covered(view: Sight): Promise<Sight> {
    return { ...view, frame: await this.context.curtain.cover(view.frame) };
  }

  private async consult(verifier: Model, look: Look, isKnown: boolean): Promise<Pass | Miss | Unsettled> {
    const opinion = await this.opinionOf(verifier, look, this.opinions.length < MAX_QUESTIONS || look.isLast);
    if (opinion?.holds) {
      // A page that went on changing was half painted. One that passes twice running merely has an advert on it.
      const now = inWindow(look, this.context.desktop.screen.last).frame;
      const outdated =
        !this.passedLastFrame &&
        changesBetween(look.frame, now, [...look.animations, ...this.baseline!.changing]).length > 0;
      this.passedLastFrame = true;
      return outdated
        ? { kind: 'unsettled', ms: 0 }
        : this.pass('verifier', opinion.observed, look, isKnown ? undefined : opinion.regions);
    }
    this.passedLastFrame = false;
    for (const past of await this.toasts(look)) {
      const view = inWindow(look, past.frame);
      const ofToast = await this.opinionOf(verifier, view, this.opinions.length < MAX_QUESTIONS + MAX_TOASTS);
      if (ofToast?.holds)
        return this.pass(
          'verifier',
          ofToast.observed,
          view,
          (await this.compare(view, 'past')).kind === 'match' ? undefined : ofToast.regions,
          past.time,
        );
    }
    return miss(opinion?.reason);
  }

  /** A frame is never asked about twice. */
  private async opinionOf(verifier: Model, view: Sight, mayAsk: boolean): Promise<Opinion | undefined> {
    const known = this.opinions.find(
      ({ frame }) => changesBetween(frame, view.frame, [...view.animations, ...this.check.ignore]).length === 0,
    );
    if (known || !mayAsk) return known?.opinion;
    const before = this.context.attempt.frameBefore(view.frame);
    const detail =
      this.differing.length > 0 || !before ? this.differing : changesBetween(inWindow(view, before).frame, view.frame);
    const opinion = await askVerifier(verifier, await this.covered(view), this.claim, detail);
    this.opinions.push({ frame: view.frame, opinion });
    return opinion;
  }

  private async toasts(look: Look): Promise<PastFrame[]> {
    const { moment } = this.context.attempt;
    let longest: PastFrame[] = [];
    for (const past of this.context.presentOnly ? [] : this.context.attempt.pastFrames()) {
      if (longest.length === MAX_TOASTS && past.shownMs <= longest.at(-1)!.shownMs) continue;
      const view = inWindow(look, past.frame);
      if (!isToast(moment!.justBefore, view.frame, look.frame) || (await signOfLoading(view, []))) continue;
      longest = [...longest, past].sort((a, b) => b.shownMs - a.shownMs).slice(0, MAX_TOASTS);
    }
    return longest;
  }

  private async toastInBaseline(look: Look, baseline: Baseline): Promise<Pass | undefined> {
    if (this.context.presentOnly || !baseline.samples.some(({ transient }) => transient)) return undefined;
    for (const { frame, time, shownMs } of this.context.attempt.pastFrames(this.pastComparedUntil)) {
      const view = inWindow(look, frame);
      const comparison = await this.compare(view, 'past');
      if (comparison.kind === 'match') return this.pass('baseline', comparison.sample.file, view, undefined, time);
      this.pastComparedUntil = time + shownMs;
    }
    return undefined;
  }

  /** With `evidence`, the frame joins the baseline. */
  private pass(by: Pass['by'], on: string, view: Sight, evidence?: Region[], shownAt?: number): Pass {
    const { attempt } = this.context;
    const { key, changing } = this.baseline!;
    const focused = (frame: Frame): Frame => masked(frame, intersection(view.bounds, this.check.within ?? view.bounds));
    const heldIn = (earlier: Frame): Promise<boolean> =>
      Promise.resolve(
        !hadEffect(focused(earlier), focused(view.frame), attempt.touched, [
          ...view.animations,
          ...changing,
          ...this.check.ignore,
        ]),
      );
    const keep =
      evidence &&
      (async () =>
        attempt.learn({
          key,
          sample: { ...(await this.sampleOf(view, evidence, 'verifier')), transient: shownAt !== undefined },
        }));
    if (by === 'verifier') this.showComparison();
    return { kind: 'hit', by, on, box: evidence?.[0], shownAt, frame: view.frame, heldIn, keep };
  }

  private showComparison(): void {
    const { attempt, record } = this.context;
    if (this.closest) attempt.trace.film.compared(record, this.closest, this.differing);
  }

  private async sampleOf(seen: Sight, named: Region[], by: NewSample['by']): Promise<NewSample> {
    const view = await this.covered(seen);
    const { valueLines, ...evidence } = await evidenceFor(view, this.claim, named);
    const harmless = valueLines.filter(({ text }) => !this.context.secrets.resemble(text));
    return {
      frame: view.frame,
      run: this.context.policy.runId,
      by,
      transient: false,
      ...(this.context.suite.unlisted && { unlisted: true }),
      animations: view.animations,
      ...evidence,
      valueLines: harmless,
    };
  }

  private async baselineFor({ width, height }: Frame): Promise<Baseline> {
    const { suite, owner, desktop } = this.context;
    if (this.baseline?.key.width === width && this.baseline.key.height === height) return this.baseline;
    const key = {
      service: suite.service,
      test: owner,
      statement: this.check.statement,
      occurrence: this.occurrence,
      guest: desktop.os,
      width,
      height,
    };
    return (this.baseline = await Baseline.load(this.context, key, this.claim));
  }
}

/** Neither the verifier nor a baseline gets anything from outside the suite's `window`. */
function inWindow<S extends Sight>(sight: S, frame: Frame): S {
  return { ...sight, frame: masked(frame, sight.bounds) };
}
