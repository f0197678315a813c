import { readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { DeskhandError, hasCode } from '../../core/errors.ts';
import type { Region } from '../../core/geometry.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { quoteForShell, shellLine } from '../../core/shell.ts';
import type { Foreground, Guest, GuestFile } from '../../desktop/guest.ts';
import { commandFailed } from '../command-failed.ts';
import type { Lume } from './cli.ts';
import { lumeFailed } from './errors.ts';

export const SSH_NOT_READY = /^Error: .*(has no IP address|SSH is not available)/m;
const SSH_BROKEN =
  /^Error: (.*SSH (authentication failed|operation timed out)|VM '.*' not found|(VM|Virtual machine).*not running)/m;
const SSH_POLL_MS = 500;
const SSH_CALL_MS = 5000; // With less left, another try would end as a timeout, and be blamed on the app.
const OWN_COMMAND_MS = 30_000; // Each takes a second or two, unless a dialog holds it up.
const CHARACTERS_PER_COMMAND = 64 * 1024; // Of base64, which fit in one command line.
// Names are in hex, since they can hold any character.
const LIST_SCRIPT = `chdir $ARGV[0] and opendir D, "." or exit;
for (grep { -f } readdir D) { printf "file %s %d %f\\n", unpack("H*", $_), (stat $_)[7, 10] }`;

// The window list gives owners and bounds without the Accessibility permission that System Events needs.
const FOREGROUND_SCRIPT = `
ObjC.import('AppKit'); ObjC.import('CoreGraphics');
const app = $.NSWorkspace.sharedWorkspace.frontmostApplication;
const all = ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo($.kCGWindowListOptionOnScreenOnly, 0)));
const bounds = all.filter((w) => w.kCGWindowOwnerPID === app.processIdentifier).map((w) => w.kCGWindowBounds);
JSON.stringify({ name: app.localizedName.js, pid: app.processIdentifier, points: $.NSScreen.mainScreen.frame.size.width, bounds })`;
const MENU_BAR_POINTS = 30;

interface ForegroundReply {
  name: string;
  pid: number;
  points: number;
  bounds: { X: number; Y: number; Width: number; Height: number }[];
}

/** Guest commands for macOS, over `lume ssh`. */
export class LumeGuest implements Guest {
  private lastOpened: string | undefined;

  constructor(
    private readonly lume: Lume,
    private readonly vm: string,
  ) {}

  async openUrl(url: string, progress: Progress): Promise<void> {
    await this.run(shellLine('open', url), progress);
    this.lastOpened = 'Safari';
  }

  /** The guest cannot see the host's files, so this one file is copied in. */
  async openFile(hostPath: string, progress: Progress): Promise<void> {
    // Commands start in the guest's home folder.
    const path = `./deskhand-${basename(hostPath)}`;
    await this.writeFile(path, await readFile(hostPath, 'base64'), progress);
    await this.openUrl(path, progress);
  }

  async listFiles(folder: string, progress: Progress): Promise<GuestFile[]> {
    const command = shellLine('perl', '-MTime::HiRes=stat', '-e', LIST_SCRIPT, '--', folder);
    const listing = await this.runBriefly(command, progress);
    return [...listing.matchAll(/^file (\w+) (\d+) ([\d.]+)\r?$/gm)].map(([, name, bytes, seconds]) => ({
      name: Buffer.from(name!, 'hex').toString().normalize('NFC'),
      bytes: Number(bytes),
      changedAt: 1000 * Number(seconds),
    }));
  }

  async readFile(path: string, progress: Progress): Promise<string> {
    // The marks keep a warning out of the content.
    const output = await this.run(`printf '<'; base64 < ${quoteForShell(path)} && printf '>'`, progress);
    return output.slice(output.lastIndexOf('<') + 1, output.lastIndexOf('>'));
  }

  async writeFile(path: string, base64: string, progress: Progress): Promise<void> {
    for (let start = 0; start === 0 || start < base64.length; start += CHARACTERS_PER_COMMAND) {
      const decode = `printf %s '${base64.slice(start, start + CHARACTERS_PER_COMMAND)}' | base64 --decode`;
      const first = `${shellLine('mkdir', '-p', '--', dirname(path))} && ${decode} >`;
      await this.run(`${start === 0 ? first : `${decode} >>`} ${quoteForShell(path)}`, progress);
    }
  }

  async launch(app: string, args: string[], progress: Progress): Promise<void> {
    // From the first option on, arguments are the app's. "open" would take them for its own.
    const firstOption = args.findIndex((arg) => arg.startsWith('-'));
    const words = firstOption < 0 ? args : args.toSpliced(firstOption, 0, '--args');
    await this.run(shellLine('open', '-a', app, ...words), progress);
    this.lastOpened = app;
  }

  async shell(command: string, progress: Progress): Promise<void> {
    await this.run(command, progress);
  }

  async activate(app: string | undefined, progress: Progress): Promise<void> {
    const name = app ?? this.lastOpened;
    const problem = 'No app has been opened or launched that could be brought to the front.';
    if (!name) throw new DeskhandError('COMMAND_FAILED', problem);
    const script = ['on run argv', 'tell application (item 1 of argv) to activate', 'end run'];
    await this.runBriefly(shellLine('osascript', ...script.flatMap((line) => ['-e', line]), '--', name), progress);
  }

  async foreground(screen: Region, progress: Progress): Promise<Foreground> {
    const reply = await this.runBriefly(shellLine('osascript', '-l', 'JavaScript', '-e', FOREGROUND_SCRIPT), progress);
    // Warnings come on the same stream, before the answer.
    const { name, pid, points, bounds } = JSON.parse(reply.slice(reply.lastIndexOf('{"name"'))) as ForegroundReply;
    const pixels = (value: number): number => Math.round((value * screen.width) / points);
    const windows = bounds.map(({ X, Y, Width, Height }) => ({
      x: pixels(X),
      y: pixels(Y),
      width: pixels(Width),
      height: pixels(Height),
    }));
    return { names: [name], pid, windows: [...windows, { ...screen, height: pixels(MENU_BAR_POINTS) }] };
  }

  async setClipboard(text: string, progress: Progress): Promise<void> {
    await this.runBriefly(`printf %s ${quoteForShell(text)} | LANG=en_US.UTF-8 pbcopy`, progress);
  }

  /** For Deskhand's own commands, which no step's timeout covers. */
  private runBriefly(command: string, progress: Progress): Promise<string> {
    const remedy = 'It may be asking for a permission: look with "deskhand vm start" and "vm view".';
    const late = `The guest did not answer a command within ${formatDuration(OWN_COMMAND_MS)}. ${remedy}`;
    return progress.within(OWN_COMMAND_MS, ['DESKTOP_UNAVAILABLE', late], (limited) => this.run(command, limited));
  }

  private async run(command: string, progress: Progress): Promise<string> {
    for (;;) {
      const { exitCode, output, log } = await this.lume.ssh(this.vm, command, progress);
      if (exitCode === 0) return output;
      if (SSH_BROKEN.test(log)) throw lumeFailed('ssh', log);
      if (!SSH_NOT_READY.test(log)) throw commandFailed('The command', exitCode, output);
      // The command did not start, so it is safe to send again.
      await progress.pause(SSH_POLL_MS).catch((error: unknown) => {
        throw hasCode(error, 'INTERRUPTED') ? error : lumeFailed('ssh', log);
      });
      if (progress.remainingMs < SSH_CALL_MS) throw lumeFailed('ssh', log);
    }
  }
}
