import type { Observation } from '../../engine/screen/observation.ts';
import type { InputAction } from '../../language/actions.ts';
import type { EnterMode } from '../../language/step.ts';
import type { Budget } from '../../language/suite.ts';
import type { Move, Turn } from '../../models/dialects/dialect.ts';
import type { Done } from '../learning/demonstration.ts';

export type InputMove = Exclude<Move, { kind: 'wait' | 'finished' | 'give-up' }>;

/** What the navigator is asked to do, and how far it may go. */
export interface Task {
  /** With its variables unfilled. It decides which values and secrets the navigator can use. */
  goal: string;
  instruction: string;
  budget: Budget;
  enter: EnterMode;
  /** Throws for a move that this task does not allow. The gate's own rules apply as well. */
  vet?(move: InputMove, seen: Observation): Promise<void>;
  /** Ends the task at a move that is no part of it, which is then not sent. */
  isBeyond?(action: InputAction, seen: Observation): Promise<boolean>;
  /** Ends the task before the navigator says so, which keeps it from doing more than it was asked. */
  isDone?(seen: Observation, log: readonly Done[]): Promise<boolean>;
}

export interface LoopState {
  finished: boolean;
  turns: Turn[];
  log: Done[];
  /** Moves of any kind, delivered or not. */
  spent: number;
  /** How often each move has been made on each screen. */
  tried: Map<string, number>;
  /** Moves in a row that changed nothing. */
  idle: number;
  /** Keys that the gate has refused. */
  refusedKeys: number;
}

export function freshState(): LoopState {
  return { finished: false, turns: [], log: [], spent: 0, tried: new Map(), idle: 0, refusedKeys: 0 };
}
