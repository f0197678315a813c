import { join } from 'node:path';
import { displayPath, saveFile } from '../core/files.ts';
import { JUNIT_FILE, REPORT_FILE, RESULTS_FILE } from '../runner/results-file.ts';
import { emptyResult, failureOf, folderOf, type RunResult, type TestResult } from '../runner/results.ts';
import { BUG_FILE, bugReport } from './bug.ts';
import { renderHtml } from './html.ts';
import { renderJunit } from './junit.ts';

/** For a test from code or a request, which has a results folder of its own. */
export function writeFailureReport(test: TestResult, runId: string, out: string): Promise<void> {
  return writeReports({ ...emptyResult(runId), tests: [test], durationMs: test.durationMs, exitCode: 1 }, out);
}

export async function writeReports(result: RunResult, out: string): Promise<void> {
  await saveFile(join(out, RESULTS_FILE), `${JSON.stringify(result, null, 2)}\n`);
  await saveFile(join(out, JUNIT_FILE), renderJunit(result, displayPath(out)));
  await saveFile(join(out, REPORT_FILE), renderHtml(result, out));
  for (const test of result.tests.filter(failureOf))
    await saveFile(join(out, folderOf(test), BUG_FILE), bugReport(test, result));
}
