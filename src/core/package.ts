import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that ships with Deskhand. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const DEFAULT_OUT = 'deskhand-results';

export function manifest(): { version: string; description: string } {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string; description: string };
}
