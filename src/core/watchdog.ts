import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import { shellLine } from './shell.ts';

// Its input ends when this process does, however that happens. It then runs the last whole line that it was sent.
const SCRIPT = `newline='\n'; while IFS= read -r line; do last=$line; done; eval "$last"`;

const duties = new Set<{ command: string }>();
let input: Socket | undefined;

/** Has a shell run `command` if this process ends first, even by `kill -9`. Returns how to call that off. */
export function ifKilled(command: string): () => void {
  const duty = { command: command.replaceAll('\n', `'"$newline"'`) };
  duties.add(duty);
  update();
  return () => void (duties.delete(duty) && update());
}

export const removeIfKilled = (path: string): (() => void) => ifKilled(shellLine('rm', '-rf', '--', resolve(path)));

function update(): void {
  if (!input) {
    const env = { PATH: process.env.PATH };
    const shell = spawn('/bin/sh', ['-c', SCRIPT], {
      cwd: '/',
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    shell.on('error', () => undefined).unref();
    input = (shell.stdin as Socket).on('error', () => undefined).unref();
  }
  input.write(`${[...duties].map(({ command }) => `(${command}) &`).join(' ')}\n`);
}
