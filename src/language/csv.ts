import { readFileSync, statSync } from 'node:fs';
import { CsvError, parse } from 'csv-parse/sync';
import { DeskhandError, messageOf, type SourcePosition } from '../core/errors.ts';
import { startOf } from '../core/files.ts';
import { count, MB } from '../core/names.ts';

/** One set of values for a test. */
export interface Row {
  values: Map<string, string>;
  position: SourcePosition;
}

const MAX_BYTES = 4 * MB;
/** A heading may hold a comma where semicolons part the columns, but seldom the other way round. */
const SEPARATORS = ['\t', ';', ','];
const NO_SEPARATOR = '\0'; // With one column, "1,50" is one value.

/** `from` is where the file is named. */
export function readRows(path: string, from: SourcePosition): Row[] {
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / MB} MB`);
    bytes = readFileSync(path);
  } catch (error) {
    const remedy = 'Give a CSV file, by its path from this file.';
    throw new DeskhandError('BAD_FILE', `Cannot read the rows of "each": ${messageOf(error)}. ${remedy}`, from);
  }
  const text = new TextDecoder().decode(bytes);
  const bad = text.search(/[\uFFFD\0]/);
  if (bad < 0) return parseRows(text, path);
  const position = startOf(path, text.slice(0, bad).split('\n').length);
  throw new DeskhandError('BAD_FILE', 'This is not UTF-8 text. Save the file as "CSV UTF-8".', position);
}

/** Every value stays text, so 007 keeps its zeros. */
export function parseRows(text: string, path: string): Row[] {
  const refuse = (line: number, problem: string): never => {
    throw new DeskhandError('BAD_FILE', problem, startOf(path, line));
  };
  const [heading, ...records] = recordsIn(text, refuse);
  if (!heading || records.length === 0)
    return refuse(1, 'This file has no rows. Put the names of the columns in its first line, and a row under them.');
  const names = heading.cells.map((name) => name.trim());
  const twice = names.find((name, at) => name && names.indexOf(name) < at);
  if (twice) refuse(heading.line, `Two columns are named "${twice}". Rename one.`);
  const width = names.findLastIndex(Boolean) + 1;
  return records.map(({ cells, line }) => {
    if (cells.length < width || cells.slice(names.length).some(Boolean))
      refuse(
        line,
        `This row has ${count(cells.length, 'value')}, and line ${heading.line} names ${count(width, 'column')}. Put quotes around a value that holds the separator, and nothing above the names.`,
      );
    const values = names.flatMap((name, at): [string, string][] => (name ? [[name, cells[at]!]] : []));
    return { values: new Map(values), position: startOf(path, line) };
  });
}

/** The rows that are not empty, each with the line that it starts in. */
function recordsIn(
  source: string,
  refuse: (line: number, problem: string) => never,
): { cells: string[]; line: number }[] {
  // Excel reads the separator from such a first line.
  const [hint = '', named] = /^sep=(.)(?=[\r\n])/i.exec(source) ?? [];
  const text = source.slice(hint.length).replace(/\r\n?/g, '\n');
  const [firstLine = ''] =
    /^.*[^\s,;].*$/m.exec(text.replace(/"[^"]*"/g, (quoted) => (quoted === '""' ? '' : 'x'))) ?? [];
  const delimiter = named ?? SEPARATORS.find((each) => firstLine.includes(each)) ?? NO_SEPARATOR;
  const records: { cells: string[]; line: number }[] = [];
  let line = 1;
  try {
    parse(text, {
      delimiter,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      on_record(cells: string[], { lines }) {
        if (cells.some((cell) => cell.trim())) records.push({ cells, line });
        return void (line = lines + 1);
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    refuse(
      line,
      'A quote in this row is not closed where its value ends. Write a quote inside a value twice, and put nothing above the names of the columns.',
    );
  }
  return records;
}
