import { existsSync } from 'node:fs';
import { cp, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError } from '../../core/errors.ts';
import { withLock } from '../../core/files.ts';
import type { Progress } from '../../core/progress.ts';
import { statePath } from '../host.ts';
import type { LocalGuest } from './guest.ts';
import type { Session } from './session.ts';

const PARTS = ['home', 'browser'];
const CLOSE_MS = 20_000;

const copyParts = async (from: string, to: string): Promise<void> => {
  for (const part of PARTS.filter((each) => existsSync(join(from, each))))
    await cp(join(from, part), join(to, part), { recursive: true, verbatimSymlinks: true });
};

/** A base that has never been saved is an empty one. */
export function restoreBase(name: string, { folder }: Session): Promise<void> {
  const base = statePath('bases', name);
  return withLock(base, () => copyParts(base, folder));
}

/** Keeps the home folder and the browser's profile. */
export async function saveBase(name: string, session: Session, guest: LocalGuest, progress: Progress): Promise<string> {
  const stuck = (): DeskhandError =>
    new DeskhandError(
      'DESKTOP_UNAVAILABLE',
      'An app did not close, so nothing was saved. Answer it through "deskhand vm view", and save again.',
    );
  await progress.within(CLOSE_MS, stuck, (limited) => guest.closeApps(limited));
  const [base, fresh] = [statePath('bases', name), statePath('bases', `.${name}`)];
  await withLock(base, async () => {
    await rm(fresh, { recursive: true, force: true });
    // Whoever can read it is signed in.
    await mkdir(fresh, { recursive: true, mode: 0o700 });
    await copyParts(session.folder, fresh);
    await rm(base, { recursive: true, force: true });
    await rename(fresh, base);
  });
  return `To start afresh, delete ${base}.`;
}
