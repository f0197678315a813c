// What the reader asks of a network that reads one line at a time.
import { DeskhandError } from '../core/errors.ts';
import type { Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { withScripts } from './twins.ts';

// These two stand for words that were not read. They are letters, so that no match runs across them.
/** Words of a script that the network does not know. */
export const FOREIGN = 'ʘ';
/** Text that is blurred, cut or overprinted, or several lines in one box. It could be any text that fits there. */
export const ILLEGIBLE = 'ʔ';

/** `start` and `end` are columns of the line. A letter that several scripts share may be given as any of them. */
export interface ReadWord {
  text: string;
  start: number;
  end: number;
  /** The probability that a line runs through it. */
  struck: number;
}

/** One way to read a stretch of a line. */
export interface Rival {
  words: ReadWord[];
  probability: number;
}

export interface Reading {
  /** The likeliest text, by which the cache tells that the line holds a secret. */
  text: string;
  /**
   * For each stretch between two sure spaces, its likely readings, best first. What their probabilities lack of 1 is
   * the chance that it says something else.
   */
  stretches: Rival[][];
}

export const textOf = (stretches: Reading['stretches']): string =>
  withScripts(stretches.flatMap(([best]) => best!.words.map(({ text }) => text))).join(' ');

export interface LineRecogniser {
  /** Other weights have another. */
  readonly name: string;
  /** What to do about a text that it cannot read. */
  readonly advice: string;
  /** The first character of `text` that it could never read. */
  unreadable(text: string): string | undefined;
  read(frame: Frame, lines: readonly Region[], progress: Progress): Promise<Reading[]>;
  /** A slower and surer reading, for a line that may hold a wanted text. */
  readClosely(frame: Frame, line: Region, progress: Progress): Promise<Reading>;
  warmUp(): void;
  close(): void;
}

export interface LineReading {
  line: Region;
  reading: Reading;
}

export async function readEach(
  recogniser: LineRecogniser,
  frame: Frame,
  lines: readonly Region[],
  progress: Progress,
): Promise<LineReading[]> {
  const readings = await recogniser.read(frame, lines, progress);
  return lines.map((line, index) => ({ line, reading: readings[index]! }));
}

export const readerClosed = (): Error => new DeskhandError('INTERRUPTED', 'The text reader was closed.');
