import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { folderOf, type RunResult } from './results.ts';

export const RESULTS_FILE = 'results.json';
export const JUNIT_FILE = 'junit.xml';
export const REPORT_FILE = 'report.html';
export const SCREENSHOT_PATH = /^[a-z0-9-]+\/step-[\w-]+\.png$/;

export async function readResults(out: string): Promise<RunResult> {
  const path = join(out, RESULTS_FILE);
  try {
    const results = JSON.parse(await readFile(path, 'utf8')) as Partial<RunResult>;
    if (results.version !== 1 || !Array.isArray(results.tests)) throw new Error('it is not of version 1');
    return results as RunResult;
  } catch (error) {
    throw new DeskhandError(
      'BAD_FILE',
      `Cannot read the results in ${displayPath(path)}: ${messageOf(error)}. Give the folder that a run had as --out.`,
    );
  }
}

/** So that yesterday's green results cannot outlive a run that is killed. It removes only what those results name. */
export async function removeResults(out: string): Promise<void> {
  const old = await readResults(out).catch(() => undefined);
  for (const test of old?.tests ?? []) await rm(join(out, folderOf(test)), { recursive: true, force: true });
  for (const file of [RESULTS_FILE, JUNIT_FILE, REPORT_FILE]) await rm(join(out, file), { force: true });
}
