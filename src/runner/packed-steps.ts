import { deserialize, serialize } from 'node:v8';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { StepRecord } from '../engine/trace/record.ts';
import type { AttemptResult } from './results.ts';

/**
 * Keeps the steps of an attempt compressed until `steps` is next used, which is mostly for the reports at the end.
 * As objects, step records are the only part of a run's memory that grows without limit.
 */
export function packSteps(attempt: AttemptResult): void {
  // The copy lets go of the much larger buffer that zlib wrote into.
  const packed = new Uint8Array(deflateRawSync(serialize(attempt.steps)));
  const replaceWith = (steps: StepRecord[]): StepRecord[] => {
    Object.defineProperty(attempt, 'steps', { value: steps, writable: true });
    return steps;
  };
  Object.defineProperty(attempt, 'steps', {
    get: () => replaceWith(deserialize(inflateRawSync(packed)) as StepRecord[]),
    set: replaceWith,
  });
}
