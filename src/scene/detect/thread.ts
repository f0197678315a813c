import { workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { setTiles } from '../../image/tiles.ts';
import { layoutOf } from '../../reader/layout.ts';
import { partsOf } from './assemble.ts';
import type { Reply, Request, ThreadData } from './detector.ts';
import { Networks } from './networks.ts';

const { weights, port, replies } = workerData as ThreadData;
const loading = Networks.load(weights);

// A network runs one frame at a time.
let turn: Promise<unknown> = loading.catch(() => undefined);

function reply(message: Reply): void {
  port.postMessage(message, 'spare' in message ? [message.spare] : []);
  Atomics.add(replies, 0, 1);
  Atomics.notify(replies, 0);
}

async function answer({ id, frame, tiles, isDropped, wantsLayouts }: Request): Promise<void> {
  const proceed = (): void => {
    if (Atomics.load(isDropped, 0)) throw new Error('It was dropped.');
  };
  setTiles(frame, tiles);
  for (const sensitivity of wantsLayouts ? (['normal', 'faint'] as const) : []) {
    proceed();
    reply({ id, sensitivity, layout: layoutOf(frame, sensitivity) });
  }
  proceed();
  reply({ id, parts: await partsOf(frame, await loading, proceed) });
}

port.on('message', (request: Request) => {
  turn = turn
    .then(() => answer(request))
    .catch((error: unknown) => reply({ id: request.id, error: messageOf(error) }))
    .then(() => reply({ spare: request.frame.data.buffer as ArrayBuffer }));
});
