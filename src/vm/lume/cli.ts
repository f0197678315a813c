import { execa } from 'execa';
import { z } from 'zod';
import { DeskhandError } from '../../core/errors.ts';
import { packagePath } from '../../core/package.ts';
import type { Progress } from '../../core/progress.ts';

const details = z
  .array(z.object({ status: z.string(), vncUrl: z.string().nullish(), sshAvailable: z.boolean().nullish() }))
  .min(1);
export type VmDetails = z.infer<typeof details>[number];

export const SETUP_REMEDY = `Run: bash ${packagePath('vm/setup-macos.sh')}`;
const LOG_LINE = /^\[\d{4}-\d\d-\d\dT[^\]]*\] [A-Z]+:.*$/gm;
const REMEDIES: [string, string][] = [
  ['Virtual machine not found', `The base VM is missing. ${SETUP_REMEDY}`],
  [
    'maximum supported number of active virtual machines',
    'macOS runs two guests at most. Stop one with "lume stop NAME".',
  ],
  ['already running', 'Stop the base VM with "lume stop NAME": only a stopped VM can be cloned.'],
];

/** Drives the `lume` program. */
export class Lume {
  constructor(readonly env: NodeJS.ProcessEnv) {}

  /** Lume logs to standard output, errors included, so the log lines are taken out of `output`. */
  async call(args: string[], progress: Progress): Promise<{ exitCode: number; output: string; log: string }> {
    const options = {
      env: this.env,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: 'ignore',
      detached: true,
      cancelSignal: progress.signal,
    } as const;
    const { exitCode = -1, all: log } = await execa('lume', args, options);
    progress.signal.throwIfAborted();
    return { exitCode, output: log.replace(LOG_LINE, '').trim(), log };
  }

  async run(args: string[], progress: Progress): Promise<string> {
    const { exitCode, output, log } = await this.call(args, progress);
    if (exitCode !== 0) throw lumeFailed(args[0]!, log);
    return output;
  }

  async get(name: string, progress: Progress): Promise<VmDetails> {
    const output = await this.run(['get', name, '--format', 'json'], progress);
    try {
      return details.parse(JSON.parse(output.slice(output.search(/^\[/m), output.lastIndexOf(']') + 1)))[0]!;
    } catch {
      throw new DeskhandError(
        'DESKTOP_UNAVAILABLE',
        '"lume get" did not print the details of a VM. Deskhand needs Lume 0.3.1 or later.',
      );
    }
  }
}

/** Only errors are passed on: Lume logs the VNC password at INFO. */
export function lumeFailed(command: string, log: string): DeskhandError {
  const errors = log.split('\n').filter((line) => line.trim() && !/\] (INFO|DEBUG):|vnc:\/\/|password/i.test(line));
  const remedy = REMEDIES.find(([fragment]) => log.includes(fragment))?.[1];
  return new DeskhandError(
    'DESKTOP_UNAVAILABLE',
    [`"lume ${command}" failed.`, ...errors.slice(-5), ...(remedy ? [remedy] : [])].join('\n'),
  );
}
