import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../src/core/package.ts';

export const PEERS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'deskhand-bench-peers');
export const peer = (path) => join(PEERS, path);

/** The path of a file among the peers. If it is not there yet, `commands` make it. */
export async function installed(path, ...commands) {
  mkdirSync(PEERS, { recursive: true });
  for (const [file, ...args] of existsSync(peer(path)) ? [] : commands) await execa(file, args, { cwd: PEERS });
  return peer(path);
}

/** Gets Playwright, which Deskhand is compared with, into a folder of its own. */
export async function installPlaywright() {
  if (existsSync(join(PEERS, 'node_modules/@playwright/test'))) return;
  mkdirSync(PEERS, { recursive: true });
  writeFileSync(join(PEERS, 'package.json'), '{ "private": true, "type": "module" }');
  const inPeers = execa({ cwd: PEERS, stderr: 'inherit' });
  await inPeers`npm install --no-audit --no-fund --ignore-scripts @playwright/test@1.66.1`;
}

/** Installs those of these Debian packages that are missing. */
export const fromDebian = (...packages) => execa('bash', [packagePath('vm/setup-linux.sh'), ...packages]);
