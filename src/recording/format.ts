import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { DeskhandError } from '../core/errors.ts';
import { saveFile, startOf, unlessMissing, withLock } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';
import type { Frame } from '../image/frame.ts';
import { encodePng, loadImage } from '../image/image-file.ts';

export const RECORDINGS = 'recordings';
const MANIFEST = 'recording.json';
const PHASES = ['perceive', 'propose', 'gate', 'execute', 'audit', 'finalize'] as const;

const digest = z.string().regex(/^[\da-f]{64}$/);

/** `output` is what was decided from `input` and `images`. An entry with none only says what happened. */
const entrySchema = z.object({
  phase: z.enum(PHASES),
  kind: z.enum(['sight', 'consultation', 'gate', 'receipts', 'effect', 'check', 'ending']),
  /** The step that was running, as it is written. */
  step: z.string().optional(),
  images: z.array(digest),
  input: z.unknown(),
  output: z.unknown().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** One try at one test. */
const trialSchema = z.object({
  testId: z.string(),
  name: z.string(),
  attempt: z.number(),
  status: z.string(),
  durationMs: z.number(),
  modelCalls: z.number(),
  tokens: z.number(),
  recoveries: z.number(),
  /** That of the least trusted flow that it replayed. 0 if the navigator had to find one. Missing with no flow at all. */
  confidence: z.number().optional(),
  fingerprints: z.object({ scenario: z.string(), configuration: z.string(), prompts: z.string() }),
  geometry: z.string(),
});
export type Trial = z.infer<typeof trialSchema>;

/** The reasoner's calls come after the tests, in a part with no trial. */
const partSchema = z.object({
  file: z.string().regex(/^[\w-]+\.jsonl$/),
  sha256: digest,
  trial: trialSchema.optional(),
});
export type Part = z.infer<typeof partSchema>;

const manifestSchema = z.object({
  /** Missing for the built-in one. */
  reader: z.string().optional(),
  version: z.literal(1),
  runId: z.string(),
  startedAt: z.string(),
  acceptedAt: z.string().optional(),
  parts: z.array(partSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;

const sealOf = (trial: Trial | undefined, entries: readonly Entry[]): string => fingerprint([trial, entries], 64);

/** A folder with a manifest, a file of entries for each part, and images named by their SHA-256. */
export class Recording {
  constructor(
    readonly folder: string,
    readonly manifest: Manifest,
  ) {}

  static async open(folder: string): Promise<Recording> {
    const path = join(folder, MANIFEST);
    return new Recording(folder, parsed(manifestSchema, await textOf(path), path, 1));
  }

  /** Those in or under the folders, in the order of their runs. */
  static async under(paths: readonly string[]): Promise<Recording[]> {
    const folders = new Set<string>();
    for (const path of paths)
      for (const file of await readdir(path, { recursive: true }).catch(() => []))
        if (basename(file) === MANIFEST && !file.includes('node_modules')) folders.add(resolve(path, file, '..'));
    const all = await Promise.all([...folders].sort().map((folder) => Recording.open(folder)));
    return all.sort((a, b) => a.manifest.startedAt.localeCompare(b.manifest.startedAt));
  }

  async entriesOf({ file, sha256, trial }: Part): Promise<Entry[]> {
    const path = join(this.folder, file);
    const entries = (await textOf(path))
      .split('\n')
      .flatMap((line, at) => (line.trim() ? [parsed(entrySchema, line, path, at + 1)] : []));
    if (sealOf(trial, entries) === sha256) return entries;
    throw damaged(path, 1, 'It was changed after it was recorded, and only "deskhand recording accept" may do that');
  }

  /** Adds a part, or replaces the one with this file. */
  async save(file: string, given: Trial | undefined, written: readonly Entry[]): Promise<void> {
    // As they will be read back, with their keys in the schema's order.
    const trial = given && trialSchema.parse(given);
    const entries = written.map((entry) => entrySchema.parse(entry));
    await saveFile(join(this.folder, file), entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    const { parts } = this.manifest;
    const at = parts.findIndex((part) => part.file === file);
    parts[at < 0 ? parts.length : at] = { file, sha256: sealOf(trial, entries), trial };
    // In turn, so that an older manifest cannot replace another worker's newer one.
    const path = join(this.folder, MANIFEST);
    await withLock(path, () => saveFile(path, `${JSON.stringify(this.manifest, null, 2)}\n`));
  }

  /** Returns its name. */
  async saveImage(frame: Frame): Promise<string> {
    const png = await encodePng(frame);
    const name = fingerprint(png, 64);
    if (!existsSync(this.pathOf(name))) await saveFile(this.pathOf(name), png);
    return name;
  }

  async image(name: string): Promise<Frame> {
    const png = await unlessMissing(readFile(this.pathOf(name)));
    if (png && fingerprint(png, 64) === name) return loadImage(png);
    throw damaged(this.pathOf(name), 1, png ? 'It is not the image that was recorded' : 'It is missing');
  }

  pathOf(image: string): string {
    return join(this.folder, 'images', `${image}.png`);
  }
}

async function textOf(path: string): Promise<string> {
  const bytes = await unlessMissing(readFile(path));
  if (!bytes) throw damaged(path, 1, 'It is missing');
  return new TextDecoder().decode(bytes);
}

function parsed<T>(schema: z.ZodType<T>, text: string, path: string, line: number): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw damaged(path, line, 'It is not part of a recording of version 1. A higher version needs a newer Deskhand');
  }
}

function damaged(path: string, line: number, problem: string): DeskhandError {
  return new DeskhandError('BAD_FILE', `${problem}. Restore it, or record again.`, startOf(path, line));
}
