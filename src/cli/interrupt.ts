import { DeskhandError, messageOf } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';

const SAME_PRESS_MS = 1000; // npm and the terminal each pass on the same Ctrl-C.

/** The first Ctrl-C lets the work tidy up. A second one exits at once, or a third if `unsaved` names what that would lose. */
export function interruptibleProgress(unsaved?: () => string | undefined): Progress {
  const controller = new AbortController();
  let lastAt = -Infinity;
  let presses = 0;
  const interrupt = (): void => {
    if (performance.now() - lastAt <= SAME_PRESS_MS) return;
    lastAt = performance.now();
    presses = presses + 1;
    const loss = unsaved?.();
    if (presses > (loss ? 2 : 1)) process.exit(130);
    if (presses > 1) console.error(`\nPress Ctrl-C once more to exit, and lose ${loss}.`);
    else console.error(loss ? `\nSaving ${loss}.` : '\nStopping. Press Ctrl-C again to exit at once.');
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
