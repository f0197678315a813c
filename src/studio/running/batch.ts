import { join } from 'node:path';
import type { LiveSettings } from '../../authoring/live.ts';
import { DeskhandError } from '../../core/errors.ts';
import { Progress } from '../../core/progress.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { StepRecord } from '../../engine/trace/record.ts';
import { writeReports } from '../../report/files.ts';
import { withResultsFolder } from '../../runner/results-file.ts';
import type { RunEvent, RunResult, TestResult } from '../../runner/results.ts';
import { runSuites } from '../../runner/suites.ts';

interface Listener {
  changed(): void;
  show(desktop: Desktop): void;
  ended(test: TestResult): void;
}

/** Apart from the results under --out, which a person may be reviewing. */
export const batchFolderOf = (out: string): string => join(out, 'studio');

/** Several tests, run as "deskhand run" runs them, while the page looks on. */
export class Batch {
  /** The test that is running, with its steps so far. */
  current: { file: string; name: string; steps: StepRecord[]; isInStep: boolean } | undefined;
  private hasBegun = false;
  private readonly stopper = new AbortController();
  private readonly ender = new AbortController();

  constructor(
    private readonly settings: LiveSettings,
    private readonly progress: Progress,
    private readonly listener: Listener,
  ) {}

  /** With `only`, it runs the tests that have those ids. */
  run(paths: string[], only?: Set<string>): Promise<RunResult> {
    const out = batchFolderOf(this.settings.out);
    const options = { ...this.settings, out, paths, only, tags: [], failOn: [], workers: 1, stop: this.stopper.signal };
    const progress = new Progress(AbortSignal.any([this.progress.signal, this.ender.signal]));
    return withResultsFolder(out, async () => {
      const result = await runSuites(
        options,
        progress,
        (event) => this.note(event),
        (desktop) => {
          this.hasBegun = true;
          this.listener.show(desktop);
        },
      );
      await writeReports(result, out);
      return result;
    });
  }

  /** The running test still cleans up. */
  stop(): void {
    this.stopper.abort(new DeskhandError('INTERRUPTED', 'The run was stopped.'));
    if (!this.hasBegun) this.ender.abort(this.stopper.signal.reason);
  }

  private note(event: RunEvent): void {
    if (event.kind === 'test-started')
      this.current = { file: event.file, name: event.name, steps: [], isInStep: false };
    else if (event.kind === 'test-ended') {
      this.current = undefined;
      this.hasBegun = false;
      this.listener.ended(event.test);
      if (this.stopper.signal.aborted) this.stop();
    } else if ('depth' in event && event.depth === 0 && this.current) {
      const { steps, isInStep } = this.current;
      steps[steps.length - Number(isInStep)] = event.step;
      this.current.isInStep = event.kind === 'step-started';
    }
    this.listener.changed();
  }
}
