import { readFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { GB } from '../core/names.ts';
import { packagePath } from '../core/package.ts';

const PRESETS = [16, 32, 64] as const;
const REPORTED_SHARE = 0.9; // A machine reports a little less memory than it was sold with.
export type Preset = (typeof PRESETS)[number];
export function presetFor(bytes = totalmem()): Preset {
  return PRESETS.findLast((size) => bytes >= REPORTED_SHARE * size * GB) ?? PRESETS[0];
}

export function presetSource(preset: Preset): Promise<string> {
  return readFile(packagePath(`presets/${preset}gb.yaml`), 'utf8');
}
