import { readdir, readFile, rm, rmdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DeskhandError } from '../../core/errors.ts';
import { displayPath, saveFile, unlessMissing } from '../../core/files.ts';

type Contents = Map<string, Buffer>;

const isSame = (a?: Buffer, b?: Buffer): boolean => (a && b ? a.equals(b) : a === b);

/** Does `work`, and gives how to put back what it changed in these files and folders. */
export async function undoable(paths: readonly string[], work: () => Promise<void>): Promise<() => Promise<void>> {
  const before = await contentsOf(paths);
  await work();
  const after = await contentsOf(paths);
  const changes = [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, old: before.get(path), now: after.get(path) }))
    .filter(({ old, now }) => !isSame(old, now));
  return async () => {
    for (const { path, now } of changes) {
      if (isSame(await unlessMissing(readFile(path)), now)) continue;
      const remedy = 'Undo your later decisions first, or restore it from git.';
      throw new DeskhandError('BAD_OPTION', `${displayPath(path)} has changed since, so nothing was undone. ${remedy}`);
    }
    for (const { path, old } of changes) await (old ? saveFile(path, old) : removeWithEmptyFolder(path));
  };
}

async function removeWithEmptyFolder(path: string): Promise<void> {
  await rm(path);
  await rmdir(dirname(path)).catch(() => undefined);
}

async function contentsOf(paths: readonly string[]): Promise<Contents> {
  const contents: Contents = new Map();
  for (const path of paths) {
    const entry = await unlessMissing(stat(path));
    if (entry?.isFile()) contents.set(path, await readFile(path));
    if (!entry?.isDirectory()) continue;
    const inside = await contentsOf((await readdir(path)).map((name) => join(path, name)));
    for (const [file, bytes] of inside) contents.set(file, bytes);
  }
  return contents;
}
