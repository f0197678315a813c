import { createNeuralReader, createReader } from '../../src/reader/readers.ts';
import { ppOcrFolder } from '../../test/support/pp-ocr.ts';

const READERS = { 'built-in': createReader, 'pp-ocr': async () => createNeuralReader(await ppOcrFolder()) };

/** Both, or the one that --reader names. */
export async function* readersFor(only) {
  for (const [name, create] of Object.entries(READERS)) if (!only || only === name) yield [name, await create()];
}
