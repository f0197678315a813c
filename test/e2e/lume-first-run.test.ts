// What the real Lume and macOS do that a first run would meet. The stand-in does the same.
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { makeProject } from '../support/project.ts';
import { standInLume } from '../support/stand-in-lume.ts';

const ON_MAC = ['--vm', 'macos'];
const EDITOR = { launch: 'TextEdit', see: 'Untitled' };
const suiteOf = (steps, settings) => ({ timeout: '30s', ...settings, tests: [{ name: 'one', steps }] });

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
  ["the system's ssh", {}],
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

test('a guest with no address is put down to the leases as well as to the permission', async () => {
  const lume = standInLume({ outOfLeases: true });
  const desktop = 'provider: lume\nbase: deskhand-base\nbootTimeout: 15s';
  const run = await makeProject({ 'a.suite.yaml': suiteOf([EDITOR]), 'vm/macos.yaml': desktop }, lume.env).run(
    ...ON_MAC,
  );
  expect(run.errors[0].message).toMatch(/DHCPLeaseTimeSecs -int 600.*Local Network/s);
});

test('a Lume that outlives its guest is refused before anything is pulled', async () => {
  const lume = standInLume({ vms: [], version: '0.4.0' });
  const project = makeProject({}, lume.env);
  const refusal = { exitCode: 3, output: expect.stringMatching(/Lume 0\.4\.0.*0\.5\.0 or later/s) };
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
