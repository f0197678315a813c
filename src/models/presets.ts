import { readFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { GB } from '../core/names.ts';
import { packagePath } from '../core/package.ts';

const PRESETS = [16, 32, 64] as const;
export type Preset = (typeof PRESETS)[number];

/** A machine reports a little less than it was sold with. */
export function presetFor(bytes = totalmem()): Preset {
  return PRESETS.findLast((size) => bytes >= 0.9 * size * GB) ?? PRESETS[0];
}

export function presetSource(preset: Preset): Promise<string> {
  return readFile(packagePath(`presets/${preset}gb.yaml`), 'utf8');
}
