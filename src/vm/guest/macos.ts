import { basename } from 'node:path';
import { unescape } from 'node:querystring';
import { DeskhandError, hasCode, ignoring } from '../../core/errors.ts';
import { area, type Direction, type Region, type Size } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { quoteForShell, shellLine } from '../../core/shell.ts';
import type { AppCommand, Foreground, Guest } from '../../desktop/guest.ts';
import type { BrowserWindow } from '../../image/frame.ts';
import { CrashReports } from './crash-reports.ts';
import { APP_FOR_URL, FRONT_APP, QUIT, SCROLL } from './macos-scripts.ts';
import { PosixGuest } from './posix.ts';

interface FrontApp {
  name: string;
  bundle: string;
  pid: number;
  points: Size;
  /** Of every app. */
  windows: {
    id: number;
    pid: number;
    owner: string;
    layer: number;
    bounds: Record<'X' | 'Y' | 'Width' | 'Height', number>;
  }[];
}

const POLL_MS = 200;
const MENU_BAR_POINTS = 30;
const BROWSER_BARS_POINTS = 88; // A toolbar and a row of tabs, in Safari and in Chrome.
const DOCK_LAYER = 20; // Documents, panels and dialogs are below it, and the menu bar's items above.
const MIN_WINDOW_POINTS = 50; // Apps keep smaller windows that nobody sees.
const NEW_WINDOW_MS = 3000; // An app that was running may show the file in a window that it already has.
const ASK_AGAIN_MS = 5000; // macOS may leave an app behind that was started from outside the session.
const ANY_PAGE = 'http://localhost/'; // To ask which app is the browser. It is not opened.
const LINES_PER_NOTCH = 3;
const WHEELS = { up: [1, 0], down: [-1, 0], left: [0, 1], right: [0, -1] };
const LIST_SCRIPT = `opendir D, "."; for (grep { -f } readdir D) { printf "file %s %d %f\\n", unpack("H*", $_), (stat $_)[7, 10] }`;

/** An app goes by the name of its bundle, which may not be the one in the menu bar. */
const plainName = (app: string): string =>
  basename(app)
    .normalize('NFC')
    .toLowerCase()
    .replace(/\.app$/, '');
const isApp = ({ name, bundle }: FrontApp, app: string): boolean =>
  [name, bundle].map(plainName).includes(plainName(app));

/** The desktop itself is a window of Finder's, on a layer below 0. */
const isShown = ({ layer, bounds }: FrontApp['windows'][number]): boolean =>
  layer >= 0 && layer < DOCK_LAYER && Math.min(bounds.Width, bounds.Height) >= MIN_WINDOW_POINTS;

function regionOf({ bounds }: FrontApp['windows'][number], scale: number): Region {
  const pixels = (points: number): number => Math.round(scale * points);
  return { x: pixels(bounds.X), y: pixels(bounds.Y), width: pixels(bounds.Width), height: pixels(bounds.Height) };
}

export class MacGuest extends PosixGuest implements Guest {
  protected readonly listing = shellLine('perl', '-MTime::HiRes=stat', '-e', LIST_SCRIPT);
  private readonly crashes = new CrashReports(this.commands);
  private lastOpened: string | undefined;

  async showBrowser(progress: Progress): Promise<boolean> {
    const browser = await this.appFor(ANY_PAGE, progress);
    const front = await this.frontApp(progress);
    const hasWindow = front.windows.some((window) => isShown(window) && plainName(window.owner) === plainName(browser));
    if (!hasWindow || isApp(front, browser)) return false;
    await this.commands.run(shellLine('open', '-a', browser), progress);
    await this.awaitWindow(browser, [], progress);
    return true;
  }

  protected async browse(url: string, progress: Progress): Promise<void> {
    // Safari asks before it loads a "file:" address, and not before it loads a path.
    const path = /^file:\/\/(localhost)?\/[^?#]*$/i.test(url) ? unescape(new URL(url).pathname) : undefined;
    await this.commands.run(shellLine('open', path ?? url), progress);
    this.lastOpened = await this.appFor(url, progress);
    await this.awaitWindow(this.lastOpened, [], progress);
  }

  async launch({ app, args, env }: AppCommand, progress: Progress): Promise<void> {
    // From the first option on, arguments are the app's. "open" would take them for its own.
    const firstOption = args.findIndex((arg) => arg.startsWith('-'));
    const words = firstOption < 0 ? args : args.toSpliced(firstOption, 0, '--args');
    const old = (await this.frontApp(progress)).windows.map(({ id }) => id);
    if (env.length > 0 && (await this.ask<number>(QUIT, [plainName(app)], progress)) > 0)
      throw new DeskhandError(
        'COMMAND_FAILED',
        `${app} is running already, so it would not get "env". Use "quit" first.`,
      );
    await this.crashes.watch(app, progress);
    await this.commands.run(
      shellLine('open', '-a', app, ...env.flatMap((each) => ['--env', each]), ...words),
      progress,
    );
    this.lastOpened = app;
    await this.awaitWindow(app, old, progress);
  }

  async quit(app: string, progress: Progress): Promise<void> {
    if ((await this.ask<number>(QUIT, [plainName(app), 'ask'], progress)) === 0)
      throw new DeskhandError('COMMAND_FAILED', `${app} is not running, so it cannot be asked to quit.`);
    while ((await this.ask<number>(QUIT, [plainName(app)], progress)) > 0) await progress.pause(POLL_MS);
  }

  takeCrash(progress: Progress): Promise<string | undefined> {
    return this.crashes.take(progress);
  }

  async activate(app: string | undefined, progress: Progress): Promise<void> {
    const name = app ?? this.lastOpened;
    const problem = 'No app has been opened or launched that could be brought to the front.';
    if (!name) throw new DeskhandError('COMMAND_FAILED', problem);
    // An Apple Event from SSH can raise a dialog that asks for consent.
    await this.commands.runBriefly(shellLine('open', '-a', name), progress);
    for (const end = performance.now() + ASK_AGAIN_MS; performance.now() < end; await progress.pause(POLL_MS))
      if (isApp(await this.frontApp(progress), name)) return;
    throw new DeskhandError('COMMAND_FAILED', `${basename(name, '.app')} did not come to the front.`);
  }

  async foreground(screen: Region, progress: Progress): Promise<Foreground> {
    const { name, bundle, pid, points, windows } = await this.frontApp(progress);
    const scale = screen.width / points.width;
    const own = windows.filter((window) => window.pid === pid).map((window) => regionOf(window, scale));
    const names = [...new Set([name, basename(bundle, '.app')])].filter(Boolean);
    return { names, pid, windows: [...own, { ...screen, height: Math.round(scale * MENU_BAR_POINTS) }] };
  }

  async browserWindow(screen: Region, progress: Progress): Promise<BrowserWindow | undefined> {
    const front = await this.frontApp(progress);
    const own = front.windows.filter((window) => window.pid === front.pid && isShown(window));
    if (own.length === 0 || !isApp(front, await this.appFor(ANY_PAGE, progress))) return undefined;
    const scale = screen.width / front.points.width;
    const regions = own.map((each) => regionOf(each, scale));
    // A sheet or a popover is a smaller window in front of the page's.
    const window = regions.reduce((largest, each) => (area(each) > area(largest) ? each : largest));
    return { window, bars: { ...window, height: Math.round(scale * BROWSER_BARS_POINTS) } };
  }

  clipboard(progress: Progress): Promise<string | undefined> {
    return this.outputOf('LANG=en_US.UTF-8 pbpaste', progress);
  }

  async setClipboard(text: string, progress: Progress): Promise<void> {
    await this.commands.runBriefly(`printf %s ${quoteForShell(text)} | LANG=en_US.UTF-8 pbcopy`, progress);
  }

  async scroll(direction: Direction, notches: number, progress: Progress): Promise<boolean> {
    const args = [...WHEELS[direction].map((sign) => sign * LINES_PER_NOTCH), notches].map(String);
    return (await this.ask<boolean>(SCROLL, args, progress).catch(ignoring('COMMAND_FAILED'))) ?? false;
  }

  /** Whether it has the Accessibility permission, which scrolling takes. */
  mayPostEvents(progress: Progress): Promise<boolean> {
    return this.scroll('down', 0, progress);
  }

  /** The size of the desktop as apps see it. */
  async points(progress: Progress): Promise<Size> {
    return (await this.frontApp(progress)).points;
  }

  /** "open" returns once the app has been told, which may be long before it has a window. */
  private async awaitWindow(app: string, old: number[], progress: Progress): Promise<void> {
    const start = performance.now();
    let askedAt = start;
    let state = '';
    try {
      for (; ; await progress.pause(POLL_MS)) {
        const front = await this.frontApp(progress);
        const shown = front.windows.filter((window) => window.pid === front.pid && isShown(window));
        const isEnough = ({ id }: { id: number }): boolean =>
          !old.includes(id) || performance.now() - start > NEW_WINDOW_MS;
        if (isApp(front, app) && shown.some(isEnough)) return;
        state = isApp(front, app) ? `${front.name} is in front, with no window.` : `${front.name} is in front.`;
        if (isApp(front, app) || performance.now() - askedAt < ASK_AGAIN_MS) continue;
        askedAt = performance.now();
        await this.commands.try(shellLine('open', '-a', app), progress);
      }
    } catch (error) {
      if (!hasCode(error, 'TIMEOUT') || !state) throw error;
      const remedy = 'Start an app that has no window with "shell".';
      throw new DeskhandError('TIMEOUT', `${error.message} ${state} ${remedy}`);
    }
  }

  /** macOS names none for an address that it has to correct first. */
  private async appFor(url: string, progress: Progress): Promise<string> {
    const app = await this.ask<string>(APP_FOR_URL, [url], progress).catch(ignoring('COMMAND_FAILED'));
    return app?.length ? app : 'Safari';
  }

  /** A guest that cannot say is going down, or has lost its session. That is no fault of the app under test. */
  private frontApp(progress: Progress): Promise<FrontApp> {
    return this.ask<FrontApp>(FRONT_APP, [], progress).catch((error: unknown) => {
      if (!hasCode(error, 'COMMAND_FAILED')) throw error;
      throw new DeskhandError('DESKTOP_UNAVAILABLE', `The guest cannot say which app is in front. ${error.message}`);
    });
  }

  private async ask<Answer>(script: string, args: string[], progress: Progress): Promise<Answer> {
    const command = shellLine('osascript', '-l', 'JavaScript', '-e', script, '--', ...args);
    const reply = await this.commands.runBriefly(command, progress);
    // Warnings come on the same stream.
    const answer = /^answer (.*)$/m.exec(reply)?.[1];
    if (!answer) throw new DeskhandError('COMMAND_FAILED', `osascript gave no answer:\n${reply}`);
    return JSON.parse(answer) as Answer;
  }
}
