import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

export const PEERS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'deskhand-bench-peers');
const PACKAGES = ['@midscene/core@1.13.1', '@playwright/test@1.66.1'];

export const requirePeer = createRequire(join(PEERS, 'package.json'));

/** Gets the tools that Deskhand is compared with, into a folder of their own. */
export async function installPeers() {
  mkdirSync(PEERS, { recursive: true });
  const inPeers = execa({ cwd: PEERS, stderr: 'inherit' });
  if (!existsSync(join(PEERS, 'node_modules/@playwright/test'))) {
    writeFileSync(join(PEERS, 'package.json'), '{ "private": true, "type": "module" }');
    await inPeers`npm install --no-audit --no-fund --ignore-scripts ${PACKAGES}`;
  }
  if (!existsSync(join(PEERS, 'python/bin/vncdo'))) {
    await inPeers`python3 -m venv python`;
    await inPeers`python/bin/pip install --quiet vncdotool==1.4.2`;
  }
}
