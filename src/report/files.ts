import { join } from 'node:path';
import { saveFile } from '../core/files.ts';
import { JUNIT_FILE, REPORT_FILE, RESULTS_FILE } from '../runner/results-file.ts';
import { failureOf, folderOf, type RunResult } from '../runner/results.ts';
import { BUG_FILE, bugReport } from './bug.ts';
import { renderHtml } from './html.ts';
import { renderJunit } from './junit.ts';

export async function writeReports(result: RunResult, out: string): Promise<void> {
  await saveFile(join(out, RESULTS_FILE), `${JSON.stringify(result, null, 2)}\n`);
  await saveFile(join(out, JUNIT_FILE), renderJunit(result));
  await saveFile(join(out, REPORT_FILE), renderHtml(result, out));
  for (const test of result.tests.filter(failureOf))
    await saveFile(join(out, folderOf(test), BUG_FILE), bugReport(test, result));
}
