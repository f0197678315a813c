import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { DeskhandError } from './errors.ts';
import { displayPath } from './files.ts';
import { fingerprint } from './names.ts';

/** Texts by their path under a folder, with "/" between its parts. */
export type FileSet = ReadonlyMap<string, string>;

const LIMITS = { files: 1000, bytes: 64 * 1024 }; // All are read at the start of each run.

/** Read once, so that what is checked is what is used. Line ends and a byte order mark do not count. */
export function readFileSet(folder: string): FileSet {
  const paths = (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [])
    .map((path) => path.split(sep).join('/'))
    .filter((path) => !/(^|\/)\./.test(path) && statSync(join(folder, path), { throwIfNoEntry: false })?.isFile());
  if (paths.length > LIMITS.files)
    throw new DeskhandError('BAD_FILE', `${displayPath(folder)} holds more than ${LIMITS.files} files. Remove some.`);
  return new Map(paths.sort().map((path) => [path, readText(join(folder, path))]));
}

function readText(path: string): string {
  const refuse = (problem: string): never => {
    throw new DeskhandError('BAD_FILE', problem, { file: displayPath(path), line: 1, column: 1 });
  };
  if (statSync(path).size > LIMITS.bytes) refuse(`This file is over the limit of ${LIMITS.bytes / 1024} KB. Split it.`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replaceAll('\r\n', '\n');
  } catch {
    return refuse('This file is not UTF-8 text. Save it as UTF-8, or move it elsewhere.');
  }
}

export const digestsOf = (files: FileSet): Record<string, string> =>
  Object.fromEntries([...files].map(([path, text]) => [path, fingerprint(Buffer.from(text), 64)]));

export const formatLock = (files: FileSet): string =>
  `${JSON.stringify({ version: 1, sha256: digestsOf(files) }, null, 2)}\n`;

/** How the files differ from the lock at `path`, a line each. */
export function differencesFromLock(files: FileSet, path: string): string[] {
  const locked = readLock(path);
  const found = new Map(Object.entries(digestsOf(files)));
  return [...new Set([...locked.keys(), ...found.keys()])].sort().flatMap((name) => {
    if (locked.get(name) === found.get(name)) return [];
    return [`${name} ${!locked.has(name) ? 'was added' : found.has(name) ? 'has changed' : 'is missing'}`];
  });
}

function readLock(path: string): Map<string, unknown> {
  try {
    const lock = JSON.parse(new TextDecoder().decode(readFileSync(path))) as { version: unknown; sha256: object };
    if (lock.version === 1) return new Map(Object.entries(lock.sha256));
  } catch {
    // The message below covers this too.
  }
  const position = { file: displayPath(path), line: 1, column: 1 };
  throw new DeskhandError('LOCK_BROKEN', 'This is not a lock of version 1. Restore it, or update Deskhand.', position);
}
