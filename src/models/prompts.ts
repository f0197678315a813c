import { DeskhandError } from '../core/errors.ts';
import { differencesFromLock, readFileSet, type FileSet } from '../core/locked-files.ts';
import { packagePath } from '../core/package.ts';

let files: FileSet | undefined;

/** The files under prompts/, which must be those of their lock. */
export function builtInPrompts(): FileSet {
  if (files) return files;
  const found = readFileSet(packagePath('prompts'));
  const breaches = differencesFromLock(found, packagePath('prompts.lock.json'));
  if (breaches.length === 0) return (files = found);
  throw new DeskhandError(
    'LOCK_BROKEN',
    `The built-in prompts do not match their lock: ${breaches.join(', ')}. Install Deskhand again. In a clone of it, run: npm run lock:prompts`,
  );
}

/** Fills each {{name}} once: a value is never looked into. */
export function promptText(file: string, values: Record<string, string | number> = {}): string {
  const template = builtInPrompts().get(file)!.trimEnd();
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name]));
}
