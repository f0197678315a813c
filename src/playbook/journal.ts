import { appendFileSync, mkdirSync } from 'node:fs';
import { readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { startOf } from '../core/files.ts';
import { outcomeSchema, type Outcome } from './outcomes.ts';

const entrySchema = z.object({ version: z.literal(1) }).and(
  z.union([
    z.object({ outcome: outcomeSchema }),
    /** Written just before a playbook is replaced, with a fingerprint of what it held. */
    z.object({ writing: z.string(), over: z.string() }),
  ]),
);

/** A run's outcomes, on disk as they happen, so that a killed run loses nothing and nothing is applied twice. */
export class Journal {
  readonly outcomes: Outcome[] = [];
  private readonly overwritten = new Map<string, string>();

  constructor(readonly path: string) {}

  static async inFolder(folder: string): Promise<string[]> {
    const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.jsonl'));
    return names.sort().map((name) => join(folder, name));
  }

  static async open(path: string): Promise<Journal> {
    const journal = new Journal(path);
    // What follows the last line end was cut short by a kill.
    for (const [index, line] of (await readFile(path, 'utf8')).split('\n').slice(0, -1).entries()) {
      const entry = parseEntry(line, startOf(path, index + 1));
      if (entry && 'outcome' in entry) journal.outcomes.push(entry.outcome);
      else if (entry) journal.overwritten.set(entry.writing, entry.over);
    }
    return journal;
  }

  add(outcome: Outcome): void {
    this.outcomes.push(outcome);
    this.append({ outcome });
  }

  noteWriting(service: string, over: string): void {
    this.append({ writing: service, over });
  }

  /** Whether an earlier attempt got as far as replacing this playbook, which now has the fingerprint `current`. */
  wasWritten(service: string, current: string): boolean {
    return this.overwritten.has(service) && this.overwritten.get(service) !== current;
  }

  async remove(): Promise<void> {
    await rm(this.path, { force: true });
    await rmdir(dirname(this.path)).catch(() => undefined);
  }

  private append(entry: object): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      // The leading line end closes a line that a kill cut short.
      appendFileSync(this.path, `\n${JSON.stringify({ version: 1, ...entry })}\n`);
    } catch (error) {
      throw asDeskhandError(error, this.path);
    }
  }
}

function parseEntry(line: string, position: DeskhandError['position']): z.infer<typeof entrySchema> | undefined {
  let data: unknown;
  try {
    data = JSON.parse(line);
  } catch {
    return undefined;
  }
  const entry = entrySchema.safeParse(data).data;
  if (entry) return entry;
  const problem = 'This is not a journal entry of version 1. Update Deskhand, or delete the file.';
  throw new DeskhandError('BAD_FILE', problem, position);
}
