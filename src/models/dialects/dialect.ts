import type { Direction, Point } from '../../core/geometry.ts';
import type { Chord, Modifier } from '../../core/keys.ts';
import type { GuestOs } from '../../desktop/keyboard.ts';
import type { PointerKind } from '../../language/actions.ts';
import type { Prompt } from '../servers/chat.ts';
import type { Grid, ModelImage, ModelPoint } from './grid.ts';

export type Move<P = Point> =
  | { kind: PointerKind; at: P; modifiers?: Modifier[] }
  | { kind: 'drag'; from: P; to: P }
  | { kind: 'scroll'; direction: Direction; at?: P; modifiers?: Modifier[] }
  | { kind: 'type'; text: string }
  | { kind: 'press'; chord: Chord }
  | { kind: 'wait' }
  | { kind: 'finished' }
  | { kind: 'give-up' };

/** A move as the model names it. `pull` is a drag from wherever the pointer is, and `in-place` a click there. */
export type ModelMove =
  | Move<ModelPoint>
  | { kind: 'pull'; to: ModelPoint }
  | { kind: 'in-place'; gesture: PointerKind; modifiers?: Modifier[] };

export interface Proposal<M = Move> {
  thought: string;
  moves: M[];
}

/** An earlier reply, and what the harness has to say about it. */
export interface Turn {
  reply: string;
  remark?: string;
}

/** One model family's prompt, replies and coordinates. */
export interface Dialect {
  grid: Grid;
  navigate(instruction: string, turns: readonly Turn[], screenshot: ModelImage, os: GuestOs): Prompt;
  ground(description: string, screenshot: ModelImage): Prompt;
  /** Returns what is wrong with an unusable reply as a string. */
  parse(reply: string): Proposal<ModelMove> | string;
}

export const SYSTEMS: Record<GuestOs, string> = { macos: 'macOS: shortcuts use cmd, not ctrl', linux: 'Linux' };
