import { join } from 'node:path';
import { saveFile } from '../core/files.ts';
import { JUNIT_FILE, REPORT_FILE, RESULTS_FILE } from '../runner/results-file.ts';
import type { RunResult } from '../runner/results.ts';
import { renderHtml } from './html.ts';
import { renderJunit } from './junit.ts';

export async function writeReports(result: RunResult, out: string): Promise<void> {
  await saveFile(join(out, RESULTS_FILE), `${JSON.stringify(result, null, 2)}\n`);
  await saveFile(join(out, JUNIT_FILE), renderJunit(result));
  await saveFile(join(out, REPORT_FILE), renderHtml(result));
}
