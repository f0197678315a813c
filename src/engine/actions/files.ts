import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, join, parse, posix, resolve } from 'node:path';
import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { displayPath, saveFile } from '../../core/files.ts';
import { literalPattern, MB } from '../../core/names.ts';
import { formatDuration } from '../../core/progress.ts';
import type { GuestFile } from '../../desktop/guest.ts';
import type { ActionOf } from '../../language/actions.ts';
import type { Check } from '../../language/checks.ts';
import { fileToPut } from '../../language/commands.ts';
import type { Context } from '../context.ts';
import { guestOf } from './guest.ts';

const MAX_FILE_MB = 20; // A file travels in base64, through memory and for Lume through a command line.
export const FILE_POLL_MS = 100; // Nothing tells when a file comes.

export type FoundFile = GuestFile & { path: string };

const fromHome = (path: string): string => path.replace(/^~(\/|$)/, './');
export const stampOf = ({ name, bytes, changedAt }: GuestFile): string => `${name} ${bytes} ${changedAt}`;

/** The newest first. A "*" that a person wrote in the file's name stands for any text. */
export async function filesAt(context: Context, template: string): Promise<FoundFile[]> {
  const { variables, progress } = context.scope;
  const folder = posix.dirname(fromHome(variables.fill(template)));
  const parts = variables.pieces(template).filter((piece) => piece.kind !== 'secret');
  const path = parts
    .map(({ kind, text }) => (kind === 'written' ? text.split('*') : [text]).map(literalPattern).join('.*'))
    .join('');
  const pattern = new RegExp(`^${path.slice(path.lastIndexOf('/') + 1).normalize('NFC')}$`, 's');
  const isUnfinished = (name: string): boolean =>
    pattern.source.includes('.*') && /^\.|\.(crdownload|part|download)$/.test(name);
  return (await guestOf(context).listFiles(folder, progress))
    .filter(({ name }) => pattern.test(name.normalize('NFC')) && !isUnfinished(name))
    .sort((a, b) => b.changedAt - a.changedAt)
    .map((file) => ({ ...file, path: posix.join(folder, file.name) }));
}

export async function contentOf(context: Context, { path, bytes }: FoundFile): Promise<Buffer> {
  requireSmall(path, bytes);
  return Buffer.from(await guestOf(context).readFile(path, context.scope.progress), 'base64');
}

function requireSmall(path: string, bytes: number): void {
  if (bytes > MAX_FILE_MB * MB)
    throw new DeskhandError('COMMAND_FAILED', `${path} is over the limit of ${MAX_FILE_MB} MB. Use "shell" for it.`);
}

/** Before an action: lists the files that cannot satisfy the `file` checks about it. */
export async function noteFiles(context: Context, checks: readonly Check[]): Promise<void> {
  const { fill, canFill } = context.scope.variables;
  for (const { path } of checks.filter((check) => check.kind === 'file'))
    if (canFill(path)) context.attempt.oldFiles.set(fill(path), (await filesAt(context, path)).map(stampOf));
}

export async function putFile(context: Context, { from, to = '' }: ActionOf<'put'>): Promise<void> {
  context.attempt.apply({ kind: 'command', irreversible: context.scope.irreversible });
  await copyIntoGuest(context, from, to);
}

/** Returns the path of the copy. */
export async function copyIntoGuest(context: Context, from: string, to: string): Promise<string> {
  const { variables, record, progress } = context.scope;
  const source = fileToPut(variables.fill(from), record.position);
  const place = fromHome(variables.fill(to));
  requireSmall(displayPath(source), (await stat(source)).size);
  const path = /(^|\/)$/.test(place) ? place + basename(source) : place;
  await guestOf(context).writeFile(path, await readFile(source, 'base64'), progress);
  return path;
}

/** Only ever into the test's own folder of the results. */
export async function getFile(context: Context, { from, as }: ActionOf<'get'>): Promise<void> {
  const { variables, record, folder, timeoutMs, progress } = context.scope;
  const deadline = clock.now() + timeoutMs;
  const missing = `There is no ${variables.fill(from)} in the guest after ${formatDuration(timeoutMs)}.`;
  for (let last: string | undefined; ; await progress.pause(FILE_POLL_MS)) {
    const [file] = await filesAt(context, from);
    const isLate = clock.now() > deadline;
    if (!file && isLate) throw new DeskhandError('COMMAND_FAILED', missing);
    // It may still be being written.
    if (!file || (last !== (last = stampOf(file)) && !isLate)) continue;
    const path = freePath(join(folder, 'files', basename(file.name).normalize('NFC')));
    await saveFile(path, await contentOf(context, file));
    record.notes.push(`Saved ${displayPath(path)}`);
    record.file = [basename(folder), 'files', basename(path)].join('/');
    if (as) variables.found.set(as, resolve(path));
    return;
  }
}

/** An earlier `get`, of this attempt or of the one before, keeps its file. The next is "report-2.csv". */
function freePath(wanted: string): string {
  const { dir, name, ext } = parse(wanted);
  let path = wanted;
  for (let number = 2; existsSync(path); number++) path = join(dir, `${name}-${number}${ext}`);
  return path;
}
