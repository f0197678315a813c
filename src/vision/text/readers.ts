import { whole } from '../../core/geometry.ts';
import { packagePath } from '../../core/package.ts';
import { loadImage } from '../image-file.ts';
import { BuiltInReader } from './built-in.ts';
import { NeuralReader } from './neural/reader.ts';
import { PpOcr } from './neural/pp-ocr.ts';
import { lineText } from './placed-words.ts';
import type { Reader } from './reader.ts';

const TRIAL = { picture: 'presets/reader-trial.png', text: 'Total 42.5' };

export const createReader = (): Reader => new BuiltInReader();

/** Weights can load and still be damaged, or belong to another list of characters. So it has to read a known line. */
export async function createNeuralReader(folder: string): Promise<NeuralReader> {
  const [network, trial] = await Promise.all([PpOcr.load(folder), loadImage(packagePath(TRIAL.picture))]);
  const text = lineText((await network.read(trial, whole(trial), 0))[0]?.words ?? []);
  if (text.replaceAll(' ', '') === TRIAL.text.replaceAll(' ', '')) return new NeuralReader(network);
  network.close();
  throw new Error(`Its recogniser reads "${TRIAL.text}" as ${JSON.stringify(text)}.`);
}
