import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../../core/errors.ts';
import { packagePath } from '../../core/package.ts';

export interface Alphabet {
  /** Of the network and the signs together. */
  sha256: string;
  /** By class. */
  signs: string[];
  /** Characters that are drawn like a class, and that class. */
  twins: Record<string, string>;
}

export interface Weights extends Alphabet {
  /** The network, as an ONNX file. */
  bytes: Buffer;
}

export const loadAlphabet = (folder = packagePath('weights')): Alphabet =>
  openFile(join(folder, 'lines.json'), (bytes) => JSON.parse(bytes.toString()) as Alphabet);

/** Weights that are damaged can still load, and then misread. So they are checked against their hash. */
export function loadWeights(folder = packagePath('weights')): Weights {
  const alphabet = loadAlphabet(folder);
  return openFile(join(folder, 'lines.onnx'), (bytes) => {
    const hash = createHash('sha256').update(bytes).update(alphabet.signs.join('\n'));
    if (hash.digest('hex') !== alphabet.sha256) throw new Error('It is damaged, or lines.json beside it is.');
    return { ...alphabet, bytes };
  });
}

function openFile<T>(path: string, open: (bytes: Buffer) => T): T {
  try {
    return open(readFileSync(path));
  } catch (error) {
    throw new DeskhandError(
      'BAD_FILE',
      `The text reader's file ${path} cannot be used: ${messageOf(error)}\nInstall Deskhand again.`,
    );
  }
}
