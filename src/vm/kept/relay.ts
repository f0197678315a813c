import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { intersection, sameSize, union, whole, type Region } from '../../core/geometry.ts';
import { Progress } from '../../core/progress.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { keyboardFor } from '../../desktop/keyboard.ts';
import { ByteStream, protocolError } from '../../desktop/rfb/byte-stream.ts';
import { keyEvent, setPixelFormat } from '../../desktop/rfb/client-messages.ts';
import { answerChallenge } from '../../desktop/rfb/handshake.ts';
import { ENCODING } from '../../desktop/rfb/server-messages.ts';
import { crop, pixelsOf, type Frame } from '../../image/frame.ts';
import { ViewerKeys } from './viewer-keys.ts';
import { ViewerOutput } from './viewer-output.ts';

const MAX_DIRTY_REGIONS = 200; // For a slow viewer, one large region is cheaper than more.
const MAX_CUT_TEXT_BYTES = 2 ** 20; // A viewer that sends more is cut off.

/** Where a viewer's keys and pointer go. */
export interface InputSink {
  send(message: Buffer): Promise<void>;
  /** Resolves once all that was sent has reached the desktop. */
  flush?(): Promise<void>;
}

/** A VNC server on loopback that shows a desktop and passes input to it, so that the real one only ever has one client. */
export function startRelay(desktop: Desktop, password: string): Promise<Server> {
  const input = { send: (message: Buffer) => desktop.connection.send(message) };
  return listenForViewers((socket) => new Viewer(socket, desktop, input).serve(password));
}

/** The same for people, whose keys and wheel the desktop may not take as they come. */
export function startViewerRelay(desktop: Desktop, password: string): Promise<Server> {
  return listenForViewers((socket) => serveViewer(socket, desktop, new ViewerOutput(desktop), password));
}

export async function listenForViewers(serve: (socket: Socket) => Promise<void>): Promise<Server> {
  const server = createServer({ noDelay: true }, (socket) => void serve(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** For a person's viewer. Resolves when that has gone. */
export function serveViewer(socket: Socket, desktop: Desktop, input: InputSink, password: string): Promise<void> {
  const keys = new ViewerKeys(keyboardFor(desktop.connection.isApple, desktop.os));
  const translated: InputSink = {
    async send(message) {
      for (const each of keys.translate(message)) await input.send(each);
    },
    flush: async () => input.flush?.(),
  };
  return new Viewer(socket, desktop, translated).serve(password);
}

class Viewer {
  private readonly stream: ByteStream;
  private format = setPixelFormat().subarray(4);
  private size: Region;
  private dirty: Region[] = [];
  private wantsUpdate = false;
  /** What to send if it hangs up with a key or button down. */
  private readonly releases = new Map<number | 'buttons', Buffer>();

  constructor(
    private readonly socket: Socket,
    private readonly desktop: Desktop,
    private readonly input: InputSink,
  ) {
    this.stream = new ByteStream(socket);
    this.size = whole(desktop.screen.size);
  }

  async serve(password: string): Promise<void> {
    const stopWatching = this.desktop.screen.watch((regions) => this.note(regions));
    try {
      await this.greet(password);
      for (;;) await this.handle(await this.stream.u8());
    } catch {
      stopWatching();
      this.socket.end();
      for (const release of this.releases.values()) this.input.send(release).catch(() => undefined);
    }
  }

  /** RFB 3.3, which every viewer speaks. */
  private async greet(password: string): Promise<void> {
    const { stream } = this;
    await stream.write(Buffer.from('RFB 003.003\n'));
    await stream.read(12);
    const challenge = randomBytes(16);
    await stream.write(Buffer.concat([words(0, 2), challenge]));
    const accepted = timingSafeEqual(await stream.read(16), answerChallenge(challenge, password));
    await stream.write(words(0, Number(!accepted)));
    if (!accepted) throw protocolError('a wrong password');
    await stream.u8();
    await stream.write(
      Buffer.concat([words(this.size.width, this.size.height), this.format, words(0, 8), Buffer.from('Deskhand')]),
    );
  }

  private async handle(type: number): Promise<void> {
    const { stream } = this;
    if (type === 0) this.format = (await stream.read(19)).subarray(3);
    else if (type === 2) await stream.read(4 * (await stream.read(3)).readUInt16BE(1));
    else if (type === 3) await this.request(await stream.read(9));
    else if (type === 6) await stream.read(3).then(() => stream.counted('clipboard text', MAX_CUT_TEXT_BYTES));
    else if (type === 4 || type === 5) {
      const message = Buffer.concat([Buffer.of(type), await stream.read(type === 4 ? 7 : 5)]);
      const held = type === 4 ? message.readUInt32BE(4) : 'buttons';
      if (message[1])
        this.releases.set(held, held === 'buttons' ? Buffer.from(message).fill(0, 1, 2) : keyEvent(held, false));
      else this.releases.delete(held);
      await this.input.send(message);
    } else throw protocolError(`a message of type ${type}`);
  }

  private async request(message: Buffer): Promise<void> {
    if (!message[0]) {
      // A client takes the answer as proof that the desktop is alive and has had its input.
      await this.input.flush?.();
      await this.desktop.screen.confirmAlive(new Progress());
      const [x = 0, y = 0, width = 0, height = 0] = [1, 3, 5, 7].map((at) => message.readUInt16BE(at));
      this.dirty.push({ x, y, width, height });
    }
    this.wantsUpdate = true;
    this.note([]);
  }

  private note(regions: Region[]): void {
    this.dirty.push(...regions);
    if (this.dirty.length > MAX_DIRTY_REGIONS) this.dirty = [this.dirty.reduce(union)];
    if (!this.wantsUpdate || this.dirty.length === 0) return;
    const frame = this.desktop.screen.last;
    const resized = !sameSize(frame, this.size);
    this.size = whole(frame);
    const shown = this.dirty
      .splice(0)
      .map((region) => intersection(region, this.size))
      .filter(({ width, height }) => width * height > 0);
    // Regions pile up while a viewer is slow, and may then cover the screen many times over.
    const parts =
      shown.reduce((sum, { width, height }) => sum + width * height, 0) > frame.width * frame.height
        ? [shown.reduce(union)]
        : shown;
    const rectangles = resized
      ? [header(this.size, ENCODING.desktopSize)]
      : parts.map((region) => Buffer.concat([header(region, ENCODING.raw), encode(crop(frame, region), this.format)]));
    if (resized) this.dirty.push(this.size);
    this.wantsUpdate = false;
    this.socket.write(Buffer.concat([words(0, rectangles.length), ...rectangles]));
  }
}

const words = (...values: number[]): Buffer =>
  Buffer.from(values.flatMap((value) => [(value >> 8) & 255, value & 255]));
const header = ({ x, y, width, height }: Region, encoding: number): Buffer =>
  words(x, y, width, height, encoding >> 16, encoding);

/** In whichever true-colour format the viewer asked for. */
function encode(image: Frame, format: Buffer): Buffer {
  const bytes = Math.max(1, Math.min(4, format[0]! >> 3));
  const [red, green, blue] = [0, 1, 2].map((channel) =>
    Uint32Array.from(
      { length: 256 },
      (_, level) => Math.round((level * format.readUInt16BE(4 + 2 * channel)) / 255) << format[10 + channel]!,
    ),
  );
  const values = pixelsOf(image).map(
    (pixel) => red![pixel & 255]! | green![(pixel >> 8) & 255]! | blue![(pixel >> 16) & 255]!,
  );
  const encoded = Buffer.from(
    (bytes === 4 ? values : bytes === 2 ? Uint16Array.from(values) : Uint8Array.from(values)).buffer,
  );
  return !format[2] || bytes % 2 ? encoded : bytes === 4 ? encoded.swap32() : encoded.swap16();
}
