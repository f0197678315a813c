import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ledger, startApp } from '../support/app.ts';
import { copyExamples, makeProject, suiteFor } from '../support/project.ts';
import { standInLume } from '../support/stand-in-lume.ts';

const ON_MAC = ['--vm', 'macos'];
const BASE = { name: 'deskhand-base', display: '1280x800' };
const EDITOR = { launch: 'TextEdit', see: 'Untitled', timeout: '30s' };
const editorSuite = (...names) => ({ tests: names.map((name) => ({ name, steps: [EDITOR] })) });
const findings = ({ stdout }) =>
  Object.fromEntries(JSON.parse(stdout).map(({ name, status, detail }) => [name, `${status}: ${detail}`]));

test("the examples pass on clean clones, through every quirk of Apple's server, and leave nothing behind", async () => {
  const lume = standInLume();
  const project = makeProject({}, lume.env);
  copyExamples(project);
  const run = await project.run(...ON_MAC);
  expect(run.statuses, run.output).toEqual(['skipped', 'passed', 'passed', 'skipped', 'passed']);
  expect(lume.breaches()).toEqual([]);
  expect(lume.names()).toEqual([BASE.name]);
  const passwords = lume.calls('run').map((call) => call.at(-1));
  expect(new Set(passwords).size).toBe(2);
  for (const password of passwords) expect(JSON.stringify([run.output, project.snapshot('.')])).not.toContain(password);
});

test('on a Retina screen, window, scrolling and guest commands with awkward values all work', async () => {
  const lume = standInLume({ hangsUpAtResize: true, vms: [{ ...BASE, display: '2048x1280' }] });
  const app = await startApp(
    ledger({
      extra: `<div style="height:700px"></div><button onclick="record('far'); this.textContent = 'Reached'">Far down</button>`,
    }),
  );
  const odd = `it's "$(touch pwned)"; &`;
  const steps = [
    { click: { text: 'Edit', row: 'Initech' }, see: 'Editing Initech' },
    { scroll: { until: 'Far down' } },
    { click: 'Far down', see: 'Reached' },
    { shell: 'printf %s ${odd} > value && test ! -e pwned && grep -qxF -- ${odd} value' },
    { launch: { app: 'TextEdit', args: ['${odd}'] }, see: 'Document', timeout: '1s' },
  ];
  const suite = suiteFor(
    `${app.url}/?a=1&b=2`,
    { retina: steps },
    { vars: { odd }, window: { apps: ['Safari'] }, timeout: '30s' },
  );
  const run = await makeProject({ 'a.suite.yaml': suite }, lume.env).run(...ON_MAC);
  expect(run.errors, run.output).toMatchObject([{ message: expect.stringContaining('TextEdit is in front') }]);
  expect(app.events).toEqual(['edit Initech', 'far']);
  expect(lume.guestCalls()).toContain(`open <-a> <TextEdit> <${odd}>`);
  expect(lume.breaches()).toEqual([]);
});

test('a Mac app gets its env, a value is read back through the clipboard, and the app quits or leaves a crash report', async () => {
  const lume = standInLume();
  const app = await startApp('<h1>Order</h1>Town<input oninput="record(value)">');
  const report =
    '{"app_name":"TextEdit"}\n{"exception" : {"signal":"SIGSEGV"}, "termination" : {"indicator":"Segmentation fault: 11"}}';
  const folder = 'Library/Logs/DiagnosticReports';
  const tests = {
    healthy: [
      { fill: { target: 'Town', text: '東京' } },
      { ...EDITOR, launch: { app: 'TextEdit', env: { MARK: 'a b' } } },
      { shell: "tr '\\0' '\\n' </proc/$(xdotool getactivewindow getwindowpid)/environ | grep -qx 'MARK=a b'" },
      { quit: 'TextEdit' },
      { shell: '! wmctrl -l | grep Mousepad' },
    ],
    crashes: [EDITOR, { shell: `mkdir -p ${folder} && printf %s \${report} >${folder}/TextEdit-1.ips` }],
  };
  const suite = suiteFor(app.url, tests, { vars: { report }, timeout: '30s' });
  const run = await makeProject({ 'a.suite.yaml': suite }, lume.env).run(...ON_MAC);
  expect(
    run.errors.map((error) => error?.message),
    run.output,
  ).toEqual([undefined, expect.stringMatching(/^TextEdit has crashed, with SIGSEGV \(Segmentation fault: 11\)/)]);
  expect(app.events).toEqual(['東京']);
  expect(lume.breaches()).toEqual([]);
});

test('vm setup pulls the base with progress and prepares it; doctor names what is wrong before, and proves the guest after', async () => {
  const lume = standInLume({ vms: [] });
  const project = makeProject({}, lume.env);
  expect(await project.cli('doctor', ...ON_MAC)).toMatchObject({
    exitCode: 3,
    output: expect.stringMatching(/fail +vm, base: There is no base VM named deskhand-base. Run: deskhand vm setup/),
  });

  const setup = await project.cli('vm', 'setup', 'macos');
  expect(setup, setup.output).toMatchObject({
    exitCode: 0,
    output: expect.stringMatching(/Downloading 60%.*refused "no screen lock".*every network interface/s),
  });
  expect(lume.calls('pull')).toEqual([['pull', 'macos-tahoe-cua:26.5.2', BASE.name]]);
  expect(lume.guestCalls()).toMatch(/<pmset> <-a> <sleep> <0>.*notificationcenterui.*keylayout.US.*<shutdown>/s);

  const doctor = await project.cli('doctor', '--desktop', '--json', ...ON_MAC);
  expect(doctor.exitCode, doctor.output).toBe(0);
  expect(findings(doctor)).toMatchObject({
    screen: expect.stringMatching(/^ok: 1280x800 at 1x/),
    ...Object.fromEntries(
      [
        'large output',
        'window in front',
        'click accuracy',
        'typing ASCII',
        'typing accents',
        'chords',
        'scrolling',
      ].map((name) => [name, expect.stringMatching(/^ok/)]),
    ),
    addresses: expect.stringMatching(/^warn: .* for 86400 s/),
    'scrolling by the wheel': 'note: does nothing',
    'scrolling by the guest': expect.stringMatching(/px for 3 notches/),
    'scrolling by the scroll bar': expect.stringMatching(/px for 3 notches/),
    'Home, End and Page keys': 'warn: The server drops End, Home, PageDown, PageUp.',
    'frame freshness': expect.stringMatching(/^(ok|warn)/),
  });
  expect(lume.breaches()).toEqual([]);
  expect(lume.names()).toEqual([BASE.name]);
});

test('doctor --risky reports what crashes the server, each on a clone of its own', async () => {
  const lume = standInLume({ wheelWorks: true });
  const doctor = await makeProject({}, lume.env).cli(
    'doctor',
    '--desktop',
    '--risky',
    '--idle',
    '1',
    '--json',
    ...ON_MAC,
  );
  expect(findings(doctor), doctor.output).toMatchObject({
    'scrolling by the wheel': expect.stringMatching(/px for 3 notches/),
    'RFB clipboard': 'note: It does not reach the guest.',
    SetPixelFormat: 'note: The VM lived, but the connection closed.',
    'connecting again after 1 s': expect.stringMatching(/^note: The VM (died|lived, but)/),
    'lume stop': 'note: It exited with 130, and "lume run" went on running.',
  });
  expect(lume.breaches()).toEqual(['SetPixelFormat', 'a second connection']);
  expect(lume.names()).toEqual([BASE.name]);
});

test('a kept VM has one connection, however many commands and viewers use it', async () => {
  const lume = standInLume();
  const suite = (steps) => ({ tests: [{ name: 'one', steps }] });
  const project = makeProject({ 'a.suite.yaml': suite([EDITOR, { type: 'Left Here', see: 'Left Here' }]) }, lume.env);
  onTestFinished(() => project.cli('vm', 'stop', 'macos'));
  expect((await project.cli('vm', 'start', 'macos')).output).toContain('every network interface');
  expect((await project.run(...ON_MAC)).statuses).toEqual(['passed']);
  const { stdout: url } = await project.cli('vm', 'view', 'macos', '--url');
  expect((await project.cli('screenshot', '--vnc', url)).exitCode).toBe(0);
  expect((await project.cli('locate', 'screenshot.png', 'Left Here')).output).toMatch(/\(\d+, \d+\)/);
  expect((await project.cli('screenshot', '--vnc', url.replace(/:\w+@/, ':wrong@'))).exitCode).toBe(3);
  expect((await project.cli('vm', 'list')).output).toMatch(
    /macos +lume +kept by process.*deskhand-run-\w+ +running +clone in use/s,
  );

  project.write(
    'a.suite.yaml',
    suite([{ shell: 'touch "$STAND_IN_LUME/busy"; sleep 600', timeout: '10m', see: 'Never' }]),
  );
  const first = project.start('run', '.', '--out', 'first', ...ON_MAC);
  await expect.poll(() => existsSync(join(lume.env.STAND_IN_LUME, 'busy')), { timeout: 60_000 }).toBe(true);
  expect((await project.run(...ON_MAC)).errors[0].message).toContain('Another command is using');
  first.kill('SIGINT');
  await first;
  expect(lume.calls('run')).toHaveLength(1);

  await project.cli('vm', 'reset', 'macos');
  await project.cli('screenshot', ...ON_MAC);
  expect((await project.cli('locate', 'screenshot.png', 'Left Here')).output).toContain('No such text');
  await project.cli('vm', 'stop', 'macos');
  expect(lume.names()).toEqual([BASE.name]);
  expect(lume.breaches()).toEqual([]);
});

test.each(['stopped', 'running'])(
  'the next run clears the %s clone of a killed one, and no VM that merely looks like one',
  async (state) => {
    const lume = standInLume({ vms: [BASE, { name: 'deskhand-run-0123456789' }] });
    const project = makeProject(
      { 'a.suite.yaml': { tests: [{ name: 'hangs', steps: [{ ...EDITOR, see: 'Never', timeout: '10m' }] }] } },
      lume.env,
    );
    const doomed = project.start('run', '.', ...ON_MAC);
    await expect.poll(lume.guestCalls, { timeout: 100_000 }).toContain('TextEdit');
    // The run's watchdog stops the VM, unless it is killed first.
    const watchdog = await execa('pgrep', ['-P', `${doomed.pid}`, '-f', 'newline=']);
    if (state === 'running') process.kill(Number(watchdog.stdout), 'SIGKILL');
    doomed.kill('SIGKILL');
    await doomed;
    await expect
      .poll(async () => (await project.cli('vm', 'list')).output, { timeout: 100_000 })
      .toMatch(new RegExp(`${state} +left by a killed run`));
    project.write('a.suite.yaml', editorSuite('one'));
    expect((await project.run(...ON_MAC)).statuses).toEqual(['passed']);
    expect(lume.names()).toEqual([BASE.name, 'deskhand-run-0123456789']);
  },
);

test('workers never outnumber the guest slots, and a VM that dies costs its test alone', async () => {
  const lume = standInLume({ vms: [BASE, { name: 'mine', foreign: true }] });
  const { tests } = editorSuite('dies', 'lives');
  tests[0].steps = [{ ...EDITOR, see: 'Never', timeout: '10m' }];
  const project = makeProject({ 'a.suite.yaml': { tests } }, lume.env);
  const running = project.run('--workers', '2', ...ON_MAC);
  await expect.poll(lume.guestCalls, { timeout: 100_000 }).toContain('TextEdit');
  process.kill(lume.vms().find(({ pid }) => pid).pid, 'SIGINT');
  const run = await running;
  expect(run, run.output).toMatchObject({
    exitCode: 3,
    statuses: ['error', 'passed'],
    output: expect.stringContaining('Using 1 of 2 workers'),
  });
  expect(project.read('deskhand-results/junit.xml')).toContain('failures="0" errors="1"');
  expect(lume.names()).toEqual([BASE.name, 'mine']);
});

test.each([
  ['a third guest', { vms: [BASE, { name: 'a', foreign: true }, { name: 'b', foreign: true }] }, /two guests at most/],
  ['a base that is running', { vms: [{ ...BASE, foreign: true }] }, /Run: lume stop deskhand-base/],
  ['a guest that stays in Setup Assistant', { setupAssistant: true }, /no usable desktop/],
])('%s ends in a remedy, with no clone left', async (_, quirks, remedy) => {
  const lume = standInLume(quirks);
  const before = lume.names();
  const run = await makeProject(
    { 'a.suite.yaml': editorSuite('one'), 'vm/macos.yaml': 'provider: lume\nbase: deskhand-base\nbootTimeout: 12s' },
    lume.env,
  ).run(...ON_MAC);
  expect(run, run.output).toMatchObject({ exitCode: 3, errors: [{ message: expect.stringMatching(remedy) }] });
  expect(lume.names()).toEqual(before);
});

test('files reach a macOS guest and come back whole, and vm save keeps the old base beside the new', async () => {
  const lume = standInLume();
  const [name, bytes] = [`it's "é" $(x).bin`, Uint8Array.from({ length: 70_000 }, (_, at) => at)];
  const steps = [{ put: { from: 'data.bin', to: '~/in/${name}' }, file: '~/in/*.bin' }, { get: '~/in/${name}' }];
  const project = makeProject(
    { 'data.bin': bytes, 'a.suite.yaml': { vars: { name }, timeout: '30s', tests: [{ name: 'files', steps }] } },
    lume.env,
  );
  await project.cli('vm', 'start', 'macos');
  const run = await project.run(...ON_MAC);
  const saved = await project.cli('vm', 'save', 'macos');
  expect([run.exitCode, saved.exitCode], run.output + saved.output).toEqual([0, 0]);
  const fetched = Object.entries(project.snapshot('deskhand-results')).find(([path]) => path.endsWith(name));
  expect(fetched[1]).toBe(Buffer.from(bytes).toString('latin1'));
  expect(lume.names().sort()).toEqual([BASE.name, expect.stringMatching(/^deskhand-base-\d/)]);
});
