import { execa } from 'execa';
import { once } from 'node:events';
import { cp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { DEFAULT_OUT, packagePath } from '../core/package.ts';
import { statePath } from '../vm/host.ts';

/**
 * Runs a test on a new desktop of this file, against a page on this machine's loopback. It has a project of its own,
 * so that the user's models, playbooks and results play no part.
 */
export async function runFirstTest(desktopFile: string): Promise<void> {
  const folder = statePath('first-test');
  await rm(folder, { recursive: true, force: true });
  await cp(packagePath('vm/first-test'), folder, { recursive: true });
  const page = await readFile(join(folder, 'page.html'));
  let wasAsked = false;
  const server = createServer((_request, response) => {
    wasAsked = true;
    response.setHeader('content-type', 'text/html').end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const site = `site=http://localhost:${(server.address() as AddressInfo).port}`;
  const command = [
    packagePath('dist/cli/main.js'),
    'run',
    'first.suite.yaml',
    '--vm',
    resolve(desktopFile),
    '--var',
    site,
  ];
  const env = { DESKHAND_HOME: resolve(statePath()) };
  const { failed } = await execa(process.execPath, command, { cwd: folder, env, stdio: 'inherit', reject: false });
  server.close().closeAllConnections();
  if (!failed) return;
  const reach = wasAsked ? '' : ' No browser asked for its page.';
  const report = join(folder, DEFAULT_OUT, 'report.html');
  throw new DeskhandError(
    'DESKTOP_UNAVAILABLE',
    `The first test failed, for the reason above.${reach} Its screens are in ${report}`,
  );
}
