import { statfs } from 'node:fs/promises';
import { availableParallelism, homedir, release } from 'node:os';
import { execa } from 'execa';
import { GB, gigabytes } from '../core/names.ts';
import { manifest } from '../core/package.ts';
import type { Progress } from '../core/progress.ts';
import type { DesktopConfig, LumeConfig } from '../language/desktop-config.ts';
import { isBefore } from '../vm/host.ts';
import { findKept, keyOf } from '../vm/kept/state.ts';
import { requireBrowser } from '../vm/local/browser.ts';
import { requireDesktopPrograms } from '../vm/local/display.ts';
import { Lume, MAX_GUESTS } from '../vm/lume/cli.ts';
import { Clone, requireBase } from '../vm/lume/clones.ts';
import { OPEN_TO_THE_NETWORK, SETUP } from '../vm/lume/errors.ts';
import { describeLeases, SHORTEN_LEASES } from '../vm/lume/leases.ts';
import { preparationOf, refuseUnfinished } from '../vm/lume/preparation.ts';
import { providerOf } from '../vm/providers.ts';
import { fail, note, ok, warn, type Checkup } from './finding.ts';

const outputOf = async (program: string, ...args: string[]): Promise<string | undefined> => {
  const { failed, all } = await execa(program, args, { reject: false, all: true, timeout: 10_000 });
  return failed ? undefined : all;
};

/** Checks what can be checked without starting a desktop. */
export async function checkHost(checkup: Checkup, config: DesktopConfig, progress: Progress): Promise<void> {
  await checkup.check('host', 'versions', () => {
    const detail = `Deskhand ${manifest().version}, Node ${process.versions.node}, ${process.platform} ${release()} on ${process.arch}, ${availableParallelism()} cores`;
    return isBefore(process.versions.node, '20.19') ? fail(detail, 'Install Node 20.19 or later.') : ok(detail);
  });
  await checkup.check('host', 'disk', async () => {
    const { bavail, bsize } = await statfs(homedir());
    const { diskBytes = GB } = providerOf(config);
    const detail = `${gigabytes(bavail * bsize)} free, and this desktop needs ${gigabytes(diskBytes)}`;
    return bavail * bsize >= diskBytes ? ok(detail) : warn(detail, 'Free some space. A desktop grows as it runs.');
  });
  if (await findKept(keyOf(config)))
    await checkup.check('vm', 'kept', () =>
      warn(
        '"vm start" keeps this desktop, so runs do not start clean.',
        'When you are done with it, run: deskhand vm stop',
      ),
    );
  if (config.provider === 'lume') return checkLume(checkup, config, progress);
  if (config.provider !== 'local') return;
  await checkup.check('vnc', 'server', () =>
    ok(`${requireDesktopPrograms()}, on loopback with a new password for each run`),
  );
  await checkup.check('vm', 'browser', () => ok(requireBrowser()));
}

async function checkLume(checkup: Checkup, config: LumeConfig, progress: Progress): Promise<void> {
  const lume = new Lume(process.env);
  await checkMac(checkup, lume.isInstalled);
  const installed = await checkup.check('lume', 'program', async () => {
    if (!lume.isInstalled) return fail('"lume" is not on PATH.', SETUP);
    const version = await lume.requireRecent(progress);
    return ok(`Lume ${version ?? 'of an unknown version'}, run with telemetry off`);
  });
  if (!installed) return;
  await checkup.check('vm', 'base', async () => {
    const { display, memorySize } = await requireBase(lume, config, progress);
    const detail = [config.base, display, memorySize && gigabytes(memorySize)].filter(Boolean).join(', ');
    const wanted = `${config.display.width}x${config.display.height}`;
    await refuseUnfinished(config);
    if (display !== wanted) return warn(`${detail}, but its definition says ${wanted}`, SETUP);
    return (await preparationOf(config)) === 'done'
      ? ok(detail)
      : warn(`${detail}, not prepared with today's settings`, SETUP);
  });
  await checkup.check('vm', 'addresses', async () => {
    const { detail, mayRunOut } = await describeLeases();
    return mayRunOut ? warn(detail, SHORTEN_LEASES) : ok(detail);
  });
  await checkup.check('vm', 'guest slots', async () => {
    const running = await lume.runningGuests(progress);
    const detail = `${Math.max(0, MAX_GUESTS - running.length)} of ${MAX_GUESTS} free${running.length > 0 ? `; running: ${running.join(', ')}` : ''}`;
    return running.length < MAX_GUESTS || (await findKept(keyOf(config)))
      ? ok(detail)
      : fail(detail, 'Stop one, with "deskhand vm stop" or "lume stop NAME".');
  });
  await checkup.check('vm', 'leftovers', async () => {
    const left: string[] = [];
    for (const clone of await Clone.all(lume)) if (await clone.isAbandoned()) left.push(clone.name);
    return left.length === 0
      ? ok('none')
      : warn(`Killed runs left ${left.join(', ')}.`, 'The next run deletes them, and so does: deskhand vm stop');
  });
  await checkup.check('vnc', 'exposure', () => note(OPEN_TO_THE_NETWORK));
}

async function checkMac(checkup: Checkup, hasLume: boolean): Promise<void> {
  if (process.platform !== 'darwin' || process.arch !== 'arm64') {
    const remedy =
      process.platform === 'darwin' ? 'On Apple Silicon, install the arm64 build of Node.' : 'Here, use --vm linux.';
    return void (await checkup.check('host', 'hardware', () =>
      (hasLume ? warn : fail)('Lume needs a Mac with Apple Silicon.', remedy),
    ));
  }
  await checkup.check('host', 'macOS', async () => {
    const version = (await outputOf('sw_vers', '-productVersion')) ?? 'of an unknown version';
    if (isBefore(version, '14')) return fail(`macOS ${version}`, 'Lume needs macOS 14 or later.');
    const crashes = !isBefore(version, '27') && isBefore(version, '27.2.1');
    return crashes
      ? warn(
          `On macOS ${version}, a second connection to a VM can crash it.`,
          'Watch a VM only through "deskhand vm view", or update to 27.2.1.',
        )
      : ok(`macOS ${version}`);
  });
  await checkup.check('host', 'keychain', async () =>
    (await outputOf('security', 'show-keychain-info', 'login.keychain')) === undefined
      ? warn(
          'The login keychain is locked or missing, which can keep a VM from starting.',
          'Run: security unlock-keychain login.keychain',
        )
      : ok('unlocked'),
  );
}
