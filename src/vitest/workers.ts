import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { DeskhandError } from '../core/errors.ts';
import { saveFile, takeLock, unlessMissing, withLock } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';
import { Progress } from '../core/progress.ts';
import { eachHostOf } from '../language/desktop-config.ts';
import type { Environment } from '../runner/environment.ts';
import type { ScoreGuard } from '../runner/learning.ts';
import { identityOf, statePath } from '../vm/host.ts';
import { keyOf } from '../vm/kept/state.ts';
import { providerOf } from '../vm/providers.ts';

const held = new Set<string>();

/** Where desktops are few, waits until this worker may have one. Returns how to give it back. */
export async function reserveDesktop(environment: Environment): Promise<(() => Promise<void>) | undefined> {
  const { desktop, keptAs } = environment;
  const desktops = keptAs ? 1 : providerOf(desktop).limit?.(desktop).desktops;
  if (!desktops) return undefined;
  const index = Number(process.env.VITEST_POOL_ID ?? 0) % desktops;
  // Each worker is a process of its own, and cannot see which hosts the others have.
  if (desktop.provider === 'vnc') environment.desktop = eachHostOf(desktop)[index]!;
  const slot = desktop.provider === 'lume' && desktops > 1 ? `guest-${index}` : keyOf(environment.desktop);
  if (held.has(slot))
    throw new DeskhandError('BAD_OPTION', 'Another deskTest in this file has the desktop. Use one deskTest in a file.');
  const tell = (): void => console.warn('Waiting for a desktop that another worker has. Lower "maxWorkers".');
  const release = await takeLock(statePath('locks', `.${slot}`), new Progress(), tell);
  held.add(slot);
  return () => release().then(() => void held.delete(slot));
}

/** Each worker writes back by itself. Marks under `out` keep a flow's score to one move for one Vitest process. */
export async function scoreGuard(out: string): Promise<ScoreGuard> {
  const pid = isMainThread ? process.ppid : process.pid;
  const run = fingerprint([pid, await identityOf(pid)], 16);
  return (outcome) => {
    const mark = join(out, 'scored', outcome);
    return withLock(mark, async () => {
      if ((await unlessMissing(readFile(mark, 'utf8'))) === run) return false;
      await saveFile(mark, run);
      return true;
    });
  };
}
