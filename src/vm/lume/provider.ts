import { randomBytes } from 'node:crypto';
import { DeskhandError } from '../../core/errors.ts';
import { area, whole } from '../../core/geometry.ts';
import { formatDuration, Progress } from '../../core/progress.ts';
import { connectDesktop, type Desktop } from '../../desktop/desktop.ts';
import { parseVncUrl, type DesktopConfig, type VncUrl } from '../../language/desktop-config.ts';
import { countPixelsNear } from '../../vision/frame.ts';
import { findProgram, randomVncPassword } from '../host.ts';
import { Processes } from '../processes.ts';
import { Lume, lumeFailed, SETUP_REMEDY } from './cli.ts';
import { LumeGuest } from './guest.ts';

const POLL_MS = 500;

/** Clones the base VM, runs the clone and connects once. Closing the desktop stops and deletes the clone. */
export async function startLume(
  config: DesktopConfig & { provider: 'lume' },
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<Desktop> {
  if (!findProgram('lume')) throw new DeskhandError('DESKTOP_UNAVAILABLE', `"lume" is not on PATH. ${SETUP_REMEDY}`);
  const lume = new Lume({ ...env, LUME_TELEMETRY_ENABLED: 'false', LUME_UPDATE_CHECK: 'false' });
  const name = `deskhand-run-${process.pid}-${randomBytes(3).toString('hex')}`;
  const processes = new Processes({ env: lume.env });
  const release = async (): Promise<void> => {
    // "lume stop" only sends this signal too, and can pick the wrong process.
    await processes.stopAll('SIGINT', 10_000);
    const stuck = (): DeskhandError =>
      new DeskhandError('DESKTOP_UNAVAILABLE', `Could not delete the VM. Run: lume delete ${name} --force`);
    await new Progress().within(60_000, stuck, async (limited) => {
      const { exitCode, log } = await lume.call(['delete', name, '--force'], limited);
      if (exitCode !== 0 && !log.includes('not found')) throw stuck();
    });
  };

  let desktop: Desktop | undefined;
  const late = (): DeskhandError =>
    new DeskhandError(
      'DESKTOP_UNAVAILABLE',
      `The VM showed no desktop within ${formatDuration(config.bootTimeoutMs)}. Raise bootTimeout, or look at it with: lume run ${config.base}`,
    );
  try {
    return await progress.within(config.bootTimeoutMs, late, async (limited) => {
      await lume.run(['clone', config.base, name], limited);
      const vm = processes.start('lume', ['run', name, '--no-display', '--vnc-password', randomVncPassword()]);
      const died = vm.exited.then(() => Promise.reject(lumeFailed('run', vm.output())));
      const address = await Promise.race([vncAddress(lume, name, () => vm.process.exitCode === null, limited), died]);
      desktop = await connectDesktop(address ?? (await died), limited, {
        apple: true,
        os: 'macos',
        guest: new LumeGuest(lume, name),
        release,
      });
      await Promise.race([waitForDesktop(desktop, lume, name, limited), died]);
      return desktop;
    });
  } catch (error) {
    await (desktop?.close() ?? release()).catch(() => undefined);
    throw error;
  }
}

/** Asks Lume, never the port: a connection that comes and goes can kill the VM. */
async function vncAddress(
  lume: Lume,
  name: string,
  isRunning: () => boolean,
  progress: Progress,
): Promise<VncUrl | undefined> {
  while (isRunning()) {
    await progress.pause(POLL_MS);
    const { status, vncUrl } = await lume.get(name, progress);
    const address = status === 'running' && vncUrl ? parseVncUrl(vncUrl) : undefined;
    if (address) return address;
  }
  return undefined;
}

/** "running" comes before the guest starts, and the boot screen is all but black. */
async function waitForDesktop({ screen }: Desktop, lume: Lume, name: string, progress: Progress): Promise<void> {
  for (;;) {
    const { frame } = await screen.settle(progress);
    if (countPixelsNear(frame, whole(frame), 0, 16) < 0.9 * area(frame)) return;
    if ((await lume.call(['ssh', name, 'pgrep -x Dock'], progress)).exitCode === 0) return;
    await screen.changesFrom(frame, 2 * POLL_MS, progress);
  }
}
