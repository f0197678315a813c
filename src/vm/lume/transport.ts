import { hasCode } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { SshTransport } from '../guest/ssh.ts';
import type { Transport } from '../guest/transport.ts';
import type { Lume } from './cli.ts';
import { lumeFailed } from './errors.ts';

const ACCOUNT = { user: 'lume', password: 'lume' }; // Of every Lume image.
const NOT_READY = /^Error: .*(has no IP address|SSH is not available)/m;
const POLL_MS = 1000;
const CALL_MS = 5000; // With less left, another try would end as a timeout, and be blamed on the app.
const PIPE_BYTES = 64 * 1024; // "lume ssh" can hang on more output than this.

/**
 * Logs in with the system's ssh, as Lume's own second client does. "lume ssh" is only for a guest that this does not
 * reach: each call of it runs lsof, and if that is slow once, Lume takes the VM for stopped from then on.
 */
export class LumeTransport implements Transport {
  /** What Lume would say of a guest that is out of reach. */
  obstacle = '';
  private way: SshTransport | 'lume' | undefined;

  constructor(
    private readonly lume: Lume,
    private readonly vm: string,
  ) {}

  get maxBytes(): number {
    return this.way instanceof SshTransport ? this.way.maxBytes : PIPE_BYTES;
  }

  get goesThroughLume(): boolean {
    return this.way === 'lume';
  }

  /** False while the guest has no address, or no SSH. */
  async isReachable(progress: Progress): Promise<boolean> {
    if (this.way) return true;
    const { ipAddress, sshAvailable } = (await this.lume.get(this.vm, progress)) ?? {};
    this.obstacle = ipAddress ? 'SSH is not available' : 'The VM has no IP address';
    if (!ipAddress || !sshAvailable) return false;
    const ssh = new SshTransport({ destination: `${ACCOUNT.user}@${ipAddress}` }, this.lume.env, ACCOUNT.password);
    const logsIn = (): Promise<boolean> =>
      ssh.send('true', progress).then(
        () => true,
        () => ssh.close().then(() => false),
      );
    if (await logsIn()) return !!(this.way = ssh);
    // A guest that is still starting may refuse one login and take the next.
    const { exitCode, log } = await this.lume.ssh(this.vm, 'true', progress);
    if (exitCode === 0) this.way = (await logsIn()) ? ssh : 'lume';
    else if (!NOT_READY.test(log)) this.obstacle = log;
    return !!this.way;
  }

  async send(script: string, progress: Progress): Promise<string> {
    while (!(await this.isReachable(progress))) {
      await progress.pause(POLL_MS).catch((error: unknown) => {
        throw hasCode(error, 'INTERRUPTED') ? error : lumeFailed('ssh', this.obstacle);
      });
      if (progress.remainingMs < CALL_MS) throw lumeFailed('ssh', this.obstacle);
    }
    if (this.way instanceof SshTransport) return this.way.send(script, progress);
    const { exitCode, output, log } = await this.lume.ssh(this.vm, script, progress);
    if (exitCode !== 0) throw lumeFailed('ssh', log);
    return output;
  }

  async close(): Promise<void> {
    if (this.way instanceof SshTransport) await this.way.close();
  }
}
