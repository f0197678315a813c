import { whole } from '../../src/core/geometry.ts';
import { Progress } from '../../src/core/progress.ts';

export const viewOf = (frame, reader) => ({ frame, bounds: whole(frame), reader, progress: new Progress() });
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Counts hits by row and column, and prints them as a table. With VERBOSE set, `detail` is printed as it comes. */
export class Tally {
  rows = {};

  count(row, column, hit, detail) {
    const cell = ((this.rows[row] ??= {})[column] ??= { hits: 0, total: 0 });
    cell.total++;
    cell.hits += Number(hit);
    if (detail && process.env.VERBOSE) console.log(`${row}: ${detail}`);
  }

  print() {
    const shown = (cells) =>
      Object.fromEntries(Object.entries(cells).map(([column, { hits, total }]) => [column, `${hits} of ${total}`]));
    console.table(Object.fromEntries(Object.entries(this.rows).map(([row, cells]) => [row, shown(cells)])));
  }
}

/** Our time beside another's. `most` is the highest ratio that meets the target. */
export class Ratios {
  rows = [];

  add(work, ms, beside, itsMs, most) {
    const round = (value) => Number(value.toPrecision(3));
    const [ratio, target] = [ms / itsMs, round(most)];
    this.rows.push({
      work,
      ms: round(ms),
      beside,
      'its ms': round(itsMs),
      ratio: round(ratio),
      target,
      met: ratio <= most,
    });
  }

  print() {
    console.table(this.rows);
  }
}
