import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { DeskhandError } from '../../core/errors.ts';
import { saveFile } from '../../core/files.ts';
import { fingerprint } from '../../core/names.ts';
import { packagePath } from '../../core/package.ts';
import type { LumeConfig } from '../../language/desktop-config.ts';
import { statePath } from '../host.ts';
import { SETUP } from './errors.ts';

/** `prepared` is a fingerprint of what was applied, and is missing from the pull until that is done. */
const recordSchema = z.object({ version: z.literal(1), prepared: z.string().optional() });

const preparationPath = ({ base }: LumeConfig): string => statePath('prepared', `${fingerprint(base)}.json`);
export const preparationScript = (): Promise<string> => readFile(packagePath('vm/prepare-guest.sh'), 'utf8');
const wanted = async ({ display, cpus, memoryGb }: LumeConfig): Promise<string> =>
  fingerprint([await preparationScript(), display, cpus, memoryGb]);

/** `other` is a base that was made by hand, by an earlier release or for other settings, or that has not passed its first test. */
export async function preparationOf(config: LumeConfig): Promise<'done' | 'unfinished' | 'other'> {
  const data: unknown = await readFile(preparationPath(config), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  const record = recordSchema.safeParse(data).data;
  if (record && !record.prepared) return 'unfinished';
  return record?.prepared === (await wanted(config)) ? 'done' : 'other';
}

export async function notePreparation(config: LumeConfig, state: 'done' | 'untested' | 'unfinished'): Promise<void> {
  const prepared = { done: await wanted(config), untested: 'untested', unfinished: undefined }[state];
  await saveFile(preparationPath(config), JSON.stringify({ version: 1, prepared }));
}

export async function refuseUnfinished(config: LumeConfig): Promise<void> {
  if ((await preparationOf(config)) === 'unfinished')
    throw new DeskhandError('DESKTOP_UNAVAILABLE', `The set-up of ${config.base} has not finished. ${SETUP}`);
}
