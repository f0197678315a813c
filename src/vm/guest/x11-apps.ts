import { basename } from 'node:path';
import { DeskhandError } from '../../core/errors.ts';
import type { Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { AppCommand, Foreground } from '../../desktop/guest.ts';
import { commandFailed } from '../command-failed.ts';
import { LaunchedApps, type ExitOf } from './launched-apps.ts';

/** How programs run on one X display, on this machine or another. */
export interface XSession {
  /** What an X tool prints, or undefined if it fails. */
  ask(program: string, args: string[], progress: Progress): Promise<string | undefined>;
  start(program: string, args: string[], progress: Progress): Promise<ExitOf>;
  programOf(pid: string, progress: Progress): Promise<string>;
}

interface ManagedWindow {
  id: number;
  pid: string;
  classes: string[];
  title: string;
}

interface Started {
  window: number;
  /** The process of that window. */
  pid: string;
  exitOf: ExitOf;
}

const POLL_MS = 60; // Each poll starts a program, which takes the processor from the one that is starting.
const CLOSE_MS = 2500; // A browser's window that is still there by then is asking whether to leave.
const LIST_TRIES = 3; // wmctrl fails when there is no window yet, and when one closes while it lists them.
/** A launcher may exit at once and leave the window to a process that was already running. */
const WINDOW_AFTER_EXIT_MS = 3000;

/** Starts apps on an X display, and knows their windows. */
export class X11Apps {
  readonly launched = new LaunchedApps();
  private readonly browserWindows = new Map<string, number>();
  private lastOpened: number | undefined;
  /** What has been started, in order, with the windows that were there before. */
  private readonly starts: { name: string; before: ReadonlyMap<number, string> }[] = [];

  constructor(private readonly session: XSession) {}

  /** `command` opens a new window each time, so that no step can act on the page that was there before. */
  async browse(url: string, command: [string, string[]], progress: Progress): Promise<void> {
    const { window } = await this.start(...command, progress);
    const site = URL.canParse(url) ? new URL(url).origin : url;
    const replaced = this.browserWindows.get(site);
    this.browserWindows.set(site, window);
    if (replaced && replaced !== window) await this.closeBehind(replaced, window, progress);
  }

  async launch({ app, args, env }: AppCommand, progress: Progress): Promise<void> {
    const [program, ...words] = env.length > 0 ? ['env', ...env, app, ...args] : [app, ...args];
    const { pid, exitOf } = await this.start(program, words, progress, [app, ...args]);
    this.launched.add({ program: app, pid, exitOf });
  }

  /** Closes its windows as a person would, and waits until its processes have ended. */
  async quit(app: string, progress: Progress): Promise<void> {
    const own = await this.windowsOf(basename(app).toLowerCase(), progress);
    if (own.length === 0)
      throw new DeskhandError('COMMAND_FAILED', `${app} has no window, so it cannot be asked to quit.`);
    for (const { id } of own.toReversed()) await this.session.ask('wmctrl', ['-i', '-c', String(id)], progress);
    for (const { id, pid } of own)
      while (
        (await this.session.programOf(pid, progress)) ||
        (await this.windows(progress)).some((each) => each.id === id)
      )
        await progress.pause(POLL_MS);
  }

  private async windowsOf(name: string, progress: Progress): Promise<ManagedWindow[]> {
    const windows = await this.windows(progress);
    const pids = this.launched.pidsOf(name);
    const own: ManagedWindow[] = [];
    for (const window of windows) {
      const names = [...window.classes, (await this.session.programOf(window.pid, progress)).trim()];
      if (names.some((each) => each.toLowerCase() === name) || (Number(window.pid) && pids.includes(window.pid)))
        own.push(window);
    }
    if (own.length > 0 || pids.every((pid) => Number(pid))) return own;
    // Its first window named no process, as Java's splash screen does not. So it goes by the oldest that came after its start.
    const at = this.starts.findLastIndex((start) => start.name === name);
    const [start, next] = this.starts.slice(at);
    const first = windows.find(({ id }) => !start!.before.has(id) && (next?.before.has(id) ?? true));
    return windows.filter(({ pid, classes }) => pid === first?.pid && classes.join() === first.classes.join());
  }

  /** Returns once its window is in front. `names` are what a window that it has already may go by. */
  async start(program: string, args: string[], progress: Progress, names = [program, ...args]): Promise<Started> {
    const before = new Map((await this.windows(progress)).map(({ id, title }) => [id, title]));
    this.starts.push({ name: basename(names[0]!).toLowerCase(), before });
    const exitOf = await this.session.start(program, args, progress);
    for (let exitedAt = Infinity; ; await progress.pause(POLL_MS)) {
      const windows = await this.windows(progress);
      const opened = (window: number): Started => {
        this.lastOpened = window;
        return { window, pid: windows.find(({ id }) => id === window)?.pid ?? '', exitOf };
      };
      const fresh = windows.map(({ id }) => id).filter((id) => !before.has(id));
      const front = fresh.length > 0 && (await this.bringForward(fresh, progress));
      if (front) return opened(front);
      const exit = await exitOf(progress);
      if (!exit) continue;
      if (exit.code !== 0) throw commandFailed(program, exit.code, exit.output);
      exitedAt = Math.min(exitedAt, performance.now());
      if (fresh.length > 0 || performance.now() - exitedAt < WINDOW_AFTER_EXIT_MS) continue;
      const reused = await this.reusedWindows(names, before, progress);
      const shown = reused.length > 0 && (await this.bringForward(reused, progress));
      if (shown) return opened(shown);
    }
  }

  /** Those that go by one of the names, or have got a new title while in front. */
  private async reusedWindows(names: string[], titles: Map<number, string>, progress: Progress): Promise<number[]> {
    const stems = names.map((name) => basename(name).toLowerCase().split('.')[0]);
    const active = await this.activeWindow(progress);
    const found: number[] = [];
    for (const { id, pid, classes, title } of await this.windows(progress)) {
      const own = [...classes, (await this.session.programOf(pid, progress)).trim().split('.')[0]!];
      const isNamed = own.some((name) => name && stems.includes(name.toLowerCase()));
      if (isNamed || (id === active && title !== titles.get(id))) found.push(id);
    }
    return found;
  }

  async activate(app: string | undefined, progress: Progress): Promise<void> {
    const windows = await this.windows(progress);
    const window = windows.findLast(({ id, classes }) =>
      app ? classes.some((name) => name.toLowerCase() === app.toLowerCase()) : id === this.lastOpened,
    );
    if (!window) throw new DeskhandError('COMMAND_FAILED', `${app ?? 'The app'} has no window to bring to the front.`);
    await this.session.ask('xdotool', ['windowactivate', '--sync', String(window.id)], progress);
  }

  async foreground(progress: Progress): Promise<Foreground | undefined> {
    const [active, windows] = await Promise.all([this.activeWindow(progress), this.windows(progress)]);
    const front = windows.find(({ id }) => id === active);
    if (!front) return undefined;
    const [program, ofProcess] = await Promise.all([
      this.session.programOf(front.pid, progress),
      this.session.ask('xdotool', ['search', '--onlyvisible', '--pid', front.pid], progress),
    ]);
    const ids = new Set([String(front.id), ...(ofProcess?.split('\n') ?? [])]);
    const bounds = await Promise.all([...ids].map((id) => this.boundsOf(id, progress)));
    return {
      names: [...front.classes, program.trim()].filter(Boolean),
      pid: Number(front.pid),
      windows: bounds.filter((each) => each !== undefined),
    };
  }

  async windows(progress: Progress): Promise<ManagedWindow[]> {
    for (let attempt = 0; attempt < LIST_TRIES; attempt++) {
      const listing = await this.session.ask('wmctrl', ['-l', '-p', '-x'], progress);
      if (listing === undefined) continue;
      const rows = listing
        .split('\n')
        .filter(Boolean)
        .map((row) => row.split(/\s+/));
      return rows.map(([id, , pid = '', classes = '', , ...title]) => ({
        id: Number(id),
        pid,
        classes: classes.split('.'),
        title: title.join(' '),
      }));
    }
    return [];
  }

  /** The one of these windows that is in front, if one is yet. A splash screen does not count. */
  private async bringForward(windows: number[], progress: Progress): Promise<number | undefined> {
    const active = await this.activeWindow(progress);
    for (const id of windows.includes(active) ? [active] : windows.toReversed()) {
      const hints = await this.session.ask('xwininfo', ['-wm', '-id', String(id)], progress);
      if (hints === undefined || /Window type:\s+Splash/.test(hints)) continue;
      if (id === active) return id;
      await this.session.ask('wmctrl', ['-i', '-a', String(id)], progress);
      // A window that takes no keys never becomes the active one.
      return hints.includes('input focus: No') ? id : undefined;
    }
    return undefined;
  }

  /** A page with unsaved changes asks before it closes, and takes the keys while it does. It is told to stay, and hidden. */
  private async closeBehind(old: number, front: number, progress: Progress): Promise<void> {
    await this.session.ask('wmctrl', ['-i', '-c', String(old)], progress);
    const giveUpAt = performance.now() + CLOSE_MS;
    while ((await this.windows(progress)).some(({ id }) => id === old)) {
      if (performance.now() > giveUpAt) {
        await this.session.ask('xdotool', ['key', 'Escape', 'sleep', '0.3', 'windowunmap', String(old)], progress);
        return void (await this.session.ask('wmctrl', ['-i', '-a', String(front)], progress));
      }
      await progress.pause(POLL_MS);
    }
  }

  private async boundsOf(id: string, progress: Progress): Promise<Region | undefined> {
    const info = await this.session.ask('xwininfo', ['-id', id], progress);
    const field = (name: string): number => Number(new RegExp(`${name}: +(-?\\d+)`).exec(info ?? '')?.[1]);
    const x = field('Absolute upper-left X');
    const y = field('Absolute upper-left Y');
    return info ? { x, y, width: field('Width'), height: field('Height') } : undefined;
  }

  private async activeWindow(progress: Progress): Promise<number> {
    return Number(await this.session.ask('xdotool', ['getactivewindow'], progress));
  }
}
