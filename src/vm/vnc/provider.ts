import { DeskhandError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { connectDesktop, type Desktop } from '../../desktop/desktop.ts';
import { eachHostOf, type VncConfig, type VncHost, type VncUrl } from '../../language/desktop-config.ts';
import { LinuxGuest } from '../guest/linux.ts';
import { MacGuest } from '../guest/macos.ts';
import { GuestShell } from '../guest/shell.ts';
import { SshTransport } from '../guest/ssh.ts';
import type { Provider } from '../provider.ts';

/** The screens that this process is driving. */
const taken = new Set<string>();
/** How often each has failed to start. */
const failures = new Map<string, number>();
const FIRST_COMMAND_MS = 45_000; // Longer than a login may take.
const screenOf = ({ url }: VncHost): string => `${url.host}:${url.port}`;

export const vncProvider: Provider<VncConfig> = {
  async start(config, env, progress) {
    const hosts = eachHostOf(config);
    const failuresOf = (each: VncHost): number => failures.get(screenOf(each)) ?? 0;
    const free = hosts.filter((each) => !taken.has(screenOf(each)));
    const host = free.sort((a, b) => failuresOf(a) - failuresOf(b))[0] ?? hosts[0]!;
    const address = withPassword(host);
    const transport = host.ssh && new SshTransport(host.ssh, env);
    taken.add(screenOf(host));
    const release = async (): Promise<void> => {
      taken.delete(screenOf(host));
      await transport?.close();
    };
    try {
      // SSH is first, because a VNC client that comes and goes can crash Apple's server.
      const guest = transport && (await guestOver(new GuestShell(transport), host, progress));
      const { os = guest?.os, compress } = config;
      return await connectDesktop(address, progress, { os, compress, guest: guest?.guest, borrowed: true, release });
    } catch (error) {
      failures.set(screenOf(host), failuresOf(host) + 1);
      await release();
      throw error;
    }
  },
  isExternal: true,
  limit(config) {
    const desktops = eachHostOf(config).length;
    const because = desktops > 1 ? 'each needs one of the "hosts"' : 'a VNC address is one desktop';
    return { desktops, because };
  },
};

function withPassword({ url, passwordEnv }: VncHost): VncUrl {
  if (!passwordEnv) return url;
  const password = process.env[passwordEnv];
  if (password) return { ...url, password };
  throw new DeskhandError(
    'BAD_OPTION',
    `${passwordEnv}, which "passwordEnv" names, is not set. Export it before the run.`,
  );
}

async function guestOver(
  shell: GuestShell,
  { url, forward }: VncConfig,
  progress: Progress,
): Promise<Pick<Desktop, 'os' | 'guest'>> {
  const stuck = 'SSH logged in, but no command ran. A start-up file of the login shell may be waiting for an answer.';
  const system = await progress.within(FIRST_COMMAND_MS, ['DESKTOP_UNAVAILABLE', stuck], (limited) =>
    shell.run('uname', limited),
  );
  return system.includes('Darwin')
    ? { os: 'macos', guest: new MacGuest(shell, forward) }
    : { os: 'linux', guest: new LinuxGuest(shell, url.port, forward) };
}
