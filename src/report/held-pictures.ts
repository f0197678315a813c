import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { ReportState, ScreensView, StepView } from './view/types.ts';

/** Of base64. Pictures beyond it are shown from the files beside the page. */
const MAX_BYTES = 18_000_000;

export interface HeldPictures {
  /** Each is there once, however many files have it. */
  dataUrls: string[];
  /** The index of a picture's data, by its address. */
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
  const byData = new Map<string, number>();
  const indices: HeldPictures['indices'] = {};
  let bytes = 0;
  for (const address of addresses) {
    const path = join(out, address);
    if (!existsSync(path)) continue;
    const data = `data:image/${extname(path).slice(1)};base64,${readFileSync(path, 'base64')}`;
    if (!byData.has(data)) {
      bytes += data.length;
      if (bytes > MAX_BYTES) break;
      byData.set(data, byData.size);
    }
    indices[address] = byData.get(data)!;
  }
  return { dataUrls: [...byData.keys()], indices };
}

const addressesIn = ({ figures, comparison }: ScreensView): string[] =>
  [...(comparison ? [comparison.baseline, comparison.actual] : []), ...figures.map(({ picture }) => picture)].map(
    ({ address }) => address,
  );
