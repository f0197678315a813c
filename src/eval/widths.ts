import { whole } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { resize, scale } from '../image/image-file.ts';
import { tokensIn } from '../models/dialects/grid.ts';
import type { Reader } from '../reader/reader.ts';
import { showsText } from '../scene/text/search.ts';

/** A recorded frame, and the texts on it that a check needs. */
export interface TextSample {
  name: string;
  frame: Frame;
  texts: string[];
}

export interface WidthTrial {
  width: number;
  /** For one frame, on average. */
  tokens: number;
  lost: { frame: string; text: string }[];
}

export interface WidthReport {
  frames: number;
  texts: number;
  /** The widest first, which is the frames' own. */
  trials: WidthTrial[];
  recommended: WidthTrial;
}

export const WIDTHS = [2560, 1920, 1600, 1440, 1280, 1152, 1024, 896, 768, 640, 512];
const PATCH_PX = 32; // The side of one of Qwen3-VL's tokens.

/** The reader stands in for a model: what it cannot read at a width, the pixels no longer hold. Undefined with no text to go by. */
export async function tryWidths(
  samples: AsyncIterable<TextSample>,
  widths: readonly number[],
  reader: Reader,
  progress: Progress,
): Promise<WidthReport | undefined> {
  const legible = async (frame: Frame, texts: string[]): Promise<string[]> => {
    const found: string[] = [];
    for (const text of texts)
      if (await showsText({ frame, bounds: whole(frame), reader, progress }, { text })) found.push(text);
    return found;
  };
  const trials = [Infinity, ...new Set(widths)]
    .sort((a, b) => b - a)
    .map((width): WidthTrial => ({ width, tokens: 0, lost: [] }));
  let frames = 0;
  let texts = 0;
  let native = 0;
  for await (const { name, frame, texts: wanted } of samples) {
    const needed = await legible(frame, [...new Set(wanted)]);
    if (needed.length === 0) continue;
    frames = frames + 1;
    texts = texts + needed.length;
    native = Math.max(native, frame.width);
    for (const trial of trials) {
      const small = trial.width < frame.width ? await scale(frame, trial.width / frame.width) : frame;
      trial.tokens += tokensIn(small, PATCH_PX);
      // Enlarged again, so that what counts is what the pixels hold, and not the reader's smallest size of letter.
      const kept = small === frame ? needed : await legible(await resize(small, frame), needed);
      trial.lost.push(...needed.filter((text) => !kept.includes(text)).map((text) => ({ frame: name, text })));
    }
  }
  if (frames === 0) return undefined;
  const shown = trials
    .filter(({ width }) => width === Infinity || width < native)
    .map((trial) => ({ ...trial, width: Math.min(native, trial.width), tokens: Math.round(trial.tokens / frames) }));
  // A width below one that loses a text has only been lucky.
  const firstLoss = shown.findIndex(({ lost }) => lost.length > 0);
  return { frames, texts, trials: shown, recommended: shown.at(firstLoss < 0 ? -1 : firstLoss - 1)! };
}
