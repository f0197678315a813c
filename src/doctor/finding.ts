import { asDeskhandError, hasCode } from '../core/errors.ts';
import type { GoalFigures } from './goals/measure.ts';

export interface Finding {
  area: 'host' | 'lume' | 'vm' | 'vnc' | 'ssh' | 'models' | 'memory' | 'desktop' | 'risky';
  name: string;
  /** `note` is a fact for a bug ticket that is neither good nor bad. */
  status: 'ok' | 'note' | 'warn' | 'fail';
  detail: string;
  remedy?: string;
  /** The figures of "models test". */
  goals?: GoalFigures[];
}

export type Result = Pick<Finding, 'status' | 'detail' | 'remedy' | 'goals'>;

export const REPORT = 'Please file this report.';

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const note = (detail: string): Result => ({ status: 'note', detail });
export const warn = (detail: string, remedy: string): Result => ({ status: 'warn', detail, remedy });
export const fail = (detail: string, remedy: string): Result => ({ status: 'fail', detail, remedy });

/** Collects findings. A check that throws has failed, and the others still run. */
export class Checkup {
  readonly findings: Finding[] = [];
  isMisconfigured = false;
  /** Which of several machines is being checked. */
  subject: string | undefined;

  constructor(private readonly show: (finding: Finding) => void) {}

  /** Returns whether it did not fail. */
  async check(area: Finding['area'], name: string, work: () => Result | Promise<Result>): Promise<boolean> {
    let result: Result;
    try {
      result = await work();
    } catch (thrown) {
      if (hasCode(thrown, 'INTERRUPTED')) throw thrown;
      const error = asDeskhandError(thrown);
      this.isMisconfigured ||= error.fault === 'config';
      // Deskhand's own errors end with their remedy.
      result = { status: 'fail', detail: error.describe() };
    }
    this.findings.push({ area, name: this.subject ? `${name} of ${this.subject}` : name, ...result });
    this.show(this.findings.at(-1)!);
    return result.status !== 'fail';
  }
}
