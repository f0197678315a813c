import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { freePort } from '../../src/vm/host.ts';
import { makeProject, temporaryFolder } from '../support/project.ts';

test("QEMU's server takes a password, changes size, sends the same picture raw and in ZRLE, and gets typed text", async () => {
  const [port, folder, progress] = [await freePort(), temporaryFolder(), new Progress()];
  const args = [
    '-nodefaults',
    '-vga',
    'std',
    '-m',
    '32',
    '-display',
    'none',
    '-object',
    'secret,id=key,data=sesame',
    '-vnc',
    `127.0.0.1:${port - 5900},password-secret=key`,
    '-monitor',
    'vc',
  ];
  const qemu = execa('qemu-system-x86_64', args, { cwd: folder, reject: false });
  onTestFinished(() => qemu.kill() && qemu);
  const address = { host: '127.0.0.1', port, password: 'sesame' };
  const eventually = (value) => expect.poll(value, { timeout: 60_000, interval: 200 });
  await eventually(() => connectDesktop({ ...address, password: 'wrong' }, progress).catch(({ code }) => code)).toBe(
    'VNC_AUTH_FAILED',
  );

  const [raw, packed] = [
    await connectDesktop(address, progress),
    await connectDesktop(address, progress, { compress: true }),
  ];
  onTestFinished(() => Promise.all([raw.close(), packed.close()]));
  await eventually(() => raw.screen.size).toEqual({ width: 720, height: 400 });
  await eventually(async () =>
    Buffer.compare((await raw.screen.capture(progress)).data, (await packed.screen.capture(progress)).data),
  ).toBe(0);

  // The second console is QEMU's own monitor, which can write a file.
  const steps = [
    { see: 'Booting', timeout: '60s' },
    { press: 'ctrl+alt+2', see: 'monitor' },
    { type: 'screendump Typed_Here-1.ppm\n' },
  ];
  const run = await makeProject({ 'a.suite.yaml': { tests: [{ name: 'types', steps }] } }).run(
    '--vnc',
    `vnc://:sesame@127.0.0.1:${port}`,
  );
  expect(run.statuses, run.output).toEqual(['passed']);
  await eventually(() => existsSync(join(folder, 'Typed_Here-1.ppm'))).toBe(true);
});
