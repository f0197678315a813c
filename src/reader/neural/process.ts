import { offer } from '../../core/subprocess.ts';
import type { Frame } from '../../image/frame.ts';
import { Networks } from './networks.ts';

let networks: Networks;
let last: Promise<unknown> = Promise.resolve();

/** A session of the WebAssembly runtime takes one input at a time. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = last.then(work);
  last = result.catch(() => undefined);
  return result;
}

export const functions = offer({
  async load(folder: string) {
    networks = await Networks.load(folder);
    return { runtime: networks.runtime, signs: networks.signs };
  },
  detect: (image: Frame) => inTurn(() => networks.detect(image)),
  recognise: (image: Frame) => inTurn(() => networks.recognise(image)),
});
