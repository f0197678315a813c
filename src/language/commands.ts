import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DeskhandError, type SourcePosition } from '../core/errors.ts';

/** Splits `mousepad "my notes.txt"` into words, before any variable is filled in. */
export function commandWords(template: string): string[] {
  return (template.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** What `open:` names: a URL, or a page beside the file that the step is in. */
export function pageToOpen(written: string, position: SourcePosition): { url: string } | { path: string } {
  const text = written.trim();
  if (/^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text)) return { url: text };
  const path = resolve(dirname(position.file), text);
  if (existsSync(path)) return { path };
  throw new DeskhandError(
    'BAD_FILE',
    `"${text}" is neither a URL nor a file beside this one. A URL begins with https:// or http://.`,
    position,
  );
}

/** What `put:` names: a file beside the one that the step is in. */
export function fileToPut(written: string, position: SourcePosition): string {
  const path = resolve(dirname(position.file), written);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  throw new DeskhandError('BAD_FILE', `There is no file "${written}". Its path is relative to this file.`, position);
}
