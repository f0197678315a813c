import { readFile, stat } from 'node:fs/promises';
import { basename, join, posix, resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, saveFile } from '../core/files.ts';
import { literalPattern } from '../core/names.ts';
import { formatDuration } from '../core/progress.ts';
import type { GuestFile } from '../desktop/desktop.ts';
import { fileToPut } from '../language/commands.ts';
import type { Action, Check } from '../language/step.ts';
import { variablesIn } from '../language/variables.ts';
import type { StepContext } from './context.ts';
import { guestOf } from './guest-actions.ts';

const MAX_BYTES = 20 * 2 ** 20;
export const FILE_POLL_MS = 100;

export type FoundFile = GuestFile & { path: string };

const fromHome = (path: string): string => path.replace(/^~(\/|$)/, './');
export const stampOf = ({ name, bytes, changedAt }: GuestFile): string => `${name} ${bytes} ${changedAt}`;

/** The newest first. A "*" that a person wrote in the file's name stands for any text. */
export async function filesAt(context: StepContext, template: string): Promise<FoundFile[]> {
  const { scope, progress } = context;
  const folder = posix.dirname(fromHome(scope.fill(template)));
  const parts = scope.pieces(template).flatMap((piece) => (piece.kind === 'secret' ? [] : [piece]));
  const whole = parts
    .map(({ kind, text }) => (kind === 'written' ? text.split('*') : [text]).map(literalPattern).join('.*'))
    .join('');
  const pattern = new RegExp(`^${whole.slice(whole.lastIndexOf('/') + 1).normalize('NFC')}$`, 's');
  const files = (await guestOf(context).listFiles(folder, progress)).filter(
    ({ name }) =>
      pattern.test(name) && !/^\.|\.(crdownload|part|download)$/.test(pattern.source.includes('.*') ? name : ''),
  );
  return files
    .sort((a, b) => b.changedAt - a.changedAt)
    .map((file) => ({ ...file, path: posix.join(folder, file.name) }));
}

export async function contentOf(context: StepContext, { path, bytes }: FoundFile): Promise<Buffer> {
  requireSmall(path, bytes);
  return Buffer.from(await guestOf(context).readFile(path, context.progress), 'base64');
}

function requireSmall(path: string, bytes: number): void {
  if (bytes > MAX_BYTES)
    throw new DeskhandError(
      'COMMAND_FAILED',
      `${path} is over the limit of ${MAX_BYTES / 2 ** 20} MB. Use "shell" for it.`,
    );
}

/** Before an action: what the `file` checks about it must not be satisfied by. */
export async function noteFiles(context: StepContext, checks: readonly Check[]): Promise<void> {
  for (const check of checks)
    if (check.kind === 'file' && variablesIn(check.path).every((name) => context.scope.has(name)))
      context.attempt.oldFiles.set(context.scope.fill(check.path), (await filesAt(context, check.path)).map(stampOf));
}

export async function putFile(context: StepContext, { from, to = '' }: Action & { kind: 'put' }): Promise<void> {
  const { scope, record, progress } = context;
  const source = fileToPut(scope.fill(from), record.position);
  requireSmall(displayPath(source), (await stat(source)).size);
  const place = fromHome(scope.fill(to));
  const path = /(^|\/)$/.test(place) ? place + basename(source) : place;
  context.attempt.actions++;
  await guestOf(context).writeFile(path, await readFile(source, 'base64'), progress);
}

/** Only ever into the test's own folder of the results. */
export async function getFile(context: StepContext, { from, as }: Action & { kind: 'get' }): Promise<void> {
  const { scope, record, folder, timeoutMs, progress } = context;
  const deadline = performance.now() + timeoutMs;
  for (let last: string | undefined; ; await progress.pause(FILE_POLL_MS)) {
    const [file] = await filesAt(context, from);
    const isLate = performance.now() > deadline;
    if (!file && isLate)
      throw new DeskhandError(
        'COMMAND_FAILED',
        `There is no ${scope.fill(from)} in the guest after ${formatDuration(timeoutMs)}.`,
      );
    // It may still be being written.
    if (!file || (last !== (last = stampOf(file)) && !isLate)) continue;
    const path = join(folder, 'files', basename(file.name));
    await saveFile(path, await contentOf(context, file));
    record.notes.push(`Saved ${displayPath(path)}`);
    if (as) scope.found.set(as, resolve(path));
    return;
  }
}
