import { count } from '../../core/names.ts';
import type { Check } from '../../language/step.ts';
import type { StepContext } from '../context.ts';
import { contentOf, FILE_POLL_MS, filesAt, stampOf, type FoundFile } from '../guest-files.ts';
import { miss } from '../wait.ts';
import type { Watcher } from './watcher.ts';

/** In a condition, any file counts. Elsewhere, only one that is new or has changed since the action. */
export function watchFile(
  context: StepContext,
  { path, contains }: Check & { kind: 'file' },
  mustBeNew: boolean,
): Watcher {
  const { scope, attempt } = context;
  const key = scope.fill(path);
  const lacking = new Map<string, string | undefined>();
  let lastSeen: string[] = [];
  const lackOf = async (file: FoundFile): Promise<string | undefined> => {
    if (contains.length === 0) return file.bytes > 0 ? undefined : `${file.name} is empty.`;
    const text = new TextDecoder().decode(await contentOf(context, file));
    const missing = contains.map(scope.fill).find((each) => !text.includes(each));
    return missing && `${file.name} does not contain ${JSON.stringify(missing)}.`;
  };
  return {
    async judge({ isLast }) {
      const all = await filesAt(context, path);
      if (mustBeNew && !attempt.oldFiles.has(key)) attempt.oldFiles.set(key, all.map(stampOf));
      const files = all.filter((file) => !mustBeNew || !attempt.oldFiles.get(key)!.includes(stampOf(file)));
      // One that has changed since the last look may still be being written.
      const steady = files.filter((file) => isLast || lastSeen.includes(stampOf(file)));
      lastSeen = files.map(stampOf);
      for (const file of steady) {
        if (!lacking.has(stampOf(file))) lacking.set(stampOf(file), await lackOf(file));
        if (!lacking.get(stampOf(file)))
          return {
            kind: 'hit',
            by: 'file',
            on: `${file.name}, ${count(file.bytes, 'byte')}`,
            heldIn: () => Promise.resolve(false),
          };
      }
      // Nothing on screen tells when a file comes.
      if (!isLast) return { kind: 'unsettled', ms: FILE_POLL_MS };
      if (files[0]) return miss(lacking.get(stampOf(files[0])));
      return miss(
        all[0] ? `${all[0].name} was there before the action, and has not changed.` : 'There is no such file.',
      );
    },
  };
}
