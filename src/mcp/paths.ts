import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { refuse } from '../engine/gate/gate.ts';

/** With every link followed, also for a file that is yet to be made. Undefined for a link that leads nowhere. */
function realPathOf(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  } catch {
    return undefined;
  }
  const folder = realPathOf(dirname(path));
  return folder && join(folder, basename(path));
}

/** Hidden files hold keys and settings, and some are run at a login or a commit. */
export const isPlainlyBelow = (path: string): boolean =>
  !isAbsolute(path) && path.split(sep).every((part) => part === '.' || !part.startsWith('.'));

export function isUnder(folder: string, path: string): boolean {
  const root = realPathOf(resolve(folder));
  const real = realPathOf(resolve(path));
  return !!root && !!real && isPlainlyBelow(relative(root, real));
}

/** Returns the path as it was judged: "link/.." is the folder that holds the link. */
export function inProject(path: string): string {
  if (!isUnder('.', path))
    refuse('project', `${JSON.stringify(path)} is hidden, or outside the project. Give a path under ${process.cwd()}.`);
  return relative('.', path) || '.';
}
