import { readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Progress } from '../../core/progress.ts';
import { quoteForShell, shellLine } from '../../core/shell.ts';
import type { GuestFile } from '../../desktop/guest.ts';
import { SHOWN_OUTPUT_CHARACTERS } from '../command-failed.ts';
import { LoopbackForwards, loopbackPortOf } from './loopback.ts';
import type { GuestShell } from './shell.ts';

/** The guest commands that are the same on macOS and Linux: the shell, and files. */
export abstract class PosixGuest {
  /** Prints the name in hex, the size and the time of each file in the working folder. A name can hold any character. */
  protected abstract readonly listing: string;

  private readonly forwards: LoopbackForwards;

  /** The pages that it opens may need `otherPorts` of the host's loopback too. */
  constructor(
    protected readonly commands: GuestShell,
    private readonly otherPorts: readonly number[] = [],
  ) {
    this.forwards = new LoopbackForwards(commands);
  }

  protected abstract browse(url: string, progress: Progress): Promise<void>;

  async openUrl(url: string, progress: Progress): Promise<void> {
    for (const port of [loopbackPortOf(url) ?? [], this.otherPorts].flat()) await this.forwards.add(port, progress);
    await this.browse(url, progress);
  }

  endForwards(): Promise<void> {
    return this.forwards.end();
  }

  /** The guest cannot see the host's files, so this one file is copied in. */
  async openFile(hostPath: string, progress: Progress): Promise<void> {
    const name = `deskhand-${basename(hostPath)}`;
    await this.writeFile(name, await readFile(hostPath, 'base64'), progress);
    const path = `${await this.home(progress)}/${name}`;
    await this.openUrl(`file://${path.split('/').map(encodeURIComponent).join('/')}`, progress);
  }

  home(progress: Progress): Promise<string> {
    return this.commands.runBriefly('pwd', progress);
  }

  /** Exactly what a command prints, or undefined if it fails. */
  protected async outputOf(command: string, progress: Progress): Promise<string | undefined> {
    const { exitCode, output } = await this.commands.try(command, progress);
    return exitCode === 0 ? output.toString() : undefined;
  }

  async shell(command: string, progress: Progress): Promise<void> {
    await this.commands.run(shellLine('/bin/sh', '-c', command), progress, SHOWN_OUTPUT_CHARACTERS);
  }

  async printedBy(script: string, progress: Progress): Promise<string> {
    return (await this.commands.try(shellLine('/bin/sh', '-c', script), progress)).output.toString();
  }

  async listFiles(folder: string, progress: Progress): Promise<GuestFile[]> {
    const command = `CDPATH= cd ${pathWord(folder)} 2>/dev/null || exit 0; ${this.listing}`;
    const listing = await this.commands.runBriefly(command, progress);
    return [...listing.matchAll(/^file (\w+) (\d+) ([\d.]+)$/gm)].map(([, name, bytes, seconds]) => ({
      name: Buffer.from(name!, 'hex').toString(),
      bytes: Number(bytes),
      changedAt: 1000 * Number(seconds),
    }));
  }

  async readFile(path: string, progress: Progress): Promise<string> {
    return (await this.commands.run(`cat ${pathWord(path)}`, progress)).toString('base64');
  }

  async writeFile(path: string, base64: string, progress: Progress): Promise<void> {
    const { pieceBytes } = this.commands;
    for (let start = 0; start === 0 || start < base64.length; start += pieceBytes) {
      const decode = `printf %s ${base64.slice(start, start + pieceBytes) || "''"} | base64 --decode`;
      const first = `mkdir -p ${pathWord(dirname(path))} && ${decode} >`;
      await this.commands.run(`${start === 0 ? first : `${decode} >>`} ${pathWord(path)}`, progress);
    }
  }
}

/** No program takes it for an option. */
const pathWord = (path: string): string => quoteForShell(path.startsWith('/') ? path : `./${path}`);
