import { execa } from 'execa';
import { dirname } from 'node:path';
import { DeskhandError } from '../../core/errors.ts';
import { MB } from '../../core/names.ts';
import type { ActionOf } from '../../language/actions.ts';
import { commandFailed, SHOWN_OUTPUT_CHARACTERS } from '../../vm/command-failed.ts';
import type { Context } from '../context.ts';
import { beginCommand } from '../gate/execute.ts';
import { refuse } from '../gate/gate.ts';
import { setValue } from './extract.ts';
import { tooSlow } from './guest.ts';

const MAX_OUTPUT_BYTES = MB; // It is held in memory, and may become a variable.

/** With no shell between, in the folder of the file that the step is in. */
export async function runOnHost(
  context: Context,
  { kind, run, env = new Map<string, string>(), capture }: ActionOf<'host'>,
): Promise<void> {
  const { policy, desktop } = context.services;
  const { variables, record, timeoutMs, progress } = context.scope;
  if (!policy.hostEnv) refuse('host', 'This runs a program on this machine. Run with --allow-host to permit it.');
  beginCommand(context, kind, desktop.screen.last);
  const [program = '', ...args] = run.map(variables.fill);
  const output = await progress.within(timeoutMs, tooSlow(`${program} did not end`, timeoutMs), async ({ signal }) => {
    const { failed, exitCode, stdout, all, originalMessage } = await execa(program, args, {
      cwd: dirname(record.position.file),
      env: { ...policy.hostEnv, ...Object.fromEntries([...env].map(([name, value]) => [name, variables.fill(value)])) },
      extendEnv: false,
      stdin: 'ignore',
      all: true,
      reject: false,
      maxBuffer: MAX_OUTPUT_BYTES,
      cancelSignal: signal,
    });
    signal.throwIfAborted();
    if (!failed) return stdout.trim();
    if (exitCode) throw commandFailed(program, exitCode, all.slice(-SHOWN_OUTPUT_CHARACTERS));
    throw new DeskhandError('COMMAND_FAILED', `${program} could not run: ${originalMessage ?? 'it was stopped'}.`);
  });
  if (capture) for (const [name, value] of captured(program, output, capture)) setValue(context, name, value, value);
}

function captured(program: string, output: string, capture: string | string[]): [string, string][] {
  const lacking = (what: string): never => {
    throw new DeskhandError('COMMAND_FAILED', `${program} printed ${what}, so there is nothing to capture.`);
  };
  if (typeof capture === 'string') return [[capture, output || lacking('nothing')]];
  let data: Record<string, unknown> | null;
  try {
    data = JSON.parse(output) as typeof data;
  } catch {
    return lacking('no JSON');
  }
  return capture.map((name) => {
    const value = data?.[name];
    const isExact = typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    const isPlain = typeof value === 'string' || typeof value === 'boolean' || isExact;
    return [name, isPlain ? String(value) : lacking(`no text or exact number for "${name}"`)];
  });
}
