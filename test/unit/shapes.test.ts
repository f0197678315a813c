import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlaybook } from '../../src/language/playbook.ts';
import { parseSuite } from '../../src/language/suite.ts';
import { flowFingerprint, isReplayed } from '../../src/playbook/confidence.ts';
import { revise } from '../../src/playbook/revise.ts';
import { keepsShape } from '../../src/baseline/shape.ts';

test.each([
  ['$987.20', true],
  ['$12,000,000.00', true],
  ['$NaN', false],
  ['-$987.20', false],
  ['987.20', false],
  ['$987.2000000001', false],
  ['undefined', false],
  ['$987.20 overdue', false],
])('where amounts were, %j keeps the shape: %s', (text, keeps) => {
  expect(keepsShape(text, ['$1,204.50', '$1,310.00'])).toBe(keeps);
});

test('a time may become any other, and no new word may join it', () => {
  const time = fc.tuple(fc.nat(23), fc.integer({ min: 10, max: 59 })).map((parts) => parts.join(':'));
  fc.assert(
    fc.property(time, fc.constantFrom('Failed', 'Lost', 'Unsent'), (now, word) => {
      const known = ['Sent at 10:15 on Dec 30', 'Sent at 11:42 on Dec 31'];
      expect([keepsShape(`Sent at ${now} on Jan 1`, known), keepsShape(`${word} at ${now} on Dec 31`, known)]).toEqual([
        true,
        false,
      ]);
    }),
  );
});

test('write-back replaces a check that it learnt, and none that a person has touched', () => {
  const [path, folder] = ['/project/playbooks/app.yaml', '/project/playbooks'];
  const flowIn = (source) => parsePlaybook(source, path).flows.get('order');
  const learn = (source, lines) => {
    const replaces = source ? flowFingerprint(flowIn(source), folder) : undefined;
    const outcome = { kind: 'discovered', service: 'app', goal: 'Order', variables: {}, images: {}, replaces };
    return revise(source, path, 'app', [{ ...outcome, log: [{ lines, thought: '' }] }]).source;
  };
  const learnt = learn('', ['click: New', 'see: Details']);
  expect(isReplayed({ ...flowIn(learnt), confidence: 0 }, folder, { frozen: false, hasNavigator: true })).toBe(false);
  expect(learn(learnt, ['click: Add'])).not.toContain('Details');
  for (const edit of ['see: Details of Acme', 'see: Details\n        never: Error']) {
    const edited = learnt.replace('see: Details', edit);
    expect(learn(edited, ['click: Add', 'see: Details'])).toBe(edited);
  }
});

test.each([
  ['{ if: { never: Error }, click: A, see: B }', /cannot use "never". Use "notSee"/],
  ['{ click: A, see: B, soft: true, irreversible: true }', /Remove "soft"/],
  ['{ click: A, never: { text: B, for: 3 } }', /with its unit/],
])('the step %s is refused', (step, says) => {
  expect(() => parseSuite(`tests: [{ name: a, steps: [${step}] }]`, 'a.suite.yaml')).toThrow(says);
});
