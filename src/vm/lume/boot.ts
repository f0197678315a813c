import { DeskhandError, hasCode } from '../../core/errors.ts';
import { area, whole } from '../../core/geometry.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { connectDesktop, type Desktop } from '../../desktop/desktop.ts';
import { parseVncUrl, type VncUrl } from '../../language/desktop-config.ts';
import { countPixelsNear } from '../../vision/frame.ts';
import { randomVncPassword } from '../host.ts';
import { Processes, type Child } from '../processes.ts';
import type { Lume } from './cli.ts';
import { STOP_MS } from './clones.ts';
import { lumeFailed, NO_ADDRESS } from './errors.ts';
import { LumeGuest, SSH_NOT_READY } from './guest.ts';

export interface RunningVm {
  name: string;
  address: VncUrl;
  /** The `lume run` process, which is the VM. */
  runner: Child;
  /** Closing it stops the VM. */
  desktop: Desktop;
}

export interface BootOptions {
  timeoutMs: number;
  started?: (pid: number) => Promise<void>;
  /** Runs once the VM has stopped, also after a boot that failed. */
  stopped?: () => Promise<void>;
}

const POLL_MS = 500;
const NOT_YET = 75; // An exit code.
const BOOT_SCREEN = { blackLevels: 16, blackShare: 0.9 }; // It is black but for a logo and a bar.
// SSH answers long before there is a desktop, and also while Setup Assistant has the screen.
const IS_READY = `[ "$(uname)" != Darwin ] || { pgrep -x Dock && ! pgrep -x 'Setup Assistant'; } || exit ${NOT_YET}`;
/** How long a picture alone must have been there for a guest with no SSH, and SSH alone for a black wallpaper. */
const ENOUGH_ALONE_MS = { picture: 60_000, ssh: 5000 };
const MAX_BOOT_CONNECTIONS = 3; // Each new connection risks a crash of the VM.

/** Runs a VM in a process that Deskhand owns, connects once, and waits for a desktop that can be used. */
export async function boot(
  lume: Lume,
  name: string,
  { timeoutMs, started, stopped }: BootOptions,
  progress: Progress,
): Promise<RunningVm> {
  const processes = new Processes({ env: lume.env }, 'INT', STOP_MS);
  const release = (): Promise<void> => processes.stop().then(stopped);
  let desktop: Desktop | undefined;
  const status = { waitingFor: 'Lume did not report it as running.' };
  const problem = `The VM had no usable desktop within ${formatDuration(timeoutMs)} (bootTimeout).`;
  const late = (): Error => new DeskhandError('DESKTOP_UNAVAILABLE', `${problem} ${status.waitingFor}`);
  try {
    return await progress.within(timeoutMs, late, async (limited) => {
      const runner = processes.start('lume', ['run', name, '--no-display', '--vnc-password', randomVncPassword()]);
      let exited = false;
      void runner.exited.then(() => (exited = true));
      const requireRunning = async (ms: number): Promise<void> => {
        await Promise.race([runner.exited, limited.pause(ms)]);
        if (exited) throw lumeFailed('run', runner.output());
      };
      if (runner.process.pid) await started?.(runner.process.pid);
      const address = await vncAddress(lume, name, requireRunning, limited);
      for (let connections = 1; ; connections++) {
        try {
          status.waitingFor = 'It sent no picture.';
          const guest = new LumeGuest(lume, name);
          desktop = await connectDesktop(address, limited, { kind: 'virtualization', os: 'macos', guest, release });
          await waitForDesktop(desktop, lume, name, status, limited);
          return { name, address, runner, desktop };
        } catch (error) {
          // The VM's own output says more than a closed socket.
          if (hasCode(error, 'VNC_CLOSED', 'VNC_UNREACHABLE')) await requireRunning(POLL_MS);
          // The server has been seen to hang up when the screen changes size during boot.
          if (!hasCode(error, 'VNC_CLOSED') || connections === MAX_BOOT_CONNECTIONS) throw error;
        }
      }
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
  requireRunning: (ms: number) => Promise<void>,
  progress: Progress,
): Promise<VncUrl> {
  for (;;) {
    await requireRunning(POLL_MS);
    const vm = await lume.get(name, progress);
    const address = vm?.status === 'running' && vm.vncUrl ? parseVncUrl(vm.vncUrl) : undefined;
    if (address) return address;
  }
}

/** "running" comes before the guest starts, and the boot screen is all but black. */
async function waitForDesktop(
  { screen }: Desktop,
  lume: Lume,
  name: string,
  status: { waitingFor: string },
  progress: Progress,
): Promise<void> {
  const since = { picture: Infinity, ssh: Infinity };
  for (;;) {
    const { exitCode, log } = await lume.ssh(name, IS_READY, progress);
    const { frame } = await screen.settle(progress);
    const now = performance.now();
    const unreachable = SSH_NOT_READY.test(log);
    const blackShare = countPixelsNear(frame, whole(frame), 0, BOOT_SCREEN.blackLevels) / area(frame);
    since.picture = blackShare < BOOT_SCREEN.blackShare ? Math.min(since.picture, now) : Infinity;
    // Any other failure of SSH is for the first guest command to report.
    since.ssh = exitCode !== NOT_YET && !unreachable ? Math.min(since.ssh, now) : Infinity;
    const byPicture = unreachable && now - since.picture > ENOUGH_ALONE_MS.picture;
    const bySsh = exitCode === 0 && now - since.ssh > ENOUGH_ALONE_MS.ssh;
    if (Math.max(since.picture, since.ssh) <= now || byPicture || bySsh) return;
    status.waitingFor =
      exitCode === NOT_YET
        ? 'It stays at the login window or in Setup Assistant. Run the base VM with "lume run", and switch on automatic login.'
        : `Its screen stays black. ${unreachable ? NO_ADDRESS : ''}`.trim();
    await progress.pause(POLL_MS);
  }
}
