import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readResults, RESULTS_FILE } from '../../runner/results-file.ts';
import { decidingAttempt, failureOf, type AttemptResult, type Status, type TestResult } from '../../runner/results.ts';

export interface TestOutcome {
  status: Status;
  /** Its pictures are under `out`. */
  attempt?: AttemptResult;
  out: string;
}

/** The latest outcome of each test, by its id: from the results in some folders, and from runs in the studio. */
export class Outcomes {
  private readonly byId = new Map<string, TestOutcome>();
  private readonly readAt = new Map<string, number>();

  constructor(private readonly folders: readonly string[]) {}

  of(id: string): TestOutcome | undefined {
    return this.byId.get(id);
  }

  set(id: string, outcome: TestOutcome): void {
    this.byId.set(id, outcome);
  }

  /** A test that did not run, or was stopped, keeps the outcome that it had. */
  take(test: TestResult, out: string): void {
    if (failureOf(test)?.code !== 'INTERRUPTED' && (test.attempts.length > 0 || test.skipReason))
      this.set(test.id, { status: test.status, attempt: decidingAttempt(test), out });
  }

  /** For a folder whose pictures are about to go. */
  forgetAttemptsIn(folder: string): void {
    for (const outcome of this.byId.values()) if (outcome.out === folder) outcome.attempt = undefined;
  }

  /** Reads the results that have changed since the last time, the newest last. */
  async refresh(): Promise<void> {
    const files = this.folders.map((out) => ({
      out,
      time: statSync(join(out, RESULTS_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }));
    for (const { out, time } of files.sort((a, b) => a.time - b.time)) {
      if (time === (this.readAt.get(out) ?? 0)) continue;
      this.readAt.set(out, time);
      this.forgetAttemptsIn(out);
      for (const test of (await readResults(out).catch(() => undefined))?.tests ?? []) this.take(test, out);
    }
  }
}
