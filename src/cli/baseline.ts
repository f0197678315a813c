import { basename, join, resolve } from 'node:path';
import { learnChanging } from '../baseline/changing.ts';
import { BaselineStore, candidateSchema, type Baseline } from '../baseline/store.ts';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, saveFile } from '../core/files.ts';
import { count } from '../core/names.ts';
import { outlined } from '../image/frame.ts';
import { encodePng, loadImage } from '../image/image-file.ts';
import { BASELINES } from '../runner/project.ts';
import { readResults, SCREENSHOT_PATH } from '../runner/results-file.ts';
import { failureOf } from '../runner/results.ts';
import { isReviewed, reviewIdOf } from '../runner/reviews.ts';
import { unusedBaselines } from '../runner/unused.ts';
import { printJson, printTable } from './print.ts';

const ORANGE = 0x0088ff;
const GREEN = 0x30b000;
const store = new BaselineStore(resolve(BASELINES));
const idOf = ({ folder }: Baseline): string => folder.slice(-8);
const describe = ({ key }: Pick<Baseline, 'key'>): string => `${key.service}: ${key.test}: ${key.statement}`;
const picturesOf = ({ samples }: Baseline): string[] => samples.map(({ file }) => file);
const has = (text: string, part: string): boolean => text.toLowerCase().includes(part.toLowerCase());

export async function list(filter: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const baselines = filter === undefined ? await store.list() : await matching(filter);
  const entryOf = (each: Baseline): object => ({
    id: idOf(each),
    folder: displayPath(each.folder),
    ...each.key,
    frames: picturesOf(each),
  });
  if (json) return printJson(baselines.map(entryOf));
  if (baselines.length === 0) return console.log(`There are no baselines under ${BASELINES}/ yet.`);
  const rows = baselines.map((each) => [
    idOf(each),
    each.samples.length,
    `${each.key.guest} ${each.key.width}x${each.key.height}`,
    describe(each),
  ]);
  printTable([['ID', 'FRAMES', 'SCREEN', 'CHECK'], ...rows]);
}

export async function show(filter: string, { out }: { out: string }): Promise<void> {
  for (const baseline of await matching(filter)) {
    console.log(describe(baseline));
    for (const [sample, { changing, evidence }] of learnChanging(await store.load(baseline.key))) {
      const path = join(out, 'baselines', `${idOf(baseline)}-${sample.file}`);
      const regions = changing.map(({ region }) => region);
      await saveFile(path, await encodePng(outlined(outlined(sample.frame, regions, ORANGE), evidence, GREEN)));
      const origin = `verified by ${sample.by === 'person' ? 'a person' : 'the verifier'} in run ${sample.run}`;
      console.log(`  ${displayPath(path)}  ${origin}, ${count(changing.length, 'changing region')}`);
    }
  }
  console.log('Orange may change. Green is the evidence, and may not.');
}

export async function approve(filter: string | undefined, { out, all }: { out: string; all?: boolean }): Promise<void> {
  const { tests, runId } = await readResults(out);
  const failed = tests.flatMap((test) => {
    const { screenshot = '', candidate } = failureOf(test) ?? {};
    const chosen = filter === undefined || test.id === filter || has(test.name, filter) || filter.endsWith(screenshot);
    const valid = candidateSchema.safeParse(candidate).data;
    return chosen && valid && SCREENSHOT_PATH.test(screenshot)
      ? [{ ...valid, id: test.id, path: join(out, screenshot) }]
      : [];
  });
  const none = `No ${filter === undefined ? '' : 'such '}test in ${displayPath(out)} failed at an "expect"`;
  if (failed.length === 0) throw new DeskhandError('BAD_OPTION', `${none}, so there is no screen to approve.`);
  // Only its own id overrules what a person has decided of a screen.
  const candidates = failed.filter(({ id, path }) => id === filter || !isReviewed(out, reviewIdOf(runId, path)));
  for (const each of failed.filter((one) => !candidates.includes(one)))
    console.log(`Left out, since it was decided in the studio: ${each.id}  ${describe(each)}`);
  const several = 'Several tests failed at an "expect". Look at their screens, then name one or give --all:';
  const choices = candidates.map((each) => `\n  ${each.id}  ${describe(each)}\n    ${displayPath(each.path)}`);
  if (candidates.length > 1 && !all) throw new DeskhandError('BAD_OPTION', several + choices.join(''));
  for (const { key, sample, path } of candidates) {
    await store.add(key, { ...sample, frame: await loadImage(path) });
    console.log(`Approved ${displayPath(path)} for ${describe({ key })}`);
  }
}

export async function remove(filter: string, { all }: { all?: boolean }): Promise<void> {
  const baselines = await matching(filter);
  const several = `${baselines.length} baselines match. Name one by its id, or give --all:`;
  const choices = baselines.map((each) => `\n  ${idOf(each)}  ${describe(each)}`);
  if (baselines.length > 1 && !all) throw new DeskhandError('BAD_OPTION', several + choices.join(''));
  for (const baseline of baselines) {
    const drop = picturesOf(baseline).includes(basename(filter)) ? [basename(filter)] : picturesOf(baseline);
    await store.drop(baseline.key, drop);
    console.log(`Removed ${count(drop.length, 'frame')} of ${describe(baseline)}`);
  }
}

export async function prune(paths: string[], { dryRun }: { dryRun?: boolean }): Promise<void> {
  const all = await store.list();
  const unused = await unusedBaselines(paths, all);
  for (const baseline of unused) {
    if (!dryRun) await store.drop(baseline.key, picturesOf(baseline));
    console.log(describe(baseline));
  }
  for (const baseline of all.filter((each) => each.superseded.length > 0 && !unused.includes(each))) {
    if (!dryRun) await store.drop(baseline.key, []);
    console.log(`${count(baseline.superseded.length, 'superseded frame')} of ${describe(baseline)}`);
  }
  console.log(`${count(unused.length, 'unused baseline')}${dryRun ? '' : ' deleted'}.`);
}

async function matching(filter: string): Promise<Baseline[]> {
  const isNamed = (each: Baseline): boolean =>
    idOf(each) === filter || each.folder === resolve(filter) || picturesOf(each).includes(basename(filter));
  const found = (await store.list()).filter((each) => isNamed(each) || has(describe(each), filter));
  if (found.length === 0)
    throw new DeskhandError('BAD_OPTION', `No baseline matches "${filter}". "deskhand baseline list" shows them all.`);
  return found;
}
