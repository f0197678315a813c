import { execa } from 'execa';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { z } from 'zod';
import { DeskhandError } from '../../core/errors.ts';
import type { Expiry, Progress } from '../../core/progress.ts';
import { quoteForShell } from '../../core/shell.ts';
import { findProgram, isBefore } from '../host.ts';
import { lumeFailed, NEEDS_NEWER, OLDEST_LUME, SETUP } from './errors.ts';

const details = z.object({
  name: z.string().default(''),
  os: z.string().default('macOS'),
  status: z.string(),
  display: z.string().nullish(),
  memorySize: z.number().nullish(),
  ipAddress: z.string().nullish(),
});
export type VmDetails = z.infer<typeof details>;

export interface Outcome {
  exitCode: number;
  /** Without Lume's log lines, which it writes to standard output. */
  output: string;
  log: string;
}

/** Apple allows no more macOS guests than this on one host. */
export const MAX_GUESTS = 2;
const LOG_LINE = /^\[\d{4}-\d\d-\d\dT[^\]]*\] [A-Z]+:.*$/gm;
const QUERY_MS = 60_000; // A query that takes longer has hung.

/** Drives the `lume` program, with its telemetry off. */
export class Lume {
  readonly env: NodeJS.ProcessEnv;

  constructor(env: NodeJS.ProcessEnv) {
    // Its installer puts it in a folder that a CI runner's PATH often lacks.
    const PATH = [env.PATH, join(homedir(), '.local/bin')].join(delimiter);
    this.env = { ...env, PATH, LUME_TELEMETRY_ENABLED: 'false', LUME_UPDATE_CHECK: 'false' };
  }

  get isInstalled(): boolean {
    return !!findProgram(['lume'], this.env.PATH);
  }

  /** `show` gets its output as it comes. */
  async call(args: string[], progress: Progress, show?: (text: string) => void): Promise<Outcome> {
    if (!this.isInstalled) throw new DeskhandError('DESKTOP_UNAVAILABLE', `"lume" is not on PATH. ${SETUP}`);
    const child = execa('lume', args, {
      env: this.env,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: 'ignore',
      detached: true,
      cancelSignal: progress.signal,
    });
    if (show)
      child.all.on('data', (chunk: Buffer) => show(chunk.toString().replace(/^.*(vnc:\/\/|password).*$/gim, '')));
    const { exitCode = -1, all: log } = await child;
    progress.signal.throwIfAborted();
    return { exitCode, output: log.replace(LOG_LINE, '').trim(), log };
  }

  async run(args: string[], progress: Progress, show?: (text: string) => void): Promise<string> {
    const { exitCode, output, log } = await this.call(args, progress, show);
    if (exitCode !== 0) throw lumeFailed(args[0]!, log);
    return output;
  }

  /** Returns its version, if it gives one. An older Lume cannot pull an image that uses a layer twice, as the default one does. */
  async requireRecent(progress: Progress): Promise<string | undefined> {
    const version = /\d+\.\d+\.\d+/.exec((await this.call(['--version'], progress)).output)?.[0];
    if (!version || !isBefore(version, OLDEST_LUME)) return version;
    throw new DeskhandError('DESKTOP_UNAVAILABLE', `Lume ${version} is too old. ${NEEDS_NEWER}`);
  }

  /** Lume joins its arguments with spaces and no quoting, so the command goes as one. */
  ssh(vm: string, command: string, progress: Progress): Promise<Outcome> {
    return this.call(['ssh', vm, '-t', '0', `/bin/sh -c ${quoteForShell(command)}`], progress);
  }

  /** Undefined if there is no such VM. */
  async get(name: string, progress: Progress): Promise<VmDetails | undefined> {
    return (await this.query(['get', name], progress))[0];
  }

  async list(progress: Progress): Promise<VmDetails[]> {
    // It has been seen to list a VM twice.
    return [...new Map((await this.query(['ls'], progress)).map((vm) => [vm.name, vm])).values()];
  }

  async runningGuests(progress: Progress): Promise<string[]> {
    return (await this.list(progress))
      .filter(({ os, status }) => status === 'running' && os.toLowerCase() === 'macos')
      .map(({ name }) => name);
  }

  private async query(args: string[], progress: Progress): Promise<VmDetails[]> {
    const late: Expiry = ['DESKTOP_UNAVAILABLE', `"lume ${args[0]}" did not answer within a minute.`];
    const { exitCode, output, log } = await progress.within(QUERY_MS, late, (limited) =>
      this.call([...args, '--format', 'json'], limited),
    );
    if (exitCode !== 0 && args[0] === 'get' && log.includes('Virtual machine not found')) return [];
    if (exitCode !== 0) throw lumeFailed(args[0]!, log);
    try {
      return z.array(details).parse(JSON.parse(output.slice(output.search(/^\[/m), output.lastIndexOf(']') + 1)));
    } catch {
      throw new DeskhandError('DESKTOP_UNAVAILABLE', `"lume ${args[0]}" did not print a list of VMs. ${NEEDS_NEWER}`);
    }
  }
}
