import type { Direction, Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { quoteForShell } from '../../core/shell.ts';
import type { AppCommand, Foreground, Guest } from '../../desktop/guest.ts';
import { CHROMIUM_NAMES, chromiumArguments, PREFERENCES } from './chromium.ts';
import { Keymap } from './keymap.ts';
import { PosixGuest } from './posix.ts';
import { RemoteXSession } from './remote-x-session.ts';
import type { GuestShell } from './shell.ts';
import { X11Apps } from './x11-apps.ts';

const WHEEL_BUTTONS = { up: '4', down: '5', left: '6', right: '7' };
const PROFILE = 'deskhand-browser'; // Not hidden, because a browser from a snap may not write to a hidden folder.
const OTHER_BROWSERS = ['firefox', 'firefox-esr', 'epiphany', 'falkon', 'brave-browser', 'microsoft-edge'];
const FIND_CHROMIUM = `for name in ${CHROMIUM_NAMES.join(' ')}; do command -v $name >/dev/null || continue
[ -e ${PROFILE} ] || { mkdir -p ${PROFILE}/Default && printf %s ${quoteForShell(PREFERENCES)} >${PROFILE}/Default/Preferences; }
echo $name; id -u; pwd; break; done`;
// Debian's smallest Perl has no clock finer than a second.
const LIST_SCRIPT = `$/ = "\\0"; while (<>) { chomp; ($size, $time, $name) = split / /, $_, 3; printf "file %s $size $time\\n", unpack("H*", $name) }`;

export class LinuxGuest extends PosixGuest implements Guest {
  protected readonly listing = `find -L . -maxdepth 1 -type f -printf '%s %C@ %f\\0' | perl -e ${quoteForShell(LIST_SCRIPT)}`;
  private readonly session: RemoteXSession;
  private readonly apps: X11Apps;
  private readonly keymap = new Keymap(async (script, progress) => {
    const expressions = script
      .trim()
      .split('\n')
      .flatMap((line) => ['-e', line]);
    return (await this.session.ask('xmodmap', expressions, progress)) !== undefined;
  });

  constructor(commands: GuestShell, vncPort: number, otherPorts?: readonly number[]) {
    super(commands, otherPorts);
    this.session = new RemoteXSession(commands, vncPort);
    this.apps = new X11Apps(this.session);
  }

  /** In Chromium as on the local desktop, or else in the user's own browser. */
  protected async browse(url: string, progress: Progress): Promise<void> {
    const [chromium, user, home] = (await this.commands.runBriefly(FIND_CHROMIUM, progress)).split('\n');
    if (!chromium) return void (await this.apps.start('xdg-open', [url], progress, OTHER_BROWSERS));
    await this.apps.browse(url, [chromium, chromiumArguments(url, `${home}/${PROFILE}`, user === '0')], progress);
  }

  launch(command: AppCommand, progress: Progress): Promise<void> {
    return this.apps.launch(command, progress);
  }

  quit(app: string, progress: Progress): Promise<void> {
    return this.apps.quit(app, progress);
  }

  takeCrash(progress: Progress): Promise<string | undefined> {
    return this.apps.launched.takeCrash(progress);
  }

  override async shell(command: string, progress: Progress): Promise<void> {
    this.apps.launched.noteCommand();
    await super.shell(`${await this.session.prefix(progress)}${command}`, progress);
  }

  override async printedBy(script: string, progress: Progress): Promise<string> {
    return super.printedBy(`${await this.session.prefix(progress)}${script}`, progress);
  }

  activate(app: string | undefined, progress: Progress): Promise<void> {
    return this.apps.activate(app, progress);
  }

  foreground(_screen: Region, progress: Progress): Promise<Foreground | undefined> {
    return this.apps.foreground(progress);
  }

  async clipboard(progress: Progress): Promise<string | undefined> {
    return this.outputOf(`${await this.session.prefix(progress)}xsel --output --clipboard 2>/dev/null`, progress);
  }

  async setClipboard(text: string, progress: Progress): Promise<void> {
    const copy = `printf %s ${quoteForShell(text)} | xsel --input --clipboard`;
    await this.commands.runBriefly(`${await this.session.prefix(progress)}${copy}`, progress);
  }

  prepareKeys(characters: string[], progress: Progress): Promise<void> {
    return this.keymap.prepare(characters, progress);
  }

  async scroll(direction: Direction, notches: number, progress: Progress): Promise<boolean> {
    const args = ['click', '--repeat', String(notches), '--delay', '20', WHEEL_BUTTONS[direction]];
    return (await this.session.ask('xdotool', args, progress)) !== undefined;
  }
}
