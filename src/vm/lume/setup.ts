import { readFile } from 'node:fs/promises';
import { DeskhandError } from '../../core/errors.ts';
import { sameSize } from '../../core/geometry.ts';
import { packagePath } from '../../core/package.ts';
import type { Progress } from '../../core/progress.ts';
import type { LumeConfig } from '../../language/desktop-config.ts';
import { boot } from './boot.ts';
import type { Lume } from './cli.ts';
import { lumeFailed } from './errors.ts';
import { requireBase } from './provider.ts';

const SHUTDOWN_MS = 60_000;

/** Gets the base VM if it is missing, and prepares it. `create` installs macOS from Apple's image instead of pulling one. */
export async function setUpBase(
  lume: Lume,
  config: LumeConfig,
  create: boolean,
  show: (text: string) => void,
  progress: Progress,
): Promise<void> {
  const { base, image, display, cpus, memoryGb } = config;
  const size = `${display.width}x${display.height}`;
  if (!(await lume.get(base, progress))) {
    show(`${create ? 'Installing macOS' : `Pulling ${image}`} as ${base}. This is a download of tens of gigabytes.\n`);
    await lume.run(
      create
        ? ['create', base, '--os', 'macOS', '--ipsw', 'latest', '--unattended', 'tahoe', '--display', size]
        : ['pull', image, base],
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

  show(`Starting ${base} to switch off sleep, locking, notifications and autocorrection.\n`);
  const { desktop, runner } = await boot(lume, base, { timeoutMs: config.bootTimeoutMs }, progress);
  try {
    const late = (): DeskhandError =>
      new DeskhandError('DESKTOP_UNAVAILABLE', 'The guest did not take its settings within two minutes.');
    const script = await readFile(packagePath('vm/prepare-guest.sh'), 'utf8');
    const { exitCode, output, log } = await progress.within(120_000, late, (limited) =>
      lume.ssh(base, script, limited),
    );
    if (exitCode !== 0) throw lumeFailed('ssh', log);
    for (const setting of output.split('\n').filter(Boolean))
      show(`Warning: the guest refused "${setting}". Set it by hand, with: lume run ${base}\n`);
    const { width, height } = desktop.screen.size;
    if (!sameSize(display, { width, height }))
      show(
        `Warning: the screen is ${width}x${height}, not ${size}. The guest keeps a mode of its own, under Displays in its settings.\n`,
      );
    // Stopping a VM is like pulling its plug, and macOS writes settings out late.
    const silent = (): DeskhandError => new DeskhandError('TIMEOUT', 'No shutdown.');
    await progress
      .within(SHUTDOWN_MS, silent, (limited) =>
        lume.ssh(base, "echo lume | sudo -S -p '' shutdown -h now", limited).then(() => limited.race(runner.exited)),
      )
      .catch(() => progress.signal.throwIfAborted());
  } finally {
    await desktop.close();
  }
}
