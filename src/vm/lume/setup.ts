import { DeskhandError, ignoring, messageOf } from '../../core/errors.ts';
import { sameSize } from '../../core/geometry.ts';
import type { Expiry, Progress } from '../../core/progress.ts';
import type { LumeConfig } from '../../language/desktop-config.ts';
import { MacGuest } from '../guest/macos.ts';
import { boot, type RunningVm } from './boot.ts';
import type { Lume } from './cli.ts';
import { requireBase } from './clones.ts';
import { crampedDesktop } from './display.ts';
import { obtainGrants, type SetupUser } from './grants.ts';
import { describeLeases, SHORTEN_LEASES } from './leases.ts';
import { notePreparation, preparationScript } from './preparation.ts';
import { installOptions } from './restore-image.ts';

const PREPARE_MS = 120_000; // For some dozen settings, on a guest that has just booted.
const RESTART = 'restart'; // A line of the script's output.
const SHUTDOWN_MS = 60_000; // A guest that takes longer is stopped.

export interface SetupOptions extends SetupUser {
  /** Installs macOS from Apple's restore image instead of pulling one. */
  create?: boolean;
  ipsw?: string;
}

/** Gets the base VM if it is missing, and prepares it. */
export async function setUpBase(
  lume: Lume,
  config: LumeConfig,
  options: SetupOptions,
  progress: Progress,
): Promise<void> {
  const { show, ipsw, create = !!ipsw } = options;
  const { base, image, display, cpus, memoryGb } = config;
  const size = `${display.width}x${display.height}`;
  await lume.requireRecent(progress);
  if (!(await lume.get(base, progress))) {
    const install = create ? await installOptions(lume, ipsw, progress) : undefined;
    await notePreparation(config, 'unfinished');
    show(`${create ? 'Installing macOS' : `Pulling ${image}`} as ${base}. This is a download of tens of gigabytes.\n`);
    await lume.run(
      install ? ['create', base, '--os', 'macOS', ...install, '--display', size] : ['pull', image, base],
      progress,
      show,
    );
  }
  await requireBase(lume, config, progress);
  await lume.run(
    [
      'set',
      base,
      '--display',
      size,
      ...(cpus ? ['--cpu', `${cpus}`] : []),
      ...(memoryGb ? ['--memory', `${memoryGb}GB`] : []),
    ],
    progress,
  );

  show(`Starting ${base} to switch off sleep, locking, notifications and autocorrection, and to prepare Safari.\n`);
  if (await prepare(lume, config, options, progress)) {
    show(`Starting ${base} again, so that macOS makes a keychain that it can unlock.\n`);
    const vm = await boot(lume, base, config, { needsSsh: true }, progress);
    await shutDown(vm, progress).finally(() => vm.desktop.close());
  }
  await notePreparation(config, 'untested');
  const leases = await describeLeases();
  if (leases.mayRunOut) show(`Warning: ${leases.detail} ${SHORTEN_LEASES}\n`);
}

/** Starts the base, applies the settings and shuts it down. Returns whether it needs another start. */
async function prepare(lume: Lume, config: LumeConfig, user: SetupUser, progress: Progress): Promise<boolean> {
  const { base, display } = config;
  const { show } = user;
  const size = `${display.width}x${display.height}`;
  const vm = await boot(lume, base, config, { needsSsh: true }, progress);
  const { desktop } = vm;
  try {
    await obtainGrants(vm, user, progress);
    const late: Expiry = ['DESKTOP_UNAVAILABLE', 'The guest did not take its settings within two minutes.'];
    const script = await preparationScript();
    const output = await progress.within(PREPARE_MS, late, (limited) => vm.shell.run(script, limited));
    const lines = output.toString().split('\n').filter(Boolean);
    for (const setting of lines.filter((line) => line !== RESTART))
      show(`Warning: the guest refused "${setting}". Set it by hand, with: lume run ${base}\n`);
    const { width, height } = desktop.screen.size;
    if (!sameSize(display, { width, height }))
      show(
        `Warning: the screen is ${width}x${height}, not ${size}. The guest keeps a mode of its own, under Displays in its settings.\n`,
      );
    // Only a warning rests on this, and "doctor --desktop" reports a guest that does not answer.
    const points = await new MacGuest(vm.shell)
      .points(progress)
      .catch(ignoring('COMMAND_FAILED', 'DESKTOP_UNAVAILABLE'));
    const cramped = points && crampedDesktop({ width, height }, points);
    if (cramped) show(`Warning: ${cramped}\n`);
    if (!(await shutDown(vm, progress)))
      show('Warning: the guest did not shut down, and may have lost some settings.\n');
    return lines.includes(RESTART);
  } finally {
    await desktop.close();
  }
}

/** Makes a running clone the base. The old base is kept under another name. Returns what to tell the user. */
export async function replaceBase(lume: Lume, config: LumeConfig, vm: RunningVm, progress: Progress): Promise<string> {
  const { base } = config;
  await lume.requireRecent(progress);
  await requireBase(lume, config, progress);
  if (!(await shutDown(vm, progress)))
    throw new DeskhandError(
      'DESKTOP_UNAVAILABLE',
      'The guest did not shut down within a minute, so nothing was saved.',
    );
  const old = `${base}-${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}`;
  await lume.run(['clone', base, old], progress);
  try {
    await lume.run(['delete', base, '--force'], progress);
    await lume.run(['clone', vm.name, base], progress);
  } catch (error) {
    throw new DeskhandError(
      'DESKTOP_UNAVAILABLE',
      `${messageOf(error)}\nIf ${base} has gone, run: lume clone ${old} ${base}`,
    );
  }
  return `The old base is kept as ${old}. To free its disk, run: lume delete ${old} --force`;
}

/** Stopping a VM is like pulling its plug, and macOS writes settings out late. False if it is still running. */
function shutDown({ shell, runner }: RunningVm, progress: Progress): Promise<boolean> {
  return progress
    .within(SHUTDOWN_MS, ['TIMEOUT', 'No shutdown.'], async (limited) => {
      // The connection may go before the command has answered.
      await shell
        .try("echo lume | sudo -S -p '' shutdown -h now", limited)
        .catch(ignoring('DESKTOP_UNAVAILABLE', 'CONNECTION_DROPPED'));
      await limited.race(runner.exited);
      return true;
    })
    .catch(() => {
      progress.signal.throwIfAborted();
      return false;
    });
}
