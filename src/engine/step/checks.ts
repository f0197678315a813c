import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import type { Frame } from '../../image/frame.ts';
import { CHECKS, mapCheck, type Check } from '../../language/checks.ts';
import { describeCheck } from '../../language/step-text.ts';
import type { Checker, CheckSetting, Pass } from '../checks/checker.ts';
import { checkerFor } from '../checks/table.ts';
import { warnOfProof, type Context } from '../context.ts';
import { requireWindow } from '../gate/gate.ts';
import type { Answer, CheckResult } from '../proof/events.ts';
import { turnedTrue } from '../proof/reducer.ts';
import { SHORTEST_RESULT_MS } from '../proof/watches.ts';
import type { Observation } from '../screen/observation.ts';

import {
  fails,
  HOLDS,
  waitFor,
  withoutDismissing,
  type Finding,
  type Holds,
  type Poll,
  type Unmet,
} from '../screen/wait.ts';
import type { NeverWatch } from '../watch/never.ts';
import { ResultSubject } from '../watch/result.ts';
import { waitUntilInputAllowed } from '../watch/review.ts';

const STILL_MS = 500; // An app that is about to say otherwise usually does so within this.
const PROVES_NOTHING =
  'This held before the action too, so it proves nothing. Check something that the action changes, or use "appears".';

type Judged<T extends Pass = Pass> = (T | Unmet) & { seen: Observation };

/** The checks of one step. They may be awaited again after an escalation, and remember what they have asked. */
export class StepChecks {
  private readonly checkers: [Check, Checker][];
  private readonly id: number;

  constructor(
    private readonly context: Context,
    private readonly checks: readonly Check[],
    purpose: CheckSetting['purpose'],
    /** The watch of the step's `never` checks. */
    private readonly watch?: NeverWatch,
  ) {
    const hasContent = checks.some(({ kind }) => CHECKS[kind].findsContent);
    const { fill, canFill } = context.scope.variables;
    const texts = checks.flatMap((check) => (check.kind === 'see' || check.kind === 'appears' ? check.query.text : []));
    const setting = { purpose, hasContent, sought: texts.filter(canFill).map(fill) };
    this.checkers = checks.map((check) => [check, checkerFor(check).create(context, check, setting)]);
    this.id = context.attempt.newId();
  }

  /** This is where a step is judged: it gathers each check's answer, and the proof says whether that is a pass. */
  async await(): Promise<void> {
    const { attempt } = this.context;
    const { record, timeoutMs, owner, origin } = this.context.scope;
    if (this.checks.length === 0) return;
    let deadline = clock.now() + timeoutMs;
    const answers: { check: Check; checker: Checker; found: Judged; result: CheckResult }[] = [];
    for (const [check, checker] of this.checkers) {
      if (check.kind === 'never' && answers.at(-1)?.check.kind !== 'never') {
        this.watch?.startCountdown();
        await waitUntilInputAllowed(this.context);
        deadline = clock.now() + timeoutMs;
      }
      const isProven =
        check.kind === 'never' ||
        attempt.proof.action?.proven ||
        answers.some(({ result }) => turnedTrue(attempt.proof, result));
      answers.push({ check, checker, ...(await this.answerOf(check, checker, deadline, isProven)) });
      if (answers.at(-1)!.found.kind !== 'holds') break;
    }
    const owed = attempt.proof.pending.filter(({ reason }) => reason === 'irreversible');
    attempt.apply({
      kind: 'checks',
      id: this.id,
      own: origin === 'person',
      results: answers.map(({ result }) => result),
    });
    if (attempt.proof.unmet.includes(this.id)) throw await this.failure(answers.at(-1)!);

    attempt.countStatements(owner, this.checks);
    const proves = attempt.proof.action?.proven ?? true;
    const warnings = new Set(answers.flatMap(({ found }) => (found as Pass).warning ?? []));
    for (const warning of warnings) warnOfProof(this.context, warning);
    if (!proves && warnings.size === 0) this.requireChange(answers);
    const provesIrreversible = owed.some(({ id }) => attempt.proof.proven.includes(id));
    for (const { check, found, result } of answers) {
      const { by, on, box, shownAt, keep } = found as Pass;
      const hasTurned = turnedTrue(attempt.proof, result);
      if ((found as Pass).standsIn && origin !== 'dismissal') {
        const subject = this.subjectOf(check, found as Pass, found.seen);
        subject.mustStay = provesIrreversible && hasTurned;
        subject.watch({ turnedTrue: hasTurned, isHeldAtOnce: provesIrreversible || !!this.context.scope.step.holdMs });
      }
      attempt.frames.forgetUntil(result.frameTime);
      record.checks.push({ text: describeCheck(check), by, turnedTrue: hasTurned, on, box });
      if (shownAt !== undefined) record.notes.push('It showed for a moment, and has gone.');
      if (proves) await keep?.();
    }
    if (origin !== 'dismissal') await waitUntilInputAllowed(this.context);
  }

  /** One of the checks between an action and the next must turn true. It may be that of a later step. */
  private requireChange(answers: readonly { check: Check; found: Judged }[]): void {
    const { context } = this;
    // A field that was read back needs no other proof, so a step of its own may go on to look at the rest of the form.
    const isLookAtForm = context.attempt.proof.action?.isReadBack && !context.scope.step.action;
    const mayProve = (check: Check): boolean =>
      !CHECKS[check.kind].provesNoAction && !(isLookAtForm && 'target' in check);
    const first = answers.find(({ check, found }) => mayProve(check) && !(found as Pass).isMoot);
    if (!first || context.scope.origin === 'dismissal') return;
    const { check, found } = first;
    const still = check.kind === 'see' && describeCheck({ kind: 'still', query: check.query });
    const advice = still ? `\nIf it is meant not to change, write: ${still}` : '';
    const problem = (found as Pass).doubtOfChange?.() ?? PROVES_NOTHING + advice;
    const complain = (): void => warnOfProof(context, problem);
    if (context.scope.ahead.checks.some(mayProve)) context.attempt.pendingCheck('change', complain);
    else complain();
  }

  private subjectOf(written: Check, pass: Pass, seen: Observation): ResultSubject {
    return new ResultSubject(this.context, mapCheck(written, this.context.scope.variables.fill), pass, seen);
  }

  /** Waits for each, and describes the first that does not hold. It proves nothing. */
  async firstUnmet(timeoutMs: number): Promise<Required<Pick<Unmet, 'kind' | 'reason'>> | undefined> {
    const deadline = clock.now() + timeoutMs;
    for (const [check, checker] of this.checkers) {
      const found = await waitFor(this.context, (poll) => checker.judge(poll), { timeoutMs: deadline - clock.now() });
      this.record(check, found);
      if (found.kind !== 'holds')
        return { kind: found.kind, reason: `${this.describe(check)} does not hold. ${found.reason ?? ''}`.trim() };
      if (found.by === 'verifier') await found.keep?.();
    }
    return undefined;
  }

  /** Whether all hold on the screen as it is. One that fails outweighs one that is unknown. It proves nothing. */
  async answerNow(): Promise<Holds | Unmet> {
    let answer: Holds | Unmet = HOLDS;
    for (const [, checker] of this.checkers) {
      const found = await waitFor(withoutDismissing(this.context), (poll) => checker.judge(poll), { timeoutMs: 0 });
      if (found.kind === 'fails' || (found.kind === 'holds' && found.shownAt !== undefined)) return fails();
      if (found.kind !== 'holds') answer = found;
      else if (found.by === 'verifier') await found.keep?.();
    }
    return answer;
  }

  async holdNow(): Promise<boolean> {
    return (await this.answerNow()).kind === 'holds';
  }

  private async answerOf(
    check: Check,
    checker: Checker,
    deadline: number,
    isProven: boolean,
  ): Promise<{ found: Judged; result: CheckResult }> {
    const { frames, trace, proof } = this.context.attempt;
    const answerIn = async (pass: Pass, earlier?: Frame): Promise<Answer> =>
      !earlier ? 'unknown' : (await pass.heldIn(earlier)) ? 'holds' : 'fails';
    const judge = async (poll: Poll): Promise<Finding<Pass & Pick<CheckResult, 'before'>>> => {
      const finding = await checker.judge(poll);
      if (finding.kind !== 'holds') return finding;
      if (finding.shownAt !== undefined) {
        // A text that only flashed by may yet come to stay.
        const subject = this.subjectOf(check, finding, poll);
        const outcome = await subject.observe(poll, { lengthMs: SHORTEST_RESULT_MS });
        if (outcome.kind !== 'stayed') return fails(subject.explain(outcome, SHORTEST_RESULT_MS));
      }
      const isMoot = finding.isMoot || finding.warning !== undefined || CHECKS[check.kind].provesNoAction;
      const before = isMoot ? 'moot' : await answerIn(finding, await frames.referenceFor(poll));
      const mayYetFail = before === 'holds' && !isProven && finding.shownAt === undefined;
      return (mayYetFail ? poll.remainingStillness(STILL_MS) : undefined) ?? { ...finding, before };
    };
    const found = await waitFor(this.context, judge, { timeoutMs: checker.isFinal ? 0 : deadline - clock.now() });
    this.record(check, found);
    if (found.kind !== 'holds')
      return { found, result: { answer: found.kind, frameTime: found.seen.time, before: 'unknown' } };
    trace.decidedOn(this.context.scope.record, found.frame ?? found.seen.frame);
    const irreversible = proof.pending.some(({ reason }) => reason === 'irreversible') && frames.before?.irreversible;
    const beforeIrreversible =
      irreversible && found.before !== 'moot' ? await answerIn(found, irreversible) : undefined;
    return {
      found,
      result: {
        answer: 'holds',
        frameTime: found.shownAt ?? found.seen.time,
        before: found.before,
        beforeIrreversible,
      },
    };
  }

  private async failure({
    check,
    checker,
    found,
  }: {
    check: Check;
    checker: Checker;
    found: Judged;
  }): Promise<DeskhandError> {
    const { scope, attempt } = this.context;
    const { advice, ...detail } = (await checker.explain?.(found.seen)) ?? {};
    const failed = `${this.describe(check)} ${checker.isFinal ? 'does not hold' : `did not hold within ${formatDuration(scope.timeoutMs)}`}.`;
    const reason = found.kind === 'holds' ? 'It held only on a frame from before the input.' : found.reason;
    const error = new DeskhandError('CHECK_FAILED', [failed, reason, advice].filter(Boolean).join('\n'));
    const unread = found.kind === 'holds' ? undefined : found.region;
    return attempt.trace.attribute(error, { step: scope.record, frame: found.seen.frame, unread, ...detail });
  }

  private describe(check: Check): string {
    return describeCheck(mapCheck(check, this.context.scope.variables.fill));
  }

  private record(written: Check, found: Judged): void {
    requireWindow(found.seen);
    const { recompute, failsByHistory } = checkerFor(written);
    const holds = found.kind === 'holds';
    if (!recompute || (!holds && failsByHistory)) return;
    const check = mapCheck(written, this.context.scope.variables.fill);
    const frame = (found.kind === 'holds' && found.frame) || found.seen.frame;
    this.context.attempt.trace.record({ kind: 'check', check, frame, bounds: found.seen.bounds, holds });
  }
}
