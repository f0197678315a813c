import { createCipheriv, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { DeskhandError } from '../../core/errors.ts';
import type { Size } from '../../core/geometry.ts';
import { packagePath } from '../../core/package.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { shellLine } from '../../core/shell.ts';
import { ifKilled } from '../../core/watchdog.ts';
import type { VncAddress } from '../../desktop/rfb/connection.ts';
import { Keymap, LATIN_1 } from '../guest/keymap.ts';
import { findProgram, freePort, randomVncPassword } from '../host.ts';
import { Processes } from '../processes.ts';

const POLL_MS = 20;
const START_MS = 30_000; // It takes under a second on an idle machine.
const TOOL_MS = 10_000; // An X tool that takes longer has hung.
const PASSED_ON = /^(PATH|USER|LOGNAME|SHELL|TZ|GTK_THEME|(https?|no)_proxy)$/i;

export function requireProgram(...names: string[]): string {
  const found = findProgram(names);
  if (found) return found;
  const remedy = 'On Debian or Ubuntu, run: deskhand vm setup';
  const problem = `The local desktop needs ${names[0]}, which is not on PATH.`;
  throw new DeskhandError('DESKTOP_UNAVAILABLE', `${problem} ${remedy}`);
}

/** Returns the path of the server. */
export function requireDesktopPrograms(): string {
  for (const program of ['openbox', 'xdotool', 'wmctrl', 'xwininfo', 'xmodmap', 'xsetroot']) requireProgram(program);
  return requireProgram('Xtigervnc', 'Xvnc');
}

/** A TigerVNC display with a window manager and a home folder of its own. */
export class XDisplay {
  readonly processes: Processes;
  readonly env: NodeJS.ProcessEnv;
  private readonly stopped: () => void;
  readonly keymap = new Keymap(
    async (script, progress) => (await this.ask('xmodmap', ['-'], progress, { input: script })) !== undefined,
  );

  private constructor(
    readonly folder: string,
    readonly address: VncAddress & { password: string },
  ) {
    const home = join(folder, 'home');
    // Apps get none of the run's secrets, and no way to reach the user's own desktop.
    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
      HOME: home,
      XAUTHORITY: join(folder, 'xauthority'),
      XDG_RUNTIME_DIR: folder,
      TMPDIR: folder,
      LANG: 'C.UTF-8',
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      GSETTINGS_BACKEND: 'keyfile',
      NO_AT_BRIDGE: '1',
    };
    this.processes = new Processes({ env: this.env, cwd: home });
    // Its apps write there for as long as they run.
    this.stopped = ifKilled(`sleep 3; ${shellLine('rm', '-rf', '--', folder)}`);
  }

  static async start(size: Size, progress: Progress): Promise<XDisplay> {
    const server = requireDesktopPrograms();
    const address = { host: '127.0.0.1', port: await freePort(), password: randomVncPassword() };
    const started = new XDisplay(await mkdtemp(join(tmpdir(), 'deskhand-')), address);
    try {
      const late = `The local desktop did not start within ${formatDuration(START_MS)}.`;
      await progress.within(START_MS, ['DESKTOP_UNAVAILABLE', late], (limited) => started.boot(server, size, limited));
      return started;
    } catch (error) {
      await started.stop();
      throw error;
    }
  }

  /** What an X tool prints, or undefined if it fails. */
  async ask(
    program: string,
    args: string[],
    progress: Progress,
    { input = '', keepsNewline = false } = {},
  ): Promise<string | undefined> {
    const options = { input, env: this.env, extendEnv: false, reject: false, timeout: TOOL_MS };
    const { failed, stdout } = await execa(program, args, {
      ...options,
      stripFinalNewline: !keepsNewline,
      cancelSignal: progress.signal,
    });
    progress.signal.throwIfAborted();
    return failed ? undefined : stdout;
  }

  async stop(): Promise<void> {
    await this.processes.stop();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
    this.stopped();
  }

  private async boot(server: string, size: Size, progress: Progress): Promise<void> {
    const passwordFile = join(this.folder, 'passwd');
    await mkdir(this.env.HOME!);
    await writeFile(passwordFile, obfuscate(this.address.password));
    await writeFile(this.env.XAUTHORITY!, xauthority());
    const settings = {
      displayfd: 3,
      auth: this.env.XAUTHORITY,
      nolisten: 'tcp',
      geometry: `${size.width}x${size.height}`,
      depth: 24,
      // At its own 60, each update and each answer to a probe waits up to 16 ms.
      FrameRate: 250,
      rfbport: this.address.port,
      SecurityTypes: 'VncAuth',
      PasswordFile: passwordFile,
      // If the watchdog is killed too, the server ends by itself and takes its apps along.
      MaxDisconnectionTime: 30,
    };
    const args = Object.entries(settings).flatMap(([name, value]) => [`-${name}`, String(value)]);
    args.push('-localhost', '-noreset', '-SendCutText=0');
    const display = this.processes.start(server, args, ['ignore', 'pipe', 'pipe', 'pipe']);
    const died = display.exited.then(() => {
      throw new DeskhandError('DESKTOP_UNAVAILABLE', `TigerVNC stopped while starting:\n${display.output()}`);
    });
    const numbered = once(display.process.stdio[3] as Readable, 'data') as Promise<[Buffer]>;
    const [number] = await progress.race(Promise.race([numbered, died]));
    this.env.DISPLAY = `:${number.toString().trim()}`;

    await this.keymap.ensure(LATIN_1, progress);
    this.processes.start('openbox', ['--sm-disable', '--config-file', packagePath('vm/openbox.xml')]);
    while ((await this.ask('wmctrl', ['-m'], progress)) === undefined) await progress.pause(POLL_MS);
    await this.ask('xsetroot', ['-solid', '#3d4c5c'], progress);
  }
}

/** The format of a VNC password file: DES under a key that every server knows. */
function obfuscate(password: string): Buffer {
  const cipher = createCipheriv('des-ede3', Buffer.from('e84ad660c4721ae0'.repeat(3), 'hex'), null);
  return cipher.setAutoPadding(false).update(Buffer.from(password));
}

/** One cookie for any address and display, which keeps the host's other users out. */
function xauthority(): Buffer {
  const scheme = 'MIT-MAGIC-COOKIE-1';
  const address = Buffer.of(255, 255, 0, 0, 0, 0);
  return Buffer.concat([address, Buffer.of(0, scheme.length), Buffer.from(scheme), Buffer.of(0, 16), randomBytes(16)]);
}
