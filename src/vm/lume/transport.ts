import { DeskhandError, hasCode, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { SshTransport } from '../guest/ssh.ts';
import type { Transport } from '../guest/transport.ts';
import type { Lume } from './cli.ts';
import { lumeFailed } from './errors.ts';
import { leasedAddress } from './leases.ts';
import { OBSTACLES, type Obstacle } from './obstacles.ts';

const ACCOUNT = { user: 'lume', password: 'lume' }; // Of every Lume image.
const ASK_LUME_EVERY_MS = 4000; // Each question risks the VM.
const PIPE_BYTES = 64 * 1024; // "lume ssh" can hang on more output than this.

/**
 * Logs in with the system's ssh, at the address in the host's lease file. Lume is asked only where that does not do:
 * each of its calls runs lsof, and if that is slow once, Lume takes the VM for stopped from then on.
 */
export class LumeTransport implements Transport {
  private way: SshTransport | 'lume' | undefined;
  private addressFromLume: string | undefined;
  private askedLumeAt = -Infinity;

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

  /** Gives what is in the way, if anything is. Lume is left alone until the guest `hasBooted`. */
  async reach(hasBooted: boolean, progress: Progress): Promise<Obstacle | undefined> {
    if (this.way) return undefined;
    const mayAskLume = hasBooted && performance.now() - this.askedLumeAt > ASK_LUME_EVERY_MS;
    if (mayAskLume) this.askedLumeAt = performance.now();
    const leased = await leasedAddress(this.vm, this.lume.env);
    if (!leased && mayAskLume)
      this.addressFromLume ??= (await this.lume.get(this.vm, progress))?.ipAddress ?? undefined;
    const address = leased ?? this.addressFromLume;
    if (!address) return 'no-address';
    const obstacle = await this.logIn(address, progress);
    // The permission for the local network goes by the program, so Lume's own client may have it.
    if (obstacle !== 'blocked' || !mayAskLume) return obstacle;
    if ((await this.lume.ssh(this.vm, 'true', progress)).exitCode !== 0) return obstacle;
    if (await this.logIn(address, progress)) this.way = 'lume';
    return undefined;
  }

  async send(script: string, progress: Progress): Promise<string> {
    const obstacle = await this.reach(true, progress);
    if (obstacle) throw new DeskhandError('DESKTOP_UNAVAILABLE', OBSTACLES[obstacle].advice);
    if (this.way instanceof SshTransport) return this.way.send(script, progress);
    const { exitCode, output, log } = await this.lume.ssh(this.vm, script, progress);
    if (exitCode !== 0) throw new DeskhandError('CONNECTION_DROPPED', lumeFailed('ssh', log).message);
    return output;
  }

  async forward(guestPort: number, hostPort: number, progress: Progress): Promise<void> {
    if (this.way instanceof SshTransport) return this.way.forward(guestPort, hostPort, progress);
    const problem = `The guest cannot reach port ${guestPort} of this Mac, since that takes the system's ssh.`;
    throw new DeskhandError('DESKTOP_UNAVAILABLE', `${problem} ${OBSTACLES.blocked.advice}`);
  }

  async cancelForward(guestPort: number): Promise<void> {
    if (this.way instanceof SshTransport) await this.way.cancelForward(guestPort);
  }

  async close(): Promise<void> {
    if (this.way instanceof SshTransport) await this.way.close();
  }

  private async logIn(address: string, progress: Progress): Promise<Obstacle | undefined> {
    const ssh = new SshTransport({ destination: `${ACCOUNT.user}@${address}` }, this.lume.env, ACCOUNT.password);
    try {
      await ssh.send('true', progress);
      this.way = ssh;
      return undefined;
    } catch (error) {
      await ssh.close();
      if (!hasCode(error, 'DESKTOP_UNAVAILABLE', 'CONNECTION_DROPPED')) throw error;
      if (messageOf(error).includes('No route to host')) return 'blocked';
      return messageOf(error).includes('Permission denied') ? 'wrong-account' : 'no-ssh';
    }
  }
}
