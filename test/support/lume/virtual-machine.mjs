// What the stand-in's `lume run` does: a real Linux desktop, behind a server that behaves like Apple's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Progress } from '../../../dist/core/progress.js';
import { shellLine } from '../../../dist/core/shell.js';
import { connectDesktop } from '../../../dist/desktop/desktop.js';
import { browserCommand } from '../../../dist/vm/local/browser.js';
import { XDisplay } from '../../../dist/vm/local/display.js';
import { AppleServer } from './apple-server.mjs';

export async function runVm({ vm, password, quirks, home, save, log, breach }) {
  const progress = new Progress();
  const scale = quirks.retina ? 2 : 1;
  const [width, height] = vm.display.split('x').map((side) => scale * side);
  const starting = XDisplay.start({ width, height }, progress);
  const end = async (signal) => {
    await (await starting).stop();
    // A normal stop makes the real one exit with 1.
    if (signal === 'SIGINT') process.exit(1);
    process.kill(process.pid, 'SIGKILL');
  };
  process.once('SIGINT', end);
  const server = new AppleServer(password, quirks, (text, fatal) => {
    breach(text);
    if (fatal) void end('crash');
  });
  const vncUrl = `vnc://:${password}@127.0.0.1:${await server.listen()}`;
  log('INFO', `VNC server started url=${vncUrl} password=${password}`);
  save({ ...vm, pid: process.pid, vncUrl });

  const display = await starting;
  await Promise.race([server.connected, delay(20_000)]);
  await delay(500);
  await server.finishBoot(await connectDesktop(display.address, progress));
  const [browser, flags] = await browserCommand(display, `--force-device-scale-factor=${scale}`);
  const PATH = [fileURLToPath(new URL('guest', import.meta.url)), display.env.PATH].join(':');
  const env = {
    ...display.env,
    PATH,
    STAND_IN_LUME: home,
    VM_PID: `${process.pid}`,
    POINTS: `${width / scale}`,
    SCALE: `${scale}`,
    BROWSER_COMMAND: shellLine(browser, ...flags),
  };
  save({ ...vm, pid: process.pid, vncUrl, env });
  // SSH answers before there is a desktop.
  await delay(700);
  if (!quirks.setupAssistant) writeFileSync(join(env.HOME, '.dock'), '');
}
