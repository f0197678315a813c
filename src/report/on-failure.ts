import { resolve } from 'node:path';
import { execa } from 'execa';
import { environmentWithout } from '../runner/environment.ts';
import { failureOf, folderOf, type RunResult } from '../runner/results.ts';
import { BUG_FILE, bugReport, bugTitle } from './bug.ts';

const TIMEOUT_MS = 120_000; // A tracker that hangs must not hold up the night.

/** Runs `command` for each test that the app failed, with its bug report on standard input. Returns what went wrong. */
export async function handOverFailures(command: string, result: RunResult, out: string): Promise<string[]> {
  const problems: string[] = [];
  // A desktop or model server that was down is no bug in the app.
  for (const test of result.tests.filter((each) => failureOf(each) && each.status !== 'error')) {
    const { screenshot } = failureOf(test)!;
    const env = {
      ...environmentWithout(result.secrets),
      DESKHAND_TEST_ID: test.id,
      DESKHAND_TEST_NAME: test.name.replaceAll('\0', ''),
      DESKHAND_STATUS: test.status,
      DESKHAND_TITLE: bugTitle(test),
      DESKHAND_BUG_FILE: resolve(out, folderOf(test), BUG_FILE),
      DESKHAND_SCREENSHOT: screenshot ? resolve(out, screenshot) : '',
    };
    const { failed, shortMessage } = await execa(command, {
      shell: true,
      env,
      extendEnv: false,
      input: bugReport(test, result),
      stdout: 'inherit',
      stderr: 'inherit',
      timeout: TIMEOUT_MS,
      reject: false,
    } as const);
    if (failed) problems.push(`--on-failure failed for "${test.name}". ${shortMessage}`);
  }
  return problems;
}
