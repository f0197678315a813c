// What the real Lume and macOS do that a first run would meet. The stand-in does the same.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { connectViewer } from '../../bench/lib/viewer.ts';
import { pointerEvent } from '../../src/desktop/rfb/client-messages.ts';
import { startApp } from '../support/app.ts';
import { startMcp } from '../support/mcp.ts';
import { makeProject } from '../support/project.ts';
import { standInLume } from '../support/stand-in-lume.ts';

const ON_MAC = ['--vm', 'macos'];
const EDITOR = { launch: 'TextEdit', see: 'Untitled' };
const suiteOf = (steps, settings) => ({ timeout: '30s', ...settings, tests: [{ name: 'one', steps }] });

test('a caret that blinks against a text, at the edge of a window, does not take it back', async () => {
  const steps = [
    { shell: 'echo Orders > note.txt' },
    { launch: { app: 'TextEdit', args: ['note.txt'] }, see: 'Orders', hold: '800ms' },
  ];
  const run = await makeProject({ 'a.suite.yaml': suiteOf(steps) }, standInLume().env).run(...ON_MAC);
  expect(run.statuses, run.output).toEqual(['passed']);
});

test('keys wait for a window that comes long after "open" has returned', async () => {
  const lume = standInLume({ windowAfterSeconds: 8 });
  const steps = [
    { launch: { app: 'TextEdit', args: ['note.txt'] } },
    { type: 'Kept' },
    { press: 'mod+s', file: { path: '~/note.txt', contains: 'Kept' } },
    { open: 'page.html' },
    { type: 'Arrived', see: 'Got Arrived' },
  ];
  const page = `<input autofocus oninput="out.textContent = 'Got ' + value"><h1 id="out">Waiting</h1>`;
  const run = await makeProject({ 'a.suite.yaml': suiteOf(steps), 'page.html': page }, lume.env).run(...ON_MAC);
  expect(run.statuses, run.output).toEqual(['passed']);
});

test.each([
  ['Ready for orders', 'passed'],
  ['Out of service', 'failed'],
])(
  'the old page, which "open" brings to the front first, does not pass for a new one that says %j',
  async (text, status) => {
    let visits = 0;
    const app = await startApp(() => `<h1>${visits++ === 0 ? 'Ready for orders' : text}</h1>`);
    const visit = { open: app.url, see: 'Ready for orders', timeout: '15s' };
    const suite = suiteOf([visit, EDITOR, visit, { shell: 'true' }], { hold: '0s' });
    const run = await makeProject({ 'a.suite.yaml': suite }, standInLume({ windowAfterSeconds: 4 }).env).run(...ON_MAC);
    expect([run.statuses, visits], run.output).toEqual([[status], 2]);
  },
);

test.each([
  ["the system's ssh, at an address that only Lume knows", { otherStorage: true }],
  ['"lume ssh", where that alone reaches the guest', { noRoute: true }],
])('large output and large files pass through %s', async (_, quirks) => {
  const lume = standInLume(quirks);
  const bytes = Uint8Array.from({ length: 200_000 }, (_, at) => (at * at) >> 3);
  const steps = [
    { shell: 'seq 100000; sleep 600 &' },
    { put: { from: 'data.bin', to: '~/copy.bin' }, file: '~/copy.bin' },
    { get: '~/copy.bin' },
    { shell: 'seq 100000; echo The reason; exit 7' },
  ];
  const project = makeProject({ 'a.suite.yaml': suiteOf(steps, { timeout: '60s' }), 'data.bin': bytes }, lume.env);
  const run = await project.run(...ON_MAC);
  expect(run.errors, run.output).toMatchObject([{ message: expect.stringMatching(/exited with 7.*The reason$/s) }]);
  const fetched = Object.entries(project.snapshot('deskhand-results')).find(([path]) => path.endsWith('copy.bin'));
  expect(fetched[1]).toBe(Buffer.from(bytes).toString('latin1'));
});

test('a test that looks at the window in front does not ask Lume, which may lose a live VM', async () => {
  const lume = standInLume();
  const steps = [EDITOR, { shell: 'touch ~/slow-lsof' }, { type: 'Still here', see: 'Still here' }];
  const suite = suiteOf(steps, { window: { apps: ['TextEdit'] } });
  const run = await makeProject({ 'a.suite.yaml': suite }, lume.env).run(...ON_MAC);
  expect(run.statuses, run.output).toEqual(['passed']);
  expect(lume.calls('ssh')).toEqual([]);
});

test('a Lume that cannot pull the default image is refused before anything is pulled', async () => {
  const lume = standInLume({ vms: [], version: '0.5.2' });
  const project = makeProject({}, lume.env);
  const refusal = { exitCode: 3, output: expect.stringMatching(/Lume 0\.5\.2.*0\.5\.3 or later/s) };
  expect(await project.cli('doctor', ...ON_MAC)).toMatchObject(refusal);
  expect(await project.cli('vm', 'setup', 'macos')).toMatchObject(refusal);
  expect(lume.calls('pull')).toEqual([]);
});

test('a base whose preparation failed is not used, and the next set-up finishes it', async () => {
  const lume = standInLume({ vms: [], setupAssistant: true });
  const desktop = 'provider: lume\nbase: deskhand-base\n';
  const project = makeProject(
    { 'a.suite.yaml': suiteOf([EDITOR]), 'vm/macos.yaml': `${desktop}bootTimeout: 5s` },
    lume.env,
  );
  const setUp = () => project.cli('vm', 'setup', 'macos', '--if-missing');
  expect((await setUp()).exitCode).toBe(3);
  lume.setQuirks({});
  project.write('vm/macos.yaml', desktop);
  expect((await project.run(...ON_MAC)).errors).toMatchObject([
    { message: expect.stringMatching(/not finished.*vm setup/) },
  ]);
  expect((await project.cli('doctor', ...ON_MAC)).output).toMatch(/disk: .*50(\.0)? GB.*fail +vm, base/s);

  expect((await setUp()).exitCode).toBe(0);
  expect(lume.guestCalls()).toContain('<pmset>');
  const boots = lume.calls('run').length;
  expect((await setUp()).exitCode).toBe(0);
  expect([lume.calls('pull').length, lume.calls('run').length]).toEqual([1, boots]);
  expect((await project.run(...ON_MAC)).statuses).toEqual(['passed']);
});

test('a display that leaves too few points is named, with the size to write', async () => {
  const lume = standInLume();
  const project = makeProject({ 'vm/macos.yaml': 'provider: lume\nbase: deskhand-base\ndisplay: 1920x1080' }, lume.env);
  expect((await project.cli('vm', 'setup', 'macos')).output).toMatch(/960x540 points.*display: 3840x2160/s);
});

test('in a browser that does not fill the screen, a tab and an address are no text of the page', async () => {
  const page = (
    then,
  ) => `<title>Quarterly orders and returns</title><div id="all"><h1>Orders</h1><p>Acme Limited</p><p>Globex Trading</p>
    <p style="margin:80px 0 20px">Questions go to the front desk</p><button onclick="${then}.remove()">Remove</button></div>`;
  const app = await startApp((path) => page(path === '/blank' ? "$('all')" : "document.querySelector('p')"));
  const steps = (path) => [
    { open: app.url + path, see: 'Acme Limited', timeout: '30s' },
    { activate: 'Safari' },
    { click: 'Remove', notSee: 'Acme Limited', timeout: '8s' },
  ];
  const lume = standInLume({ smallBrowser: true });
  const tests = ['/healthy', '/blank'].map((name) => ({ name, steps: steps(name) }));
  const run = await makeProject({ 'a.suite.yaml': { tests } }, lume.env).run(...ON_MAC);
  expect([run.statuses, run.errors[1]?.message], run.output).toEqual([
    ['passed', 'failed'],
    expect.stringContaining('The page is empty'),
  ]);
  expect(lume.guestCalls()).not.toContain('consent dialog');
});

test("a person's wheel scrolls, although the server drops it, and a kept desktop serves its own name alone", async () => {
  const lume = standInLume();
  const app = await startApp(
    `<h1>Long list</h1><div style="height:4000px"></div><script>onscroll = () => record('scrolled')</script>`,
  );
  const files = {
    'a.suite.yaml': suiteOf([{ open: app.url, see: 'Long list' }]),
    'vm/other.yaml': 'provider: lume\nbase: deskhand-base',
  };
  const project = makeProject(files, lume.env);
  onTestFinished(() => project.cli('vm', 'stop', 'macos'));
  await project.cli('vm', 'start', 'macos');
  expect((await project.run(...ON_MAC)).output).toContain('keeps as macos');
  const viewer = await connectViewer((await project.cli('vm', 'view', 'macos', '--url')).stdout);
  for (const mask of [0, 16, 0]) await viewer.desktop.connection.send(pointerEvent({ x: 600, y: 500 }, mask));
  await expect.poll(() => app.events, { timeout: 60_000 }).toContain('scrolled');
  await viewer.close();

  const other = await project.run('--vm', 'other');
  expect([other.statuses, lume.calls('run').length], other.output).toEqual([['passed'], 2]);
});

test('a command whose connection drops is not sent again by a retry, and each "get" keeps its own file', async () => {
  const lume = standInLume();
  const name = 're\u0301sume\u0301.txt';
  const fetching = (text) => [{ shell: `echo ${text} > ${name}` }, { get: `~/${name}` }];
  const tests = {
    // It ends the sshd that serves it.
    drops: [
      {
        shell:
          'echo once >> "$STAND_IN_LUME/sent"; p=$$; until grep -q sshd /proc/$p/comm; do p=$(ps -o ppid= -p $p | tr -d " "); done; kill -KILL $p; sleep 60',
        see: 'Never',
      },
    ],
    gets: [...fetching('first'), ...fetching('second'), { see: 'Never', timeout: '200ms' }],
  };
  const suite = { timeout: '30s', tests: Object.entries(tests).map(([title, steps]) => ({ name: title, steps })) };
  const project = makeProject({ 'a.suite.yaml': suite }, lume.env);
  const run = await project.run('--retries', '1', ...ON_MAC);
  expect(run.statuses, run.output).toEqual(['uncertain', 'failed']);
  expect(readFileSync(`${lume.env.STAND_IN_LUME}/sent`, 'utf8')).toBe('once\n');
  const fetched = Object.entries(project.snapshot('deskhand-results')).filter(([path]) => path.includes('/files/'));
  expect(Object.fromEntries(fetched.map(([path, text]) => [path.split('/').at(-1), text]))).toEqual({
    'résumé.txt': 'first\n',
    'résumé-2.txt': 'second\n',
    'résumé-3.txt': 'first\n',
    'résumé-4.txt': 'second\n',
  });
});

test('an MCP call that is cancelled during the boot leaves the VM booting for the next one', async () => {
  const lume = standInLume();
  const mcp = await startMcp(makeProject({}, lume.env), ...ON_MAC);
  const cancel = new AbortController();
  const first = mcp.client.callTool({ name: 'screen', arguments: {} }, undefined, { signal: cancel.signal });
  await expect.poll(() => lume.calls('run'), { timeout: 60_000 }).toHaveLength(1);
  cancel.abort();
  await expect(first).rejects.toThrow();
  expect((await mcp.call('screen')).isError).toBeFalsy();
  expect(lume.calls('run')).toHaveLength(1);
});
