import { whole } from '../../src/core/geometry.ts';
import { Progress } from '../../src/core/progress.ts';

export const viewOf = (frame, reader) => ({ frame, bounds: whole(frame), reader, progress: new Progress() });
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const formatNumber = (value) => value.toLocaleString('en-US');
export const formatRounded = (value) => formatNumber(Number(value.toPrecision(3)));

/** A table with one result in each row. */
export function resultsTable(heading, results) {
  const rows = Object.entries(results).map(([name, result]) => [name, { Result: result }]);
  return { heading, rows: Object.fromEntries(rows) };
}

/** Counts hits by row and column. With VERBOSE set, `detail` is printed as it comes. */
export class Tally {
  rows = {};

  count(row, column, hit, detail) {
    const cell = this.cell(row, column);
    cell.total++;
    cell.hits += Number(hit);
    if (detail && process.env.VERBOSE) console.log(`${row}: ${detail}`);
  }

  cell(row, column) {
    this.rows[row] ??= {};
    return (this.rows[row][column] ??= { hits: 0, total: 0 });
  }

  /** Adds a last row with the sum of each column. */
  addTotals(name) {
    for (const [column, { hits, total }] of Object.values(this.rows).flatMap((cells) => Object.entries(cells))) {
      const sum = this.cell(name, column);
      sum.hits += hits;
      sum.total += total;
    }
  }

  /** `heading` stands over the names of the rows. */
  table(heading) {
    const share = ({ hits, total }) => `${formatNumber(hits)} of ${formatNumber(total)}`;
    const rows = mapValues(this.rows, (cells) => mapValues(cells, share));
    return { heading, rows };
  }
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
