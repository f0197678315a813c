import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import { describeCheck } from '../../language/step-text.ts';
import { mapTexts, type Check, type Step } from '../../language/step.ts';
import { signOfLoading } from '../../verify/loading.ts';
import type { StepContext } from '../context.ts';
import { refuse } from '../gate/gate.ts';
import type { Sight } from '../perceive.ts';
import { miss, waitFor, type Look, type Miss } from '../wait.ts';
import { watchNotSee } from './absence.ts';
import { Expectation } from './expectation.ts';
import { watchFile } from './file.ts';
import { watchPixels } from './pixels.ts';
import { watchAppears, watchSee } from './presence.ts';
import type { Pass, Watcher } from './watcher.ts';

/** A check that held before the action must go on holding for this long, in case the app is about to say otherwise. */
const STILL_MS = 500;
const PROVES_NOTHING =
  'This held before the action too, so it proves nothing. Check something that the action changes, or use "appears".';

/** The checks of one step. They may be awaited again after an escalation, and remember what they have asked. */
export class StepChecks {
  private readonly watchers: [Check, Watcher][];

  constructor(
    private readonly context: StepContext,
    private readonly checks: readonly Check[],
    use: 'check' | 'condition' = 'condition',
  ) {
    const hasWitness = checks.some(({ kind }) => kind === 'see' || kind === 'appears' || kind === 'pixels');
    this.watchers = checks.map((check) => [
      check,
      check.kind === 'file' ? watchFile(context, check, use === 'check') : watcherFor(context, check, hasWitness),
    ]);
  }

  /** Waits until each holds, and rejects with CHECK_FAILED if one does not. */
  async await(): Promise<void> {
    const { attempt, record, timeoutMs } = this.context;
    const { moment } = attempt;
    const deadline = performance.now() + timeoutMs;
    const passes: { check: Check; pass: Pass; turnedTrue: boolean; time: number }[] = [];
    for (const [check, watcher] of this.watchers) {
      const provenAlready = moment?.proven || passes.some(({ turnedTrue }) => turnedTrue);
      const answer = await waitFor<Pass & { turnedTrue: boolean }>(
        this.context,
        deadline - performance.now(),
        async (look) => {
          const finding = await watcher.judge(look);
          if (finding.kind !== 'hit') return finding;
          const held = !moment || (await finding.heldIn(attempt.frameBefore(look.frame)!, attempt.claims.waiting));
          const unsettled =
            held && moment && !provenAlready && finding.shownAt === undefined ? look.unlessStill(STILL_MS) : undefined;
          // A page that was opened anew is new, even if it looks like the one before it.
          return unsettled ?? { ...finding, turnedTrue: !held || attempt.justOpened };
        },
        await watcher.glimpse?.(),
      );
      this.report(check, answer);
      if (answer.kind === 'hit') {
        attempt.trace.film.decided(record, answer.frame ?? answer.sight.frame);
        passes.push({ check, pass: answer, turnedTrue: answer.turnedTrue, time: answer.shownAt ?? answer.sight.time });
        continue;
      }
      const { advice, ...scene } = (await watcher.explain?.(answer.sight)) ?? {};
      const failed = `${describeCheck(filled(check, this.context))} did not hold within ${formatDuration(timeoutMs)}.`;
      const error = new DeskhandError('CHECK_FAILED', [failed, answer.reason, advice].filter(Boolean).join('\n'));
      throw attempt.trace.blame(error, { step: record, frame: answer.sight.frame, ...scene });
    }
    this.markDone();
    if (passes.length === 0) return;
    if (!this.context.aside && !this.context.inGoal) attempt.ownChecks++;

    const proven = !moment || moment.proven || passes.some(({ turnedTrue }) => turnedTrue);
    if (moment) Object.assign(moment, { proven, since: Math.max(moment.since, ...passes.map(({ time }) => time)) });
    if (!proven) attempt.trace.warn(record, PROVES_NOTHING);
    for (const { check, pass, turnedTrue } of passes) {
      record.checks.push({ text: describeCheck(check), by: pass.by, turnedTrue, on: pass.on, box: pass.box });
      if (pass.shownAt !== undefined) record.notes.push('It showed for a moment, and has gone.');
      if (proven) await pass.keep?.();
      await attempt.claims.offer(proven && !!moment, (earlier) => pass.heldIn(earlier, true));
    }
  }

  /** Also for a step that is skipped, so that the baselines of later ones keep their numbers. */
  markDone(): void {
    for (const check of this.checks)
      if (check.kind === 'expect') this.context.attempt.countStatement(this.context.owner, check.statement);
  }

  /** Waits for each, and describes the first that does not hold. */
  async firstUnmet(timeoutMs: number): Promise<string | undefined> {
    const deadline = performance.now() + timeoutMs;
    for (const [check, watcher] of this.watchers) {
      const answer = await waitFor<Pass>(this.context, deadline - performance.now(), (look) => watcher.judge(look));
      this.report(check, answer);
      if (answer.kind === 'miss')
        return `${describeCheck(filled(check, this.context))} does not hold. ${answer.reason ?? ''}`.trim();
      if (answer.by === 'verifier') await answer.keep?.();
    }
    return undefined;
  }

  /** Misses of `appears` and `notSee` are left out: they rest on earlier frames, or on how long the screen was still. */
  private report(written: Check, answer: (Pass | Miss) & { sight: Sight }): void {
    const [check, { sight }] = [filled(written, this.context), answer];
    if (sight.obstacle) refuse('window', sight.obstacle);
    const holds = answer.kind === 'hit';
    if (
      check.kind === 'expect' ||
      check.kind === 'file' ||
      (!holds && (check.kind === 'appears' || check.kind === 'notSee'))
    )
      return;
    const frame = (holds && answer.frame) || sight.frame;
    this.context.attempt.witness({ kind: 'check', check, frame, bounds: sight.bounds, holds });
  }

  /** Whether all hold on the screen as it is. It proves nothing. */
  async holdNow(): Promise<boolean> {
    for (const [, watcher] of this.watchers) {
      const answer = await waitFor<Pass>({ ...this.context, clearWay: undefined }, 0, (look) => watcher.judge(look));
      if (answer.kind === 'miss' || answer.shownAt !== undefined) return false;
      if (answer.by === 'verifier') await answer.keep?.();
    }
    return true;
  }
}

/** Whether a step's `if` or `unless` lets it run. It is judged once, when the screen has stopped loading. */
export async function conditionAllows(
  context: StepContext,
  { checks, wanted }: NonNullable<Step['condition']>,
): Promise<boolean> {
  const ready = await waitFor(context, context.timeoutMs, async (look: Look) => {
    const loading = await signOfLoading(look, look.animations);
    return loading
      ? miss(`The screen is still loading: ${loading}.`)
      : (look.unlessStill(STILL_MS) ?? { kind: 'hit' as const });
  });
  if (ready.kind === 'miss')
    throw new DeskhandError('CHECK_FAILED', `The condition cannot be judged. ${ready.reason ?? ''}`);
  return (await new StepChecks(context, checks).holdNow()) === wanted;
}

function watcherFor(context: StepContext, check: Exclude<Check, { kind: 'file' }>, hasWitness: boolean): Watcher {
  if (check.kind === 'expect') return new Expectation(context, check, hasWitness);
  if (check.kind === 'pixels') return watchPixels(check);
  if (check.kind === 'notSee') return watchNotSee(context, check.query, hasWitness);
  return check.kind === 'see' ? watchSee(context, check.query) : watchAppears(context, check.query);
}

function filled(check: Check, { scope }: StepContext): Check {
  if (check.kind === 'expect') return { ...check, statement: scope.fill(check.statement) };
  if (check.kind === 'file')
    return { ...check, path: scope.fill(check.path), contains: check.contains.map(scope.fill) };
  return check.kind === 'pixels' ? check : { ...check, query: mapTexts(check.query, scope.fill) };
}
