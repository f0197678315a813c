import { basename, join, resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, saveFile } from '../core/files.ts';
import { count } from '../core/names.ts';
import { BASELINES } from '../runner/project.ts';
import { readResults, SCREENSHOT_PATH } from '../runner/results-file.ts';
import { failureOf } from '../runner/results.ts';
import { unusedBaselines } from '../runner/unused.ts';
import { BaselineStore, candidateSchema, type Baseline } from '../verify/baseline-store.ts';
import { learnChanging } from '../verify/changing.ts';
import { outlined } from '../vision/frame.ts';
import { encodePng, loadImage } from '../vision/image-file.ts';
import { printJson, printTable } from './print.ts';

const [ORANGE, GREEN] = [0x0088ff, 0x30b000];
const store = new BaselineStore(resolve(BASELINES));
const idOf = ({ folder }: Baseline): string => folder.slice(-8);
const describe = ({ key }: Pick<Baseline, 'key'>): string => `${key.service}: ${key.test}: ${key.statement}`;
const has = (text: string, part: string): boolean => text.toLowerCase().includes(part.toLowerCase());

export async function list(filter: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const baselines = filter === undefined ? await store.list() : await matching(filter);
  if (json)
    return printJson(
      baselines.map((each) => ({
        id: idOf(each),
        folder: displayPath(each.folder),
        ...each.key,
        frames: each.samples.map(({ file }) => file),
      })),
    );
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
      await saveFile(
        path,
        await encodePng(
          outlined(
            outlined(
              sample.frame,
              changing.map(({ region }) => region),
              ORANGE,
            ),
            evidence,
            GREEN,
          ),
        ),
      );
      console.log(
        `  ${displayPath(path)}  verified by ${sample.by === 'person' ? 'a person' : 'the verifier'} in run ${sample.run}, ${count(changing.length, 'changing region')}`,
      );
    }
  }
  console.log('Orange may change. Green is the evidence, and may not.');
}

export async function approve(filter: string | undefined, { out, all }: { out: string; all?: boolean }): Promise<void> {
  const candidates = (await readResults(out)).tests.flatMap((test) => {
    const { screenshot = '', candidate } = failureOf(test) ?? {};
    const chosen = filter === undefined || test.id === filter || has(test.name, filter) || filter.endsWith(screenshot);
    const valid = candidateSchema.safeParse(candidate).data;
    return chosen && valid && SCREENSHOT_PATH.test(screenshot)
      ? [{ ...valid, id: test.id, path: join(out, screenshot) }]
      : [];
  });
  if (candidates.length === 0)
    throw new DeskhandError(
      'BAD_OPTION',
      `No ${filter === undefined ? '' : 'such '}test in ${displayPath(out)} failed at an "expect", so there is no screen to approve.`,
    );
  if (candidates.length > 1 && !all) {
    const choices = candidates.map((each) => `  ${each.id}  ${describe(each)}\n    ${displayPath(each.path)}`);
    throw new DeskhandError(
      'BAD_OPTION',
      ['Several tests failed at an "expect". Look at their screens, then name one or give --all:', ...choices].join(
        '\n',
      ),
    );
  }
  for (const { key, sample, path } of candidates) {
    await store.change(key, { add: { ...sample, frame: await loadImage(path) } });
    console.log(`Approved ${displayPath(path)} for ${describe({ key })}`);
  }
}

export async function remove(filter: string, { all }: { all?: boolean }): Promise<void> {
  const baselines = await matching(filter);
  if (baselines.length > 1 && !all)
    throw new DeskhandError(
      'BAD_OPTION',
      [
        `${baselines.length} baselines match. Name one by its id, or give --all:`,
        ...baselines.map((each) => `  ${idOf(each)}  ${describe(each)}`),
      ].join('\n'),
    );
  for (const baseline of baselines) {
    const files = baseline.samples.map(({ file }) => file);
    const drop = files.includes(basename(filter)) ? [basename(filter)] : files;
    await store.change(baseline.key, { drop });
    console.log(`Removed ${count(drop.length, 'frame')} of ${describe(baseline)}`);
  }
}

export async function prune(paths: string[], { dryRun }: { dryRun?: boolean }): Promise<void> {
  const unused = await unusedBaselines(paths, await store.list());
  for (const baseline of unused) {
    if (!dryRun) await store.change(baseline.key, { drop: baseline.samples.map(({ file }) => file) });
    console.log(describe(baseline));
  }
  console.log(`${count(unused.length, 'unused baseline')}${dryRun ? '' : ' deleted'}.`);
}

async function matching(filter: string): Promise<Baseline[]> {
  const isNamed = (each: Baseline): boolean =>
    idOf(each) === filter ||
    each.folder === resolve(filter) ||
    each.samples.some(({ file }) => file === basename(filter));
  const found = (await store.list()).filter((each) => isNamed(each) || has(describe(each), filter));
  if (found.length === 0)
    throw new DeskhandError('BAD_OPTION', `No baseline matches "${filter}". "deskhand baseline list" shows them all.`);
  return found;
}
