import { hasCode } from '../core/errors.ts';
import { formatDuration, type Expiry, type Progress } from '../core/progress.ts';
import { connectDesktop } from '../desktop/desktop.ts';
import { cutText, setPixelFormat } from '../desktop/rfb/client-messages.ts';
import type { LumeConfig } from '../language/desktop-config.ts';
import type { RunningVm } from '../vm/lume/boot.ts';
import { Lume } from '../vm/lume/cli.ts';
import { startClone } from '../vm/lume/provider.ts';
import { note, type Checkup } from './finding.ts';
import { press, ProbePage } from './probe-page.ts';

export const RISKY_CHECKS =
  'the RFB clipboard, SetPixelFormat, connecting again after a minute, and the exit codes of "lume stop"';
const STOP_MS = 30_000; // Time for both of the signals that "lume stop" sends.
const GRACE_MS = 3000; // For a server to crash, if it is going to.

/** Tries, each on a clone of its own, what Deskhand avoids because it is reported to crash or do nothing. */
export async function checkRisky(
  checkup: Checkup,
  config: LumeConfig,
  idleSeconds: number,
  progress: Progress,
): Promise<void> {
  const lume = new Lume(process.env);
  const fate = async ({ runner, desktop }: RunningVm): Promise<string> => {
    const code = await Promise.race([runner.exited, progress.pause(GRACE_MS)]);
    return code !== undefined
      ? 'The VM died.'
      : desktop.screen.alive
        ? 'The VM and the connection lived.'
        : 'The VM lived, but the connection closed.';
  };
  const trials: Record<string, (vm: RunningVm) => Promise<string>> = {
    async 'RFB clipboard'({ desktop }) {
      const page = await ProbePage.open(desktop, progress);
      await page.focusText();
      await desktop.connection.send(cutText('by RFB'));
      await page.send(press('mod+v'));
      return (await page.state(({ text }) => text === 'by RFB')).text === 'by RFB'
        ? 'It reaches the guest.'
        : 'It does not reach the guest.';
    },
    async SetPixelFormat(vm) {
      await vm.desktop.connection.send(setPixelFormat());
      return fate(vm);
    },
    async [`connecting again after ${idleSeconds} s`](vm) {
      await vm.desktop.connection.close();
      await progress.pause(1000 * idleSeconds);
      const second = await connectDesktop(vm.address, progress, { kind: 'virtualization' });
      return fate({ ...vm, desktop: second }).finally(() => second.close());
    },
    async 'lume stop'({ name, runner }) {
      const late: Expiry = ['TIMEOUT', `"lume stop" did not end within ${formatDuration(STOP_MS)}.`];
      const { exitCode } = await progress.within(STOP_MS, late, (limited) => lume.call(['stop', name], limited));
      const code = await Promise.race([runner.exited, progress.pause(GRACE_MS)]);
      return `It exited with ${exitCode}, and "lume run" ${code === undefined ? 'went on running' : `with ${code}`}.`;
    },
  };
  for (const [name, trial] of Object.entries(trials))
    await checkup.check('risky', name, async () => {
      const vm = await startClone(lume, config, progress);
      try {
        return note(await trial(vm));
      } catch (error) {
        if (!hasCode(error, 'VNC_CLOSED', 'VNC_UNREACHABLE', 'VNC_TIMEOUT')) throw error;
        return note(await fate(vm));
      } finally {
        await vm.desktop.close();
      }
    });
}
