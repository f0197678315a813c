import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath, saveFile, startOf, unlessMissing, withLock } from '../core/files.ts';
import { sameSize } from '../core/geometry.ts';
import { fingerprint, slug } from '../core/names.ts';
import type { Frame } from '../image/frame.ts';
import { encodePng, loadImage } from '../image/image-file.ts';
import { regionSchema } from '../scene/targets/anchor.ts';

export const MAX_SAMPLES = 6; // The newest count. More would teach a baseline too much to tolerate.
/** Version 1 listed all of a folder's samples in this file, so two branches that each added one conflicted. */
const INDEX = 'baseline.json';
const RECORD_SUFFIX = '.sample.json';

const keySchema = z.object({
  service: z.string().regex(/^[A-Za-z0-9][\w.-]*$/),
  test: z.string(),
  /** With its variables unfilled. */
  statement: z.string(),
  /** 2 for the second time that a test makes this statement, which is about another screen than the first. */
  occurrence: z.number(),
  guest: z.string(),
  width: z.number(),
  height: z.number(),
});

const recordSchema = z.object({
  file: z.string().regex(/^[\w-]+\.png$/),
  run: z.string(),
  by: z.enum(['verifier', 'person']),
  /** It showed only for a moment, like a toast. */
  transient: z.boolean(),
  /** It was made from code or a workflow, so no suite shows whether it is still in use. */
  unlisted: z.boolean().optional(),
  evidence: z.array(regionSchema),
  animations: z.array(regionSchema),
  /** The statement's variables as they were then, and the lines that showed them. */
  values: z.record(z.string(), z.string()),
  valueLines: z.array(z.object({ box: regionSchema, text: z.string() })),
});

const fileSchema = z.discriminatedUnion('version', [
  z.object({ version: z.literal(1), key: keySchema, samples: z.array(recordSchema) }),
  z.object({ version: z.literal(2), key: keySchema, addedAt: z.iso.datetime(), sample: recordSchema }),
]);

/** What results.json holds about a screen that a person may approve. */
export const candidateSchema = z.object({ key: keySchema, sample: recordSchema.omit({ file: true }) });

export type BaselineKey = z.infer<typeof keySchema>;
export type SampleRecord = z.infer<typeof recordSchema>;
export type BaselineSample = SampleRecord & { frame: Frame };
export type NewSample = Omit<BaselineSample, 'file'>;

export interface Baseline {
  folder: string;
  key: BaselineKey;
  /** Oldest first. */
  samples: SampleRecord[];
  /** The pictures of older samples, which no longer count. */
  superseded: string[];
}

/** A folder for each check under baselines/SERVICE. It holds a picture and a record for each verified frame. */
export class BaselineStore {
  constructor(readonly root: string) {}

  folderOf(key: BaselineKey): string {
    const { service, test, statement, occurrence, guest, width, height } = key;
    const id = fingerprint([test, statement, occurrence, guest, width, height]);
    return join(this.root, service, `${slug(test).slice(0, 32)}--${slug(statement).slice(0, 32)}-${id}`);
  }

  async load(key: BaselineKey): Promise<BaselineSample[]> {
    const { folder = '', samples = [] } = (await readBaseline(this.folderOf(key))) ?? {};
    return Promise.all(
      samples.map(async (record) => ({ ...record, frame: await loadImage(join(folder, record.file)) })),
    );
  }

  async list(): Promise<Baseline[]> {
    const paths = ((await unlessMissing(readdir(this.root, { recursive: true }))) ?? []).filter(isRecordFile);
    const baselines: Baseline[] = [];
    for (const folder of new Set(paths.map(dirname).sort()))
      baselines.push((await readBaseline(join(this.root, folder)))!);
    return baselines;
  }

  /** It only adds files. Git would take a deletion beside them for a rename, and two such branches would conflict. */
  async add(key: BaselineKey, { frame, ...rest }: NewSample): Promise<void> {
    const folder = this.folderOf(key);
    const id = fingerprint(frame.data, 12);
    await withLock(folder, async () => {
      // Later than all the others, whatever the clocks of the machines that added those.
      const time = Math.max(Date.now(), ...(await recordFilesIn(folder)).map((each) => each.time + 1));
      const sample = recordSchema.parse({ ...rest, file: `${id}.png` });
      const record = { version: 2, key, addedAt: new Date(time).toISOString(), sample };
      // A region on one line keeps it short.
      const text = JSON.stringify(record, null, 2).replace(/\{\n\s+"x":[^{}]*\}/g, (each) => each.replace(/\s+/g, ' '));
      if (!existsSync(join(folder, sample.file))) await saveFile(join(folder, sample.file), await encodePng(frame));
      await saveFile(join(folder, `${id}-${fingerprint(record)}${RECORD_SUFFIX}`), `${text}\n`);
    });
  }

  /** Deletes these pictures, and the superseded ones, which would otherwise count again. */
  async drop(key: BaselineKey, pictures: readonly string[]): Promise<void> {
    const folder = this.folderOf(key);
    await withLock(folder, async () => {
      const { samples = [], superseded = [] } = (await readBaseline(folder)) ?? {};
      if (samples.every(({ file }) => pictures.includes(file))) return rm(folder, { recursive: true, force: true });
      for (const file of [...pictures, ...superseded]) await rm(join(folder, file), { force: true });
      for (const { path, samples: left } of await recordFilesIn(folder)) if (left.length === 0) await rm(path);
    });
  }
}

/** For `deskhand check`: the record parses and is where a run looks for it, and its pictures are of its size. */
export async function validateBaselineFile(path: string): Promise<void> {
  const { key, samples } = await readRecordFile(path);
  const folder = dirname(path);
  const refuse = (problem: string): never => {
    throw new DeskhandError('BAD_FILE', problem, startOf(path));
  };
  const wanted = new BaselineStore(dirname(dirname(folder))).folderOf(key);
  if (wanted !== folder)
    refuse(`No run finds this baseline here. Move it to ${displayPath(wanted)}, or restore its "key".`);
  for (const { file } of samples) {
    const frame = await loadImage(join(folder, file)).catch((error: unknown) => refuse(messageOf(error)));
    if (!sameSize(frame, key))
      refuse(`${file} is not ${key.width}x${key.height} pixels. Restore it from git, or delete it.`);
  }
}

type RecordFile = { path: string; time: number; key: BaselineKey; samples: SampleRecord[] };

const isRecordFile = (path: string): boolean => basename(path) === INDEX || path.endsWith(RECORD_SUFFIX);

async function readBaseline(folder: string): Promise<Baseline | undefined> {
  const files = await recordFilesIn(folder);
  const all = files.flatMap(({ samples }) => samples);
  // The same picture can be verified again, here or on another branch.
  const distinct = all.filter((each) => each === all.findLast(({ file }) => file === each.file));
  const superseded = distinct.slice(0, -MAX_SAMPLES).map(({ file }) => file);
  return files[0] && { folder, key: files[0].key, samples: distinct.slice(-MAX_SAMPLES), superseded };
}

/** Oldest first. */
async function recordFilesIn(folder: string): Promise<RecordFile[]> {
  const names = ((await unlessMissing(readdir(folder))) ?? []).filter(isRecordFile).sort();
  return (await Promise.all(names.map((name) => readRecordFile(join(folder, name))))).sort((a, b) => a.time - b.time);
}

async function readRecordFile(path: string): Promise<RecordFile> {
  const text = new TextDecoder().decode(await readFile(path));
  try {
    const data = fileSchema.parse(JSON.parse(text));
    const [time, samples] = data.version === 1 ? [0, data.samples] : [Date.parse(data.addedAt), [data.sample]];
    // Deleting a picture is a fair way to withdraw it.
    return { path, time, key: data.key, samples: samples.filter(({ file }) => existsSync(join(dirname(path), file))) };
  } catch (error) {
    const conflictAt = text.split('\n').findIndex((line) => line.startsWith('<<<<<<<')) + 1;
    const cause = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, ' ') : messageOf(error);
    const problem = conflictAt
      ? 'This holds a merge conflict. Keep the samples of both sides, or those of one.'
      : `This is not a baseline of version 1 or 2 (${cause}). Restore it from git, update Deskhand, or delete its folder.`;
    throw new DeskhandError('BAD_FILE', problem, startOf(path, conflictAt || 1));
  }
}
