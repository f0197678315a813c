import { fileURLToPath } from 'node:url';

/** A file that ships with Deskhand. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
