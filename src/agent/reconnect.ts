import { hasCode } from '../core/errors.ts';
import type { Context } from './context.ts';

const MAX_RECONNECTS = 3;

/** True if `cause` is a connection that closed, and there is a new one. */
export async function reconnected({ desktop, attempt, record, progress }: Context, cause: unknown): Promise<boolean> {
  if (!hasCode(cause, 'VNC_CLOSED') || attempt.reconnects >= MAX_RECONNECTS) return false;
  if (!(await desktop.reconnect(progress))) return false;
  attempt.reconnects++;
  if (record) attempt.trace.warn(record, 'The VNC connection broke, and a new one was made.');
  return true;
}

/** For work that sends no input, and so can always be done again. */
export async function despiteCuts<T>(context: Context, work: () => Promise<T>): Promise<T> {
  for (;;)
    try {
      return await work();
    } catch (error) {
      if (!(await reconnected(context, error))) throw error;
    }
}
