// What the stand-in's `lume run` does: a real Linux desktop, behind a server that behaves like Apple's.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Progress } from '../../../dist/core/progress.js';
import { shellLine } from '../../../dist/core/shell.js';
import { connectDesktop } from '../../../dist/desktop/desktop.js';
import { browserCommand } from '../../../dist/vm/local/browser.js';
import { XDisplay } from '../../../dist/vm/local/display.js';
import { startSshd } from '../sshd.mjs';
import { AppleServer } from './apple-server.mjs';

export async function runVm({ vm, vncPort, password, quirks, home, save, log, breach }) {
  const progress = new Progress();
  // The size is in pixels, at 220 to the inch. So macOS doubles everything on a screen that is large enough.
  const [width, height] = vm.display.split('x').map(Number);
  const scale = height >= 1080 ? 2 : 1;
  const starting = XDisplay.start({ width, height }, progress);
  const end = async (signal) => {
    await (await starting).stop();
    // A normal stop makes the real one exit with 1.
    if (signal === 'SIGINT') process.exit(1);
    process.kill(process.pid, 'SIGKILL');
  };
  process.once('SIGINT', end);
  // The guest has shut down. Before 0.5.0, Lume took no notice.
  process.on('SIGUSR2', () => quirks.version < '0.5.0' || end('SIGINT'));
  const server = new AppleServer(password, quirks, (text, fatal) => {
    breach(text);
    if (fatal) void end('crash');
  });
  const vncUrl = `vnc://:${password}@127.0.0.1:${await server.listen(vncPort)}`;
  log('INFO', `VNC server started url=${vncUrl} password=${password}`);
  save({ ...vm, pid: process.pid, vncUrl });

  const display = await starting;
  await Promise.race([server.connected, delay(20_000)]);
  await delay(500);
  await server.finishBoot(await connectDesktop(display.address, progress));
  const [browser, flags] = await browserCommand(display, `--force-device-scale-factor=${scale}`);
  const place = quirks.smallBrowser ? ['--window-position=120,150', '--window-size=1000,600'] : [];
  const leftOut = ['--new-window', quirks.smallBrowser && '--start-maximized'];
  const PATH = [fileURLToPath(new URL('guest', import.meta.url)), display.env.PATH].join(':');
  const env = {
    ...display.env,
    PATH,
    STAND_IN_LUME: home,
    VM_PID: `${process.pid}`,
    POINTS: `${width / scale}x${height / scale}`,
    SCALE: `${scale}`,
    WINDOW_AFTER: `${quirks.windowAfterSeconds ?? 0.5}`,
    // Like Safari, it opens an address in a new tab.
    BROWSER_COMMAND: shellLine(browser, ...flags.filter((flag) => !leftOut.includes(flag)), ...place),
    QUIRKS: Object.keys(quirks)
      .filter((name) => quirks[name])
      .join(' '),
    ...(scale > 1 && { GDK_SCALE: '2', QT_SCALE_FACTOR: '2' }),
  };
  const start = (program, args) => display.processes.start(program, args).process;
  // A clone has a new machine identifier, and that can open Setup Assistant.
  if (quirks.setupAssistant || (quirks.assistantInClones && vm.name.startsWith('deskhand-run')))
    writeFileSync(join(env.HOME, '.assistant'), '');
  const { port, user, key, proxy } = await startSshd(join(display.folder, 'sshd'), env, start, quirks.ownNetwork);
  // Every clone has a new MAC address, and so needs a lease of its own.
  const ipAddress = quirks.outOfLeases ? undefined : `127.0.${port >> 8}.${port & 255}`;
  // Nothing listens on port 1.
  const route = `${quirks.noRemoteLogin ? 1 : port} ${user} ${key} ${proxy ?? 'none'}\n`;
  if (!quirks.noRoute && !quirks.noPermission) writeFileSync(join(home, `${ipAddress}.route`), route);
  if (ipAddress) noteLease(home, vm.name, port, ipAddress);
  save({ ...vm, pid: process.pid, vncUrl, env, ipAddress });
  // SSH answers before there is a desktop.
  await delay(700);
  if (!quirks.noAutomaticLogin) writeFileSync(join(env.HOME, '.dock'), '');
}

/** Lume keeps the MAC address in the VM's folder, and the host's DHCP server writes it without leading zeros. */
function noteLease(home, name, port, ipAddress) {
  const bytes = [10, 2, 0, 7, port >> 8, port & 255].map((byte) => byte.toString(16));
  const macAddress = bytes.map((byte) => byte.padStart(2, '0')).join(':');
  mkdirSync(join(home, '.lume', name), { recursive: true });
  writeFileSync(join(home, '.lume', name, 'config.json'), JSON.stringify({ macAddress }, null, 2));
  appendFileSync(
    join(home, 'leases'),
    `{\n\tip_address=${ipAddress}\n\thw_address=1,${bytes.join(':')}\n\tlease=0x7fffffff\n}\n`,
  );
}
