import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { DeskhandError } from '../core/errors.ts';
import { saveFile, takeLock, unlessMissing, withLock } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';
import { Progress } from '../core/progress.ts';
import type { Ground } from '../runner/ground.ts';
import type { ScoreKeeper } from '../runner/learning.ts';
import { identityOf, statePath } from '../vm/host.ts';
import { keyOf } from '../vm/kept/state.ts';

const held = new Set<string>();

/** Where desktops are few, waits until this worker may have one. Returns how to give it back. */
export async function takeSeat({ desktop, isKept }: Ground): Promise<(() => Promise<void>) | undefined> {
  if (desktop.provider === 'local' && !isKept) return undefined;
  // macOS runs two guests at most.
  const seat =
    desktop.provider === 'lume' && !isKept ? `guest-${Number(process.env.VITEST_POOL_ID ?? 0) % 2}` : keyOf(desktop);
  if (held.has(seat))
    throw new DeskhandError('BAD_OPTION', 'Another deskTest in this file has the desktop. Use one deskTest in a file.');
  const tell = (): void => console.warn('Waiting for a desktop that another worker has. Lower "maxWorkers".');
  const release = await takeLock(statePath('locks', `.${seat}`), new Progress(), tell);
  held.add(seat);
  return () => release().then(() => void held.delete(seat));
}

/** Each worker writes back by itself. Marks under `out` keep a flow's score to one move for one Vitest process. */
export async function scoreKeeper(out: string): Promise<ScoreKeeper> {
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
