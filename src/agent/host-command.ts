import { dirname } from 'node:path';
import { execa } from 'execa';
import { DeskhandError } from '../core/errors.ts';
import { formatDuration } from '../core/progress.ts';
import type { Action } from '../language/step.ts';
import { commandFailed } from '../vm/command-failed.ts';
import type { StepContext } from './context.ts';
import { refuse } from './gate/gate.ts';
import { setValue } from './values.ts';

const [MAX_OUTPUT, SHOWN_OUTPUT] = [2 ** 20, 4000];

/** With no shell between, in the folder of the file that the step is in. */
export async function runOnHost(context: StepContext, { run, env, capture }: Action & { kind: 'host' }): Promise<void> {
  const { scope, policy, record, attempt, desktop, timeoutMs } = context;
  if (!policy.hostEnv) refuse('host', 'This runs a program on this machine. Run with --allow-host to permit it.');
  if (!context.aside) {
    attempt.turnPage('next action');
    attempt.beginMoment('host', desktop.screen.last);
  }
  attempt.actions++;
  if (context.irreversible) attempt.sentIrreversible = true;
  const [program = '', ...args] = run.map(scope.fill);
  const late = (): DeskhandError =>
    new DeskhandError(
      'TIMEOUT',
      `${program} did not end within ${formatDuration(timeoutMs)}. Raise "timeout" if it needs longer.`,
    );
  const output = await context.progress.within(timeoutMs, late, async ({ signal }) => {
    const { failed, exitCode, stdout, all, originalMessage } = await execa(program, args, {
      cwd: dirname(record.position.file),
      env: { ...policy.hostEnv, ...Object.fromEntries([...env].map(([name, value]) => [name, scope.fill(value)])) },
      ...{ extendEnv: false, stdin: 'ignore', all: true, reject: false, maxBuffer: MAX_OUTPUT, cancelSignal: signal },
    });
    signal.throwIfAborted();
    if (!failed) return stdout.trim();
    if (exitCode) throw commandFailed(program, exitCode, all.slice(-SHOWN_OUTPUT));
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
    const isPlain =
      typeof value === 'string' ||
      typeof value === 'boolean' ||
      (typeof value === 'number' && Math.abs(value) < 2 ** 53);
    return [name, isPlain ? String(value) : lacking(`no text or exact number for "${name}"`)];
  });
}
