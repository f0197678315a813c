import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath, saveFile, unlessMissing, withLock } from '../core/files.ts';
import { failureOf, STATUSES, type PastRun, type RunResult } from './results.ts';

export const HISTORY_FILE = 'history.jsonl';
/** A limit for each test, so that a day of runs with --grep pushes no other test's nights out. */
const KEPT = { runsOfTest: 50, lines: 1000 };

const entrySchema = z.looseObject({
  version: z.literal(1),
  runId: z.string(),
  startedAt: z.iso.datetime(),
  tests: z.array(
    z.looseObject({
      id: z.string(),
      name: z.string(),
      file: z.string(),
      status: z.enum(STATUSES),
      durationMs: z.number().nonnegative(),
    }),
  ),
});

/** One run, or one shard of it. */
type Entry = z.infer<typeof entrySchema>;

/** A line with no `entry` is damaged, or of a later version. It is kept as it is. */
interface Line {
  text: string;
  entry?: Entry;
}

export interface TestHistory {
  id: string;
  name: string;
  file: string;
  /** Oldest first. */
  runs: PastRun[];
}

export interface History {
  tests: TestHistory[];
  /** The numbers of the lines that could not be read. */
  unread: number[];
}

export const historyPath = ({ out, history }: { out: string; history?: string }): string =>
  history ?? join(out, HISTORY_FILE);

export async function readHistory(path: string): Promise<History> {
  return historyOf(linesOf(await textOf(path)));
}

/** Adds runs that the file lacks. Other processes may do the same at once. */
export function addToHistory(path: string, results: readonly RunResult[]): Promise<History> {
  return withLock(path, async () => {
    const text = await textOf(path);
    const old = linesOf(text);
    const isKnown = ({ runId, startedAt }: Entry): boolean =>
      old.some(({ entry }) => entry?.runId === runId && entry.startedAt === startedAt);
    const added = results
      .map(entryOf)
      .filter((entry) => entry.tests.length > 0 && !isKnown(entry))
      .map(lineOf);
    const all = [...old, ...added];
    const kept = trimmed(all);
    // A run that was killed can have left half a line.
    const start = text === '' || text.endsWith('\n') ? '' : '\n';
    if (kept.length < all.length || kept.some((line, at) => line !== all[at])) await saveFile(path, joined(kept));
    else if (added.length > 0) await appendFile(path, start + joined(added));
    return historyOf(kept);
  });
}

/** Gives each test of `result` its latest runs. A history that cannot be kept changes no verdict. */
export async function noteHistory(path: string, result: RunResult, parts = [result]): Promise<void> {
  if (result.tests.length === 0) return;
  try {
    const { tests } = await addToHistory(path, parts);
    const runsOf = new Map(tests.map(({ id, runs }) => [id, runs]));
    const starts = new Map(parts.flatMap((part) => entryOf(part).tests.map(({ id }) => [id, part.startedAt])));
    for (const test of result.tests.filter(({ id }) => starts.has(id)))
      test.history = runsOf.get(test.id)?.filter(({ startedAt }) => startedAt <= starts.get(test.id)!);
  } catch (error) {
    result.warnings.push(`This run is not in the history. ${asDeskhandError(error, path).message}`);
  }
}

async function textOf(path: string): Promise<string> {
  const bytes = await unlessMissing(readFile(path)).catch((error: unknown) => {
    const remedy = 'Give --history the path of a file.';
    throw new DeskhandError('BAD_FILE', `Cannot read ${displayPath(path)}: ${messageOf(error)}. ${remedy}`);
  });
  return new TextDecoder().decode(bytes);
}

const lineOf = (entry: Entry): Line => ({ text: JSON.stringify(entry), entry });
const joined = (lines: readonly Line[]): string => lines.map(({ text }) => `${text}\n`).join('');

function linesOf(source: string): Line[] {
  return (source === '' ? [] : source.replace(/\n$/, '').split('\n')).map((text) => {
    try {
      return { text, entry: entrySchema.parse(JSON.parse(text)) };
    } catch {
      return { text };
    }
  });
}

/** A test that was skipped or interrupted has not had a run. */
function entryOf({ runId, startedAt, tests }: RunResult): Entry {
  const ran = tests.filter((test) => test.attempts.length > 0 && failureOf(test)?.code !== 'INTERRUPTED');
  const own = ran.map(({ id, name, file, status, durationMs }) => ({ id, name, file, status, durationMs }));
  return { version: 1, runId, startedAt, tests: own };
}

/** The lines that stay. One that has not changed is the same object. */
function trimmed(lines: readonly Line[]): Line[] {
  const later = new Map<string, number>();
  const isKept = ({ id }: { id: string }): boolean =>
    later.set(id, (later.get(id) ?? 0) + 1).get(id)! <= KEPT.runsOfTest;
  let entries = 0;
  const kept = lines.toReversed().flatMap((line): Line[] => {
    if (!line.entry) return [line];
    const tests = ++entries > KEPT.lines ? [] : line.entry.tests.filter(isKept);
    if (tests.length === line.entry.tests.length) return [line];
    return tests.length > 0 ? [lineOf({ ...line.entry, tests })] : [];
  });
  return kept.reverse();
}

function historyOf(lines: readonly Line[]): History {
  const entries = lines.flatMap(({ entry }) => entry ?? []).sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const tests = new Map<string, TestHistory>();
  for (const { startedAt, tests: own } of entries)
    for (const { id, name, file, status, durationMs } of own) {
      if (!tests.has(id)) tests.set(id, { id, name, file, runs: [] });
      tests.get(id)!.runs.push({ startedAt, status, durationMs });
    }
  const unread = lines.flatMap(({ text, entry }, at) => (entry || !text.trim() ? [] : at + 1));
  return { tests: [...tests.values()], unread };
}
