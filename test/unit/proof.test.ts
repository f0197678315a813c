import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NO_PROOF_YET, reduce } from '../../src/engine/proof/reducer.ts';
import { mayRepeat, mayResend, statusOf } from '../../src/engine/proof/status.ts';

const RUNS = { numRuns: 3000 };
/** Mostly the first value, so that many sequences stay green for long enough to test something. */
const mostly = (usual, ...others) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 6 }, { arbitrary: fc.constantFrom(...others), weight: 1 });
const event = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields }, { noNullPrototype: true });
const answer = fc.constantFrom('holds', 'fails', 'unknown');
const result = fc.record({
  answer: mostly('holds', 'fails', 'unknown'),
  // In events. A frame of age 0 is later than all of them.
  age: mostly(0, 1, 2, 5),
  before: answer,
  beforeIrreversible: fc.option(answer, { nil: undefined }),
});
const anyEvent = fc.oneof(
  {
    weight: 4,
    arbitrary: event('checks', { own: mostly(true, false), results: fc.array(result, { minLength: 1, maxLength: 2 }) }),
  },
  { weight: 3, arbitrary: event('input', { action: mostly('click', 'type', 'open') }) },
  {
    weight: 3,
    arbitrary: event('receipt', {
      status: mostly('executed', 'not_executed', 'partially_executed', 'outcome_uncertain'),
      irreversible: mostly(false, true),
      dismissal: mostly(false, true),
    }),
  },
  event('action'),
  event('command', { irreversible: mostly(false, true) }),
  event('effect', { effect: fc.constantFrom('changed', 'unchanged', 'unknown') }),
  event('flow-start'),
  event('flow-end', { byName: fc.boolean() }),
  event('pending', { reason: fc.constantFrom('irreversible', 'new-flow', 'change', 'anchor', 'replay') }),
  mostly(
    { kind: 'healed' },
    ...['failed', 'blocked', 'uncertain', 'config', 'infrastructure'].map((fault) => ({ kind: 'error', fault })),
  ),
);
/** An event's place in the sequence is its time and its id. */
const sequences = fc.array(anyEvent, { maxLength: 10 }).map((events) =>
  events.map((each, time) => ({
    ...{ ...each, time, id: time },
    results: each.results?.map((checked) => ({ ...checked, frameTime: time - checked.age - 0.5 })),
  })),
);
const needs = fc.constantFrom('nothing', 'check', 'effect');

const proofAfter = (events) => events.reduce(reduce, NO_PROOF_YET);
const statusAfter = (events, need) => statusOf(proofAfter([...events, { kind: 'end', needs: need }]));
const isGreen = (events, need) => ['passed', 'healed'].includes(statusAfter(events, need));
const ofKind = (events, ...kinds) => events.filter(({ kind }) => kinds.includes(kind));
const lastInputBefore = (events, time) => ofKind(events.slice(0, time), 'input', 'flow-start').at(-1);

/** Also fails if hardly any sequence was green, for then the rule was not put to the test. */
function whenGreen(need, rule) {
  let green = 0;
  fc.assert(
    fc.property(sequences, need, (events, each) => void (isGreen(events, each) && ++green && rule(events))),
    RUNS,
  );
  expect(green).toBeGreaterThan(20);
}

describe('no green without evidence later than the last input', () => {
  test('every check of a green test held on a frame later than the input before it', () =>
    whenGreen(needs, (events) => {
      for (const { time, results } of ofKind(events, 'checks'))
        for (const { frameTime } of results)
          expect(frameTime).toBeGreaterThan(lastInputBefore(events, time)?.time ?? -Infinity);
    }));

  test('a green test has a check of its own', () =>
    whenGreen(fc.constantFrom('check', 'effect'), (events) =>
      expect(ofKind(events, 'checks').map(({ own }) => own)).toContain(true),
    ));

  test('where an effect is needed, input was delivered and a check turned true after the last of it', () =>
    whenGreen(fc.constant('effect'), (events) => {
      const last = lastInputBefore(events, events.length);
      const later = ofKind(events.slice(last.time), 'checks').flatMap(({ results }) => results);
      expect(later.some(({ before }) => before === 'fails' || last.action === 'open')).toBe(true);
      expect(ofKind(events, 'receipt', 'command').some(({ status }) => status !== 'not_executed')).toBe(true);
    }));

  test('an irreversible step is followed by a check before the next action', () =>
    whenGreen(needs, (events) => {
      for (const { time } of ofKind(events, 'pending').filter(({ reason }) => reason === 'irreversible'))
        expect(ofKind(events.slice(time), 'checks', 'action')[0]?.kind).toBe('checks');
    }));

  test('once a soft check has failed, nothing that follows makes the test green', () =>
    fc.assert(
      fc.property(
        sequences,
        fc.nat(10),
        needs,
        (events, at, need) => !isGreen(events.toSpliced(at, 0, { kind: 'soft-failure' }), need),
      ),
      RUNS,
    ));

  test('a test that has not ended is not green', () =>
    fc.assert(
      fc.property(sequences, (events) => !['passed', 'healed'].includes(statusOf(proofAfter(events)))),
      RUNS,
    ));
});

describe('unknown never passes', () => {
  const withResults = (events, change) => events.map((each) => ({ ...each, results: each.results?.map(change) }));

  test('every check of a green test holds', () =>
    whenGreen(needs, (events) => {
      for (const { results } of ofKind(events, 'checks'))
        expect(results.filter((each) => each.answer !== 'holds')).toEqual([]);
    }));

  test('a check that is unknown leaves the same proof as one that fails', () =>
    fc.assert(
      fc.property(sequences, (events) => {
        const failing = withResults(events, (each) =>
          each.answer === 'unknown' ? { ...each, answer: 'fails' } : each,
        );
        expect(proofAfter(events)).toEqual(proofAfter(failing));
      }),
      RUNS,
    ));

  test('a check that was unknown before the action proves no more than one that held then', () =>
    fc.assert(
      fc.property(sequences, (events) => {
        const held = (then) => (then === 'unknown' ? 'holds' : then);
        const sure = withResults(events, (each) => ({
          ...each,
          before: held(each.before),
          beforeIrreversible: held(each.beforeIrreversible),
        }));
        expect(proofAfter(events)).toEqual(proofAfter(sure));
      }),
      RUNS,
    ));

  test('no effect on the screen, known or not, changes a status', () =>
    fc.assert(
      fc.property(sequences, needs, (events, need) => {
        expect(
          statusAfter(
            events.filter(({ kind }) => kind !== 'effect'),
            need,
          ),
        ).toBe(statusAfter(events, need));
      }),
      RUNS,
    ));

  test('an error or input in doubt is never green, whatever follows', () =>
    whenGreen(needs, (events) => {
      expect(ofKind(events, 'error')).toEqual([]);
      expect(ofKind(events, 'receipt').filter(({ status }) => !['executed', 'not_executed'].includes(status))).toEqual(
        [],
      );
    }));
});

describe('nothing is sent twice', () => {
  test('a batch may be sent again only if it certainly was not sent', () =>
    fc.assert(
      fc.property(sequences, (events) => {
        expect(mayResend(proofAfter(events))).toBe(ofKind(events, 'receipt').at(-1)?.status === 'not_executed');
      }),
      RUNS,
    ));

  test('work may be repeated only until something irreversible or doubtful has gone out', () =>
    fc.assert(
      fc.property(sequences, (events) => {
        const sent = ofKind(events, 'receipt', 'command').filter(({ status }) => status !== 'not_executed');
        const isHarmless = ({ irreversible, status = 'executed' }) => !irreversible && status === 'executed';
        expect(mayRepeat(proofAfter(events))).toBe(sent.every(isHarmless));
      }),
      RUNS,
    ));
});

test('each pending check is proven, lapses or is dropped by an error, and only one of those', () =>
  fc.assert(
    fc.property(sequences, (events) => {
      let proof = NO_PROOF_YET;
      const lapsed = [...events, { kind: 'end', needs: 'check' }].flatMap(
        (each) => (proof = reduce(proof, each)).lapsed,
      );
      const [settled, all] = [[...lapsed, ...proof.proven].sort(), ofKind(events, 'pending').map(({ id }) => id)];
      expect([proof.pending, new Set(settled).size]).toEqual([[], settled.length]);
      if (ofKind(events, 'error').length === 0) expect(settled).toEqual(all);
    }),
    RUNS,
  ));

test('the reducer changes neither the proof nor the event that it is given', () =>
  fc.assert(
    fc.property(sequences, (events) => {
      let proof = NO_PROOF_YET;
      for (const each of events) {
        const [given, copy] = [[proof, each], structuredClone([proof, each])];
        proof = reduce(proof, each);
        expect(given).toEqual(copy);
      }
    }),
  ));

test('a click that is delivered, and a check that turns true after it, is green', () => {
  const click = [
    { kind: 'input', action: 'click', time: 1 },
    { kind: 'receipt', status: 'executed', irreversible: true, dismissal: false },
    { kind: 'pending', id: 1, reason: 'irreversible' },
  ];
  const check = (frameTime, before) => ({
    kind: 'checks',
    id: 2,
    own: true,
    results: [{ answer: 'holds', frameTime, before }],
  });
  const statuses = [check(2, 'fails'), check(1, 'fails'), check(2, 'holds')].map((each) =>
    statusAfter([...click, each], 'effect'),
  );
  expect(statuses).toEqual(['passed', 'failed', 'failed']);
});
