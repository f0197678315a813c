import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dealShard } from '../../src/runner/shards.ts';

test('shards run every test once, whatever their order, and differ by no more than the longest test', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 90_000 }), { maxLength: 40 }),
      fc.integer({ min: 1, max: 7 }),
      (durations, count) => {
        const tests = durations.map((_, id) => ({ id: `${id}` }));
        const times = new Map(tests.map(({ id }) => [id, durations[id]]));
        const shards = Array.from({ length: count }, (_, at) =>
          dealShard(
            (at % 2 ? tests.toReversed() : tests).map((each) => [each]),
            times,
            { index: at + 1, count },
          ),
        );
        expect(shards.flatMap((shard) => shard.tests).sort((a, b) => a.id - b.id)).toEqual(tests);
        expect(new Set(shards.map(({ split }) => split)).size).toBe(1);
        const loads = shards.map((shard) => shard.tests.reduce((sum, { id }) => sum + times.get(id), 0));
        expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(Math.max(0, ...durations));
      },
    ),
  );
});
