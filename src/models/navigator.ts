import { DeskhandError } from '../core/errors.ts';
import type { Point } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { GuestOs } from '../desktop/keyboard.ts';
import type { Frame } from '../vision/frame.ts';
import { encodePng, resize } from '../vision/image-file.ts';
import { toScreen, type Dialect, type ModelPoint, type Move, type Proposal, type Turn } from './dialects/dialect.ts';
import { uiTars10, uiTars15 } from './dialects/ui-tars.ts';
import type { Model } from './model.ts';
import type { Message } from './servers/chat.ts';

const DIALECTS = { 'ui-tars-1.5': uiTars15, 'ui-tars-1.0': uiTars10 };
const MAX_TOKENS = 600;
const REMEMBERED_TURNS = 15;

export interface Answer extends Proposal {
  reply: string;
}

export function nextMoves(
  model: Model,
  instruction: string,
  turns: readonly Turn[],
  frame: Frame,
  os: GuestOs,
  progress: Progress,
): Promise<Answer> {
  return ask(
    model,
    frame,
    (dialect, screenshot) => dialect.navigate(instruction, turns.slice(-REMEMBERED_TURNS), screenshot, os),
    progress,
  );
}

/** Undefined when the navigator does not see the thing. */
export async function pointAt(
  model: Model,
  description: string,
  frame: Frame,
  progress: Progress,
): Promise<Point | undefined> {
  const { moves } = await ask(model, frame, (dialect, screenshot) => dialect.ground(description, screenshot), progress);
  return moves[0] && 'at' in moves[0] ? moves[0].at : undefined;
}

async function ask(
  model: Model,
  frame: Frame,
  write: (dialect: Dialect, screenshot: Buffer) => Message[],
  progress: Progress,
): Promise<Answer> {
  const dialect = DIALECTS[model.config.dialect ?? 'ui-tars-1.5'];
  const size = dialect.imageSize(frame, model.config.maxWidth);
  const messages = write(dialect, await encodePng(await resize(frame, size)));
  const onScreen = (point: ModelPoint): Point => toScreen(point, dialect.extent(size), frame);
  for (let asked = 1; ; asked++) {
    const { text, complete } = await model.ask({ messages, maxTokens: MAX_TOKENS }, progress);
    const parsed = complete ? dialect.parse(text) : 'it was cut off';
    if (typeof parsed !== 'string')
      return { reply: text, thought: parsed.thought, moves: parsed.moves.map((move) => place(move, onScreen)) };
    if (asked === 2)
      throw new DeskhandError(
        'MODEL_REPLY_UNUSABLE',
        `The navigator's reply is unusable, twice over: ${parsed}. Check its "dialect". It said:\n${text.slice(0, 600)}`,
      );
    messages.push(
      { role: 'assistant', text },
      { role: 'user', text: `That reply is unusable: ${parsed}. Answer again in the output format.` },
    );
  }
}

function place(move: Move<ModelPoint>, onScreen: (point: ModelPoint) => Point): Move {
  if (move.kind === 'drag') return { ...move, from: onScreen(move.from), to: onScreen(move.to) };
  if (move.kind === 'scroll') return { ...move, at: move.at && onScreen(move.at) };
  return 'at' in move ? { ...move, at: onScreen(move.at) } : move;
}
