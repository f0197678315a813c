import { expect, test } from 'vitest';
import { quotationsIn } from '../../src/verify/statement.ts';
import { Phrase } from '../../src/vision/text/words.ts';

const matches = (wanted, screen) => new Phrase(wanted, 'exact').spansIn(screen.split(' ')).length > 0;

test.each([
  ['$64.50', 'Total: $64.50.'],
  ['64.50', 'Total $64.50'],
  ['64.50', 'Acme - 64.50'],
  ['Delta: - 30', 'Delta: -30'],
  ['Saved', '(Saved!)'],
  ['Order #42', 'Your Order #42 has shipped'],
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
