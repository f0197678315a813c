import { existsSync } from 'node:fs';
import { cp, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { withLock } from '../../core/files.ts';
import type { Progress } from '../../core/progress.ts';
import { statePath } from '../host.ts';
import type { XDisplay } from './display.ts';
import type { LocalGuest } from './guest.ts';

const PARTS = ['home', 'browser'];
const CLOSE_MS = 20_000; // An app that takes longer is waiting for an answer.

const copyParts = async (from: string, to: string): Promise<void> => {
  for (const part of PARTS.filter((each) => existsSync(join(from, each))))
    await cp(join(from, part), join(to, part), { recursive: true, verbatimSymlinks: true });
};

/** A base that has never been saved is an empty one. */
export function restoreBase(name: string, { folder }: XDisplay): Promise<void> {
  const base = statePath('bases', name);
  return withLock(base, () => copyParts(base, folder));
}

/** Keeps the home folder and the browser's profile. */
export async function saveBase(
  name: string,
  display: XDisplay,
  guest: LocalGuest,
  progress: Progress,
): Promise<string> {
  const stuck = 'An app did not close, so nothing was saved. Answer it through "deskhand vm view", and save again.';
  await progress.within(CLOSE_MS, ['DESKTOP_UNAVAILABLE', stuck], (limited) => guest.closeApps(limited));
  const base = statePath('bases', name);
  const fresh = statePath('bases', `.${name}`);
  await withLock(base, async () => {
    await rm(fresh, { recursive: true, force: true });
    // Whoever can read it is signed in.
    await mkdir(fresh, { recursive: true, mode: 0o700 });
    await copyParts(display.folder, fresh);
    await rm(base, { recursive: true, force: true });
    await rename(fresh, base);
  });
  return `To start afresh, delete ${base}.`;
}
