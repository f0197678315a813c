import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { asDeskhandError, DeskhandError } from '../../core/errors.ts';
import { whole, type Size } from '../../core/geometry.ts';
import { isLoopback } from '../../core/names.ts';
import { formatDuration, type Progress } from '../../core/progress.ts';
import { ByteStream } from './byte-stream.ts';
import { setEncodings, setPixelFormat, updateRequest } from './client-messages.ts';
import { handshake, type Credentials, type ServerInfo } from './handshake.ts';
import { BGRX, type PixelFormat } from './pixel-format.ts';
import { ENCODING, readMessage, type Change } from './server-messages.ts';
import { ZrleDecoder } from './zrle.ts';

export interface VncAddress extends Credentials {
  host: string;
  port: number;
}

/** `virtualization` is the server of Apple's that Lume uses. `x` is any that serves an X display. */
export type ServerKind = 'virtualization' | 'screen-sharing' | 'x' | 'other';

export interface ConnectionOptions {
  /** What the server is known to be, whatever name it gives. */
  kind?: ServerKind;
  /** Whether to prefer ZRLE to raw pixels. By default, for any host but this one. */
  compress?: boolean;
  /** How long the server may stay silent when it owes an answer. */
  patienceMs?: number;
}

export interface UpdateListener {
  update(changes: Change[]): void;
  closed(error: DeskhandError): void;
}

/** What the screen and the keyboard need of a connection. */
export type Connection = Pick<RfbConnection, 'kind' | 'isApple' | 'size' | 'patienceMs' | 'listen' | 'send' | 'close'>;

const DEFAULT_PATIENCE_MS = 10_000; // A busy server answers within a second or two.
// Apple's server kills the VM unless DesktopSize is offered. Its list is the one that Lume's own client sends.
const APPLE_ENCODINGS = [ENCODING.raw, ENCODING.desktopSize, ENCODING.cursor, ENCODING.lastRect];
const PSEUDO_ENCODINGS = APPLE_ENCODINGS.slice(1);
const APPLE_DESKTOP_NAME = 'Virtualization';

/** One RFB connection, which asks for the next update as soon as it has the last. */
export class RfbConnection {
  readonly kind: ServerKind;
  size: Size;
  private inMessage = false;
  private readonly zrle = new ZrleDecoder();

  private constructor(
    private readonly socket: Socket,
    private readonly stream: ByteStream,
    private readonly server: ServerInfo,
    readonly patienceMs: number,
    private readonly options: ConnectionOptions,
  ) {
    this.size = server.size;
    this.kind = options.kind ?? kindOf(server);
  }

  get isApple(): boolean {
    return this.kind === 'virtualization' || this.kind === 'screen-sharing';
  }

  static async open(address: VncAddress, progress: Progress, options: ConnectionOptions = {}): Promise<RfbConnection> {
    const { patienceMs = DEFAULT_PATIENCE_MS } = options;
    const where = `${address.host}:${address.port}`;
    const inbox = Buffer.allocUnsafeSlow(256 * 1024);
    const socket = connect({
      host: address.host,
      port: address.port,
      noDelay: true,
      keepAlive: true,
      keepAliveInitialDelay: 5000,
      // One buffer for every read: a screenful would otherwise be over a hundred allocations.
      onread: { buffer: inbox, callback: (length) => (stream.receive(inbox.subarray(0, length)), true) },
    });
    const stream: ByteStream = new ByteStream(socket);
    const silent = `No VNC handshake from ${where} within ${formatDuration(patienceMs)}. Check the address.`;
    const unreachable = (error: NodeJS.ErrnoException): never => {
      const problem = `No VNC server at ${where} (${error.code ?? error.message}).`;
      throw new DeskhandError('VNC_UNREACHABLE', `${problem} Start it, or check the address.`);
    };
    try {
      return await progress.within(patienceMs, ['VNC_TIMEOUT', silent], async (limited) => {
        await limited.race(once(socket, 'connect').catch(unreachable));
        return new RfbConnection(socket, stream, await limited.race(handshake(stream, address)), patienceMs, options);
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
      this.zrle.close();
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
    const format = await this.negotiate();
    await this.send(updateRequest(whole(this.size), false));
    for (;;) {
      const type = await this.stream.u8();
      this.inMessage = true;
      const changes = await readMessage(this.stream, type, this.size, format, this.zrle);
      this.inMessage = false;
      if (!changes) continue;
      const resized = changes.findLast((change) => change.kind === 'resize');
      if (resized) this.size = resized.size;
      // A failed write closes the socket, which the next read reports.
      if (this.socket.writable) this.send(updateRequest(whole(this.size), !resized)).catch(() => undefined);
      listener.update(changes);
    }
  }

  private async negotiate(): Promise<PixelFormat> {
    // SetPixelFormat has made this server drop the connection. It has also misstated its format, which is always B, G, R.
    if (this.kind === 'virtualization') return this.send(setEncodings(APPLE_ENCODINGS)).then(() => BGRX);
    const compress = this.options.compress ?? !isLoopback(this.socket.remoteAddress ?? '');
    // Servers disagree on how ZRLE packs a pixel whose depth is 32.
    const format = compress && this.server.format?.depth !== 24 ? undefined : this.server.format;
    if (!format) await this.send(setPixelFormat());
    // TigerVNC takes ZRLE whenever it is offered.
    const offered = this.options.compress === false ? [] : [ENCODING.zrle];
    const pixels = compress ? [...offered, ENCODING.raw] : [ENCODING.raw, ...offered];
    await this.send(setEncodings([...pixels, ENCODING.copyRect, ...PSEUDO_ENCODINGS]));
    return format ?? BGRX;
  }

  private giveUpIfSilent(): void {
    if (!this.inMessage || performance.now() - this.stream.lastDataAt < this.patienceMs) return;
    const message = `The VNC server stopped in the middle of a message ${formatDuration(this.patienceMs)} ago.`;
    this.stream.fail(new DeskhandError('VNC_TIMEOUT', message));
  }
}

function kindOf({ name, isScreenSharing }: ServerInfo): ServerKind {
  if (name === APPLE_DESKTOP_NAME) return 'virtualization';
  if (isScreenSharing) return 'screen-sharing';
  // An X server's name is "user@host" or "host:1".
  return /\S@\S|:\d+\b|^x11$/i.test(name) ? 'x' : 'other';
}
