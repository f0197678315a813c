import { ignoring } from '../../core/errors.ts';
import { Progress } from '../../core/progress.ts';
import { SuiteWatcher } from '../../runner/watch.ts';

const IDLE_POLL_MS = 250;

interface Runner {
  suites(): Promise<string[]>;
  /** A person is recording, or stepping through a test. The run then waits, since it would take the desktop. */
  isOccupied(): boolean;
  run(files: string[]): Promise<void>;
}

/** Runs each suite that is saved, until `signal` ends it. */
export async function runOnChanges(runner: Runner, models: string | undefined, signal: AbortSignal): Promise<void> {
  const progress = new Progress(signal);
  const watcher = await SuiteWatcher.start(() => runner.suites(), models);
  const watch = async (): Promise<void> => {
    for (;;) {
      const due = await watcher.nextDue(progress);
      while (runner.isOccupied()) await progress.pause(IDLE_POLL_MS);
      await runner.run(due);
    }
  };
  await watch().catch(ignoring('INTERRUPTED'));
}
