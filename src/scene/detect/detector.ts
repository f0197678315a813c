import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { DeskhandError } from '../../core/errors.ts';
import { packagePath } from '../../core/package.ts';
import type { Frame } from '../../image/frame.ts';
import { tilesOf, type Tiles } from '../../image/tiles.ts';
import { setLayout, type Layout, type Sensitivity } from '../../reader/layout.ts';
import type { Parts } from '../parts.ts';
import { loadWeights, type Weights } from './weights.ts';

export interface ThreadData {
  weights: Weights;
  port: MessagePort;
  /** Counts the replies, so that the main thread can sleep until the next. */
  replies: Int32Array;
}

export interface Request {
  id: number;
  frame: Frame;
  tiles: Tiles;
  /** Its one number is set once nobody wants the answer. */
  isDropped: Int32Array;
  wantsLayouts: boolean;
}

type Result = { id: number; parts: Parts } | { id: number; error: string };
export type Reply = Result | { id: number; sensitivity: Sensitivity; layout: Layout } | { spare: ArrayBuffer };

interface Job extends Pick<Request, 'id' | 'frame' | 'isDropped'> {
  /** Without this, it was only begun ahead. */
  isWanted: boolean;
  onLayout?: (sensitivity: Sensitivity) => void;
  listeners: ((result: Result) => void)[];
}

const LONGEST_MS = 120_000; // The largest frame takes seconds. A thread that is silent for this long has ended.
const HEAP = { maxYoungGenerationSizeMb: 12 }; // A quarter of the default, which saves 25 MB.

const sharedNumber = (): Int32Array => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

let shared: Detector | undefined;

/** The process has one, which starts with the first call and keeps no process alive. */
export const detector = (): Detector => (shared ??= new Detector());

/** Finds the parts of frames on a thread of its own. */
class Detector {
  /** It differs for other weights. */
  readonly name: string;
  private readonly port: MessagePort;
  private readonly replies = sharedNumber();
  private readonly waiting = new Map<number, Job>();
  private readonly results = new WeakMap<Frame, Result>();
  /** The memory of a frame that the thread is done with. Left there, it would pile up until the thread collects garbage. */
  private spare: ArrayBuffer | undefined;
  private lastId = 0;
  private failure: string | undefined;

  constructor() {
    const { weights, version } = loadWeights();
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadData = { weights, port: port2, replies: this.replies };
    const options = { workerData, transferList: [port2], env: {}, execArgv: [], resourceLimits: HEAP };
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
    return partsIn(this.results.get(frame) ?? (await new Promise<Result>((resolve) => this.want(frame, resolve))));
  }

  /** Holds up this thread until the other has answered. */
  findNow(frame: Frame): Parts {
    let result = this.results.get(frame);
    const id = result?.id ?? this.want(frame, (given) => (result = given));
    while (!result) {
      const seen = Atomics.load(this.replies, 0);
      const next = receiveMessageOnPort(this.port);
      if (next) this.receive(next.message as Reply);
      else if (Atomics.wait(this.replies, 0, seen, LONGEST_MS) === 'timed-out')
        this.receive({ id, error: 'Its thread does not answer.' });
    }
    return partsIn(result);
  }

  /** Begins on a frame that may be asked about, and sets its layouts as they come. A frame that is asked about comes first. */
  findAhead(frame: Frame, givenUp: AbortSignal, onLayout: Job['onLayout']): void {
    if (this.failure || this.results.has(frame) || this.jobOf(frame)) return;
    const job = { id: ++this.lastId, frame, isDropped: sharedNumber(), isWanted: false, onLayout, listeners: [] };
    this.send(job);
    givenUp.addEventListener('abort', this.dropUnlessWanted.bind(this, job.id));
  }

  private dropUnlessWanted(id: number): void {
    const job = this.waiting.get(id);
    if (!job || job.isWanted) return;
    Atomics.store(job.isDropped, 0, 1);
    this.waiting.delete(id);
  }

  private jobOf(frame: Frame): Job | undefined {
    return [...this.waiting.values()].find((job) => job.frame === frame);
  }

  private want(frame: Frame, listener: (result: Result) => void): number {
    const begun = this.jobOf(frame);
    const job = begun ?? { id: ++this.lastId, frame, isDropped: sharedNumber(), isWanted: true, listeners: [] };
    job.isWanted = true;
    job.listeners.push(listener);
    this.port.ref();
    if (!begun) this.send(job);
    return job.id;
  }

  private send(job: Job): void {
    const { id, frame, isDropped, isWanted } = job;
    if (isWanted) for (const other of this.waiting.keys()) this.dropUnlessWanted(other);
    this.waiting.set(id, job);
    if (this.failure) return this.receive({ id, error: this.failure });
    const { length } = frame.data;
    const data = new Uint8Array(this.spare?.byteLength === length ? this.spare : new ArrayBuffer(length));
    data.set(frame.data);
    this.spare = undefined;
    const request: Request = {
      id,
      frame: { ...frame, data },
      tiles: tilesOf(frame),
      isDropped,
      wantsLayouts: !isWanted,
    };
    this.port.postMessage(request, [data.buffer]);
  }

  private receive(reply: Reply): void {
    if ('spare' in reply) return void (this.spare = reply.spare);
    const job = this.waiting.get(reply.id);
    if (!job) return;
    if ('layout' in reply) {
      setLayout(job.frame, reply.sensitivity, reply.layout);
      return job.onLayout?.(reply.sensitivity);
    }
    this.waiting.delete(job.id);
    if ('parts' in reply) this.results.set(job.frame, reply);
    for (const listener of job.listeners) listener(reply);
    if (![...this.waiting.values()].some(({ isWanted }) => isWanted)) this.port.unref();
  }
}

function partsIn(reply: Result): Parts {
  if ('parts' in reply) return reply.parts;
  throw new DeskhandError('INTERNAL', `The controls of a screen could not be found: ${reply.error}`);
}
