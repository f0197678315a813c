import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Cache } from '../core/cache.ts';
import { packagePath } from '../core/package.ts';
import type { Secrets } from '../core/secrets.ts';
import { statePath } from '../vm/host.ts';

const MIN_PART_CHARACTERS = 4; // Of a secret that is being typed. Shorter parts are common words.

/** Any other build may read pixels otherwise, and any other Node may store values otherwise. */
export function openCache(secrets: Secrets): Cache {
  const { DESKHAND_CACHE: chosen } = process.env;
  return new Cache({
    folder: chosen === 'off' ? undefined : resolve(chosen || statePath('cache')),
    version: `${readFileSync(packagePath('dist/build-id'), 'utf8')} ${process.versions.v8}`,
    isSecret: secrets.isEmpty ? undefined : (text) => secrets.resemble(text, MIN_PART_CHARACTERS),
  });
}
