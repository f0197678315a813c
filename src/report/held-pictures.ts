import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fingerprint } from '../core/names.ts';
import type { ReportState, ScreensView, StepView } from './view/types.ts';

/** They take 18 MB in base64. Pictures beyond it are shown from the files beside the page. */
const MAX_BYTES = 13_500_000;

export interface HeldPictures {
  /** Each is there once, however many files have it. */
  paths: string[];
  /** The index of a picture's path, by its address. */
  indices: Record<string, number>;
}

/** The pictures that go into the report itself: those of failures first, then films, then those of steps. */
export function heldPictures({ tests }: ReportState, out: string): HeldPictures {
  const attempts = tests.flatMap((test) => test.attempts);
  const ofSteps = (steps: readonly StepView[]): string[] =>
    steps.flatMap((step) => [...addressesIn(step), ...ofSteps(step.steps)]);
  const addresses = new Set([
    ...attempts.flatMap(({ failures }) => failures.flatMap(addressesIn)),
    ...attempts.flatMap(({ film }) => film?.patches.flatMap(({ address }) => address || []) ?? []),
    ...attempts.flatMap(({ steps }) => ofSteps(steps)),
  ]);
  const byContent = new Map<string, number>();
  const held: HeldPictures = { paths: [], indices: {} };
  let bytes = 0;
  for (const address of addresses) {
    const path = join(out, address);
    if (!existsSync(path)) continue;
    const content = readFileSync(path);
    const key = fingerprint(content, 32);
    if (!byContent.has(key)) {
      bytes += content.length;
      if (bytes > MAX_BYTES) break;
      byContent.set(key, held.paths.push(path) - 1);
    }
    held.indices[address] = byContent.get(key)!;
  }
  return held;
}

export const dataUrlOf = (path: string): string =>
  `data:image/${extname(path).slice(1)};base64,${readFileSync(path, 'base64')}`;

const addressesIn = ({ figures, comparison }: ScreensView): string[] =>
  [...(comparison ? [comparison.baseline, comparison.actual] : []), ...figures.map(({ picture }) => picture)].map(
    ({ address }) => address,
  );
