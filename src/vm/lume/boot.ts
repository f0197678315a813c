import { DeskhandError, hasCode, ignoring } from '../../core/errors.ts';
import { area, whole } from '../../core/geometry.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { connectDesktop, type Desktop } from '../../desktop/desktop.ts';
import { countPixelsNear } from '../../image/frame.ts';
import { parseVncUrl, type VncUrl } from '../../language/desktop-config.ts';
import { MacGuest } from '../guest/macos.ts';
import { GuestShell } from '../guest/shell.ts';
import { randomVncPassword } from '../host.ts';
import { Processes, type Child } from '../processes.ts';
import type { Lume } from './cli.ts';
import { STOP_MS } from './clones.ts';
import { explain, lumeFailed } from './errors.ts';
import { LumeTransport } from './transport.ts';

export interface RunningVm {
  name: string;
  address: VncUrl;
  /** The `lume run` process, which is the VM. */
  runner: Child;
  /** Closing it stops the VM. */
  desktop: Desktop;
  shell: GuestShell;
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
const THROUGH_LUME = `The system's ssh cannot log in to the guest, so commands go through "lume ssh". That is slow, and can make Lume lose the VM.`;
const MAX_BOOT_CONNECTIONS = 3; // Each new connection risks a crash of the VM.

/** Runs a VM in a process that Deskhand owns, connects once, and waits for a desktop that can be used. */
export async function boot(
  lume: Lume,
  name: string,
  { timeoutMs, started, stopped }: BootOptions,
  progress: Progress,
): Promise<RunningVm> {
  const processes = new Processes({ env: lume.env }, 'INT', STOP_MS);
  const transport = new LumeTransport(lume, name);
  const shell = new GuestShell(transport);
  const release = async (): Promise<void> => {
    await transport.close();
    await processes.stop().then(stopped);
  };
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
          const guest = new MacGuest(shell);
          desktop = await connectDesktop(address, limited, { kind: 'virtualization', os: 'macos', guest, release });
          await waitForDesktop(desktop, transport, status, limited);
          if (transport.goesThroughLume) desktop.warning = THROUGH_LUME;
          return { name, address, runner, desktop, shell };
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
  transport: LumeTransport,
  status: { waitingFor: string },
  progress: Progress,
): Promise<void> {
  const since = { picture: Infinity, ssh: Infinity };
  for (;;) {
    const exitCode = (await transport.isReachable(progress))
      ? (await new GuestShell(transport).try(IS_READY, progress).catch(ignoring('DESKTOP_UNAVAILABLE')))?.exitCode
      : undefined;
    const { frame } = await screen.settle(progress);
    const now = performance.now();
    const unreachable = exitCode === undefined;
    const blackShare = countPixelsNear(frame, whole(frame), 0, BOOT_SCREEN.blackLevels) / area(frame);
    since.picture = blackShare < BOOT_SCREEN.blackShare ? Math.min(since.picture, now) : Infinity;
    since.ssh = exitCode === 0 ? Math.min(since.ssh, now) : Infinity;
    const byPicture = unreachable && now - since.picture > ENOUGH_ALONE_MS.picture;
    const bySsh = now - since.ssh > ENOUGH_ALONE_MS.ssh;
    if (Math.max(since.picture, since.ssh) <= now || byPicture || bySsh) return;
    status.waitingFor =
      exitCode === NOT_YET
        ? 'It stays at the login window or in Setup Assistant. Run the base VM with "lume run", and switch on automatic login.'
        : unreachable
          ? explain(transport.obstacle)
          : 'Its screen stays black.';
    await progress.pause(POLL_MS);
  }
}
