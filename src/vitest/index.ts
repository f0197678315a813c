import { expect, test as base, type TestAPI, type TestContext } from 'vitest';
import { openForCode, type CodeTests } from '../api/code-tests.ts';
import { callerIn } from '../api/source.ts';
import type { Desk, SessionOptions } from '../api/types.ts';
import { DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { reserveDesktop, scoreGuard } from './workers.ts';

interface FileState {
  session?: Promise<CodeTests>;
  leave?: () => Promise<void>;
}

/** Vitest's `test`, with a `desk` for each test. The tests of a file share a desktop, which a failure replaces. */
export function deskTest(options: SessionOptions): TestAPI<{ desk: Desk }> {
  const position = callerIn(new Error());
  const open = async (state: FileState, file: string): Promise<CodeTests> => {
    const isFirst = await scoreGuard(options.out ?? DEFAULT_OUT);
    const session = await openForCode(options, { ...position, file: displayPath(file) }, isFirst);
    state.leave = await reserveDesktop(session.environment);
    return session;
  };
  return base.extend<{ deskhandFile: FileState; desk: Desk }>({
    deskhandFile: [
      // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
      async ({}, use) => {
        const state: FileState = {};
        await use(state);
        const session = await state.session?.catch(() => undefined);
        try {
          await session?.close();
        } finally {
          await state.leave?.();
        }
      },
      { scope: 'file' },
    ],
    desk: async ({ deskhandFile, task, annotate }, use) => {
      const tries = task.result?.retryCount ?? 0;
      const session = await (deskhandFile.session ??= open(deskhandFile, task.file.filepath));
      const test = await session.begin(nameOf(task), 1 + tries);
      if (task.result?.state !== 'run' || (task.result.retryCount ?? 0) !== tries) {
        // Vitest has given up on this try, and will not clean up after it.
        const failure = 'The test timed out before its desktop was ready. Raise "testTimeout".';
        await test.end({ failure, asserted: false });
        throw new DeskhandError('TIMEOUT', failure);
      }
      // The global count is that of every test that is running.
      const counters = task.concurrent ? [task.context.expect] : [task.context.expect, expect];
      const assertions = (): number => counters.reduce((sum, each) => sum + each.getState().assertionCalls, 0);
      const assertionsBefore = assertions();
      // Vitest keeps the errors of earlier tries.
      const errorsBefore = task.result?.errors?.length ?? 0;
      await use(test.desk);
      const ending: { state: string; pending?: boolean } = task.result;
      const isSkipped = ending.state === 'skip' || ending.pending;
      const { error, screenshot, report } = await test.end({
        failure: isSkipped ? 'The test was skipped.' : task.result?.errors?.[errorsBefore]?.message,
        asserted: assertions() > assertionsBefore,
      });
      // Vitest takes annotations only from a test that is running.
      const { state } = task.result;
      task.result.state = 'run';
      if (screenshot && !isSkipped)
        await annotate('The screen when it failed', { path: screenshot, contentType: 'image/png' });
      if (report && !isSkipped)
        await annotate(`Every step: ${displayPath(report)}`, { path: report, contentType: 'text/html' });
      task.result.state = state;
      if (error) throw error;
    },
  });
}

function nameOf(task: TestContext['task']): string {
  const names = [task.name];
  for (let { suite } = task; suite; suite = suite.suite) names.unshift(suite.name);
  return names.join(' > ');
}
