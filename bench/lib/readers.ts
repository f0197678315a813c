import { createNeuralReader, createReader } from '../../src/reader/readers.ts';
import { ppOcrFolder } from '../../test/support/pp-ocr.ts';

export const READERS = {
  'built-in': createReader,
  'pp-ocr': async () => createNeuralReader(await ppOcrFolder()),
};

/** All of them, or those that --reader names, with commas between them. */
export async function* readersFor(only) {
  for (const name of only?.split(',') ?? Object.keys(READERS)) yield [name, await READERS[name]()];
}
