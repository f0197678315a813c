import { dirname, resolve } from 'node:path';
import { DeskhandError, formatPosition, hasCode } from '../core/errors.ts';
import { didYouMean, fingerprint } from '../core/names.ts';
import { readRows, type Row } from './csv.ts';
import * as s from './shapes.ts';
import { BUILT_IN, Variables, variablesIn } from './variables.ts';

/** The row of a test that `each` has made. */
export interface TestRow extends Row {
  /** The test's name as it is written. */
  template: string;
  /** The CSV file. */
  file?: string;
}

/** The rows themselves, or the path of their file. */
type Each = Row[] | string;

const MAX_ROWS = 10_000;
const MAX_VALUES_IN_NAME = 80; // Characters.

const inlineRow = s.refine(s.dictionary(s.text, s.anyText), (values, tree): Row =>
  values.size > 0
    ? { values, position: tree.position }
    : s.refuse(tree, 'This row is empty. Write it as { name: value }.'),
);

export const eachShape: s.Shape<Each> = s.described(
  'One test for each row: a list of { name: value }, or a CSV file beside this one',
  s.shortOr(
    s.refine(s.text, (path, { position }) => resolve(dirname(position.file), path)),
    s.list(inlineRow, 1),
  ),
);

/** The rows of a test, each with a name that goes by its values and not by its place. */
export function namedRows(
  test: Pick<Row, 'position'> & { name: string },
  each: Each,
): { name: string; row: TestRow }[] {
  const rows = typeof each === 'string' ? readRows(each, test.position) : each;
  if (rows.length > MAX_ROWS) s.refuse(rows[MAX_ROWS]!, `A test may have ${MAX_ROWS} rows. Split them.`);
  const hasVariables = variablesIn(test.name).length > 0;
  const filled = rows.map((row) => nameFor(test, row));
  const times = new Map<string, number>();
  for (const name of filled) times.set(name, (times.get(name) ?? 0) + 1);
  const copies = new Map<string, number>();
  return rows.map((row, at) => {
    const isOwn = hasVariables && times.get(filled[at]!) === 1;
    const name = isOwn ? filled[at]! : `${filled[at]} (${valuesOf(row)})`;
    const copy = (copies.get(name) ?? 0) + 1;
    copies.set(name, copy);
    const file = typeof each === 'string' ? each : undefined;
    return { name: copy > 1 ? `${name} ${copy}` : name, row: { ...row, template: test.name, file } };
  });
}

export const describeRow = ({ position, values }: Row): string =>
  `the row at ${formatPosition(position)}, which has the columns ${[...values.keys()].join(', ')}`;

function nameFor(test: Pick<Row, 'position'> & { name: string }, row: Row): string {
  const missing = variablesIn(test.name).find((name) => !row.values.has(name));
  if (missing) {
    const hint = didYouMean(missing, row.values.keys()) || ' A name takes only the values of its row.';
    s.refuse(test, `The column "${missing}" is missing from ${describeRow(row)}.${hint}`);
  }
  const reserved = BUILT_IN.find((name) => row.values.has(name));
  if (reserved) s.refuse(row, `${reserved} is built in. Give this column another name.`);
  try {
    return oneLine(Variables.of(row.values).fill(test.name));
  } catch (error) {
    throw hasCode(error, 'BAD_FILE') ? new DeskhandError(error.code, error.message, row.position) : error;
  }
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function valuesOf({ values }: Row): string {
  const all = oneLine([...values.values()].join(', '));
  return all.length > MAX_VALUES_IN_NAME
    ? `${[...all].slice(0, MAX_VALUES_IN_NAME).join('')}… ${fingerprint(all)}`
    : all;
}
