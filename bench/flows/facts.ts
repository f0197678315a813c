import { rowsOf } from '../lib/app-suites.ts';

/** Each row that the queries give, as one text. */
export const factsIn = async (database, queries) =>
  (await Promise.all(queries.map((query) => rowsOf(database, query)))).flat().map((row) => row.join(' '));

/** Names for rows that only fill a list. */
export const numbered = (count, name) => Array.from({ length: count }, (_, at) => name(101 + at));
