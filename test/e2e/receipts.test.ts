import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { listen } from '../support/rfb-server.ts';
import { startVncServer } from '../support/x-server.ts';

/** A pointer in this row tells the proxy to cut the connection once as many more bytes as its x have passed. */
const ROW = 7;
const ARMING = /\x05\x00(..)\x00\x07/s; // eslint-disable-line no-control-regex

async function cuttingProxy({ port, host }) {
  const proxy = { cuts: 0 };
  const armed = new Set();
  proxy.address = await listen((client) => {
    const upstream = connect({ port, host, noDelay: true }).on('error', () => undefined);
    let left = Infinity;
    upstream.pipe(client);
    client.on('close', () => upstream.end());
    client.on('data', (data) => {
      const found = ARMING.exec(data.toString('latin1'));
      const bytes = found && data.readUInt16BE(found.index + 2);
      if (found && !armed.has(bytes) && armed.add(bytes)) left = found.index + 6 + bytes;
      upstream.write(data.subarray(0, left));
      if ((left -= data.length) > 0) return;
      proxy.cuts++;
      client.destroy();
    });
  });
  return proxy;
}

/** By the X server's own events: the submits after each arming, and the keys that were still down at the next. */
function whatArrived(log) {
  const [submits, down, stuck] = [new Map(), new Set(), []];
  let current;
  for (const event of log.split('\n\n')) {
    const [, x] = new RegExp(`^MotionNotify.*root:\\((\\d+),${ROW}\\)`, 's').exec(event.trim()) ?? [];
    const [, kind, code, name] = /^Key(Press|Release).*keycode (\d+) \(keysym \w+, (\w+)\)/s.exec(event.trim()) ?? [];
    if (x) stuck.push(...down);
    current = x ? Number(x) : current;
    if (kind) down[kind === 'Press' ? 'add' : 'delete'](code);
    if (kind === 'Press' && name === 'Return') submits.set(current, (submits.get(current) ?? 0) + 1);
  }
  return { submits, stuck: [...stuck, ...down] };
}

async function cutAt(kind, offsets) {
  const server = await startVncServer(kind);
  let log = '';
  const app = server.run('stdbuf', '-oL', 'xev', '-geometry', '1024x768+0+0', '-event', 'keyboard', '-event', 'mouse');
  app.stdout.on('data', (data) => (log += data));
  const proxy = await cuttingProxy(server.address);
  const ready = { pixels: { region: [500, 500, 9, 9], color: '#ffffff', atLeast: 81 } };
  const tests = [...offsets, 1000].map((x) => ({
    name: `${x}`,
    steps: [ready, { hover: { at: [x, ROW] } }, { type: 'AbC\n' }],
  }));
  const url = `vnc://127.0.0.1:${proxy.address.port}`;
  const run = await makeProject({ 'a.suite.yaml': { tests } }).run('--vnc', url, '--retries', '2');
  await expect.poll(() => whatArrived(log).submits.get(1000), { timeout: 20_000 }).toBe(1);
  await expect.poll(() => whatArrived(log).stuck, { timeout: 20_000 }).toEqual([]);
  const { submits } = whatArrived(log);
  const outcomes = run.results.tests.map(({ name, status, attempts }) => ({
    status,
    attempts: attempts.length,
    submits: submits.get(Number(name)) ?? 0,
    receipts: attempts.flatMap(({ steps }) => steps.flatMap((step) => step.receipts)),
  }));
  return { cuts: proxy.cuts, outcomes };
}

test('cut at every byte of its batches, a submit never arrives twice, and no key stays down', async () => {
  const offsets = (first, step, length) => Array.from({ length }, (_, at) => first + at * step);
  const runs = await Promise.all([
    ...[0, 1, 2, 3, 4].map((first) => cutAt('TigerVNC', offsets(first, 5, 38))),
    // Unlike TigerVNC, it does not let go of a client's keys by itself.
    ...[0, 4].map((first) => cutAt('x11vnc', offsets(30 + first, 8, 18))),
  ]);
  expect(runs.reduce((sum, { cuts }) => sum + cuts, 0)).toBeGreaterThanOrEqual(200);
  const outcomes = runs.flatMap((run) => run.outcomes);
  for (const { status, attempts, submits, receipts } of outcomes) {
    const inDoubt = receipts.some((receipt) => /partially|uncertain/.test(receipt));
    expect({ status, attempts }).toEqual({ status: inDoubt ? 'uncertain' : 'passed', attempts: 1 });
    expect(inDoubt ? [0, 1] : [1]).toContain(submits);
  }
  expect(new Set(outcomes.flatMap(({ receipts }) => receipts)).size).toBe(4);
});
