import { DeskhandError, ignoring } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { quoteForShell, shellLine } from '../../core/shell.ts';
import { SHOWN_OUTPUT_CHARACTERS } from '../command-failed.ts';
import type { ExitOf } from './launched-apps.ts';
import type { GuestShell } from './shell.ts';
import type { XSession } from './x11-apps.ts';

const TOOLS = ['wmctrl', 'xdotool', 'xwininfo'];
const VARIABLES = 'DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|XDG_CURRENT_DESKTOP|LANG';
// A login over SSH has no display. The user's programs on the desktop know which it is.
const ENVIRONMENTS = `[ -n "$DISPLAY" ] && printf '/proc/0/environ:DISPLAY=%s\\0' "$DISPLAY" ||
find /proc -mindepth 2 -maxdepth 2 -name environ -user "$(id -u)" -exec grep -sazHE '^(${VARIABLES})=' {} + 2>/dev/null; true`;
const FIRST_VNC_PORT = 5900; // By custom, display N is served on this port plus N.

/** The variables of the desktop that is served on `vncPort`. `listing` has those of each process, as grep prints them. */
export function desktopVariables(listing: string, vncPort: number): string[] | undefined {
  const processes = new Map<string, string[]>();
  for (const [, pid, variable] of listing.matchAll(/\/proc\/(\d+)\/environ:([^\0]*)/g))
    processes.set(pid!, [...(processes.get(pid!) ?? []), variable!]);
  const displays = new Map<number, string[]>();
  for (const variables of [...processes.values()].sort((a, b) => a.length - b.length)) {
    const number = variables.map((each) => /^DISPLAY=:(\d+)/.exec(each)?.[1]).find(Boolean);
    if (number) displays.set(Number(number), variables);
  }
  return displays.size === 1 ? [...displays.values()][0] : displays.get(vncPort - FIRST_VNC_PORT);
}

/** The X display of a Linux guest, through its shell. */
export class RemoteXSession implements XSession {
  private exports: string | undefined;
  private hasTools = false;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly commands: GuestShell,
    private readonly vncPort: number,
  ) {}

  /** What puts a command on the desktop. Empty while no desktop is found. */
  async prefix(progress: Progress): Promise<string> {
    if (this.exports) return this.exports;
    const variables = desktopVariables(await this.commands.runBriefly(ENVIRONMENTS, progress), this.vncPort);
    return (this.exports = variables && `${shellLine('export', ...variables)}; `) ?? '';
  }

  /** One at a time, because sshd allows a connection only ten sessions. */
  ask(program: string, args: string[], progress: Progress): Promise<string | undefined> {
    const answer = this.turn.then(async () => {
      const command = `${await this.requireDesktop(progress)}${shellLine(program, ...args)} 2>/dev/null`;
      return this.commands.runBriefly(command, progress).catch(ignoring('COMMAND_FAILED'));
    });
    this.turn = answer.catch(() => undefined);
    return answer;
  }

  async programOf(pid: string, progress: Progress): Promise<string> {
    return (await this.ask('cat', [`/proc/${pid}/comm`], progress)) ?? '';
  }

  /** In a session of its own, so that it outlives the connection. */
  async start(program: string, args: string[], progress: Progress): Promise<ExitOf> {
    const watcher = `"$@" >"$0" 2>&1; echo $? >"$0.exit"; sleep 60; rm -f "$0" "$0.exit"`;
    const command = `log=$(mktemp) && echo "$log" && setsid -f /bin/sh -c ${quoteForShell(watcher)} "$log" ${shellLine(program, ...args)}`;
    const log = quoteForShell(
      await this.commands.runBriefly(`${await this.requireDesktop(progress)}${command}`, progress),
    );
    return async (asking) => {
      const question = `[ ! -s ${log}.exit ] || { cat ${log}.exit; tail -c ${SHOWN_OUTPUT_CHARACTERS} ${log}; }`;
      const [code, ...lines] = (await this.commands.runBriefly(question, asking)).split('\n');
      return code ? { code: Number(code), output: lines.join('\n') } : undefined;
    };
  }

  private async requireDesktop(progress: Progress): Promise<string> {
    const prefix = await this.prefix(progress);
    if (!prefix)
      throw new DeskhandError(
        'DESKTOP_UNAVAILABLE',
        'The SSH user has no X display in the guest, or has several. Log in as the user of the desktop, or have the login set DISPLAY.',
      );
    if (this.hasTools) return prefix;
    const search = `for tool in ${TOOLS.join(' ')}; do command -v $tool >/dev/null || echo $tool; done`;
    const missing = (await this.commands.runBriefly(search, progress)).replaceAll('\n', ', ');
    const remedy =
      'On Debian or Ubuntu, run there: sudo apt-get install wmctrl xdotool x11-utils x11-xserver-utils xsel';
    if (missing) throw new DeskhandError('DESKTOP_UNAVAILABLE', `The guest lacks ${missing}. ${remedy}`);
    if ((await this.commands.try(`${prefix}wmctrl -m`, progress)).exitCode !== 0)
      throw new DeskhandError(
        'DESKTOP_UNAVAILABLE',
        'No window manager answers on the X display of the guest. Log in to an X11 session there, not a Wayland one.',
      );
    this.hasTools = true;
    return prefix;
  }
}
