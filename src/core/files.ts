import { mkdir } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import type { Progress } from './progress.ts';

/** A reader sees the old content or the new, even if this process is killed. */
export async function saveFile(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, typeof content === 'string' ? content : Buffer.from(content));
}

/** Excludes other Deskhand processes. The lock of a killed one expires after five seconds. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  const retries = { retries: 300, minTimeout: 20, maxTimeout: 200, randomize: true };
  const release = await lockfile.lock(path, { realpath: false, stale: 5000, retries });
  try {
    return await work();
  } finally {
    await release();
  }
}

/** For a lock that may be held for minutes. Returns how to let go. That of a killed process expires after 20 seconds. */
export async function takeLock(path: string, progress: Progress, onWait: () => void): Promise<() => Promise<void>> {
  await mkdir(dirname(path), { recursive: true });
  for (let tries = 0; ; tries++) {
    try {
      const release = await lockfile.lock(path, {
        realpath: false,
        stale: 20_000,
        update: 2000,
        onCompromised: () => undefined,
      });
      return () => release().catch(() => undefined);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    if (tries === 0) onWait();
    await progress.pause(100);
  }
}

export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** The shortest way to name a path to someone standing in the working directory. */
export function displayPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? resolve(path) : near || '.';
}
