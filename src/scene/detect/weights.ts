import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../../core/errors.ts';
import { packagePath } from '../../core/package.ts';

export const NETWORKS = ['patches', 'graph', 'icons'] as const;
export type NetworkName = (typeof NETWORKS)[number];

/** Each network as an ONNX file. */
export type Weights = Record<NetworkName, Uint8Array>;

/** Weights that are damaged can still load, and then misjudge. So they are checked against their hashes. */
export function loadWeights(folder = packagePath('weights')): { weights: Weights; version: string } {
  let path = join(folder, 'scene.json');
  try {
    const hashes = JSON.parse(readFileSync(path, 'utf8')) as Record<NetworkName, string>;
    const files = NETWORKS.map((name) => {
      const bytes = readFileSync((path = join(folder, `${name}.onnx`)));
      if (createHash('sha256').update(bytes).digest('hex') !== hashes[name])
        throw new Error('It is damaged, or scene.json beside it is.');
      return [name, bytes];
    });
    return { weights: Object.fromEntries(files) as Weights, version: Object.values(hashes).join(' ') };
  } catch (error) {
    const problem = `The file ${path}, by which controls are found, cannot be used: ${messageOf(error)}`;
    throw new DeskhandError('BAD_FILE', `${problem}\nInstall Deskhand again.`);
  }
}
