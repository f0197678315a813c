import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, saveFile } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';
import type { TestResult } from './results.ts';

export interface Shard {
  /** Counted from 1. */
  index: number;
  count: number;
}

const TIMES_FILE = 'times.json';
const timesSchema = z.object({
  version: z.literal(1),
  tests: z.array(z.object({ id: z.string(), durationMs: z.number().nonnegative() })),
});

/** Deals the longest groups of tests first, each to the shard with the least so far. `split` is the same wherever the deal is. */
export function dealShard<T extends { id: string }>(
  groups: readonly T[][],
  times: ReadonlyMap<string, number>,
  { index, count }: Shard,
): { tests: T[]; split: string } {
  const known = groups
    .flat()
    .flatMap(({ id }) => times.get(id) ?? [])
    .sort((a, b) => a - b);
  const timeOf = (group: T[]): number =>
    group.reduce((sum, { id }) => sum + Math.max(1, times.get(id) ?? known[known.length >> 1] ?? 1), 0);
  const loads = Array.from({ length: count }, () => 0);
  const owners = new Map<T, number>();
  for (const group of groups.toSorted((a, b) => timeOf(b) - timeOf(a) || (a[0]!.id < b[0]!.id ? -1 : 1))) {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest]! += timeOf(group);
    for (const test of group) owners.set(test, lightest + 1);
  }
  return {
    tests: groups.flat().filter((test) => owners.get(test) === index),
    split: fingerprint([...owners].map(([{ id }, owner]) => [id, owner])),
  };
}

/** From `file`, which may also be a results.json, or else from the first of `folders` that has recorded any. */
export async function readTimes(file: string | undefined, folders: string[]): Promise<Map<string, number>> {
  const path = file ?? folders.map((folder) => join(folder, TIMES_FILE)).find((each) => existsSync(each));
  if (path === undefined) return new Map();
  try {
    const { tests } = timesSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
    return new Map(tests.filter(({ durationMs }) => durationMs > 0).map(({ id, durationMs }) => [id, durationMs]));
  } catch {
    throw new DeskhandError(
      'BAD_FILE',
      `${displayPath(path)} is missing, or is no ${TIMES_FILE} of version 1. Give the one that "run" or "merge" wrote.`,
    );
  }
}

/** A test that did not run this time keeps its old time. */
export async function recordTimes(out: string, tests: readonly TestResult[]): Promise<void> {
  const times = await readTimes(undefined, [out]).catch(() => new Map<string, number>());
  for (const { id, attempts, status } of tests)
    if (status !== 'error' && attempts.at(-1)?.durationMs) times.set(id, attempts.at(-1)!.durationMs);
  if (times.size > 0)
    await saveFile(
      join(out, TIMES_FILE),
      `${JSON.stringify({ version: 1, tests: [...times].map(([id, durationMs]) => ({ id, durationMs })) }, null, 2)}\n`,
    );
}
