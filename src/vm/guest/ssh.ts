import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { quoteForShell } from '../../core/shell.ts';
import { removeIfKilled } from '../../core/watchdog.ts';
import type { SshAddress } from '../../language/desktop-config.ts';
import { findProgram } from '../host.ts';
import { Processes, type Child } from '../processes.ts';
import { forwardRefused, sshDropped, sshRefused } from './ssh-errors.ts';
import type { Transport } from './transport.ts';

const POLL_MS = 20;
const LOGIN_MS = 30_000; // A key agent may be waiting for a person.
const SSH_FAILED = 255; // An exit code.
const options = (values: Record<string, string | number>): string[] =>
  Object.entries(values).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
// Whatever the user's own settings say. The guest runs other people's software, so it gets no agent and no display.
const ALWAYS = ['-T', '-a', '-x', ...options({ RemoteCommand: 'none', ControlPersist: 'no' })];
const MASTER = [
  '-N',
  ...options({ ControlMaster: 'yes', ConnectTimeout: 10, ServerAliveInterval: 5, ServerAliveCountMax: 6 }),
];
// Where the shared connection has gone, ssh would make one of its own.
const SESSION = options({ ControlMaster: 'no', ProxyCommand: 'false', ClearAllForwardings: 'yes' });
// A clone has the host key of its base, and an address that another VM had yesterday.
const BY_PASSWORD = [
  ...['-F', '/dev/null'],
  ...options({ StrictHostKeyChecking: 'no', UserKnownHostsFile: '/dev/null', LogLevel: 'ERROR' }),
  ...options({ PubkeyAuthentication: 'no', NumberOfPasswordPrompts: 1 }),
];

const forwardOf = (guestPort: number, hostPort: number): string => `localhost:${guestPort}:127.0.0.1:${hostPort}`;

interface SharedConnection {
  master: Child;
  socket: string;
  end(): Promise<void>;
}

/** The system's ssh, with one connection that all commands share. */
export class SshTransport implements Transport {
  readonly maxBytes = 16 * 1024 * 1024;
  private connection: Promise<SharedConnection> | undefined;
  private readonly target: string[];
  /** The host's port for each of the guest's. */
  private readonly forwards = new Map<number, number>();

  /** With no `password`, it goes by the user's own keys, known hosts and settings. */
  constructor(
    private readonly address: SshAddress,
    private readonly env: NodeJS.ProcessEnv,
    private readonly password?: string,
  ) {
    const login = password ? BY_PASSWORD : options({ BatchMode: 'yes' });
    this.target = [...ALWAYS, ...login, ...(address.port ? ['-p', `${address.port}`] : []), '--', address.destination];
  }

  async send(script: string, progress: Progress): Promise<string> {
    const { master, socket } = await this.connected(progress);
    // The input stays open, and its end stops the command: after a timeout, or if Deskhand is killed.
    const input = Buffer.from(`exec 3<&0; { read -r line <&3; kill 0; } >/dev/null 2>&1 & watcher=$!
(${script}
) </dev/null 3<&-; kill $watcher; exit 0`);
    // The login shell may be of any kind, so it never sees the script.
    const reader = `exec /bin/sh -c 'eval "$(head -c ${input.length})"'`;
    const child = execa('ssh', ['-S', socket, ...SESSION, ...this.target, reader], {
      env: this.env,
      extendEnv: false,
      reject: false,
      detached: true,
      cancelSignal: progress.signal,
    });
    child.stdin.write(input);
    const { exitCode = SSH_FAILED, stdout, stderr } = await child;
    progress.signal.throwIfAborted();
    if (exitCode === SSH_FAILED) throw sshDropped(this.address, `${master.output()}\n${stderr}`);
    return exitCode === 0 ? stdout : `${stdout}\n${stderr}`;
  }

  async forward(guestPort: number, hostPort: number, progress: Progress): Promise<void> {
    const { socket } = await this.connected(progress);
    const { exitCode, stderr } = await this.tellMaster(socket, 'forward', '-R', forwardOf(guestPort, hostPort));
    if (exitCode !== 0) throw forwardRefused(guestPort, stderr);
    this.forwards.set(guestPort, hostPort);
  }

  async cancelForward(guestPort: number): Promise<void> {
    const hostPort = this.forwards.get(guestPort);
    this.forwards.delete(guestPort);
    const connection = await this.connection?.catch(() => undefined);
    if (connection && hostPort)
      await this.tellMaster(connection.socket, 'cancel', '-R', forwardOf(guestPort, hostPort));
  }

  async close(): Promise<void> {
    const connection = await this.connection?.catch(() => undefined);
    this.connection = undefined;
    await connection?.end();
  }

  /** A connection that dropped between two commands has lost nothing, so it is made again. */
  private connected(progress: Progress): Promise<SharedConnection> {
    const last = this.connection?.catch(() => undefined);
    return (this.connection = (async () => {
      const connection = await last;
      if (connection && (await this.isUp(connection))) return connection;
      await connection?.end();
      const fresh = await this.connect(progress);
      for (const ports of this.forwards) await this.tellMaster(fresh.socket, 'forward', '-R', forwardOf(...ports));
      return fresh;
    })());
  }

  /** The master is asked, because it ends its sessions some time before its own exit can be seen. */
  private async isUp({ socket }: SharedConnection): Promise<boolean> {
    return (await this.tellMaster(socket, 'check')).exitCode === 0;
  }

  /** The user's settings are left out, or the forwards that they name would be asked for, and cancelled, as well. */
  private tellMaster(socket: string, ...request: string[]): Promise<{ exitCode?: number; stderr: string }> {
    const settings = { env: this.env, extendEnv: false, reject: false, detached: true, timeout: LOGIN_MS };
    return execa('ssh', ['-F', '/dev/null', '-S', socket, '-O', ...request, ...this.target], settings);
  }

  private async connect(progress: Progress): Promise<SharedConnection> {
    if (!findProgram(['ssh'], this.env.PATH))
      throw new DeskhandError('DESKTOP_UNAVAILABLE', '"ssh" is not on PATH. Install the OpenSSH client.');
    // The path of a socket must be short, which that of a Mac's temporary folder is not.
    const folder = await mkdtemp('/tmp/deskhand-ssh-');
    const socket = join(folder, 'socket');
    const askpass = join(folder, 'askpass');
    const removed = removeIfKilled(folder);
    if (this.password) await writeFile(askpass, `#!/bin/sh\necho ${quoteForShell(this.password)}\n`, { mode: 0o700 });
    // It has no terminal either, so not even the ssh for a jump host can ask.
    const asking = this.password
      ? { SSH_ASKPASS: askpass, SSH_ASKPASS_REQUIRE: 'force' }
      : { SSH_ASKPASS_REQUIRE: 'never' };
    const processes = new Processes({ env: { ...this.env, ...asking } });
    const master = processes.start('ssh', ['-S', socket, ...MASTER, ...this.target]);
    const end = async (): Promise<void> => {
      await processes.stop();
      await rm(folder, { recursive: true, force: true });
      removed();
    };
    const refused = (): Error => sshRefused(this.address, master.output() || 'The login timed out.');
    try {
      await progress.within(LOGIN_MS, refused, async (limited) => {
        while (!existsSync(socket))
          if ((await Promise.race([master.exited, limited.pause(POLL_MS)])) !== undefined) throw refused();
      });
      return { master, socket, end };
    } catch (error) {
      await end();
      throw error;
    }
  }
}
