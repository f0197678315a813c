import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { Comparer } from '../../src/baseline/compare.ts';
import { countPixelsNear } from '../../src/image/frame.ts';
import { makeProject } from '../support/project.ts';
import { listen } from '../support/rfb-server.ts';
import { startVncServer } from '../support/x-server.ts';

const progress = new Progress();
const eventually = (value) => expect.poll(value, { timeout: 60_000 });

async function connected(address, options) {
  const desktop = await connectDesktop(address, progress, options);
  onTestFinished(() => desktop.close());
  return desktop;
}

/** Makes a server seem to offer no more than `version`. What follows is the server's own handling of it. */
function offering(version, { host, port }) {
  return listen((client) => {
    const server = connect(port, host).on('error', () => client.destroy());
    server.once('data', () => {
      client.write(`RFB 003.00${version}\n`);
      server.pipe(client).pipe(server);
    });
  });
}

describe.each(['TigerVNC', 'x11vnc'])('against %s', (kind) => {
  test.each([undefined, 'sesame'])(
    'RFB 3.3, 3.7 and 3.8 keep the picture current, with the password %s',
    async (password) => {
      const server = await startVncServer(kind, password);
      for (const version of [3, 7, 8]) {
        const address = await offering(version, server.address);
        const { screen } = await connected({ ...address, password });
        await server.tool('xsetroot', '-solid', `#${version}02010`);
        await eventually(async () =>
          countPixelsNear(
            await screen.capture(progress),
            { x: 100, y: 100, width: 10, height: 10 },
            0x102000 + 16 * version,
            0,
          ),
        ).toBe(100);
        if (password)
          await expect(connectDesktop({ ...address, password: 'wrong' }, progress)).rejects.toMatchObject({
            code: 'VNC_AUTH_FAILED',
          });
      }
    },
  );

  test('ZRLE gives the same picture as raw pixels, update after update', async () => {
    const server = await startVncServer(kind);
    const [raw, packed] = [await connected(server.address), await connected(server.address, { compress: true })];
    const agree = async () =>
      Buffer.compare((await raw.screen.capture(progress)).data, (await packed.screen.capture(progress)).data);
    for (const app of [['xterm', '-e', 'ls --color /; cat'], ['mousepad']]) {
      const before = (await raw.screen.settle(progress)).frame;
      server.run(...app);
      await eventually(() => raw.screen.last !== before).toBe(true);
      await raw.screen.settle(progress, 500);
      await eventually(agree).toBe(0);
    }
  });

  test('a suite types into an editor through --vnc, and the saved file is exact', async () => {
    const server = await startVncServer(kind, 'sesame');
    const text = `${String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index))} Crème à Zürich, señor`;
    server.run('openbox');
    await eventually(() => server.tool('wmctrl', '-m').then(Boolean, () => false)).toBe(true);
    server.run('mousepad', 'note.txt');
    const steps = [
      { see: 'Document', timeout: '60s' },
      { type: '${text}\n', still: 'Mousepad' },
      { press: 'mod+s' },
      { still: 'Document' },
    ];
    const run = await makeProject({ 'a.suite.yaml': { vars: { text }, tests: [{ name: 'types', steps }] } }).run(
      '--vnc',
      server.url,
    );
    expect(run.statuses, run.output).toEqual(['passed']);
    await eventually(() => readFileSync(join(server.folder, 'note.txt'), 'utf8')).toBe(`${text}\n`);
  });
});

test('after a window has moved and the screen has been resized, the picture equals that of a new connection', async () => {
  const server = await startVncServer('TigerVNC');
  const { screen } = await connected(server.address);
  server.run('xterm', '-e', 'seq 20; cat');
  const { stdout: window } = await server.tool('xdotool', 'search', '--sync', '--onlyvisible', '--class', 'xterm');
  await screen.settle(progress, 500);
  await server.tool('xdotool', 'windowmove', '--sync', window, '137', '91');
  const other = await connected(server.address);
  const agree = async () =>
    Buffer.compare((await screen.capture(progress)).data, (await other.screen.capture(progress)).data);
  await eventually(agree).toBe(0);
  await server.tool('xrandr', '-s', '800x600');
  await eventually(() => screen.size).toEqual({ width: 800, height: 600 });
  await eventually(agree).toBe(0);
  server.stop();
  await eventually(() => screen.capture(progress).catch((error) => error.code)).toBe('VNC_CLOSED');
});

test('input that is cut off makes the test uncertain, and is not retried', async () => {
  const server = await startVncServer('TigerVNC');
  let keys = 0;
  const { port } = await listen((client) => {
    const upstream = connect(server.address.port, server.address.host).on('error', () => undefined);
    upstream.pipe(client).pipe(upstream);
    client.on('data', (data) => data.includes(Buffer.of(4, 1, 0, 0, 0, 0, 0, 0x7a)) && ++keys && client.destroy());
  });
  const run = await makeProject({
    'a.suite.yaml': { tests: [{ name: 'cut', steps: [{ type: 'abz\n', see: 'Sent' }] }] },
  }).run('--vnc', `vnc://127.0.0.1:${port}`, '--retries', '2');
  expect(run, run.output).toMatchObject({ exitCode: 1, statuses: ['uncertain'] });
  expect(keys).toBe(1);
});

test.each(['#ffffff', '#202020', '#0b62d6'])(
  'a pointer that the server draws on %s does not spoil a baseline',
  async (colour) => {
    const server = await startVncServer('TigerVNC');
    await server.tool('xsetroot', '-solid', colour, '-xcf', '/usr/share/icons/Adwaita/cursors/left_ptr', '24');
    const { screen } = await connected(server.address);
    const { frame } = await screen.settle(progress, 1200);
    // TigerVNC draws a pointer that someone else has moved.
    await server.tool('xdotool', 'mousemove', '400', '300');
    await eventually(() => screen.last !== frame).toBe(true);
    const drawn = await screen.settle(progress);
    expect(await new Comparer([{ frame, run: '1', evidence: [], animations: [] }]).compare(drawn)).toMatchObject({
      kind: 'match',
    });
  },
);
