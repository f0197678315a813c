// "vm setup" against the stand-in, with what the real Lume and macOS do to a first set-up.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, makeProject } from '../support/project.ts';
import { standInLume } from '../support/stand-in-lume.ts';

const SETUP = ['vm', 'setup', 'macos'];
const HIDING_KEY = [0x7d, 0x89, 0x52, 0x23, 0xd2, 0xbc, 0xdd, 0xea, 0xa3, 0xb9, 0x1f];

test('it ends with a test on a clone, although that opens Setup Assistant and Lume loses every VM that it is asked about', async () => {
  const lume = standInLume({ assistantInClones: true, slowLsof: true });
  const setup = await makeProject({ 'models.config.yaml': 'not: valid' }, lume.env).cli(...SETUP);
  expect(setup, setup.output).toMatchObject({
    exitCode: 0,
    output: expect.stringMatching(/first test.*1 passed.*is ready/s),
  });
  expect(setup.output).not.toContain('Safari: ');
  expect(lume.calls('run').map(([, name]) => name)).toEqual([
    'deskhand-base',
    'deskhand-base',
    expect.stringMatching(/^deskhand-run-/),
  ]);
  expect([lume.names(), lume.breaches()]).toEqual([['deskhand-base'], []]);
  expect(lume.guestCalls()).toMatch(/<read> <\S+com.apple.Safari> <AutoFillPasswords>/);
  const stored = readFileSync(join(lume.env.STAND_IN_LUME, 'kcpassword')).map((byte, at) => byte ^ HIDING_KEY[at % 11]);
  expect(stored.toString()).toBe('lume'.padEnd(12, '\0'));
});

test.each([
  [{ noPermission: true }, /Local Network.*AllowedEthernetLocalNetworkAddresses/s],
  [{ outOfLeases: true }, /no IP address.*DHCPLeaseTimeSecs -int 600/],
  [{ noRemoteLogin: true }, /Switch on Remote Login/],
  [{ noAutomaticLogin: true }, /switch on automatic login/],
  [{ setupAssistant: true }, /stays in Setup Assistant/],
])('with %j, it names the cause without waiting for its time limit', async (quirks, cause) => {
  const lume = standInLume(quirks);
  const desktop = { provider: 'lume', base: 'deskhand-base', bootTimeout: '60m' };
  const { exitCode, output } = await makeProject({ 'vm/macos.yaml': desktop }, lume.env).cli(...SETUP);
  expect([exitCode, output]).toEqual([3, expect.stringMatching(cause)]);
  expect(output.includes('Remote Login')).toBe(!!quirks.noRemoteLogin);
});

test('at a terminal, it walks through each missing permission and verifies it, and names what Safari did not take', async () => {
  const lume = standInLume({ untrusted: true, noDiskAccess: true });
  const project = makeProject({}, lume.env);
  const command = [process.execPath, CLI, ...SETUP].join(' ');
  const child = execa('script', ['-qec', command, '/dev/null'], {
    cwd: project.folder,
    env: project.env,
    reject: false,
  });
  let output = '';
  child.stdout.on('data', (data) => (output += data));
  const asks = (times) => expect.poll(() => output.split('Press Enter').length, { timeout: 120_000 }).toBe(times + 1);
  await asks(1);
  expect((await project.cli('screenshot', '--vnc', /open (vnc:\S+)/.exec(output)[1])).exitCode).toBe(0);
  writeFileSync(join(lume.env.STAND_IN_LUME, 'granted'), '');
  child.stdin.write('\n');
  await asks(2);
  child.stdin.write('\n');
  expect((await child).exitCode, output).toBe(0);
  expect(output).toMatch(
    /sshd-keygen-wrapper.*Accessibility is given.*Warning: .*"Full Disk Access".*refused "Safari: AutoFillPasswords off"/s,
  );
  expect(lume.breaches()).toEqual([]);
});

test('a base whose first test fails is set up again by --if-missing', async () => {
  const lume = standInLume({ noBrowser: true });
  const project = makeProject({}, lume.env);
  expect(await project.cli(...SETUP)).toMatchObject({
    exitCode: 3,
    output: expect.stringMatching(/No application knows how to open.*No browser asked for its page/s),
  });
  lume.setQuirks({});
  expect(await project.cli(...SETUP, '--if-missing')).toMatchObject({
    exitCode: 0,
    output: expect.stringContaining('1 passed'),
  });
});

test('--create refuses a macOS that Lume cannot set up before it downloads that, and takes an image', async () => {
  const lume = standInLume({ vms: [], latest: '27.1', noPermission: true });
  const image = 'UniversalMac_15.6_24G84_Restore.ipsw';
  const project = makeProject({ [image]: '' }, lume.env);
  expect(await project.cli(...SETUP, '--create')).toMatchObject({
    exitCode: 2,
    output: expect.stringMatching(/macOS 27.*--ipsw FILE/),
  });
  expect(lume.calls('create')).toEqual([]);
  await project.cli(...SETUP, '--ipsw', image);
  expect(lume.calls('create')[0].join(' ')).toContain(`--ipsw ${image} --unattended sequoia`);
});
