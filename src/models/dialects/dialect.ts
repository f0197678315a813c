import type { Direction, Point, Size } from '../../core/geometry.ts';
import type { Chord } from '../../core/keys.ts';
import type { GuestOs } from '../../desktop/keyboard.ts';
import type { PointerKind } from '../../language/step.ts';
import type { Message } from '../servers/chat.ts';

/** A place as the model names it. Only `toScreen` makes a Point of it. */
export interface ModelPoint {
  across: number;
  down: number;
}

export type Move<P = Point> =
  | { kind: PointerKind; at: P }
  | { kind: 'drag'; from: P; to: P }
  | { kind: 'scroll'; direction: Direction; at?: P }
  | { kind: 'type'; text: string }
  | { kind: 'press'; chord: Chord }
  | { kind: 'wait' }
  | { kind: 'finished' }
  | { kind: 'give-up' };

export interface Proposal<P = Point> {
  thought: string;
  moves: Move<P>[];
}

/** An earlier reply, and what the harness has to say about it. */
export interface Turn {
  reply: string;
  remark?: string;
}

/** One model family's prompt, replies and coordinates. */
export interface Dialect {
  imageSize(screen: Size, maxWidth: number | undefined): Size;
  /** The numbers that the model gives for the right and bottom edges of the image. */
  extent(image: Size): Size;
  navigate(instruction: string, turns: readonly Turn[], screenshot: Buffer, os: GuestOs): Message[];
  ground(description: string, screenshot: Buffer): Message[];
  /** Returns what is wrong with an unusable reply as a string. */
  parse(reply: string): Proposal<ModelPoint> | string;
}

export function toScreen({ across, down }: ModelPoint, extent: Size, screen: Size): Point {
  const scaled = (value: number, from: number, to: number): number =>
    value === from ? to - 1 : Math.round((value * to) / from);
  return { x: scaled(across, extent.width, screen.width), y: scaled(down, extent.height, screen.height) };
}
