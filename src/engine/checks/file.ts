import { count } from '../../core/names.ts';
import type { CheckOf } from '../../language/checks.ts';
import { contentOf, FILE_POLL_MS, filesAt, stampOf, type FoundFile } from '../actions/files.ts';
import { fails, HOLDS } from '../screen/wait.ts';
import type { CheckType } from './checker.ts';

/** As proof, only a file counts that is new or has changed since the action. In a condition, any does. */
export const file: CheckType<CheckOf<'file'>> = {
  create(context, { path, contains }, { purpose }) {
    const { fill } = context.scope.variables;
    const { oldFiles } = context.attempt;
    const problems = new Map<string, string | undefined>();
    let lastSeen: string[] = [];
    const problemWith = async (found: FoundFile): Promise<string | undefined> => {
      if (contains.length === 0) return found.bytes > 0 ? undefined : `${found.name} is empty.`;
      const text = new TextDecoder().decode(await contentOf(context, found));
      const missing = contains.map(fill).find((each) => !text.includes(each));
      return missing && `${found.name} does not contain ${JSON.stringify(missing)}.`;
    };
    return {
      async judge({ isLast }) {
        const all = await filesAt(context, path);
        const key = fill(path);
        if (purpose === 'proof' && !oldFiles.has(key)) oldFiles.set(key, all.map(stampOf));
        const files = all.filter((each) => purpose !== 'proof' || !oldFiles.get(key)!.includes(stampOf(each)));
        // One that has changed since the last poll may still be being written.
        const steady = files.filter((each) => isLast || lastSeen.includes(stampOf(each)));
        lastSeen = files.map(stampOf);
        for (const each of steady) {
          if (!problems.has(stampOf(each))) problems.set(stampOf(each), await problemWith(each));
          const on = `${each.name}, ${count(each.bytes, 'byte')}`;
          if (!problems.get(stampOf(each))) return { ...HOLDS, by: 'file', on, heldIn: () => false };
        }
        // Nothing on screen tells when a file comes.
        if (!isLast) return { kind: 'unsettled', ms: FILE_POLL_MS };
        if (files[0]) return fails(problems.get(stampOf(files[0])));
        return fails(
          all[0] ? `${all[0].name} was there before the action, and has not changed.` : 'There is no such file.',
        );
      },
    };
  },
};
