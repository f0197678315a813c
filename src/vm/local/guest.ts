import { readdir, readFile, stat } from 'node:fs/promises';
import { constants } from 'node:os';
import { join, resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { DeskhandError, messageOf } from '../../core/errors.ts';
import { saveFile } from '../../core/files.ts';
import type { Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { AppCommand, Foreground, Guest, GuestFile } from '../../desktop/guest.ts';
import { commandFailed } from '../command-failed.ts';
import { SIGNALLED } from '../guest/launched-apps.ts';
import { X11Apps, type XSession } from '../guest/x11-apps.ts';
import type { Child } from '../processes.ts';
import { browserCommand, isBrowserRunning } from './browser.ts';
import type { XDisplay } from './display.ts';

function fileFailed(error: unknown): never {
  throw new DeskhandError('COMMAND_FAILED', `The file cannot be copied: ${messageOf(error)}.`);
}

function sessionOn(display: XDisplay): XSession {
  return {
    ask: (program, args, progress) => display.ask(program, args, progress),
    programOf: (pid) => readFile(`/proc/${pid}/comm`, 'utf8').catch(() => ''),
    start(program, args) {
      const child = display.processes.start(program, args);
      let code: number | undefined;
      void child.exited.then((exitCode) => {
        const signal = child.process.signalCode;
        code = signal ? SIGNALLED + constants.signals[signal] : exitCode;
      });
      return Promise.resolve(() => Promise.resolve(code === undefined ? undefined : { code, output: child.output() }));
    },
  };
}

export class LocalGuest implements Guest {
  private readonly apps: X11Apps;

  constructor(private readonly display: XDisplay) {
    this.apps = new X11Apps(sessionOn(display));
  }

  async openUrl(url: string, progress: Progress): Promise<void> {
    await this.apps.browse(url, await browserCommand(this.display, url), progress);
  }

  openFile(hostPath: string, progress: Progress): Promise<void> {
    return this.openUrl(pathToFileURL(hostPath).href, progress);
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

  activate(app: string | undefined, progress: Progress): Promise<void> {
    return this.apps.activate(app, progress);
  }

  foreground(_screen: Region, progress: Progress): Promise<Foreground | undefined> {
    return this.apps.foreground(progress);
  }

  async shell(command: string, progress: Progress): Promise<void> {
    this.apps.launched.noteCommand();
    const child = this.display.processes.start('/bin/sh', ['-c', command]);
    const code = await this.exitOf(child, progress);
    if (code !== 0) throw commandFailed('The command', code, child.output());
  }

  async printedBy(script: string, progress: Progress): Promise<string> {
    const child = this.display.processes.start('/bin/sh', ['-c', script]);
    const chunks: Buffer[] = [];
    child.process.stdout!.on('data', (chunk: Buffer) => chunks.push(chunk));
    await Promise.all([this.exitOf(child, progress), finished(child.process.stdout!)]);
    return Buffer.concat(chunks).toString();
  }

  clipboard(progress: Progress): Promise<string | undefined> {
    return this.display.ask('xsel', ['--output', '--clipboard'], progress, { keepsNewline: true });
  }

  async setClipboard(text: string, progress: Progress): Promise<void> {
    await this.display.ask('xsel', ['--input', '--clipboard'], progress, { input: text });
  }

  home(): Promise<string> {
    return Promise.resolve(this.pathOf('.'));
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
    for (const { id } of await this.apps.windows(progress))
      await this.display.ask('wmctrl', ['-i', '-c', String(id)], progress);
    while ((await this.apps.windows(progress)).length > 0 || (await isBrowserRunning(this.display)))
      await progress.pause(100);
  }

  prepareKeys(characters: string[], progress: Progress): Promise<void> {
    return this.display.keymap.prepare(characters, progress);
  }

  private exitOf(child: Child, progress: Progress): Promise<number> {
    return progress.race(child.exited).catch(async (error: unknown) => {
      await this.display.processes.stop(child);
      throw error;
    });
  }

  private pathOf(path: string): string {
    return resolve(this.display.env.HOME!, path);
  }
}
