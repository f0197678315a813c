import { offer } from '../../core/subprocess.ts';
import type { Frame } from '../../image/frame.ts';
import type { Runtime } from '../onnx.ts';
import { Network } from './network.ts';

let network: Network;
let last: Promise<unknown> = Promise.resolve();

/** A session of the WebAssembly runtime takes one input at a time. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = last.then(work);
  last = result.catch(() => undefined);
  return result;
}

export const functions = offer({
  async load(folder: string, wanted: Runtime) {
    network = await Network.load(folder, wanted);
    return { runtime: network.runtime, signs: network.signs };
  },
  recognise: (image: Frame) => inTurn(() => network.recognise(image)),
});
