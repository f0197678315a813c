import { DeskhandError } from '../../core/errors.ts';
import type { AttemptState } from '../attempt.ts';
import type { EvidenceOutcome, Watch } from '../proof/watches.ts';
import type { FailureDetail } from '../trace/record.ts';
import type { WatchSubject } from './subject.ts';

interface Report extends Pick<FailureDetail, 'frame' | 'unread'> {
  outcome: EvidenceOutcome;
  time: number;
  isStrict: boolean;
}

/** Adds a watch to the proof's list. */
export function startWatch(attempt: AttemptState, watch: Omit<Watch, 'observedMs'>, subject: WatchSubject): void {
  attempt.subjects.set(watch.id, subject);
  attempt.apply({ kind: 'watch', watch: { ...watch, observedMs: 0 } });
}

/** Tells the proof what became of a watch. This is the only place where a watch fails a step. */
export function report(attempt: AttemptState, id: number, { outcome, time, isStrict, frame, unread }: Report): void {
  const watch = attempt.proof.watches.find((each) => each.id === id);
  const subject = attempt.subjects.get(id);
  if (!watch || !subject) return;
  attempt.apply({ kind: 'observed', id, time, outcome, isStrict: isStrict || !!subject.mustStay });
  if (attempt.proof.weight === 'counts') return;
  const step = subject.step ?? attempt.lastStep!.record;
  const problem = subject.describe(outcome, watch);
  if (attempt.proof.weight === 'warns') return attempt.trace.warn(step, problem);
  attempt.trace.fail(new DeskhandError('CHECK_FAILED', problem), { step, frame, unread });
}
