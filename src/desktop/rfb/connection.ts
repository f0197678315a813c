import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { asDeskhandError, DeskhandError, messageOf } from '../../core/errors.ts';
import { whole, type Size } from '../../core/geometry.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { ByteStream } from './byte-stream.ts';
import { setEncodings, setPixelFormat, updateRequest } from './client-messages.ts';
import { handshake, type ServerInfo } from './handshake.ts';
import { BGRX } from './pixel-format.ts';
import { ENCODING, readMessage, type Change } from './server-messages.ts';

export interface VncAddress {
  host: string;
  port: number;
  password?: string;
}

export interface ConnectionOptions {
  /** Known to be Apple's server, whatever name it gives. */
  apple?: boolean;
  /** How long the server may stay silent when it owes an answer. */
  patienceMs?: number;
}

export interface UpdateListener {
  update(changes: Change[]): void;
  closed(error: DeskhandError): void;
}

// Apple's server kills the VM unless DesktopSize is offered. Its list is the one that Lume's own client sends.
const APPLE_ENCODINGS = [ENCODING.raw, ENCODING.desktopSize, ENCODING.cursor, ENCODING.lastRect];
const ENCODINGS = [ENCODING.copyRect, ...APPLE_ENCODINGS];
const APPLE_DESKTOP_NAME = 'Virtualization';

/** One RFB connection, which asks for the next update as soon as it has the last. */
export class RfbConnection {
  readonly isApple: boolean;
  /** Going by its name, which for an X server is "user@host" or "host:1". */
  readonly isXServer: boolean;
  size: Size;
  private inMessage = false;

  private constructor(
    private readonly socket: Socket,
    private readonly stream: ByteStream,
    private readonly server: ServerInfo,
    readonly patienceMs: number,
    apple: boolean,
  ) {
    this.size = server.size;
    this.isApple = apple || server.name === APPLE_DESKTOP_NAME;
    this.isXServer = !this.isApple && /\S@\S|:\d+\b|^x11$/i.test(server.name);
  }

  static async open(address: VncAddress, progress: Progress, options: ConnectionOptions = {}): Promise<RfbConnection> {
    const { apple = false, patienceMs = 10_000 } = options;
    const where = `${address.host}:${address.port}`;
    const socket = connect({
      host: address.host,
      port: address.port,
      noDelay: true,
      keepAlive: true,
      keepAliveInitialDelay: 5000,
    });
    const stream = new ByteStream(socket);
    const silent = (): DeskhandError =>
      new DeskhandError(
        'VNC_TIMEOUT',
        `No VNC handshake from ${where} within ${formatDuration(patienceMs)}. Check the address.`,
      );
    try {
      return await progress.within(patienceMs, silent, async (limited) => {
        await limited.race(
          once(socket, 'connect').catch((error: unknown) => {
            const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
            throw new DeskhandError(
              'VNC_UNREACHABLE',
              `No VNC server at ${where} (${cause}). Start it, or check the address.`,
            );
          }),
        );
        return new RfbConnection(
          socket,
          stream,
          await limited.race(handshake(stream, address.password)),
          patienceMs,
          apple,
        );
      });
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  listen(listener: UpdateListener): void {
    const watchdog = setInterval(() => this.giveUpIfSilent(), Math.min(500, this.patienceMs / 2)).unref();
    this.receive(listener).catch((error: unknown) => {
      clearInterval(watchdog);
      this.stream.fail(asDeskhandError(error));
      listener.closed(asDeskhandError(error));
    });
  }

  send(message: Uint8Array): Promise<void> {
    return this.stream.write(message);
  }

  /** Closes politely: Apple's server can crash after a close with unread data, and drops input sent just before a reset. */
  async close(): Promise<void> {
    if (this.socket.destroyed) return;
    const force = setTimeout(() => this.socket.destroy(), 1000);
    await new Promise((resolve) => this.socket.end().once('close', resolve));
    clearTimeout(force);
  }

  private async receive(listener: UpdateListener): Promise<never> {
    // SetPixelFormat has made Apple's server drop the connection, so it is sent only where it must be.
    if (!this.server.format && !this.isApple) await this.send(setPixelFormat());
    // Apple's server has been seen to misstate its format; its pixels are always B, G, R.
    const format = this.isApple ? BGRX : (this.server.format ?? BGRX);
    await this.send(setEncodings(this.isApple ? APPLE_ENCODINGS : ENCODINGS));
    await this.send(updateRequest(whole(this.size), false));
    for (;;) {
      const type = await this.stream.u8();
      this.inMessage = true;
      const changes = await readMessage(this.stream, type, this.size, format);
      this.inMessage = false;
      if (!changes) continue;
      const resized = changes.findLast((change) => change.kind === 'resize');
      if (resized) this.size = resized.size;
      // A failed write closes the socket, which the next read reports.
      if (this.socket.writable) this.send(updateRequest(whole(this.size), !resized)).catch(() => undefined);
      listener.update(changes);
    }
  }

  private giveUpIfSilent(): void {
    if (!this.inMessage || performance.now() - this.stream.lastDataAt < this.patienceMs) return;
    const message = `The VNC server stopped in the middle of a message ${formatDuration(this.patienceMs)} ago.`;
    this.stream.fail(new DeskhandError('VNC_TIMEOUT', message));
  }
}
