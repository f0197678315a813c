import { execa, type Result } from 'execa';
import { dirname } from 'node:path';
import { DeskhandError } from '../../core/errors.ts';
import { MB } from '../../core/names.ts';
import type { ActionOf } from '../../language/actions.ts';
import { commandFailed, SHOWN_OUTPUT_CHARACTERS } from '../../vm/command-failed.ts';
import { withScope, type Context } from '../context.ts';
import { beginCommand } from '../gate/execute.ts';
import { refuse } from '../gate/gate.ts';
import { setValue } from './extract.ts';
import { tooSlow } from './guest.ts';

const MAX_OUTPUT_BYTES = MB; // It is held in memory, and may become a variable.

/** How a program on this machine has ended. */
interface Ending extends Pick<Result, 'failed' | 'exitCode' | 'isMaxBuffer' | 'originalMessage'> {
  program: string;
  stdout: string;
  stderr: string;
  all: string;
}

function requireAllowed({ services }: Context): void {
  if (!services.policy.hostEnv)
    refuse('host', 'This runs a program on this machine. Run with --allow-host to permit it.');
}

/** With no shell between, in the folder of the file that the step is in. */
export async function runProgram(
  context: Context,
  { run, env = new Map<string, string>() }: Pick<ActionOf<'host'>, 'run' | 'env'>,
  maxBytes: number,
): Promise<Ending> {
  requireAllowed(context);
  const { variables, record, progress } = context.scope;
  const [program = '', ...args] = run.map(variables.fill);
  const own = Object.fromEntries([...env].map(([name, value]) => [name, variables.fill(value)]));
  const running = execa(program, args, {
    cwd: dirname(record.position.file),
    env: { ...context.services.policy.hostEnv, ...own },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    maxBuffer: maxBytes,
    cancelSignal: progress.signal,
  });
  // A child of the program can keep its output open after it has been stopped.
  return Object.assign(await progress.race(running), { program });
}

export async function runOnHost(context: Context, action: ActionOf<'host'>): Promise<void> {
  const { variables, timeoutMs } = context.scope;
  const { kind, run, capture } = action;
  requireAllowed(context);
  beginCommand(context, kind, context.services.desktop.screen.last);
  const late = tooSlow(`${variables.fill(run[0]!)} did not end`, timeoutMs);
  const { program, failed, exitCode, stdout, all, originalMessage } = await context.scope.progress.within(
    timeoutMs,
    late,
    (progress) => runProgram(withScope(context, { progress }), action, MAX_OUTPUT_BYTES),
  );
  if (failed && exitCode) throw commandFailed(program, exitCode, all.slice(-SHOWN_OUTPUT_CHARACTERS));
  if (failed)
    throw new DeskhandError('COMMAND_FAILED', `${program} could not run: ${originalMessage ?? 'it was stopped'}.`);
  const output = stdout.trim();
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
