import { DeskhandError } from '../../core/errors.ts';
import { MB } from '../../core/names.ts';

export const MAX_DATA_BYTES = 20 * MB; // It is held in memory, and read again and again.

/** What a source of data has answered. */
export type Reading =
  | { kind: 'text'; text: string }
  /** There surely is no such thing. */
  | { kind: 'absent'; reason: string }
  /** A program has ended with an error. It may have found nothing, or may not have been able to look. */
  | { kind: 'failed'; reason: string; output: string }
  | { kind: 'unknown'; reason: string; output?: string };

export const tooLarge = (): DeskhandError =>
  new DeskhandError(
    'COMMAND_FAILED',
    `The answer to "data" is over the limit of ${MAX_DATA_BYTES / MB} MB. Ask for less.`,
  );
