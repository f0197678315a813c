import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { DeskhandError } from '../../core/errors.ts';
import { packagePath } from '../../core/package.ts';
import type { Frame } from '../../image/frame.ts';
import type { Parts } from '../parts.ts';
import { loadWeights, type Weights } from './weights.ts';

export interface ThreadData {
  weights: Weights;
  port: MessagePort;
  /** Counts the replies, so that the main thread can sleep until the next. */
  replies: Int32Array;
}

export type Request = { id: number; frame: Frame };
export type Reply = { id: number; parts: Parts } | { id: number; error: string };

const LONGEST_MS = 120_000; // The largest frame takes seconds. A thread that is silent for this long has ended.

let shared: Detector | undefined;

/** The process has one, which starts with the first call and keeps no process alive. */
export const detector = (): Detector => (shared ??= new Detector());

/** Finds the parts of frames on a thread of its own. */
class Detector {
  /** It differs for other weights. */
  readonly name: string;
  private readonly port: MessagePort;
  private readonly replies = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;
  private failure: string | undefined;

  constructor() {
    const { weights, version } = loadWeights();
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadData = { weights, port: port2, replies: this.replies };
    const options = { workerData, transferList: [port2], env: {}, execArgv: [] };
    const thread = new Worker(packagePath('dist/scene/detect/thread.js'), options);
    thread.on('error', ({ message }) => {
      this.failure = message;
      for (const id of [...this.waiting.keys()]) this.receive({ id, error: message });
    });
    thread.unref();
    this.name = `scene ${version}`;
    this.port = port1.on('message', (reply: Reply) => this.receive(reply));
    this.port.unref();
  }

  async find(frame: Frame): Promise<Parts> {
    return partsIn(await new Promise<Reply>((resolve) => this.send(frame, resolve)));
  }

  /** Holds up this thread until the other has answered. */
  findNow(frame: Frame): Parts {
    let reply: Reply | undefined;
    const id = this.send(frame, (given) => (reply = given));
    while (!reply) {
      const seen = Atomics.load(this.replies, 0);
      const next = receiveMessageOnPort(this.port);
      if (next) this.receive(next.message as Reply);
      else if (Atomics.wait(this.replies, 0, seen, LONGEST_MS) === 'timed-out')
        this.receive({ id, error: 'Its thread does not answer.' });
    }
    return partsIn(reply);
  }

  private send(frame: Frame, onReply: (reply: Reply) => void): number {
    const id = ++this.lastId;
    const copy = new Uint8Array(frame.data);
    this.waiting.set(id, onReply);
    this.port.ref();
    if (this.failure) this.receive({ id, error: this.failure });
    else this.port.postMessage({ id, frame: { ...frame, data: copy } } satisfies Request, [copy.buffer]);
    return id;
  }

  private receive(reply: Reply): void {
    this.waiting.get(reply.id)?.(reply);
    this.waiting.delete(reply.id);
    if (this.waiting.size === 0) this.port.unref();
  }
}

function partsIn(reply: Reply): Parts {
  if ('parts' in reply) return reply.parts;
  throw new DeskhandError('INTERNAL', `The controls of a screen could not be found: ${reply.error}`);
}
