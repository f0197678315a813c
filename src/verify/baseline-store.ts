import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath, saveFile, unlessMissing, withLock } from '../core/files.ts';
import { fingerprint, slug } from '../core/names.ts';
import type { Frame } from '../vision/frame.ts';
import { encodePng, loadImage } from '../vision/image-file.ts';
import { regionSchema } from '../vision/targets/anchor.ts';

const baselineKeySchema = z.object({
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
export type BaselineKey = z.infer<typeof baselineKeySchema>;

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
const indexSchema = z.object({ version: z.literal(1), key: baselineKeySchema, samples: z.array(recordSchema) });

/** What results.json holds about a screen that a person may approve. */
export const candidateSchema = z.object({ key: baselineKeySchema, sample: recordSchema.omit({ file: true }) });

export type SampleRecord = z.infer<typeof recordSchema>;
export type BaselineSample = SampleRecord & { frame: Frame };
export type NewSample = Omit<BaselineSample, 'file'>;

export interface Baseline {
  folder: string;
  key: BaselineKey;
  samples: SampleRecord[];
}

export const MAX_SAMPLES = 6;
const INDEX = 'baseline.json';

/** One folder for each check under baselines/SERVICE, holding its verified frames and an index. */
export class BaselineStore {
  constructor(readonly root: string) {}

  folderOf(key: BaselineKey): string {
    const { service, test, statement, occurrence, guest, width, height } = key;
    const name = `${slug(test).slice(0, 32)}--${slug(statement).slice(0, 32)}-${fingerprint([test, statement, occurrence, guest, width, height])}`;
    return join(this.root, service, name);
  }

  async load(key: BaselineKey): Promise<BaselineSample[]> {
    const folder = this.folderOf(key);
    // Deleting a picture is a fair way to withdraw it.
    const present = ((await readBaseline(folder))?.samples ?? []).filter(({ file }) => existsSync(join(folder, file)));
    return Promise.all(
      present.map(async (record) => ({ ...record, frame: await loadImage(join(folder, record.file)) })),
    );
  }

  async list(): Promise<Baseline[]> {
    const paths = (await unlessMissing(readdir(this.root, { recursive: true }))) ?? [];
    const baselines: Baseline[] = [];
    for (const path of paths.filter((each) => each.endsWith(`/${INDEX}`)).sort())
      baselines.push((await readBaseline(join(this.root, path, '..')))!);
    return baselines;
  }

  /** Adds and drops samples in one step. The oldest makes way when there are too many. */
  async change(key: BaselineKey, { add, drop = [] }: { add?: NewSample; drop?: readonly string[] }): Promise<void> {
    const folder = this.folderOf(key);
    await withLock(folder, async () => {
      const before = (await readBaseline(folder))?.samples ?? [];
      let samples = before.filter(({ file }) => !drop.includes(file) && existsSync(join(folder, file)));
      if (add) {
        const { frame, ...record } = add;
        const file = `${fingerprint(frame.data, 12)}.png`;
        await saveFile(join(folder, file), await encodePng(frame));
        samples = [...samples.filter((sample) => sample.file !== file), { file, ...record }].slice(-MAX_SAMPLES);
      }
      if (samples.length === 0) return rm(folder, { recursive: true, force: true });
      await saveFile(join(folder, INDEX), `${formatIndex({ version: 1, key, samples })}\n`);
      for (const { file } of before)
        if (!samples.some((sample) => sample.file === file)) await rm(join(folder, file), { force: true });
    });
  }
}

/** A region on one line keeps diffs short. */
function formatIndex(index: z.infer<typeof indexSchema>): string {
  return JSON.stringify(index, null, 2).replace(/\{\n\s+"x":[^{}]*\}/g, (region) => region.replace(/\s+/g, ' '));
}

async function readBaseline(folder: string): Promise<Baseline | undefined> {
  const path = join(folder, INDEX);
  const source = await unlessMissing(readFile(path));
  if (!source) return undefined;
  try {
    return { folder, ...indexSchema.parse(JSON.parse(new TextDecoder().decode(source))) };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, ' ') : messageOf(error);
    const problem = `This is not a baseline of version 1 (${cause}). Restore it from git, update Deskhand, or delete its folder.`;
    throw new DeskhandError('BAD_FILE', problem, { file: displayPath(path), line: 1, column: 1 });
  }
}
