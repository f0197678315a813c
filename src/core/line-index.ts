/** Where a line is in a file. */
export interface Place {
  start: number;
  length: number;
}

const FIRST_CAPACITY = 64;
const COLUMNS = ['key', 'start', 'length', 'lastUse'] as const;

type Columns = Record<(typeof COLUMNS)[number], Uint32Array>;

/**
 * The places of lines by a 32-bit key, and the order in which they were used. A full cache has tens of thousands of
 * lines. Typed arrays hold them outside the heap, in a tenth of the memory that a Map of objects would cost.
 */
export class LineIndex {
  private columns = columnsOf(FIRST_CAPACITY);
  private count = 0;
  private uses = 0;

  /** It counts as a use. */
  get(key: number): Place | undefined {
    const row = this.rowOf(key);
    if (row < 0) return undefined;
    this.columns.lastUse[row] = ++this.uses;
    return this.placeIn(row);
  }

  /** It counts as a use. */
  set(key: number, place: Place): void {
    const known = this.rowOf(key);
    const row = known < 0 ? this.addRow() : known;
    this.columns.key[row] = key;
    this.columns.start[row] = place.start;
    this.columns.length[row] = place.length;
    this.columns.lastUse[row] = ++this.uses;
  }

  /** What was used longest ago comes first. */
  entries(): [key: number, place: Place][] {
    const { key, lastUse } = this.columns;
    const rows = Array.from({ length: this.count }, (_, row) => row);
    return rows.sort((a, b) => lastUse[a]! - lastUse[b]!).map((row) => [key[row]!, this.placeIn(row)]);
  }

  private rowOf(key: number): number {
    return this.columns.key.subarray(0, this.count).indexOf(key);
  }

  private placeIn(row: number): Place {
    return { start: this.columns.start[row]!, length: this.columns.length[row]! };
  }

  private addRow(): number {
    if (this.count === this.columns.key.length) {
      const larger = columnsOf(2 * this.count);
      for (const name of COLUMNS) larger[name].set(this.columns[name]);
      this.columns = larger;
    }
    return this.count++;
  }
}

function columnsOf(capacity: number): Columns {
  return Object.fromEntries(COLUMNS.map((name) => [name, new Uint32Array(capacity)])) as Columns;
}
