import fc from 'fast-check';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { pixelsOf } from '../../src/image/frame.ts';
import { shelve } from '../../src/image/packing.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const side = fc.integer({ min: 1, max: 300 });

test('a shelved frame lets go of its pixels, and gives the same ones whenever it is asked', () =>
  fc.assert(
    fc.asyncProperty(side, side, fc.integer(), async (width, height, seed) => {
      const draw = () => Uint32Array.from({ length: width * height }, (_, at) => Math.imul(at >> 2, seed));
      const frame = { width, height, data: new Uint8Array(draw().buffer) };
      await shelve(frame);
      for (let round = 0; round < 2; round++) {
        const earlier = new WeakRef(frame.data);
        await setImmediate();
        collectGarbage();
        expect(earlier.deref()).toBeUndefined();
        expect(Buffer.compare({ ...frame }.data, new Uint8Array(draw().buffer))).toBe(0);
        expect(pixelsOf(frame).length).toBe(width * height);
      }
    }),
    { numRuns: 15 },
  ));
