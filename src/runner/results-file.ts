import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError, ignoring, messageOf } from '../core/errors.ts';
import { displayPath, isRunning, saveFile, withLock } from '../core/files.ts';
import { removeIfKilled } from '../core/watchdog.ts';
import { identityOf } from '../vm/host.ts';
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
    const remedy = 'Give the folder that a run had as --out.';
    throw new DeskhandError(
      'BAD_FILE',
      `Cannot read the results in ${displayPath(path)}: ${messageOf(error)}. ${remedy}`,
    );
  }
}

/** Keeps other runs out of `out` while `work` runs. The mark of a process that has ended does not count. */
export async function withResultsFolder<T>(out: string, work: () => Promise<T>): Promise<T> {
  await mkdir(out, { recursive: true }).catch((error: unknown) => {
    throw new DeskhandError('BAD_OPTION', `Cannot use ${out} for --out: ${messageOf(error)}. Give another folder.`);
  });
  const path = join(out, '.running');
  const markOf = async (pid: number): Promise<string> => `${pid} ${await identityOf(pid)}`;
  const mark = async (): Promise<() => void> => {
    const other = await readFile(path, 'utf8').catch(() => '');
    const pid = parseInt(other);
    if (pid !== process.pid && isRunning(pid) && other === (await markOf(pid)))
      throw new DeskhandError(
        'BAD_OPTION',
        `Another run (process ${pid}) is using ${out}. Wait for it, or give another --out.`,
      );
    await saveFile(path, await markOf(process.pid));
    return removeIfKilled(path);
  };
  // No run can overwrite a folder that cannot be written to. This one says so after its verdicts.
  const unmarked = await withLock(path, mark).catch(ignoring('DISK_UNUSABLE'));
  return work().finally(async () => {
    unmarked?.();
    if (unmarked) await rm(path, { force: true }).catch(() => undefined);
  });
}

/** So that yesterday's green results cannot outlive a run that is killed. It removes only what those results name. */
export async function removeResults(out: string): Promise<void> {
  const old = await readResults(out).catch(() => undefined);
  for (const test of old?.tests ?? []) await rm(join(out, folderOf(test)), { recursive: true, force: true });
  for (const file of [RESULTS_FILE, JUNIT_FILE, REPORT_FILE]) await rm(join(out, file), { force: true });
}
