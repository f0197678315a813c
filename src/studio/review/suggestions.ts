import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { BaselineStore, candidateSchema, type BaselineKey } from '../../baseline/store.ts';
import { DeskhandError } from '../../core/errors.ts';
import type { Region } from '../../core/geometry.ts';
import { fingerprint } from '../../core/names.ts';
import type { Screenshot } from '../../engine/trace/record.ts';
import { loadImage } from '../../image/image-file.ts';
import { Journal } from '../../playbook/journal.ts';
import type { Outcome } from '../../playbook/outcomes.ts';
import { PlaybookStore } from '../../playbook/store.ts';
import { preview, writeBack, type PlaybookUpdate } from '../../playbook/write-back.ts';
import { journalPath, JOURNALS, REPAIRS } from '../../runner/learning.ts';
import { BASELINES, PLAYBOOKS } from '../../runner/project.ts';
import { readResults, RESULTS_FILE, SCREENSHOT_PATH } from '../../runner/results-file.ts';
import { failureOf, type RunResult } from '../../runner/results.ts';
import { isReviewed, noteReviewed, reviewIdOf, reviewMarkOf } from '../../runner/reviews.ts';

/** Something that a run proposes, and what it takes to accept or reject it. Pictures are given by their whole path. */
export interface Suggestion {
  id: string;
  title: string;
  update?: PlaybookUpdate;
  pictures?: { old?: Screenshot; proposed: Screenshot; differences?: Region[] };
  /** The files and folders that a decision may change. */
  touches: string[];
  accept(): Promise<void>;
  reject(): Promise<void>;
}

/** What the run under `out` has left to decide. */
export async function suggestionsIn(out: string): Promise<Suggestion[]> {
  const results = existsSync(join(out, RESULTS_FILE)) ? await readResults(out) : undefined;
  const pictures = results ? await samplesOf(results, out) : [];
  return [...(await repairsIn(out)), ...pictures.filter(({ id }) => !isReviewed(out, id))];
}

async function repairsIn(out: string): Promise<Suggestion[]> {
  const suggestions: Suggestion[] = [];
  for (const path of await Journal.inFolder(join(out, REPAIRS)))
    for (const outcome of (await Journal.open(path)).outcomes) {
      if (outcome.kind !== 'healed' && outcome.kind !== 'discovered') continue;
      const subject = (each: Outcome): string =>
        fingerprint([path, each.service, 'goal' in each ? each.goal : 'flow' in each && each.flow]);
      const store = new PlaybookStore(resolve(PLAYBOOKS));
      const id = subject(outcome);
      const reject = (): Promise<void> => keepOnly(path, (each) => subject(each) !== id);
      const accept = async (): Promise<void> => {
        const journal = new Journal(journalPath(out, JOURNALS, id));
        journal.add(outcome);
        const [update] = await writeBack(store, journal);
        if (!update?.diff)
          throw new DeskhandError('BAD_OPTION', `Nothing was written. ${update?.remarks.join(' ') ?? ''}`);
        await reject();
      };
      const title =
        outcome.kind === 'healed' ? `Repair of ${outcome.service}/${outcome.flow}` : `New flow: ${outcome.goal}`;
      const touches = [path, store.pathOf(outcome.service), join(store.folder, outcome.service)];
      suggestions.push({ id, title, touches, update: (await preview(store, [outcome]))[0], accept, reject });
    }
  // The reasoner's edit of a new flow comes after the flow, and takes its place.
  return [...new Map(suggestions.map((each) => [each.id, each])).values()];
}

/** So that "playbook apply" leaves out what has been decided. */
async function keepOnly(path: string, isKept: (outcome: Outcome) => boolean): Promise<void> {
  const old = await Journal.open(path);
  const rest = new Journal(`${path}.new`);
  for (const outcome of old.outcomes.filter(isKept)) rest.add(outcome);
  await (rest.outcomes.length > 0 ? rename(rest.path, path) : old.remove());
}

/** Screens that failed an `expect`, and those that the verifier has added to a baseline in this run. */
async function samplesOf({ tests, runId }: RunResult, out: string): Promise<Suggestion[]> {
  const store = new BaselineStore(resolve(BASELINES));
  const baselines = await store.list();
  const picture = (file: string, { width, height }: BaselineKey): Screenshot => ({
    file: resolve(file),
    width,
    height,
  });
  const suggestion = (
    title: string,
    key: BaselineKey,
    file: string,
    work: Partial<Record<'accept' | 'reject', () => Promise<void>>>,
    differences?: Region[],
  ): Suggestion => {
    const id = reviewIdOf(runId, file);
    const { folder = '', samples = [] } = baselines.find((each) => fingerprint(each.key) === fingerprint(key)) ?? {};
    const old = samples.findLast(({ run }) => run !== runId);
    const decide = (choice: keyof typeof work) => async (): Promise<void> => {
      await work[choice]?.();
      await noteReviewed(out, id);
    };
    const pictures = { old: old && picture(join(folder, old.file), key), proposed: picture(file, key), differences };
    return {
      id,
      title: `${title}: ${key.test}: ${key.statement}`,
      pictures,
      touches: [store.folderOf(key), reviewMarkOf(out, id)],
      accept: decide('accept'),
      reject: decide('reject'),
    };
  };
  const failed = tests.flatMap((test) => {
    const { screenshot = '', candidate, differences } = failureOf(test) ?? {};
    const valid = candidateSchema.safeParse(candidate).data;
    const file = join(out, screenshot);
    if (!valid || !SCREENSHOT_PATH.test(screenshot)) return [];
    const accept = async (): Promise<void> => store.add(valid.key, { ...valid.sample, frame: await loadImage(file) });
    return suggestion('A screen that failed', valid.key, file, { accept }, differences);
  });
  const added = baselines.flatMap(({ key, folder, samples }) =>
    samples
      .filter(({ run, by }) => run === runId && by === 'verifier')
      .map(({ file }) =>
        suggestion('A new sample', key, join(folder, file), { reject: () => store.drop(key, [file]) }),
      ),
  );
  return [...failed, ...added];
}
