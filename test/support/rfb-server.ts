import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

const u16 = (...values) => Buffer.from(values.flatMap((value) => [value >> 8, value & 255]));
export const u32 = (value) => u16(value >>> 16, value & 0xffff);
export const counted = (text) => Buffer.concat([u32(text.length), Buffer.from(text)]);
export const rectangle = ([x, y, width, height], encoding, ...data) =>
  Buffer.concat([u16(x, y, width, height), u32(encoding), ...data]);
export const update = (...rectangles) => Buffer.concat([u16(0, rectangles.length), ...rectangles]);
export const solid = (box, [red, green, blue]) =>
  rectangle(box, 0, Buffer.alloc(4 * box[2] * box[3], Buffer.of(blue, green, red, 0)));

/** Everything that a 3.8 server with no password says before its first update. */
export function greeting(width, height, name = 'test') {
  const format = Buffer.of(32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 16, 8, 0, 0, 0, 0);
  return Buffer.concat([
    Buffer.from('RFB 003.008\n'),
    Buffer.of(1, 1),
    u32(0),
    u16(width, height),
    format,
    counted(name),
  ]);
}

/** A loopback TCP server for the length of one test. Returns its address. */
export async function listen(onSocket) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket.on('error', () => undefined));
    onSocket(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    sockets.forEach((socket) => socket.destroy());
    server.close();
  });
  return { host: '127.0.0.1', port: server.address().port };
}
