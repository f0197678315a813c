// Frames, reading and start-up, each beside what people would use instead.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { execa } from 'execa';
import rfb from 'rfb2';
import { createWorker } from 'tesseract.js';
import { Progress } from '../src/core/progress.ts';
import { connectDesktop } from '../src/desktop/desktop.ts';
import { encodePng } from '../src/image/image-file.ts';
import { locate } from '../src/scene/targets/locate.ts';
import { XDisplay } from '../src/vm/local/display.ts';
import { LocalGuest } from '../src/vm/local/guest.ts';
import { createReader } from '../src/reader/readers.ts';
import { boxesOf, capture, launchBrowser, openPage } from './lib/browser.ts';
import { describeApp, renderApp } from './lib/pages.ts';
import { installPeers, PEERS } from './lib/peers.ts';
import { benchProject, timed } from './lib/project.ts';
import { median, Ratios, viewOf } from './lib/tally.ts';

const SCREEN = { width: 1920, height: 1080 };
const progress = new Progress();

async function medianOf(times, measure) {
  const all = [];
  for (let round = 0; round < times; round++) all.push(await measure(round));
  return median(all);
}

export async function run() {
  await installPeers();
  const ratios = new Ratios();
  for (const part of [freshFrame, rawFrame, reading, startUp]) await part(ratios);
  ratios.print();
}

/** From the key going out until we hold a frame that shows its letter. */
async function freshFrame(ratios) {
  const session = await XDisplay.start(SCREEN, progress);
  const desktop = await connectDesktop(session.address, progress, { kind: 'x' });
  try {
    await new LocalGuest(session).launch('mousepad', [], progress);
    const ours = await medianOf(21, async () => {
      const { frame } = await desktop.screen.settle(progress, 300);
      return timed(async () => {
        await desktop.input.perform([{ kind: 'type', text: 'w' }], progress);
        if ((await desktop.screen.capture(progress)) === frame) throw new Error('The frame is not fresh.');
      });
    });
    const { port, password } = session.address;
    const args = ['-s', `127.0.0.1::${port}`, '-p', password, 'capture', join(session.folder, 'frame.png')];
    const theirs = await medianOf(7, () => timed(() => execa(join(PEERS, 'python/bin/vncdo'), args)));
    ratios.add('A fresh frame after an action', ours, 'vncdotool', theirs, 1 / 20);
  } finally {
    await desktop.close();
    await session.stop();
  }
}

/** In a thread of its own, so that it does not share the client's time. It answers each request for a whole screen with new pixels. */
const RAW_SERVER = `const { parentPort, workerData: { width, height } } = require('node:worker_threads');
const size = [width >> 8, width & 255, height >> 8, height & 255];
const frames = [40, 90].map((shade) => Buffer.concat([Buffer.of(0, 0, 0, 1, 0, 0, 0, 0, ...size, 0, 0, 0, 0), Buffer.alloc(4 * width * height, shade)]));
const greeting = ['RFB 003.008\\n', Buffer.of(1, 1), Buffer.alloc(4), Buffer.of(...size, 32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 16, 8, 0, 0, 0, 0, 0, 0, 0, 1, 120)];
const server = require('node:net').createServer({ noDelay: true }, (socket) => {
  let [stage, sent] = [0, 0];
  socket.write(greeting[stage++]);
  socket.on('error', () => undefined).on('data', (data) => {
    if (stage < greeting.length) socket.write(greeting[stage++]);
    else if (data.includes(Buffer.of(3, 0, 0, 0, 0, 0, ...size))) socket.write(frames[sent++ % 2]);
  });
}).listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

async function rawFrame(ratios) {
  const server = new Worker(RAW_SERVER, { eval: true, workerData: SCREEN, execArgv: [] });
  const [port] = await once(server, 'message');
  const request = Buffer.of(
    3,
    0,
    0,
    0,
    0,
    0,
    ...[SCREEN.width, SCREEN.height].flatMap((side) => [side >> 8, side & 255]),
  );

  const bare = connect({ port, host: '127.0.0.1', noDelay: true });
  for (const reply of ['RFB 003.008\n', '\x01', '\x01', '']) await once(bare, 'data').then(() => bare.write(reply));
  const readAll = () =>
    new Promise((resolve) => {
      let left = 16 + 4 * SCREEN.width * SCREEN.height;
      bare.removeAllListeners('data').on('data', ({ length }) => (left -= length) === 0 && resolve());
      bare.write(request);
    });
  const desktop = await connectDesktop({ host: '127.0.0.1', port }, progress, { compress: false });
  const readFrame = async () => {
    const changed = desktop.screen.changesFrom(desktop.screen.last, 5000, progress);
    await desktop.connection.send(request);
    await changed;
    return desktop.screen.last;
  };
  // In turns, because both depend on what state the allocator is in.
  const pairs = [];
  for (let round = 0; round < 101; round++) pairs.push([await timed(readAll), await timed(readFrame)]);
  const [socketMs, ours] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  bare.destroy();
  await desktop.close();

  const client = rfb.createConnection({ host: '127.0.0.1', port });
  await once(client, 'rect');
  const theirs = await medianOf(15, () =>
    timed(() => (client.requestUpdate(false, 0, 0, SCREEN.width, SCREEN.height), once(client, 'rect'))),
  );
  client.end();
  await server.terminate();
  ratios.add('A full raw 1080p frame', ours, 'a bare socket read', socketMs, 1.5);
  ratios.add('A full raw 1080p frame', ours, "rfb2's client", theirs, 1 / 5);
}

/** Each screen gets a new reader that has loaded its engine, and has never seen one of its lines. */
async function reading(ratios) {
  const data = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng/package.json'));
  const tesseract = await createWorker('eng', 1, { langPath: join(data, '4.0.0_best_int'), cacheMethod: 'none' });
  await tesseract.setParameters({ debug_file: '/dev/null' });
  const browser = await launchBrowser();
  const page = await openPage(browser);
  await page.setContent(renderApp(describeApp(1400)));
  const [warmUp, times] = [await capture(page), { first: [], again: [], theirs: [] }];
  for (let seed = 1401; seed <= 1409; seed++) {
    await page.setContent(renderApp({ ...describeApp(seed), banner: 'Saving the draft' }));
    const [frame, labels] = [await capture(page), await boxesOf(page, 'nav .label')];
    await page.setContent(renderApp({ ...describeApp(seed), banner: 'Draft was stored' }));
    const [changed, png, reader] = [await capture(page), await encodePng(frame), createReader()];
    await locate(viewOf(warmUp, reader), { text: 'Nowhere' });
    const find = (on, text) =>
      timed(async () => {
        if ((await locate(viewOf(on, reader), { text })).kind === 'missing')
          throw new Error(`"${text}" was not found.`);
      });
    times.first.push(await find(frame, labels[seed % labels.length].text));
    times.again.push(await find(changed, 'Draft was stored'));
    times.theirs.push(await timed(() => tesseract.recognize(png)));
    await reader.close();
  }
  await Promise.all([browser.close(), tesseract.terminate()]);
  ratios.add('A text on a new screen', median(times.first), 'tesseract.js, whole screen', median(times.theirs), 1);
  ratios.add('A text after a small change', median(times.again), 'our first read', median(times.first), 1 / 10);
}

async function startUp(ratios) {
  const project = benchProject();
  await project.cli('init');
  const node = await medianOf(21, () => timed(() => execa(process.execPath, ['-e', '0'])));
  for (const command of ['--help', 'check'])
    ratios.add(
      `deskhand ${command}`,
      await medianOf(21, () => timed(() => project.cli(command))),
      'node -e 0',
      node,
      5,
    );
}
