import { DeskhandError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';

/** npm and the terminal each pass on the same Ctrl-C. */
const SAME_PRESS_MS = 1000;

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
  return new Progress(controller.signal);
}
