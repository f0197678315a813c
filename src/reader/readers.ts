import { Cache } from '../core/cache.ts';
import { whole } from '../core/geometry.ts';
import { packagePath } from '../core/package.ts';
import { loadImage } from '../image/image-file.ts';
import { PpOcr } from './neural/pp-ocr.ts';
import { PpOcrRecogniser } from './neural/recogniser.ts';
import { lineText } from './placed-words.ts';
import type { Reader } from './reader.ts';
import { ScreenRecogniser } from './screen/recogniser.ts';
import { loadWeights } from './screen/weights.ts';
import { TextReader } from './text-reader.ts';

const TRIAL = { picture: 'presets/reader-trial.png', text: 'Total 42.5' };

export const createReader = (cache = new Cache()): Reader =>
  new TextReader(new ScreenRecogniser(loadWeights(), cache), cache);

export type NeuralReader = Reader & { network: PpOcr };

/** Weights can load and still be damaged, or belong to another list of characters. So it has to read a known line. */
export async function createNeuralReader(folder: string, cache = new Cache()): Promise<NeuralReader> {
  const builtIn = new ScreenRecogniser(loadWeights(), cache);
  const [network, trial] = await Promise.all([PpOcr.load(folder, cache), loadImage(packagePath(TRIAL.picture))]);
  const text = lineText((await network.read(trial, whole(trial), 0))[0]?.words ?? []);
  if (text.replaceAll(' ', '') === TRIAL.text.replaceAll(' ', ''))
    return Object.assign(new TextReader(new PpOcrRecogniser(network, builtIn), cache), { network });
  network.close();
  throw new Error(`Its recogniser reads "${TRIAL.text}" as ${JSON.stringify(text)}.`);
}
