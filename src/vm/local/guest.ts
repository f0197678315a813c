import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DeskhandError, messageOf } from '../../core/errors.ts';
import { saveFile } from '../../core/files.ts';
import type { Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { Foreground, Guest, GuestFile } from '../../desktop/guest.ts';
import { commandFailed } from '../command-failed.ts';
import { browserCommand, isBrowserRunning } from './browser.ts';
import type { XDisplay } from './display.ts';

interface ManagedWindow {
  id: number;
  pid: string;
  classes: string[];
}

const POLL_MS = 60; // Each poll starts a program, which takes the processor from the one that is starting.
const CLOSE_MS = 2500; // A browser's window that is still there by then is asking whether to leave.
const LIST_TRIES = 3; // wmctrl fails when there is no window yet, and when one closes while it lists them.
const KEYMAP_NOTICED_MS = 1000; // Nothing on screen shows when apps have fetched a new keymap.
/** A launcher may exit at once and leave the window to a process that was already running. */
const WINDOW_AFTER_EXIT_MS = 3000;

function fileFailed(error: unknown): never {
  throw new DeskhandError('COMMAND_FAILED', `The file cannot be copied: ${messageOf(error)}.`);
}

export class LocalGuest implements Guest {
  private readonly browserWindows = new Map<string, number>();
  private lastOpened: number | undefined;

  constructor(private readonly display: XDisplay) {}

  /** A new window each time, so that no step can act on the page that was there before. */
  async openUrl(url: string, progress: Progress): Promise<void> {
    const window = await this.startWithWindow(...(await browserCommand(this.display, url)), progress);
    const site = URL.canParse(url) ? new URL(url).origin : url;
    const replaced = this.browserWindows.get(site);
    this.browserWindows.set(site, window);
    if (replaced) await this.closeBehind(replaced, window, progress);
  }

  /** A page with unsaved changes asks before it closes, and takes the keys while it does. It is told to stay, and hidden. */
  private async closeBehind(old: number, front: number, progress: Progress): Promise<void> {
    await this.display.ask('wmctrl', ['-i', '-c', String(old)], progress);
    const giveUpAt = performance.now() + CLOSE_MS;
    while ((await this.windows(progress)).some(({ id }) => id === old)) {
      if (performance.now() > giveUpAt) {
        await this.display.ask('xdotool', ['key', 'Escape', 'sleep', '0.3', 'windowunmap', String(old)], progress);
        return void (await this.display.ask('wmctrl', ['-i', '-a', String(front)], progress));
      }
      await progress.pause(POLL_MS);
    }
  }

  openFile(hostPath: string, progress: Progress): Promise<void> {
    return this.openUrl(pathToFileURL(hostPath).href, progress);
  }

  async launch(app: string, args: string[], progress: Progress): Promise<void> {
    await this.startWithWindow(app, args, progress);
  }

  async shell(command: string, progress: Progress): Promise<void> {
    const child = this.display.processes.start('/bin/sh', ['-c', command]);
    const code = await progress.race(child.exited).catch(async (error: unknown) => {
      await this.display.processes.stop(child);
      throw error;
    });
    if (code !== 0) throw commandFailed('The command', code, child.output());
  }

  async listFiles(folder: string): Promise<GuestFile[]> {
    const files: GuestFile[] = [];
    for (const name of await readdir(this.pathOf(folder)).catch(() => [])) {
      const entry = await stat(join(this.pathOf(folder), name)).catch(() => undefined);
      if (entry?.isFile()) files.push({ name, bytes: entry.size, changedAt: entry.ctimeMs });
    }
    return files;
  }

  readFile(path: string): Promise<string> {
    return readFile(this.pathOf(path), 'base64').catch(fileFailed);
  }

  writeFile(path: string, base64: string): Promise<void> {
    return saveFile(this.pathOf(path), Buffer.from(base64, 'base64')).catch(fileFailed);
  }

  /** A browser writes its cookies out only if it is closed as a person would. */
  async closeApps(progress: Progress): Promise<void> {
    for (const { id } of await this.windows(progress))
      await this.display.ask('wmctrl', ['-i', '-c', String(id)], progress);
    while ((await this.windows(progress)).length > 0 || (await isBrowserRunning(this.display)))
      await progress.pause(100);
  }

  private pathOf(path: string): string {
    return resolve(this.display.env.HOME!, path);
  }

  async prepareKeys(characters: string[], progress: Progress): Promise<void> {
    if (await this.display.keymap.ensure(characters, progress)) await progress.pause(KEYMAP_NOTICED_MS);
  }

  async activate(app: string | undefined, progress: Progress): Promise<void> {
    const windows = await this.windows(progress);
    const window = windows.findLast(({ id, classes }) =>
      app ? classes.some((name) => name.toLowerCase() === app.toLowerCase()) : id === this.lastOpened,
    );
    if (!window) throw new DeskhandError('COMMAND_FAILED', `${app ?? 'The app'} has no window to bring to the front.`);
    await this.display.ask('xdotool', ['windowactivate', '--sync', String(window.id)], progress);
  }

  async foreground(_screen: Region, progress: Progress): Promise<Foreground | undefined> {
    const [active, windows] = await Promise.all([this.activeWindow(progress), this.windows(progress)]);
    const front = windows.find(({ id }) => id === active);
    if (!front) return undefined;
    const [program, ofProcess] = await Promise.all([
      readFile(`/proc/${front.pid}/comm`, 'utf8').catch(() => ''),
      this.display.ask('xdotool', ['search', '--onlyvisible', '--pid', front.pid], progress),
    ]);
    const ids = new Set([String(front.id), ...(ofProcess?.split('\n') ?? [])]);
    const bounds = await Promise.all([...ids].map((id) => this.boundsOf(id, progress)));
    return {
      names: [...front.classes, program.trim()].filter(Boolean),
      pid: Number(front.pid),
      windows: bounds.filter((each) => each !== undefined),
    };
  }

  private async boundsOf(id: string, progress: Progress): Promise<Region | undefined> {
    const info = await this.display.ask('xwininfo', ['-id', id], progress);
    const field = (name: string): number => Number(new RegExp(`${name}: +(-?\\d+)`).exec(info ?? '')?.[1]);
    const [x, y] = [field('Absolute upper-left X'), field('Absolute upper-left Y')];
    return info ? { x, y, width: field('Width'), height: field('Height') } : undefined;
  }

  private async startWithWindow(program: string, args: string[], progress: Progress): Promise<number> {
    const before = new Set((await this.windows(progress)).map(({ id }) => id));
    const child = this.display.processes.start(program, args);
    let exit: { code: number; at: number } | undefined;
    void child.exited.then((code) => (exit = { code, at: performance.now() }));
    for (;;) {
      const fresh = (await this.windows(progress)).find(({ id }) => !before.has(id));
      if (fresh) {
        await this.display.ask('wmctrl', ['-i', '-a', String(fresh.id)], progress);
        return (this.lastOpened = fresh.id);
      }
      if (exit && exit.code !== 0) throw commandFailed(program, exit.code, child.output());
      if (exit && before.size > 0 && performance.now() - exit.at > WINDOW_AFTER_EXIT_MS)
        return (this.lastOpened = await this.activeWindow(progress));
      await progress.pause(POLL_MS);
    }
  }

  private async activeWindow(progress: Progress): Promise<number> {
    return Number(await this.display.ask('xdotool', ['getactivewindow'], progress));
  }

  private async windows(progress: Progress): Promise<ManagedWindow[]> {
    for (let attempt = 0; attempt < LIST_TRIES; attempt++) {
      const listing = await this.display.ask('wmctrl', ['-l', '-p', '-x'], progress);
      if (listing === undefined) continue;
      const rows = listing
        .split('\n')
        .filter(Boolean)
        .map((row) => row.split(/\s+/));
      return rows.map(([id, , pid = '', classes = '']) => ({ id: Number(id), pid, classes: classes.split('.') }));
    }
    return [];
  }
}
