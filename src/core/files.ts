import { constants, mkdir, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { asDeskhandError, DeskhandError, type SourcePosition } from './errors.ts';
import { Progress, type Expiry } from './progress.ts';
import { removeIfKilled } from './watchdog.ts';

// After these times, the lock of a process that died together with its watchdog is taken over.
const STALE_MS = { brief: 5000, long: 20_000 };
const LOCK_POLL_MS = 50;
const MAX_LOCK_WAIT_MS = 60_000; // For a brief lock. Whoever holds one for longer is stuck.

let saves = 0;

/** A reader sees the old content or the new, even if this process is killed. */
export async function saveFile(given: string, content: string | Uint8Array | Iterable<string>): Promise<void> {
  const path = await realpath(given).catch(() => given);
  await requireWritable(path);
  const temporary = join(dirname(path), `.deskhand-${process.pid}-${++saves}.tmp`);
  const saved = removeIfKilled(temporary);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, content, { flush: true, mode: (await unlessMissing(stat(path)))?.mode });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw asDeskhandError(error, path);
  } finally {
    saved();
  }
}

/** A rename would replace a file that its owner has protected. */
export async function requireWritable(path: string): Promise<void> {
  const mode = (await stat(path).catch(() => undefined))?.mode;
  if (mode !== undefined && (mode & constants.S_IWUSR) === 0)
    throw new DeskhandError(
      'DISK_UNUSABLE',
      `${displayPath(path)} is read-only, so it is left as it is. Make it writable.`,
    );
}

/** For what is left when a process is killed together with its watchdog. */
export async function removeTemporaryFiles(folder: string): Promise<void> {
  for (const path of await readdir(folder, { recursive: true }).catch(() => [])) {
    const [, pid] = /^\.deskhand-(\d+)-\d+\.tmp$/.exec(basename(path)) ?? [];
    if (pid && !isRunning(Number(pid))) await rm(join(folder, path), { force: true });
  }
}

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Waits for a lock that excludes other Deskhand processes, and may be held for minutes. Returns how to let go. */
export async function takeLock(
  path: string,
  progress: Progress,
  onWait?: () => void,
  stale = STALE_MS.long,
): Promise<() => Promise<void>> {
  for (let tries = 0; ; tries++) {
    try {
      await mkdir(dirname(path), { recursive: true });
      const release = await lockfile.lock(path, {
        realpath: false,
        stale,
        update: 2000,
        onCompromised: () => undefined,
      });
      const released = removeIfKilled(`${path}.lock`);
      return () => (released(), release().catch(() => undefined));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw asDeskhandError(error);
    }
    if (tries === 0) onWait?.();
    await progress.race(delay(LOCK_POLL_MS));
  }
}

export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const stuck: Expiry = ['DISK_UNUSABLE', `Another Deskhand holds ${displayPath(path)}.lock. Wait for it, or end it.`];
  const release = await new Progress().within(MAX_LOCK_WAIT_MS, stuck, (each) =>
    takeLock(path, each, undefined, STALE_MS.brief),
  );
  return work().finally(release);
}

export function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
}

/** The shortest way to name a path to someone standing in the working directory. */
export function displayPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? resolve(path) : near || '.';
}

export const startOf = (path: string, line = 1): SourcePosition => ({ file: displayPath(path), line, column: 1 });
