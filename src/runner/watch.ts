import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { unlessMissing } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { SKILLS } from '../playbook/skills.ts';
import { DESKTOPS, loadSuite, MODELS_FILES, PLAYBOOKS } from './project.ts';

const POLL_MS = 250;

type Stamps = Map<string, string>;

const stampsOf = (files: string[]): Stamps =>
  new Map(
    files.flatMap((file) => {
      const entry = statSync(file, { throwIfNoEntry: false });
      return entry ? [[resolve(file), `${entry.mtimeMs} ${entry.size}`]] : [];
    }),
  );

const changedIn = (then: Stamps, now: Stamps): string[] =>
  [...now.keys()].filter((file) => then.get(file) !== now.get(file));

const filesIn = async (folder: string): Promise<string[]> =>
  ((await unlessMissing(readdir(folder, { recursive: true }))) ?? [])
    .filter((name) => /\.(ya?ml|md)$/i.test(name))
    .map((name) => join(folder, name));

/** Tells which suites to run again. It polls, because editors save by replacing the file, which ends a watch on it. */
export class SuiteWatcher {
  /** A file of rows that has a mistake is still watched. */
  private readonly rowFiles = new Set<string>();

  private constructor(
    private readonly suites: () => Promise<string[]>,
    private readonly models: string | undefined,
    private stamps: Stamps,
  ) {}

  static async start(suites: () => Promise<string[]>, models: string | undefined): Promise<SuiteWatcher> {
    return new SuiteWatcher(suites, models, stampsOf(await suites()));
  }

  /** Waits for a change, and gives a changed suite alone, or all of them for any other file. */
  async nextDue(progress: Progress, waiting?: () => void): Promise<string[]> {
    for (const file of this.stamps.keys())
      for (const { row } of (await loadSuite(file).catch(() => undefined))?.tests ?? [])
        if (row?.file) this.rowFiles.add(row.file);
    // Taken after a run, whose own write-back is no reason for another.
    const known = await this.otherStamps();
    waiting?.();
    for (;;) {
      await progress.pause(POLL_MS);
      const then = this.stamps;
      // A file that is being saved can be missing for a moment.
      this.stamps = stampsOf(await this.suites().catch(() => [...then.keys()]));
      const isAllDue = changedIn(known, await this.otherStamps()).length > 0;
      const due = isAllDue ? [...this.stamps.keys()] : changedIn(then, this.stamps);
      if (due.length > 0) return due;
    }
  }

  private async otherStamps(): Promise<Stamps> {
    return stampsOf([
      ...this.rowFiles,
      ...(this.models ? [this.models] : MODELS_FILES),
      ...(await Promise.all([PLAYBOOKS, SKILLS, DESKTOPS].map(filesIn))).flat(),
    ]);
  }
}
