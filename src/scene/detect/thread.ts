import { workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { partsOf } from './assemble.ts';
import type { Reply, Request, ThreadData } from './detector.ts';
import { Networks } from './networks.ts';

const { weights, port, replies } = workerData as ThreadData;
const loading = Networks.load(weights);

// A network runs one frame at a time.
let turn: Promise<unknown> = loading.catch(() => undefined);

port.on('message', ({ id, frame }: Request) => {
  turn = turn
    .then(async (): Promise<Reply> => ({ id, parts: await partsOf(frame, await loading) }))
    .catch((error: unknown): Reply => ({ id, error: messageOf(error) }))
    .then((reply) => {
      port.postMessage(reply);
      Atomics.add(replies, 0, 1);
      Atomics.notify(replies, 0);
    });
});
