import type { Direction, Point, Region } from '../../core/geometry.ts';
import { BGRX } from './pixel-format.ts';

export function setPixelFormat(): Buffer {
  return Buffer.of(0, 0, 0, 0, 32, 24, 0, 1, 0, 255, 0, 255, 0, 255, BGRX.red, BGRX.green, BGRX.blue, 0, 0, 0);
}

export function setEncodings(encodings: readonly number[]): Buffer {
  const message = Buffer.alloc(4 + 4 * encodings.length);
  message.writeUInt8(2);
  message.writeUInt16BE(encodings.length, 2);
  encodings.forEach((encoding, index) => message.writeInt32BE(encoding, 4 + 4 * index));
  return message;
}

export function updateRequest({ x, y, width, height }: Region, incremental: boolean): Buffer {
  const message = Buffer.of(3, Number(incremental), ...Buffer.alloc(8));
  [x, y, width, height].forEach((value, index) => message.writeUInt16BE(value, 2 + 2 * index));
  return message;
}

export function keyEvent(keysym: number, down: boolean): Buffer {
  const message = Buffer.of(4, Number(down), ...Buffer.alloc(6));
  message.writeUInt32BE(keysym, 4);
  return message;
}

export function cutText(text: string): Buffer {
  const message = Buffer.concat([Buffer.of(6, ...Buffer.alloc(7)), Buffer.from(text, 'latin1')]);
  message.writeUInt32BE(text.length, 4);
  return message;
}

export function pointerEvent({ x, y }: Point, buttons: number): Buffer {
  const message = Buffer.of(5, buttons, ...Buffer.alloc(4));
  message.writeUInt16BE(x, 2);
  message.writeUInt16BE(y, 4);
  return message;
}

const KEY_EVENT = 4;

/** By the mask of a pointer event. */
export const WHEELS: Record<number, Direction> = { 8: 'up', 16: 'down', 32: 'left', 64: 'right' };
export const isKeyEvent = (message: Buffer): boolean => message[0] === KEY_EVENT;
export const pointOf = (message: Buffer): Point => ({ x: message.readUInt16BE(2), y: message.readUInt16BE(4) });
