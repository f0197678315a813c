import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { quoteForShell } from '../../src/core/shell.ts';
import { parseSshAddress } from '../../src/language/desktop-config.ts';
import { LinuxGuest } from '../../src/vm/guest/linux.ts';
import { GuestShell } from '../../src/vm/guest/shell.ts';
import { SshTransport } from '../../src/vm/guest/ssh.ts';
import { freePort } from '../../src/vm/host.ts';
import { ledger, startApp } from '../support/app.ts';
import { anyText } from '../support/arbitraries.ts';
import { makeProject, temporaryFolder } from '../support/project.ts';
import { sshUser, startMachine, startShell } from '../support/ssh-machine.ts';
import { makeKey } from '../support/sshd.mjs';

const ON_BOX = ['--vm', 'box'];
const projectOn = (desktop, tests, user, more) =>
  makeProject(
    { 'vm/box.yaml': { provider: 'vnc', ...desktop }, 'a.suite.yaml': { timeout: '30s', ...more, tests } },
    user.env,
  );

async function shellOnLoopback() {
  const [user, home] = [sshUser(), temporaryFolder()];
  const sshd = await startShell({ HOME: home, DISPLAY: ':999' });
  user.addKey(sshd.key);
  user.addHost(sshd.knownHost);
  const transport = new SshTransport(parseSshAddress(sshd.ssh), user.env);
  onTestFinished(() => transport.close());
  return { home, sshd, shell: new GuestShell(transport) };
}

test('with "ssh", a VNC desktop opens pages, launches apps and moves files, all over one connection', async () => {
  const user = sshUser();
  const [machine, app] = [await startMachine(user), await startApp(ledger())];
  const odd = `it's "$(touch pwned)" \\ ! &.txt`;
  const steps = [
    { open: `${app.url}/?a=1&b=2` },
    { click: { text: 'Edit', row: 'Initech' }, see: 'Editing Initech' },
    { put: { from: 'a.suite.yaml', to: '~/${odd}' } },
    { launch: { app: 'mousepad', args: ['${odd}'] } },
    { press: 'mod+a' },
    { type: 'Typed from afar' },
    { press: 'mod+s', file: { path: '~/*.txt', contains: 'Typed from afar' } },
    { get: '~/${odd}' },
    { shell: 'wmctrl -l | grep -qF -- ${odd}' },
    { activate: 'chromium', still: 'Editing Initech' },
  ];
  const tests = [
    { name: 'healthy', steps },
    {
      name: 'a launcher that exits long before its window comes',
      steps: [
        { launch: { app: 'sh', args: ['-c', '(sleep 6; mousepad --disable-server late.txt) &'] } },
        { type: 'Late' },
        { press: 'mod+s', file: { path: '~/late.txt', contains: 'Late' } },
      ],
    },
    { name: 'no such app', steps: [{ launch: 'no-such-app', see: 'Never' }] },
  ];
  const project = projectOn(machine.host, tests, user, { vars: { odd }, window: { apps: ['chromium', 'mousepad'] } });
  const run = await project.run(...ON_BOX);
  expect(run.statuses, run.output).toEqual(['passed', 'passed', 'failed']);
  expect(run.errors[2].message).toMatch(/no-such-app exited with 127.*not found/s);
  expect(app.events).toEqual(['edit Initech']);
  expect(readFileSync(join(machine.home, odd), 'utf8')).toBe('Typed from afar');
  expect(existsSync(join(machine.home, 'pwned'))).toBe(false);
  expect(machine.logins()).toBe(1);

  const doctor = await project.cli('doctor', '--desktop', ...ON_BOX);
  expect(doctor, doctor.output).toMatchObject({
    exitCode: 0,
    output: expect.stringMatching(/ok +ssh, large output.*ok +desktop, window in front/s),
  });
  expect(doctor.output).not.toContain('secret');
});

test('each worker has one of the hosts, screen and shell alike', async () => {
  const [user, met] = [sshUser(), join(temporaryFolder(), 'met')];
  const machines = [await startMachine(user), await startMachine(user)];
  // Each test goes on only once the other has begun.
  const meet = { shell: `echo >> ${met}; until [ $(wc -l < ${met}) -ge 2 ]; do sleep 0.1; done`, timeout: '60s' };
  const tests = ['Alpha', 'Omega', 'Third'].map((name) => ({
    name,
    steps: [
      meet,
      { launch: `mousepad --disable-server ${name}.txt` },
      { type: name },
      { press: 'mod+s', file: { path: `~/${name}.txt`, contains: name } },
    ],
  }));
  const run = await projectOn({ hosts: machines.map(({ host }) => host) }, tests, user).run(
    '--workers',
    '3',
    ...ON_BOX,
  );
  expect(run.statuses, run.output).toEqual(['passed', 'passed', 'passed']);
  expect(run.output).toContain('Using 2 of 3 workers');
  const saved = machines.map(({ home }) => ['Alpha', 'Omega'].filter((name) => existsSync(join(home, `${name}.txt`))));
  expect(saved.sort()).toEqual([['Alpha'], ['Omega']]);
});

test.each([
  [
    'a key that is refused',
    /refused your keys.*ssh-copy-id -p \d+/,
    { key: (user) => makeKey(join(user.folder, 'other')) },
  ],
  [
    'a key with a passphrase',
    /ssh-add/,
    { key: (_, { key }) => execa('ssh-keygen', ['-p', '-P', '', '-N', 'passphrase', '-f', key]).then(() => key) },
  ],
  ['an unknown host key', /host key is not known.*run: ssh -p \d+/, { knownHost: () => '' }],
  [
    'a host key that has changed',
    /host key has changed/,
    {
      knownHost: (user, { port }) => `[127.0.0.1]:${port} ${readFileSync(`${makeKey(join(user.folder, 'old'))}.pub`)}`,
    },
  ],
  ['no sshd', /Start sshd there/, { isDown: true }],
])('%s ends in a remedy, and nothing asks', async (_, remedy, { key, knownHost, isDown }) => {
  const user = sshUser();
  const sshd = await startShell({ HOME: temporaryFolder() });
  user.addKey((await key?.(user, sshd)) ?? sshd.key);
  user.addHost(knownHost?.(user, sshd) ?? sshd.knownHost);
  const ssh = isDown ? `127.0.0.1:${await freePort()}` : sshd.ssh;
  const asked = join(user.folder, 'asked');
  const project = makeProject({ askpass: `#!/bin/sh\ntouch ${asked}\n` });
  await execa('chmod', ['+x', join(project.folder, 'askpass')]);
  Object.assign(user.env, { SSH_ASKPASS: join(project.folder, 'askpass'), SSH_ASKPASS_REQUIRE: 'force' });
  const tests = [{ name: 'one', steps: [{ shell: 'true', see: 'Never' }] }];
  const run = await projectOn({ url: `vnc://127.0.0.1:${await freePort()}`, ssh }, tests, user).run(...ON_BOX);
  expect(run, run.output).toMatchObject({ exitCode: 3, errors: [{ message: expect.stringMatching(remedy) }] });
  expect([existsSync(asked), sshd.logins()]).toEqual([false, 0]);
});

test('a connection that drops is an error, its command is not sent again, and the next one connects anew', async () => {
  const { home, sshd, shell } = await shellOnLoopback();
  const dropping = shell.run('echo once >> count; sleep 600', new Progress());
  await expect.poll(() => existsSync(join(home, 'count')), { timeout: 60_000 }).toBe(true);
  const connection = await execa('pgrep', ['-P', `${sshd.server.pid}`]);
  const sessions = await execa('pgrep', ['-P', connection.stdout, '^sshd'], { reject: false, lines: true });
  for (const pid of [...sessions.stdout, connection.stdout]) process.kill(Number(pid), 'SIGKILL');
  await expect(dropping).rejects.toMatchObject({
    fault: 'infrastructure',
    message: expect.stringContaining('dropped'),
  });
  expect(String(await shell.run('cat count', new Progress()))).toBe('once\n');
  expect(sshd.logins()).toBe(2);
});

test('a command that is given up ends in the guest, one that exits with 255 has only failed, and a background job lives on', async () => {
  const { home, shell } = await shellOnLoopback();
  const isRunning = (name) => {
    const path = `/proc/${readFileSync(join(home, name), 'utf8').trim()}/cmdline`;
    return existsSync(path) && readFileSync(path).length > 0;
  };
  await shell.run('sleep 600 & echo $! > job', new Progress());
  onTestFinished(() => void process.kill(job));
  const job = Number(readFileSync(join(home, 'job')));
  const stop = new AbortController();
  const slow = shell.run('sleep 600 & echo $! > slow.new; mv slow.new slow; wait', new Progress(stop.signal));
  await expect.poll(() => existsSync(join(home, 'slow')), { timeout: 60_000 }).toBe(true);
  stop.abort(new Error('Given up.'));
  await expect(slow).rejects.toThrow('Given up.');
  await expect.poll(() => isRunning('slow'), { timeout: 60_000 }).toBe(false);
  await expect(shell.run('echo No; exit 255', new Progress())).rejects.toMatchObject({ code: 'COMMAND_FAILED' });
  expect(isRunning('job')).toBe(true);
});

test('any text stays text, as a value in a command and as the name of a file', async () => {
  const { shell } = await shellOnLoopback();
  const [guest, progress] = [new LinuxGuest(shell, 0), new Progress()];
  const texts = fc.oneof(anyText, fc.constantFrom('</deskhand>', '-n', "'; exit 3; '", 'a\nb', '%s\\', '*'));
  let round = 0;
  await fc.assert(
    fc.asyncProperty(texts, fc.uint8Array(), async (any, bytes) => {
      const text = Buffer.from(any.replaceAll('\0', '')).toString();
      expect(String(await shell.run(`printf %s ${quoteForShell(text)}`, progress))).toBe(text);
      const [folder, name] = [`-${round++}`, `${[...text.replaceAll('/', '')].slice(0, 40).join('')}.bin`];
      const base64 = Buffer.from(bytes).toString('base64');
      await guest.writeFile(`${folder}/${name}`, base64, progress);
      expect(await guest.listFiles(folder, progress)).toMatchObject([{ name, bytes: bytes.length }]);
      expect(await guest.readFile(`${folder}/${name}`, progress)).toBe(base64);
    }),
    { seed: 1, numRuns: 40 },
  );
});
