import type { Duplex } from 'node:stream';
import { DeskhandError } from '../../core/errors.ts';

/** Told of each stretch of a long read as it arrives. */
type Filling = (target: Buffer, start: number, end: number) => void;

/** Exact-length reads from a socket. A pending or later read rejects once the socket has failed or closed. */
export class ByteStream {
  private readonly chunks: Buffer[] = [];
  private pending: { target: Buffer; filled: number; onFill?: Filling } | undefined;
  private failure: DeskhandError | undefined;
  private wake: (() => void) | undefined;
  lastDataAt = performance.now();

  constructor(private readonly socket: Duplex) {
    socket.on('data', (chunk: Buffer) => this.receive(chunk));
    socket.on('error', (error) =>
      this.fail(new DeskhandError('VNC_CLOSED', `The VNC connection broke: ${error.message}.`)),
    );
    socket.on('close', () => this.fail(new DeskhandError('VNC_CLOSED', 'The VNC server closed the connection.')));
  }

  /** The chunk's memory may be used again once this returns. */
  receive(chunk: Buffer): void {
    this.lastDataAt = performance.now();
    const used = this.fill(chunk);
    if (used < chunk.length) this.chunks.push(Buffer.from(chunk.subarray(used)));
  }

  async read(length: number, onFill?: Filling): Promise<Buffer> {
    // Its own memory, so that pixels can be viewed as aligned 32-bit words.
    const target = Buffer.allocUnsafeSlow(length);
    this.pending = length > 0 ? { target, filled: 0, onFill } : undefined;
    while (this.pending && this.chunks.length > 0) {
      const rest = this.chunks[0]!.subarray(this.fill(this.chunks[0]!));
      if (rest.length > 0) this.chunks[0] = rest;
      else this.chunks.shift();
    }
    while (this.pending) {
      if (this.failure) throw this.failure;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    return target;
  }

  /** Returns how much of the chunk the waiting read has taken. */
  private fill(chunk: Buffer): number {
    const { pending } = this;
    if (!pending) return 0;
    const used = chunk.copy(pending.target, pending.filled);
    pending.onFill?.(pending.target, pending.filled, pending.filled + used);
    if ((pending.filled += used) === pending.target.length) {
      this.pending = undefined;
      this.wake?.();
    }
    return used;
  }

  async u8(): Promise<number> {
    return (await this.read(1)).readUInt8();
  }

  async u32(): Promise<number> {
    return (await this.read(4)).readUInt32BE();
  }

  /** Bytes after a 32-bit length, which must not exceed `limit`. */
  async counted(what: string, limit: number): Promise<Buffer> {
    const length = await this.u32();
    if (length > limit) throw protocolError(`${what} of ${length} bytes; the limit is ${limit}`);
    return this.read(length);
  }

  write(bytes: Uint8Array): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.socket.write(bytes, (error) =>
        error
          ? reject(this.failure ?? new DeskhandError('VNC_CLOSED', `The VNC connection broke: ${error.message}.`))
          : resolve(),
      );
    });
  }

  fail(error: DeskhandError): void {
    this.failure ??= error;
    this.socket.destroy();
    this.wake?.();
  }
}

export function protocolError(what: string): DeskhandError {
  return new DeskhandError('VNC_PROTOCOL', `The VNC server sent ${what}.`);
}
