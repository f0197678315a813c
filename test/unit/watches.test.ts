import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_PROOF_YET, reduce } from '../../src/engine/proof/reducer.ts';
import { statusOf } from '../../src/engine/proof/status.ts';
import { spansOfResult, weigh } from '../../src/engine/proof/watches.ts';

const between = (min, max) => fc.integer({ min, max });
const resultWatch = (holdMs = 1000, isHeldAtOnce = false) => ({
  id: 1,
  kind: 'result',
  since: 10,
  observedMs: 0,
  ...spansOfResult(holdMs, { turnedTrue: true, isHeldAtOnce }),
});
const replaced = (shownMs, isError) => ({ kind: 'replaced', shownMs, afterMs: shownMs, by: 'Other', isError });
const observed = (time, outcome = { kind: 'stayed' }) => ({ kind: 'observed', id: 1, time, outcome, isStrict: true });
const PROVEN_CLICK = [
  { kind: 'input', action: 'click', time: 1 },
  { kind: 'checks', id: 2, own: true, results: [{ answer: 'holds', frameTime: 10, before: 'fails' }] },
  { kind: 'watch', watch: resultWatch() },
];
const statusAfter = (...events) =>
  statusOf([...PROVEN_CLICK, ...events, { kind: 'end', needs: 'check' }].reduce(reduce, NO_PROOF_YET));

test('a result that showed for under 250 ms never counts, whatever became of it', () =>
  fc.assert(
    fc.property(between(0, 249), between(0, 5000), fc.boolean(), (shownMs, holdMs, isStrict) => {
      for (const outcome of [{ kind: 'vanished', shownMs }, { kind: 'superseded', shownMs }, replaced(shownMs, false)])
        expect(weigh(resultWatch(holdMs), outcome, isStrict)).toBe('void');
    }),
  ));

test('a result that vanishes within its hold is void, or a warning without strict, and counts from then on', () =>
  fc.assert(
    fc.property(between(250, 5000), between(1, 5000), (shownMs, shortByMs) => {
      const outcome = { kind: 'vanished', shownMs };
      expect(weigh(resultWatch(shownMs + shortByMs), outcome, true)).toBe('void');
      expect(weigh(resultWatch(shownMs + shortByMs), outcome, false)).toBe('warns');
      expect(weigh(resultWatch(shownMs), outcome, true)).toBe('counts');
    }),
  ));

test('any text may replace a result after its hold, and an error only after 3 s, with strict or without', () =>
  fc.assert(
    fc.property(between(0, 6000), fc.boolean(), (shownMs, isStrict) => {
      expect(weigh(resultWatch(), replaced(shownMs, false), isStrict)).toBe(shownMs < 1000 ? 'void' : 'counts');
      expect(weigh(resultWatch(), replaced(shownMs, true), isStrict)).toBe(shownMs < 3000 ? 'void' : 'counts');
    }),
  ));

test('a test is green only once its watches have been seen to their end', () =>
  fc.assert(
    fc.property(fc.array(between(10, 4000), { maxLength: 4 }), (times) => {
      const isOver = times.some((time) => time >= 3010);
      expect(statusAfter(...times.map((time) => observed(time)))).toBe(isOver ? 'passed' : 'failed');
    }),
  ));

test('a test whose input went out before a watch allowed it is never green', () =>
  fc.assert(
    fc.property(between(10, 600), (time) => {
      const status = statusAfter(observed(time), { kind: 'input', action: 'click', time: 601 }, observed(4000));
      expect(status).toBe(time >= 260 ? 'passed' : 'failed');
    }),
  ));

test('nothing undoes an outcome that is void', () => {
  const later = fc.constantFrom(observed(5000), { kind: 'released', ids: [1] }, { kind: 'page' }, ...PROVEN_CLICK);
  const outcome = fc.constantFrom(
    { kind: 'violated', reason: '' },
    { kind: 'vanished', shownMs: 700 },
    replaced(2000, true),
  );
  fc.assert(
    fc.property(outcome, fc.array(later), (each, events) => {
      expect(statusAfter(observed(2500, each), ...events, observed(5000))).toBe('failed');
    }),
  );
});
