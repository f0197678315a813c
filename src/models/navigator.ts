import { DeskhandError } from '../core/errors.ts';
import type { Point } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { GuestOs } from '../desktop/keyboard.ts';
import type { Frame } from '../image/frame.ts';
import { encodePng, resize } from '../image/image-file.ts';
import { dialectOf } from './dialects/choose.ts';
import type { Dialect, ModelMove, Move, Proposal, Turn } from './dialects/dialect.ts';
import { extentOf, imageSize, toScreen, type ModelImage, type ModelPoint } from './dialects/grid.ts';
import type { Model } from './model.ts';
import type { Prompt } from './servers/chat.ts';

export const NAVIGATOR_TOKENS = 600; // For a thought and a few actions.
/** With the instructions and a screenshot, this much history fits the context. */
const HISTORY = { turns: 15, characters: 9000 };

export interface NavigatorReply extends Proposal {
  reply: string;
}

export interface Situation {
  instruction: string;
  turns: readonly Turn[];
  os: GuestOs;
  /** Where the pointer was last put. */
  pointer?: Point;
}

export function nextMoves(
  model: Model,
  { instruction, turns, os, pointer }: Situation,
  frame: Frame,
  progress: Progress,
): Promise<NavigatorReply> {
  const history = turns.slice(-HISTORY.turns);
  while (history.length > 1 && JSON.stringify(history).length > HISTORY.characters) history.shift();
  const write = (dialect: Dialect, screenshot: ModelImage): Prompt =>
    dialect.navigate(instruction, history, screenshot, os);
  const asked = { instruction, turns: history, os, pointer };
  return model.converse({ kind: 'navigate', asked, frame }, () => ask(model, frame, write, progress, pointer));
}

/** Undefined when the navigator does not see the thing. */
export async function pointAt(
  model: Model,
  description: string,
  frame: Frame,
  progress: Progress,
): Promise<Point | undefined> {
  const { moves } = await model.converse({ kind: 'point', asked: description, frame }, () =>
    ask(model, frame, (dialect, screenshot) => dialect.ground(description, screenshot), progress),
  );
  return moves[0] && 'at' in moves[0] && moves[0].kind !== 'scroll' ? moves[0].at : undefined;
}

export async function screenshotFor({ grid }: Dialect, frame: Frame, maxWidth?: number): Promise<ModelImage> {
  const size = imageSize(grid, frame, maxWidth);
  return { png: await encodePng(await resize(frame, size)), extent: extentOf(grid, size) };
}

async function ask(
  model: Model,
  frame: Frame,
  write: (dialect: Dialect, screenshot: ModelImage) => Prompt,
  progress: Progress,
  pointer?: Point,
): Promise<NavigatorReply> {
  const dialect = dialectOf(model.config);
  const screenshot = await screenshotFor(dialect, frame, model.config.maxWidth);
  const { messages, tool } = write(dialect, screenshot);
  const read = (text: string): Proposal | string => {
    const parsed = dialect.parse(text);
    if (typeof parsed === 'string') return parsed;
    const moves = place(parsed.moves, (point) => toScreen(point, screenshot.extent, frame), pointer);
    return moves ? { thought: parsed.thought, moves } : 'that starts at the pointer, so move the pointer first';
  };
  for (let asked = 1; ; asked++) {
    const { text, flaw } = await model.ask({ messages, tool, maxTokens: NAVIGATOR_TOKENS }, progress);
    const proposal = flaw ?? read(text);
    if (typeof proposal !== 'string') return { reply: text, ...proposal };
    if (asked === 2)
      throw new DeskhandError(
        'MODEL_REPLY_UNUSABLE',
        `The navigator's reply is unusable, twice over: ${proposal}. Check its dialect with: deskhand models test\nIt said: ${text.trim().slice(0, 600) || '(nothing)'}`,
      );
    messages.push(
      { role: 'assistant', text },
      { role: 'user', text: `That reply is unusable: ${proposal}. Answer again in the output format.` },
    );
  }
}

/** Undefined if a move starts at the pointer, and that has not been put anywhere. */
function place(named: ModelMove[], onScreen: (point: ModelPoint) => Point, pointer?: Point): Move[] | undefined {
  const moves: Move[] = [];
  for (const move of named) {
    if (move.kind === 'drag' || move.kind === 'pull') {
      const from = move.kind === 'drag' ? onScreen(move.from) : pointer;
      if (!from) return undefined;
      moves.push({ kind: 'drag', from, to: (pointer = onScreen(move.to)) });
    } else if (move.kind === 'in-place') {
      if (!pointer) return undefined;
      moves.push({ kind: move.gesture, at: pointer, ...(move.modifiers && { modifiers: move.modifiers }) });
    } else if (move.kind === 'scroll') moves.push({ ...move, at: move.at && onScreen(move.at) });
    else moves.push('at' in move ? { ...move, at: (pointer = onScreen(move.at)) } : move);
  }
  return moves;
}
