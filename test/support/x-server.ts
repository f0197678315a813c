import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { freePort } from '../../src/vm/host.ts';
import { temporaryFolder } from './project.ts';

function startProcess(program, args, options) {
  const child = execa(program, args, { reject: false, all: true, ...options });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  return child;
}

/** A real VNC server that Deskhand did not start. `run` starts an app on its display, and `tool` waits for one. */
export async function startVncServer(kind, password) {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const file = join(folder, 'passwd');
  if (password) await execa('x11vnc', ['-storepasswd', password, file]);
  else writeFileSync(file, '');
  const tiger = [
    '-geometry',
    '1024x768',
    '-depth',
    '24',
    '-localhost',
    '-rfbport',
    `${port}`,
    '-SecurityTypes',
    password ? 'VncAuth' : 'None',
    '-PasswordFile',
    file,
  ];
  const [program, args] = kind === 'TigerVNC' ? ['Xtigervnc', tiger] : ['Xvfb', ['-screen', '0', '1024x768x24']];
  const server = startProcess(program, ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', ...args]);
  const env = {
    DISPLAY: `:${String((await once(server.stdout, 'data'))[0]).trim()}`,
    HOME: folder,
    LANG: 'C.UTF-8',
    NO_AT_BRIDGE: '1',
    GSETTINGS_BACKEND: 'keyfile',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  };
  if (kind === 'x11vnc') {
    const vnc = startProcess(
      'x11vnc',
      [
        '-localhost',
        '-rfbport',
        `${port}`,
        '-forever',
        '-shared',
        '-noshm',
        '-quiet',
        ...(password ? ['-rfbauth', file] : ['-nopw']),
      ],
      { env },
    );
    let said = '';
    vnc.stdout.on('data', (data) => (said += data));
    await expect.poll(() => said, { timeout: 60_000 }).toContain('PORT=');
  }
  return {
    folder,
    env,
    address: { host: '127.0.0.1', port, password },
    url: `vnc://:${password ?? ''}@127.0.0.1:${port}`,
    run: (app, ...appArgs) => startProcess(app, appArgs, { env, cwd: folder }),
    tool: (app, ...appArgs) => execa(app, appArgs, { env }),
    stop: () => server.kill(),
  };
}
