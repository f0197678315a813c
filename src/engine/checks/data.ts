import { clock } from '../../core/clock.ts';
import { formatDuration } from '../../core/progress.ts';
import type { CheckOf } from '../../language/checks.ts';
import type { Context } from '../context.ts';
import type { DataAnswer } from '../data/answer.ts';
import { askData, DATA_POLL_MS } from '../data/ask.ts';
import { isNewPage } from '../proof/reducer.ts';
import { HOLDS, unknown, type Finding, type Poll } from '../screen/wait.ts';
import type { Checker, CheckSetting, Pass } from './checker.ts';

const NOT_ASKED =
  'This was not asked before the action, so it proves nothing. Put it on the step of that action, with no value that is extracted later.';
const HELD_BEFORE =
  'The data was so before the action too, so it proves nothing. Check it right after the action that stores it, with a value that is new in each run, such as ${run.id}.';

/** As proof, the data must stay as it is for `hold`, and must not have been so before the action. */
export class DataChecker implements Checker {
  private before: DataAnswer | undefined;
  private last: { answer: DataAnswer; time: number } | undefined;
  private holdsSince: number | undefined;
  private hasBeenLost = false;

  constructor(
    private readonly context: Context,
    private readonly check: CheckOf<'data'>,
    private readonly setting: CheckSetting,
  ) {}

  async judge({ isLast }: Poll): Promise<Finding<Pass>> {
    const isProof = this.setting.purpose === 'proof';
    // A screen that keeps changing brings polls faster than a server should be asked.
    const pauseMs = this.last && !isLast ? this.last.time + DATA_POLL_MS - clock.now() : 0;
    if (pauseMs > 0) return { kind: 'unsettled', ms: pauseMs };
    const time = clock.now();
    const answer = this.last?.answer.isLate ? this.last.answer : await askData(this.context, this.check.data);
    this.last = { answer, time: clock.now() };
    if (answer.kind === 'holds') {
      const remainingMs = (this.holdsSince ??= time) + this.context.scope.holdMs - time;
      if (!isProof) return { ...HOLDS, by: 'data', heldIn: () => true };
      if (remainingMs <= 0) return this.pass();
      if (isLast) await this.context.scope.progress.pause(Math.min(remainingMs, DATA_POLL_MS));
      return { kind: 'unsettled', ms: isLast ? 0 : Math.min(remainingMs, DATA_POLL_MS) };
    }
    this.hasBeenLost ||= this.holdsSince !== undefined;
    this.holdsSince = undefined;
    if (!isLast) return { kind: 'unsettled', ms: answer.isLate ? 0 : DATA_POLL_MS };
    // A command that could not look must not skip a step, or have a workflow create a record again.
    if (!isProof) return answer.isFailure ? unknown(answer.reason) : answer;
    const loss = this.hasBeenLost ? ` It held for less than ${formatDuration(this.context.scope.holdMs)}.` : '';
    return { kind: answer.kind, reason: answer.reason + loss };
  }

  private pass(): Pass {
    const { earlierData, proof } = this.context.attempt;
    const before = (this.before ??= earlierData.get(this.check.data)?.answer);
    earlierData.delete(this.check.data);
    const isNew = before?.kind === 'fails';
    return {
      ...HOLDS,
      by: 'data',
      heldIn: () => !isNew,
      // Opening a page makes all of the screen new, but nothing that is stored.
      isMoot: !isNew && isNewPage(proof),
      doubtOfChange: () =>
        before?.kind === 'unknown'
          ? `It could not be read before the action, so it proves nothing. ${before.reason}`
          : before
            ? HELD_BEFORE
            : NOT_ASKED,
    };
  }
}
