import type { Duplex } from 'node:stream';
import { DeskhandError } from '../../core/errors.ts';

/** Exact-length reads from a socket. A pending or later read rejects once the socket has failed or closed. */
export class ByteStream {
  private readonly chunks: Buffer[] = [];
  private buffered = 0;
  private failure: DeskhandError | undefined;
  private wake: (() => void) | undefined;
  lastDataAt = performance.now();

  constructor(private readonly socket: Duplex) {
    socket.on('data', (chunk: Buffer) => {
      this.chunks.push(chunk);
      this.buffered += chunk.length;
      this.lastDataAt = performance.now();
      this.wake?.();
    });
    socket.on('error', (error) =>
      this.fail(new DeskhandError('VNC_CLOSED', `The VNC connection broke: ${error.message}.`)),
    );
    socket.on('close', () => this.fail(new DeskhandError('VNC_CLOSED', 'The VNC server closed the connection.')));
  }

  async read(length: number): Promise<Buffer> {
    while (this.buffered < length) {
      if (this.failure) throw this.failure;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    // Its own memory, so that pixels can be viewed as aligned 32-bit words.
    const result = Buffer.allocUnsafeSlow(length);
    let used = 0;
    for (let filled = 0; filled < length;) {
      const chunk = this.chunks[used]!;
      const copied = chunk.copy(result, filled);
      filled += copied;
      if (copied === chunk.length) used++;
      else this.chunks[used] = chunk.subarray(copied);
    }
    this.chunks.splice(0, used);
    this.buffered -= length;
    return result;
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
