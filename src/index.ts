import { openForCode, withScreen } from './api/code-tests.ts';
import { callerIn } from './api/source.ts';
import type { Session, SessionOptions } from './api/types.ts';
import { messageOf } from './core/errors.ts';

export type { Desk, Session, SessionOptions, StepOptions } from './api/types.ts';
export type { WrittenTarget as Target } from './language/target.ts';
export { DeskhandError } from './core/errors.ts';

/** Checks the project in the working directory. Its desktop starts with the first test. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const session = await openForCode(options, callerIn(new Error()));
  return {
    async test(name, body) {
      const test = await session.begin(name);
      const [outcome] = await Promise.allSettled([(async () => body(test.desk))()]);
      const failure = outcome.status === 'rejected' ? messageOf(outcome.reason) : undefined;
      const { error, screenshot } = await test.end({ failure, asserted: false });
      if (outcome.status === 'rejected') throw withScreen(outcome.reason, screenshot);
      if (error) throw withScreen(error, screenshot);
      return outcome.value;
    },
    close: () => session.close(),
  };
}
