import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { unlessMissing } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { SKILLS } from '../playbook/skills.ts';
import { DESKTOPS, findSuites, loadSuite, MODELS_FILES, PLAYBOOKS } from '../runner/project.ts';

const POLL_MS = 250;

type Stamps = Map<string, string>;

const stampsOf = (files: string[]): Stamps =>
  new Map(
    files.flatMap((file) => {
      const entry = statSync(file, { throwIfNoEntry: false });
      return entry ? [[resolve(file), `${entry.mtimeMs} ${entry.size}`]] : [];
    }),
  );

/**
 * Runs, and again after each change: a changed suite alone, and all of them for any other file. It polls, because
 * editors save by replacing the file, which ends a watch on it.
 */
export async function watch(
  paths: string[],
  models: string | undefined,
  run: (paths: string[]) => Promise<void>,
  progress: Progress,
): Promise<void> {
  const filesIn = async (folder: string): Promise<string[]> =>
    ((await unlessMissing(readdir(folder, { recursive: true }))) ?? [])
      .filter((name) => /\.(ya?ml|md)$/i.test(name))
      .map((name) => join(folder, name));
  const rowFiles = async (): Promise<string[]> => {
    const suites = await Promise.all([...stamps.keys()].map((file) => loadSuite(file).catch(() => undefined)));
    return suites.flatMap((suite) => suite?.tests.flatMap(({ row }) => row?.file ?? []) ?? []);
  };
  // A file of rows that has a mistake is still watched.
  const rows = new Set<string>();
  const others = async (): Promise<Stamps> =>
    stampsOf([
      ...rows,
      ...(models ? [models] : MODELS_FILES),
      ...(await Promise.all([PLAYBOOKS, SKILLS, DESKTOPS].map(filesIn))).flat(),
    ]);
  const changedIn = (then: Stamps, now: Stamps): string[] =>
    [...now.keys()].filter((file) => then.get(file) !== now.get(file));

  let stamps = stampsOf(await findSuites(paths));
  for (let due = paths; !progress.signal.aborted;) {
    await run(due);
    for (const file of await rowFiles()) rows.add(file);
    // Taken after the run, whose own write-back is no reason for another.
    const known = await others();
    console.log('\nWaiting for changes. Ctrl-C ends it.');
    for (due = []; due.length === 0;) {
      await progress.pause(POLL_MS);
      // A file that is being saved can be missing for a moment.
      const now = stampsOf(await findSuites(paths).catch(() => [...stamps.keys()]));
      due = changedIn(known, await others()).length > 0 ? paths : changedIn(stamps, now);
      stamps = now;
    }
  }
}
