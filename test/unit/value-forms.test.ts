import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Recogniser } from '../../src/language/recognise.ts';
import { formsOf } from '../../src/language/value-forms.ts';
import { Variables } from '../../src/language/variables.ts';

const scopeOf = (values, secrets = []) => Variables.of(Object.entries(values), secrets);
const recogniser = (values, words = 'Do it') =>
  new Recogniser(scopeOf(values), [words, ...Object.keys(values).map((name) => `\${${name}}`)].join(' '));

test.each([
  ['minutes.txt', 'minutes', '${v|stem}', 'agenda.v2.md', 'agenda.v2'],
  ['Peggy', 'peggy\n', '${v|lower}\n', 'Émile', 'émile\n'],
  ['gb29', 'GB29', '${v|upper}', 'de44', 'DE44'],
  ['Night Ferry', 'night-ferry', '${v|slug}', 'Tide & Tables', 'tide-tables'],
  ['Harriet Vane', 'Vane, Harriet', '${v|last}, ${v|first}', 'Olga Ivey', 'Ivey, Olga'],
  ['frank', 'frank2024@example.test', '${v}2024@example.test', 'mei', 'mei2024@example.test'],
  ['4711', 'INV4711', 'INV${v}', '12', 'INV12'],
  ['555-0134', '5550134', '${v|digits}', '(02) 99', '0299'],
  ['1234.5', '1,234.50', '${v|number 1,234.50}', '-7000000', '-7,000,000.00'],
  ['1234.5', '1.234,50', '${v|number 1.234,50}', '8.25', '8,25'],
  ['2027-03-18', '03/18/2027', '${v|date MM/DD/YYYY}', '2028-11-02', '11/02/2028'],
  ['2027-03-08', '8 March 2027', '${v|date D MMMM YYYY}', '2028-05-21', '21 May 2028'],
])('%j typed as %j is %j, which makes %j into %j', (value, typed, template, other, becomes) => {
  const values = recogniser({ v: value });
  expect([values.typed(typed), values.doubtAbout(typed, 'typed')]).toEqual([template, undefined]);
  expect(scopeOf({ v: other }).fill(template)).toBe(becomes);
});

test.each([
  [{ v: '2027-03-03' }, '03/03/2027', 'could be ${v|date DD/MM/YYYY} or ${v|date MM/DD/YYYY}'],
  [{ from: 'Oslo', to: 'Oslo' }, 'Oslo', 'could be ${from} or ${to}'],
  [{ v: 'Lisbon' }, 'Lisb', '"lisb" may come from ${v}'],
  [{ v: 'vane' }, 'hvane', '"hvane" may come from ${v}'],
])('with %j, the typed %j is in doubt', (values, typed, doubt) => {
  expect(recogniser(values).doubtAbout(typed, 'typed')).toContain(doubt);
});

test('a word that the goal itself has is no form of a value, nor is one word of a text on screen', () => {
  const values = recogniser({ v: 'report.txt' }, 'Title it report and save it as');
  expect([values.typed('report'), values.doubtAbout('report', 'typed')]).toEqual(['report', undefined]);
  expect(recogniser({ v: 'Mark Down' }).shown('Mark as read')).toBe('Mark as read');
});

test.each([
  ['${v|stme}', /"stme" is no form of a value. Use stem/],
  ['${v|date DD.MM.YYYY}', /needs a date such as 2027-03-18, and it is "1.255"/],
  ['${v|number 1234.50}', /with no more decimals than that/],
  ['${KEY|lower}', /is a secret/],
])('%s is refused', (template, message) => {
  expect(() => scopeOf({ v: '1.255' }, ['KEY']).fill(template)).toThrow(message);
});

test('whichever form of a value is typed, its template types the same again', () => {
  const dates = fc
    .date({ min: new Date(1e12), max: new Date(3e12), noInvalidDate: true })
    .map((day) => day.toISOString().slice(0, 10));
  const numbers = fc.integer().map((cents) => `${cents / 100}`);
  fc.assert(
    fc.property(fc.oneof(dates, numbers, fc.string(), fc.lorem()), fc.string(), (value, after) => {
      for (const { text } of formsOf(value))
        expect(scopeOf({ v: value }).fill(recogniser({ v: value }).typed(`${text} ${after}`))).toBe(`${text} ${after}`);
    }),
  );
});
