import { DeskhandError, hasCode } from '../../core/errors.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { connectDesktop, type Desktop } from '../../desktop/desktop.ts';
import { type LumeConfig, type VncUrl } from '../../language/desktop-config.ts';
import { MacGuest } from '../guest/macos.ts';
import { GuestShell } from '../guest/shell.ts';
import { freePort, randomVncPassword } from '../host.ts';
import { Processes, type Child } from '../processes.ts';
import type { Lume } from './cli.ts';
import { STOP_MS } from './clones.ts';
import { lumeFailed } from './errors.ts';
import { waitForDesktop } from './readiness.ts';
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
  needsSsh?: boolean;
  started?: (pid: number) => Promise<void>;
  /** Runs once the VM has stopped, also after a boot that failed. */
  stopped?: () => Promise<void>;
}

const POLL_MS = 500;
const THROUGH_LUME = `The system's ssh cannot log in to the guest, so commands go through "lume ssh". That is slow, and can make Lume lose the VM.`;
const MAX_BOOT_CONNECTIONS = 3; // Each new connection risks a crash of the VM.

/** Runs a VM in a process that Deskhand owns, connects once, and waits for a desktop that can be used. */
export async function boot(
  lume: Lume,
  name: string,
  { bootTimeoutMs: timeoutMs, forward }: LumeConfig,
  { needsSsh = false, started, stopped }: BootOptions,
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
  const status = { waitingFor: 'It sent no picture.', needsSsh };
  const problem = `The VM had no usable desktop within ${formatDuration(timeoutMs)} (bootTimeout).`;
  const late = (): Error => new DeskhandError('DESKTOP_UNAVAILABLE', `${problem} ${status.waitingFor}`);
  try {
    return await progress.within(timeoutMs, late, async (limited) => {
      // With a port of our own choice, Lume need not be asked for it.
      const address = { host: '127.0.0.1', port: await freePort(), password: randomVncPassword() };
      const vnc = ['--vnc-port', `${address.port}`, '--vnc-password', address.password];
      const runner = processes.start('lume', ['run', name, '--no-display', ...vnc]);
      let exited = false;
      void runner.exited.then(() => (exited = true));
      const requireRunning = async (ms: number): Promise<void> => {
        await Promise.race([runner.exited, limited.pause(ms)]);
        if (exited) throw lumeFailed('run', runner.output());
      };
      if (runner.process.pid) await started?.(runner.process.pid);
      for (let connections = 1; ;) {
        await requireRunning(POLL_MS);
        try {
          const guest = new MacGuest(shell, forward);
          desktop = await connectDesktop(address, limited, { kind: 'virtualization', os: 'macos', guest, release });
          await waitForDesktop(desktop.screen, transport, status, limited);
          if (transport.goesThroughLume) desktop.warning = THROUGH_LUME;
          return { name, address, runner, desktop, shell };
        } catch (error) {
          // A connection that is refused reaches no server, and so does no harm.
          if (hasCode(error, 'VNC_UNREACHABLE')) continue;
          // The VM's own output says more than a closed socket.
          if (hasCode(error, 'VNC_CLOSED')) await requireRunning(POLL_MS);
          // The server has been seen to hang up when the screen changes size during boot.
          if (!hasCode(error, 'VNC_CLOSED') || connections++ === MAX_BOOT_CONNECTIONS) throw error;
        }
      }
    });
  } catch (error) {
    await (desktop?.close() ?? release()).catch(() => undefined);
    throw error;
  }
}
