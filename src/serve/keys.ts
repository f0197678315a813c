import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { z } from 'zod';
import { fingerprint } from '../core/names.ts';

const entrySchema = z.object({
  version: z.literal(1),
  /** A fingerprint of the workflow's name and the values. */
  request: z.string().optional(),
  requestId: z.string().optional(),
  /** Missing until the app has confirmed. */
  values: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
});
export type KeyEntry = z.infer<typeof entrySchema>;

/** A file for each Idempotency-Key. Every call is synchronous, so that no other request comes between two of them. */
export class KeyStore {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  /** An entry that cannot be read counts as unfinished, so that its request never runs again. */
  find(key: string): KeyEntry | undefined {
    try {
      return entrySchema.parse(JSON.parse(readFileSync(this.pathOf(key), 'utf8')));
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ENOENT' ? undefined : { version: 1 };
    }
  }

  /** On disk when it returns. It throws if another process has the key. */
  begin(key: string, entry: KeyEntry): void {
    try {
      writeFileSync(this.pathOf(key), JSON.stringify(entry), { flag: 'wx', flush: true });
      const folder = openSync(this.folder, 'r');
      fsyncSync(folder);
      closeSync(folder);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') this.forget(key);
      throw error;
    }
  }

  confirm(key: string, entry: KeyEntry): void {
    writeFileSync(`${this.pathOf(key)}.new`, JSON.stringify(entry), { flush: true });
    renameSync(`${this.pathOf(key)}.new`, this.pathOf(key));
  }

  forget(key: string): void {
    rmSync(this.pathOf(key), { force: true });
  }

  private pathOf(key: string): string {
    return join(this.folder, `${fingerprint(key, 64)}.json`);
  }
}
