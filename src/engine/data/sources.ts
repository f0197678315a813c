import { DeskhandError, hasCode } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { shellLine } from '../../core/shell.ts';
import type { DataQuery } from '../../language/data.ts';
import { shellCommand } from '../../language/shell-command.ts';
import { contentOf, filesAt } from '../actions/files.ts';
import { guestOf } from '../actions/guest.ts';
import { runProgram } from '../actions/host.ts';
import { withScope, type Context } from '../context.ts';
import { readAddress } from './http.ts';
import { MAX_DATA_BYTES, tooLarge, type Reading } from './reading.ts';

const ERROR_BYTES = 4000; // From the end, which is where a program says why it failed.

/** Asks the source once. */
export function readSourceOf(context: Context, data: DataQuery, progress: Progress): Promise<Reading> {
  const own = withScope(context, { progress });
  if (data.file !== undefined) return readGuestFile(own, data.file);
  if (data.shell !== undefined) return readGuestCommand(own, data.shell);
  return data.host ? readHostCommand(own, data.host) : readAddress(context, data, progress);
}

async function readGuestFile(context: Context, path: string): Promise<Reading> {
  const [file] = await filesAt(context, path);
  if (!file) return { kind: 'absent', reason: 'There is no such file.' };
  if (file.bytes > MAX_DATA_BYTES) throw tooLarge();
  try {
    return { kind: 'text', text: new TextDecoder().decode(await contentOf(context, file)) };
  } catch (error) {
    // An app may replace its file just as it is read.
    if (!hasCode(error, 'COMMAND_FAILED')) throw error;
    return { kind: 'unknown', reason: 'The file cannot be read.', output: error.message };
  }
}

/** A warning on standard error is no part of the data, and output without end must not fill the guest's disk. */
async function readGuestCommand(context: Context, template: string): Promise<Reading> {
  const { variables, progress } = context.scope;
  const command = shellLine('/bin/sh', '-c', shellCommand(variables.pieces(template)));
  const script = `folder=$(mktemp -d) || exit
{ ${command} 2>"$folder/errors" </dev/null; echo $? >"$folder/code"; } | head -c ${MAX_DATA_BYTES + 1} >"$folder/output"
echo "deskhand $(cat "$folder/code") $(tail -c ${ERROR_BYTES} "$folder/errors" | base64 | tr -d '\\n')"
cat "$folder/output"
rm -rf "$folder"`;
  const printed = await guestOf(context).printedBy(script, progress);
  const [, code, errors = '', text = ''] = /^deskhand (\d+) (\S*)\n([^]*)/m.exec(printed) ?? [];
  if (!code) return { kind: 'unknown', reason: 'The guest did not run the command.', output: printed };
  if (Buffer.byteLength(text) > MAX_DATA_BYTES) throw tooLarge();
  const output = Buffer.from(errors, 'base64').toString() || text;
  return code === '0' ? { kind: 'text', text } : { kind: 'failed', reason: `The command exited with ${code}.`, output };
}

async function readHostCommand(context: Context, run: string[]): Promise<Reading> {
  const { program, failed, exitCode, stdout, stderr, isMaxBuffer, originalMessage } = await runProgram(
    context,
    { run },
    MAX_DATA_BYTES,
  );
  if (isMaxBuffer) throw tooLarge();
  if (!failed) return { kind: 'text', text: stdout };
  if (exitCode) return { kind: 'failed', reason: `${program} exited with ${exitCode}.`, output: stderr || stdout };
  throw new DeskhandError('COMMAND_FAILED', `${program} could not run: ${originalMessage ?? 'it was stopped'}.`);
}
