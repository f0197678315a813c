import { DeskhandError, messageOf } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';

const SAME_PRESS_MS = 1000; // npm and the terminal each pass on the same Ctrl-C.

/** The first Ctrl-C lets the work tidy up. A second one exits at once. */
export function interruptibleProgress(): Progress {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = (): void => {
    if (performance.now() - (firstAt ??= performance.now()) > SAME_PRESS_MS) process.exit(130);
    if (!controller.signal.aborted) console.error('\nStopping. Press Ctrl-C again to exit at once.');
    controller.abort(new DeskhandError('INTERRUPTED', 'The run was interrupted.'));
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, interrupt);
  // A stray error in a library must not cost the results of the tests that have finished.
  process.on('uncaughtException', (error) => {
    console.error(error);
    process.exitCode = 3;
    controller.abort(new DeskhandError('INTERNAL', `The run was stopped by an internal error: ${messageOf(error)}`));
  });
  return new Progress(controller.signal);
}
