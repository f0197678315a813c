import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapPattern, matchAll } from '../../src/language/pattern.ts';
import { stepLines } from '../../src/language/step-text.ts';
import { parseSuite } from '../../src/language/suite.ts';
import { objectionTo } from '../../src/engine/checks/assertions.ts';
import { isMaskOf, isSameMoment, isWithUnit } from '../../src/scene/text/masks.ts';
import { someText } from '../support/arbitraries.ts';

test.each([
  ['(555) 203-4867', '5552034867', true],
  ['(555) 203-4867', '555-203-4867', true],
  ['4111 1111 1111 1111', '4111111111111111', true],
  ['$1,204.50', '1204.50', true],
  ['18.03.2027', '18032027', true],
  ['64.50', '6450', false],
  ['1.204', '1204', false],
  ['6450', '64.50', false],
  ['64,50', '64.50', false],
  ['-45', '45', false],
  ['45', '-45', false],
  ['DL2040', 'DL-2040', false],
  ['AB-12', 'ab12', false],
])('%s as a mask of %s: %s', (shown, typed, isMask) => expect(isMaskOf(shown, typed)).toBe(isMask));

test.each([
  ['15 min', '15', '60 min', true],
  ['15%', '15', '', true],
  ['900 KiB/s', '900', '∞', true],
  ['150 min', '15', '60 min', false],
  ['15.5 kg', '15', '', false],
  ['15abc', '15', 'abc', false],
  ['Oak desk', 'Oak', '', false],
])('%s as %s with a unit, after %j: %s', (shown, typed, old, is) => expect(isWithUnit(shown, typed, old)).toBe(is));

test('a time of twelve hours is the same as one time of twenty-four', () => {
  const time = fc.tuple(fc.nat(23), fc.nat(59));
  const two = (number) => String(number).padStart(2, '0');
  const shown = ([hour, minute]) => `${two(hour % 12 || 12)}:${two(minute)} ${hour < 12 ? 'AM' : 'PM'}`;
  const typed = (parts) => parts.map(two).join(':');
  fc.assert(
    fc.property(
      time,
      time,
      (a, b) => isSameMoment(shown(a), typed(a)) && isSameMoment(shown(a), typed(b)) === (typed(a) === typed(b)),
    ),
  );
});

test('a mask never excuses a digit that was lost, added or changed', () => {
  const digits = fc.stringMatching(/^\d{1,12}$/);
  const masked = (text) => text.replace(/(\d{3})(?=\d)/g, '$1-');
  fc.assert(fc.property(digits, digits, (a, b) => isMaskOf(masked(a), a) && isMaskOf(masked(a), b) === (a === b)));
});

test.each([
  [{ that: '1204.50', equals: '$1,204.5' }, true],
  [{ that: '9', atMost: '10', atLeast: '9' }, true],
  [{ that: '-45', atLeast: '0' }, false],
  [{ that: '007', equals: '7' }, false],
  [{ that: '5%', equals: '$5' }, false],
  [{ that: 'Paid', equals: 'paid' }, false],
  [{ that: '', equals: '' }, true],
  [{ that: 'NaN', atMost: '10' }, false],
  [{ that: '3 of 12', atLeast: '1' }, false],
  [{ that: 'SO-1204', matches: '^SO-\\d+$', contains: '12' }, true],
  [{ that: 'SO-1204', matches: '^SO-\\d+$', contains: '13' }, false],
])('assert %j: %s', (assertion, holds) => expect(objectionTo(assertion) === undefined).toBe(holds));

test("a variable's value matches itself in a pattern, and nothing else", () => {
  fc.assert(
    fc.property(someText, someText, (value, other) => {
      fc.pre(value !== '${name}');
      const [own, others] = matchAll(
        mapPattern('^${name}$', () => value),
        [value, other],
      );
      return own.length === 1 && others.length === +(value === other);
    }),
  );
});

test('a pattern that never ends is refused', () => {
  expect(() => matchAll('(a+)+$', [`${'a'.repeat(60)}!`])).toThrow(/takes too long/);
});

const stepIn = (step) =>
  parseSuite(`tests:\n  - name: a\n    steps:\n      - ${step}\n`, '/a.suite.yaml').tests[0].steps[0];

test.each([
  'click: { role: icon, rightOf: Labels, offset: [ -4, 12 ] }, modifiers: [ shift, mod ], autoScroll: false',
  'uncheck: Active, checked: { role: radio, row: Frank }, disabled: Save',
  'value: { target: { row: "3", column: B }, is: "" }',
  'see: [ { matches: a+b, below: Total, count: 3 }, { image: tick.png, row: Frank } ]',
  'assert: { that: "${total}", atLeast: "5" }',
])('%s is written as it was read', (step) => {
  expect(stepLines(stepIn(`{ ${step} }`), '/').join(', ')).toBe(step);
});

test.each([
  ['click: { row: Frank }', /or a row and a column/],
  ['{ type: a, modifiers: [shift] }', /goes with a click/],
  ['{ click: a, modifiers: [hyper] }', /"hyper" is no modifier/],
  ['notSee: { text: a, count: 2 }', /"count" goes with "see"/],
  ['see: { text: a, matches: b }', /exactly one of text, image and matches/],
  ["see: { matches: 'Total (' }", /Unterminated group/],
  ['assert: { that: a }', /needs one of equals/],
  ['assert: { that: a, atLeast: many }', /needs a number/],
  ['checked: { looks: a tick }', /takes no "looks"/],
])('%s is refused', (step, message) => expect(() => stepIn(step)).toThrow(message));
