import { existsSync } from 'node:fs';
import { DeskhandError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { Lume } from './cli.ts';

/** The versions of macOS that Lume can set up by itself, and its names for them. */
const PRESETS: Record<string, string> = { 15: 'sequoia', 26: 'tahoe' };
const TAHOE_IMAGE =
  'https://updates.cdn-apple.com/2026SpringFCS/fullrestores/140-24263/B95838F0-6815-4F0B-A039-156526C081AD/UniversalMac_26.5.2_25F84_Restore.ipsw';

/** The options of "lume create" for a restore image, or for Apple's latest. It refuses before anything is downloaded. */
export async function installOptions(lume: Lume, file: string | undefined, progress: Progress): Promise<string[]> {
  if (file && !existsSync(file)) throw new DeskhandError('BAD_OPTION', `There is no restore image at ${file}.`);
  const name = file ?? (await lume.call(['ipsw'], progress)).log;
  const version = /UniversalMac_(\d+)/.exec(name)?.[1];
  // An image that has been renamed is taken on trust.
  const preset = version === undefined && file ? 'tahoe' : PRESETS[version ?? ''];
  if (preset) return ['--ipsw', file ?? 'latest', '--unattended', preset];
  const problem = `${file ?? "Apple's latest image"} is ${version ? `macOS ${version}` : 'of an unknown version'}, which Lume cannot set up by itself.`;
  throw new DeskhandError(
    'BAD_OPTION',
    `${problem} Download this image, and give it with --ipsw FILE:\n${TAHOE_IMAGE}`,
  );
}
