import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSuiteToExtend, withTest } from '../../src/authoring/suite-file.ts';
import { parseRows } from '../../src/language/csv.ts';
import { parseSuite } from '../../src/language/suite.ts';
import { makeProject } from '../support/project.ts';

const valuesIn = (text) => parseRows(text, 'rows.csv').map(({ values }) => Object.fromEntries(values));
const suiteWith = (name, each, more = '') =>
  `${more}tests:\n  - name: ${name}\n    each: ${each}\n    steps: [{ see: a }]\n`;
const namesOf = (...parts) => parseSuite(suiteWith(...parts), 'a.suite.yaml').tests.map(({ name }) => name);

test('any table reads back as it was saved, with any separator and line end', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a07 ,;\t"\né') });
  const rows = fc.array(
    fc.tuple(
      cell.map((text) => `x${text}`),
      cell,
    ),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(rows, fc.constantFrom(',', ';', '\t'), fc.constantFrom('\n', '\r\n', '\r'), (table, separator, end) => {
      const quoted = (text) => (/[\s,;"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const text = [['name', 'code'], ...table].map((row) => row.map(quoted).join(separator) + end).join('');
      expect(valuesIn(text)).toEqual(table.map(([name, code]) => ({ name, code })));
    }),
  );
});

test.each([
  ['sep=;\nname;code\nAcme;007\n', [{ name: 'Acme', code: '007' }]],
  ['\n;;\nname;code;\n\nAcme;007;\n;;\n', [{ name: 'Acme', code: '007' }]],
  ['name, code\nAcme, 007', [{ name: 'Acme', code: '007' }]],
  ['price\n1,50\n', [{ price: '1,50' }]],
  ['name;price, net\n5" disk;1,50\n', [{ name: '5" disk', 'price, net': '1,50' }]],
  ['a\tb\tc\n\t2\t\n', [{ a: '', b: '2', c: '' }]],
])('%j is read as a spreadsheet means it', (text, rows) => expect(valuesIn(text)).toEqual(rows));

test.each([
  ['name,code\n', 1, /has no rows/],
  ['name,name\na,b', 1, /Two columns/],
  ['name,code\n"two\nlines",1\nAcme, Inc,2', 4, /has 3 values/],
  ['name,code\nAcme', 2, /has 1 value/],
  ['name,code\na,1\n"Acme,2\nb,3', 3, /not closed/],
])('%j is refused at line %i', (text, line, problem) => {
  const error = expect.objectContaining({
    message: expect.stringMatching(problem),
    position: expect.objectContaining({ line }),
  });
  expect(() => valuesIn(text)).toThrow(error);
});

test('a file in another encoding, or none, is named as the cause', () => {
  const { folder } = makeProject({ 'rows.csv': Buffer.from('name\nMüller\n', 'latin1') });
  const read = (file) => () => parseSuite(suiteWith('a', file), join(folder, 'a.suite.yaml'));
  expect(read('rows.csv')).toThrow(/CSV UTF-8/);
  expect(read('other.csv')).toThrow(/Cannot read the rows/);
});

test('no two rows have one name', () => {
  const each = '[{ a: x, b: 1 }, { a: x, b: 2 }, { a: y, b: 2 }, { a: y, b: 2 }, { a: z, b: 3 }]';
  expect(namesOf('has ${a}', each)).toEqual([
    'has x (x, 1)',
    'has x (x, 2)',
    'has y (y, 2)',
    'has y (y, 2) 2',
    'has z',
  ]);
});

test('a name that needs a missing column, a column that is a secret, and serial tests apart are refused', () => {
  expect(() => namesOf('has ${nam}', '[{ name: x }]')).toThrow(
    /"nam" is missing from the row at a.suite.yaml:3.*Did you mean "name"/,
  );
  expect(() => namesOf('a', '[{ KEY: x }]', 'secrets: [KEY]\n')).toThrow(/both a column and a secret/);
  expect(() => namesOf('a', '[{ a: x }]', 'serial: true\nisolation: test\n')).toThrow(/share one desktop/);
});

test('a test is added to a suite with rows, whose text stays as it is', () => {
  const source = suiteWith('has ${a}', '[{ a: x }, { a: y }]');
  const test = { name: 'new', secrets: [], steps: [{ checks: [{ kind: 'see', query: { text: 'b' } }] }] };
  const edited = withTest(source, 'a.suite.yaml', parseSuiteToExtend(source, 'a.suite.yaml'), test).source;
  expect(edited).toBe(`${source}  - name: new\n    steps:\n      - see: b\n`);
});
