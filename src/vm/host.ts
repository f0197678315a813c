import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';

export function findProgram(names: string[], path = process.env.PATH ?? ''): string | undefined {
  const isExecutable = (file: string): boolean => !!((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o111);
  return names
    .flatMap((name) => path.split(delimiter).map((folder) => join(folder, name)))
    .filter(existsSync)
    .find(isExecutable);
}

/** What Deskhand keeps for this user across projects: the clones it made, and the desktops it keeps running. */
export function statePath(...parts: string[]): string {
  return join(process.env.DESKHAND_HOME ?? join(homedir(), '.deskhand'), ...parts);
}

/** Tells a process from a later one with the same id. Undefined if there is none, or only its remains. */
export async function identityOf(pid: number): Promise<string | undefined> {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    reject: false,
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return /^\s*[^Z\s]\S*\s+(\S.*)/.exec(stdout)?.[1]?.trim();
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** VNC counts only eight characters, and Lume puts them in a URL unescaped. */
export function randomVncPassword(): string {
  const alphabet = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
  return Array.from({ length: 8 }, () => alphabet[randomInt(alphabet.length)]).join('');
}

export const isBefore = (version: string, other: string): boolean =>
  version.localeCompare(other, 'en', { numeric: true }) < 0;
