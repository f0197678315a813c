import { DeskhandError } from '../core/errors.ts';

export const SHOWN_OUTPUT_CHARACTERS = 4000; // From the end, which is where a program says why it failed.

export function commandFailed(what: string, exitCode: number, output: string): DeskhandError {
  const outcome = exitCode < 0 ? 'could not run' : `exited with ${exitCode}`;
  return new DeskhandError('COMMAND_FAILED', `${what} ${outcome}${output ? `:\n${output}` : '.'}`);
}
