import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quotationsIn } from '../../src/baseline/statement.ts';
import { Phrase } from '../../src/reader/words.ts';

const matches = (wanted, screen) => new Phrase(wanted, 'exact').spansIn(screen.split(' ')).length > 0;

test.each([
  ['$64.50', 'Total: $64.50.'],
  ['64.50', 'Total $64.50'],
  ['64.50', 'Acme - 64.50'],
  ['Delta: - 30', 'Delta: -30'],
  ['Saved', '(Saved!)'],
  ['Order #42', 'Your Order #42 has shipped'],
  ['C++', 'Languages: C++, C#'],
  ['Home Users', 'Home > Users'],
  ['+ Add', 'Add'],
  ['Tests ✔', 'Tests ✓'],
  ['Tests ✗', 'Tests X'],
  ['保存', 'ファイルを保存しました。'],
  ['ユーザー名:', 'ユーザー名：'],
  ['Settings', 'Settings...'],
])('%j matches %j', (wanted, screen) => {
  expect(matches(wanted, screen)).toBe(true);
});

test.each([
  ['$64.50', '$64.58'],
  ['$64.50', '$164.50'],
  ['64.50', '$1,064.50'],
  ['$64.50', '-$64.50'],
  ['$64.50', '€64.50'],
  ['64.50', '- 64.50'],
  ['Delta: 30', 'Delta: − 30'],
  ['64', '64.50'],
  ['12', '1 2'],
  ['Saved', 'Unsaved'],
  ['Saved', 'Auto-Saved'],
  ['Order #42', 'Order #421'],
  ['C', 'C++'],
  ['45.00', '45.00-'],
  ['Tests ✓', 'Tests'],
  ['保存', '未保存'],
  ['キー', 'キーワード'],
  ['1234', '1234…'],
  ['Quarterly report', 'Quarterly rep…'],
])('%j does not match %j', (wanted, screen) => {
  expect(matches(wanted, screen)).toBe(false);
});

test.each([
  ['The badge says "Paid"', true],
  ['There is no "Error" message', false],
  ['"Draft" is no longer shown', false],
  ['The state changed from "Draft"', undefined],
  ['No "Draft" in the first row', undefined],
])('in %j the reader looks for the quotation to be shown: %s', (statement, shown) => {
  expect(quotationsIn(statement).map((quotation) => quotation.shown)).toEqual([shown]);
});

const PAIRS = [
  ['O+', 'O-'],
  ['C++', 'C#'],
  ['<', '>'],
  ['✓', '✗'],
  ['-45.00', '45.00'],
  ['121,12', '121.12'],
  ['IO', '10'],
  ['42.5', '425'],
];

test.each(PAIRS)('%s and %s never match each other, alone or among any words', (...pair) => {
  const word = fc.constantFrom('', 'Total', 'type:', 'Build');
  fc.assert(
    fc.property(word, word, fc.constantFrom('exact', 'label', 'lookalike'), (before, after, strictness) => {
      const texts = pair.map((each) => `${before} ${each} ${after}`.trim());
      const found = texts.map((wanted) =>
        texts.map((shown) => new Phrase(wanted, strictness).spansIn(shown.split(' ')).length),
      );
      expect(found).toEqual([
        [1, 0],
        [0, 1],
      ]);
    }),
  );
});

test('any text matches itself, whatever it is made of', () =>
  fc.assert(
    fc.property(
      fc.stringMatching(/^[ -~é保存ーユ✓]{1,20}$/u),
      fc.constantFrom('exact', 'label', 'lookalike'),
      (text, strictness) => {
        fc.pre(!!text.trim());
        expect(new Phrase(text, strictness).spansIn(text.trim().split(/\s+/))).not.toEqual([]);
      },
    ),
    { numRuns: 1000 },
  ));

test.each([
  ['Quarterly report 2026', 'Quarterly rep…', true],
  ['Quarterly report 2026', 'Quarterly report ...', true],
  ['Quarterly report 2026', 'Quar…2026', true],
  ['Quarterly report 2026', 'Quar…2025', false],
  ['Quarterly report 2026', 'Qu…', false],
  ['Save all', 'Save…', false],
  ['Settings', 'Settings…', false],
])('whether %j could be cut short to %j: %s', (wanted, shown, is) =>
  expect(new Phrase(wanted, 'label').isCutShortIn(shown)).toBe(is),
);

test('the word "I" is found where a bar was read, and a bar stays a separator otherwise', () => {
  expect(new Phrase('Yes, I agree', 'exact').spansIn(['Yes,', '|', 'agree'])).toEqual([{ first: 0, last: 2 }]);
  expect(new Phrase('Home About', 'exact').spansIn(['Home', '|', 'About'])).toHaveLength(1);
  expect(new Phrase('I agree', 'exact').spansIn(['agree'])).toEqual([]);
});
