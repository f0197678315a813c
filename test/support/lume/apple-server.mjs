// Every quirk that is reported of the VNC server in Apple's Virtualization framework. A client that trips over one is in breach.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { response } from 'rfb2/d3des.js';
import { ByteStream } from '../../../dist/desktop/rfb/byte-stream.js';
import { blankFrame, crop } from '../../../dist/image/frame.js';

const [SHIFT, CONTROL, META, ALT, SUPER] = [0xffe1, 0xffe3, 0xffe7, 0xffe9, 0xffeb];
/** Alt is Command, whose part Control plays in this guest, and Meta is Option. */
const MODIFIERS = { [ALT]: CONTROL, [META]: ALT };
/** With Command, an arrow key goes to the end of the line or of the text: Home and End, with or without Control. */
const WITH_COMMAND = { 0xff51: [0xff50], 0xff53: [0xff57], 0xff52: [0xff50, true], 0xff54: [0xff57, true] };
const IGNORED_KEYS = [SUPER, 0xff50, 0xff57, 0xff55, 0xff56];
const [SHIFTED, PLAIN] = [
  '~!@#$%^&*()_+{}|:"<>?ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  "`1234567890-=[]\\;',./abcdefghijklmnopqrstuvwxyz",
];
const words = (...values) => Buffer.from(values.flatMap((value) => [(value >> 8) & 255, value & 255]));

export class AppleServer {
  frame = blankFrame({ width: 1280, height: 720 });
  dirty = [];
  held = new Set();
  keyTimes = [];
  connections = 0;

  constructor(password, quirks, breach) {
    Object.assign(this, { password, quirks, breach });
    this.server = createServer({ noDelay: true }, (socket) => void this.serve(socket));
    this.connected = once(this.server, 'connection');
    // Keys that queued up while this process was not running say nothing of their pace.
    this.beat = performance.now();
    setInterval(() => (this.beat = performance.now()), 20);
  }

  async listen(port) {
    await once(this.server.listen(port, '127.0.0.1'), 'listening');
    return this.server.address().port;
  }

  async finishBoot(guest) {
    this.guest = guest;
    guest.screen.watch((regions) => this.repaint(regions));
    if (this.quirks.hangsUpAtResize) {
      [this.connections, this.excused] = [0, this.socket];
      this.socket.end();
    }
    this.repaint([]);
  }

  async serve(socket) {
    if (this.connections++ > 0) return this.breach('a second connection', true);
    const stream = new ByteStream((this.socket = socket));
    socket.on('error', () => socket === this.excused || this.breach('a close with unread data'));
    let greeted = false;
    try {
      await this.greet(stream);
      greeted = true;
      for (;;) await this.handle(stream, await stream.u8());
    } catch {
      if (!greeted) this.breach('a port probe, or a failed login', true);
    }
  }

  async greet(stream) {
    const challenge = randomBytes(16);
    [this.encodings, this.wanted, this.size] = [undefined, false, [this.frame.width, this.frame.height]];
    await stream.write(Buffer.from('RFB 003.008\n'));
    await stream.read(12);
    await stream.write(Buffer.of(1, 2));
    await stream.u8();
    await stream.write(challenge);
    if (!(await stream.read(16)).equals(Buffer.from(response(challenge, this.password))))
      throw new Error('Wrong password.');
    await stream.write(words(0, 0));
    await stream.u8();
    // The shifts are misstated: the pixels are really B, G, R.
    const format = Buffer.of(32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 0, 8, 16, 0, 0, 0);
    await stream.write(Buffer.concat([words(...this.size), format, words(0, 14), Buffer.from('Virtualization')]));
  }

  async handle(stream, type) {
    if (type === 0) {
      this.breach('SetPixelFormat');
      this.excused = this.socket;
      this.socket.end();
      await stream.read(19);
    } else if (type === 2) {
      const list = await stream.read(4 * (await stream.read(3)).readUInt16BE(1));
      this.encodings = Array.from({ length: list.length / 4 }, (_, index) => list.readInt32BE(4 * index));
    } else if (type === 3) {
      if (!this.encodings?.includes(-223)) return this.breach('no DesktopSize', true);
      // Even a request for everything waits for a repaint.
      if (!(await stream.read(9))[0]) this.owesAll = true;
      this.wanted = true;
      this.repaint([]);
    } else if (type === 4) this.key(await stream.read(7));
    else if (type === 5) {
      const event = await stream.read(5);
      if (!this.quirks.wheelWorks) event[0] &= 7;
      await this.guest?.connection.send(Buffer.concat([Buffer.of(5), event]));
      if (this.owesAll) this.repaint([{ x: 0, y: 0, width: 1, height: 1 }]);
    } else if (type === 6) await stream.read(3).then(() => stream.counted('text', 1e6));
    else this.breach(`a message of type ${type}`, true);
  }

  key(event) {
    const [down, keysym] = [event[0], event.readUInt32BE(3)];
    if (keysym > 126 && keysym >> 8 !== 0xff) return this.breach('a key outside ASCII');
    if (performance.now() - this.beat > 100) this.keyTimes = [];
    if (down && this.keyTimes.push(performance.now()) > 20 && this.keyTimes.at(-1) - this.keyTimes.at(-20) < 200)
      this.breach('keys that are not paced');
    if (IGNORED_KEYS.includes(keysym)) return;
    this.held[down ? 'add' : 'delete'](keysym);
    const send = (key, isDown) =>
      void this.guest?.connection.send(Buffer.concat([Buffer.of(4, isDown, 0, 0), words(0, key)]));
    if (this.held.has(ALT) && WITH_COMMAND[keysym]) {
      const [key, withControl] = WITH_COMMAND[keysym];
      if (!withControl) send(CONTROL, 1 - down);
      return send(key, down);
    }
    // A keysym picks a physical key and no more: only Shift makes a capital.
    const index = Math.max(...[SHIFTED, PLAIN].map((row) => row.indexOf(String.fromCharCode(keysym))));
    const sent = index < 0 ? (MODIFIERS[keysym] ?? keysym) : (this.held.has(SHIFT) ? SHIFTED : PLAIN).charCodeAt(index);
    send(sent, down);
  }

  repaint(regions) {
    this.dirty.push(...regions);
    this.frame = this.guest?.screen.last ?? this.frame;
    const { width, height } = this.frame;
    if (!this.wanted || !this.socket.writable) return;
    if (`${this.size}` !== `${[width, height]}`) {
      [this.size, this.wanted, this.dirty] = [[width, height], false, []];
      return void this.socket.write(words(0, 1, 0, 0, width, height, 0xffff, -223));
    }
    if (this.dirty.length === 0) return;
    const isMost = this.dirty.reduce((sum, region) => sum + region.width * region.height, 0) > width * height;
    const rectangles = (this.owesAll || isMost ? [{ x: 0, y: 0, width, height }] : this.dirty).map((region) => {
      const pixels = new Uint32Array(crop(this.frame, region).data.buffer).map(
        (pixel) => ((pixel & 255) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 255),
      );
      return Buffer.concat([words(region.x, region.y, region.width, region.height, 0, 0), Buffer.from(pixels.buffer)]);
    });
    [this.wanted, this.owesAll, this.dirty] = [false, false, []];
    this.socket.write(Buffer.concat([words(0, rectangles.length), ...rectangles]));
  }
}
