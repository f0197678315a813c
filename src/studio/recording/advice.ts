import { warningOfResult } from '../../authoring/unchecked.ts';
import { displayPath } from '../../core/files.ts';
import { count } from '../../core/names.ts';
import type { DraftTest } from './draft.ts';

/** What a user should know of a draft that has just become a test. */
export function noticeOfSaving(name: string, file: string, draft: DraftTest): string {
  const { steps, secrets } = draft.contents;
  const sentences = [
    `Added "${name}" to ${displayPath(file)}, with ${count(steps.length, 'step')}.`,
    secrets.length > 0 && `Export ${secrets.join(' and ')} before you run it.`,
    steps.at(-1)!.checks.length === 0 && 'Nothing checks its last action, so add a check.',
    warningOfResult(steps, secrets),
    draft.steps.some(({ problem }) => problem) && 'A target is given by its position, so look at that step.',
  ];
  return sentences.filter(Boolean).join(' ');
}
