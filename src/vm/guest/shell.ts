import { DeskhandError } from '../../core/errors.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { quoteForShell } from '../../core/shell.ts';
import { commandFailed, SHOWN_OUTPUT_CHARACTERS } from '../command-failed.ts';
import type { Transport } from './transport.ts';

export interface Outcome {
  exitCode: number;
  output: Buffer;
}

const OWN_COMMAND_MS = 30_000; // Each takes a second or two, unless a dialog holds it up.
// A login shell may print a greeting, and Lume logs to the same stream. So the answer is marked, and in base64.
const framed = (command: string): string => `printf '<deskhand>'; { ${command}; } | base64; printf '</deskhand>'`;

/** Runs commands in the guest, over any transport. */
export class GuestShell {
  constructor(readonly transport: Transport) {}

  /** How much of a file fits in one call, with room for base64 and the command. */
  get pieceBytes(): number {
    return this.transport.maxBytes / 2;
  }

  /**
   * Output goes to a file in the guest. So a background job cannot hold the call open, and much output can come in
   * pieces. With `lastBytes`, the rest never travels.
   */
  async try(command: string, progress: Progress, lastBytes?: number): Promise<Outcome> {
    // It can grow during the first call, which may be the one that connects.
    const { pieceBytes } = this;
    const script = `out=$(mktemp) || exit
(eval ${quoteForShell(command)}) >"$out" 2>&1 </dev/null
code=$? size=${lastBytes ? 0 : '$(wc -c <"$out")'}
${framed(`echo $code $size "$out"; ${lastBytes ? `tail -c ${lastBytes}` : `head -c ${pieceBytes}`} "$out"`)}
[ $size -gt ${pieceBytes} ] || rm -f "$out"`;
    const first = await this.fetch(script, progress);
    const headerEnd = first.indexOf('\n');
    const [exitCode, size, ...path] = first.toString('utf8', 0, headerEnd).split(' ');
    const file = quoteForShell(path.join(' '));
    const pieces = [first.subarray(headerEnd + 1)];
    for (let start = pieceBytes; start < Number(size); start += pieceBytes) {
      const piece = framed(`tail -c +${start + 1} ${file} 2>/dev/null | head -c ${pieceBytes}`);
      const isLast = start + pieceBytes >= Number(size);
      pieces.push(await this.fetch(isLast ? `${piece}; rm -f ${file}` : piece, progress));
    }
    return { exitCode: Number(exitCode), output: Buffer.concat(pieces) };
  }

  /** Rejects with COMMAND_FAILED unless it exits with 0. */
  async run(command: string, progress: Progress, lastBytes?: number): Promise<Buffer> {
    const { exitCode, output } = await this.try(command, progress, lastBytes);
    if (exitCode === 0) return output;
    throw commandFailed('The command', exitCode, output.toString().slice(-SHOWN_OUTPUT_CHARACTERS).trim());
  }

  /** For Deskhand's own commands, which no step's timeout covers. */
  async runBriefly(command: string, progress: Progress): Promise<string> {
    const remedy = 'It may be asking for a permission: look with "deskhand vm start" and "vm view".';
    const late = `The guest did not answer a command within ${formatDuration(OWN_COMMAND_MS)}. ${remedy}`;
    const running = progress.within(OWN_COMMAND_MS, ['DESKTOP_UNAVAILABLE', late], (limited) =>
      this.run(command, limited),
    );
    return (await running).toString().trim();
  }

  private async fetch(script: string, progress: Progress): Promise<Buffer> {
    const reply = await this.transport.send(script, progress);
    const answer = /<deskhand>([^<]+)<\/deskhand>/.exec(reply)?.[1];
    if (answer) return Buffer.from(answer, 'base64');
    const remedy = 'Its account needs a shell, and its disk needs room.';
    const said = reply.slice(-SHOWN_OUTPUT_CHARACTERS).trim();
    throw new DeskhandError('DESKTOP_UNAVAILABLE', `The guest did not run a command. ${remedy}\n${said}`.trim());
  }
}
