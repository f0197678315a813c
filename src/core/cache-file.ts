import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

const KEPT_SHARE = 0.75; // Of a file that is full. What was used longest ago goes.

/** Where a line is in the file. */
interface Place {
  start: number;
  length: number;
}

/**
 * Texts by their ids, one to a line. Only their places stay in memory, unless there is no file that can be written.
 * Other processes add to the file and rewrite it, so a place is checked whenever it is read.
 */
export class CacheFile {
  /** In the order of their last use. A string is a line that is not in the file. */
  private lines: Map<string, Place | string>;

  constructor(
    private readonly path: string | undefined,
    private readonly maxBytes: number,
  ) {
    this.lines = placesIn(this.content());
  }

  /** It counts as a use. */
  has(id: string): boolean {
    const line = this.lines.get(id);
    if (line && this.lines.delete(id)) this.lines.set(id, line);
    return !!line;
  }

  get(id: string): string | undefined {
    if (!this.has(id)) return undefined;
    const text = this.textOf(id);
    if (text !== undefined) return text;
    this.relocate(this.content());
    return this.textOf(id);
  }

  set(id: string, text: string): void {
    this.lines.delete(id);
    this.lines.set(id, startOf(id) + text);
  }

  save(): void {
    const unsaved = [...this.lines.values()].filter((line) => typeof line === 'string').join('');
    if (!unsaved) return;
    const size = this.onDisk((path) => statSync(path).size) ?? 0;
    if (size + unsaved.length > this.maxBytes) return this.trim();
    this.onDisk((path) => {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, unsaved, { mode: 0o600 });
      this.noteSaved(size);
    });
  }

  private textOf(id: string): string | undefined {
    const known = this.lines.get(id);
    const line = typeof known === 'object' ? this.onDisk((path) => readAt(path, known)) : known;
    return line?.startsWith(startOf(id)) ? line.slice(startOf(id).length) : undefined;
  }

  /** What other processes have added counts as just used. */
  private relocate(content: Buffer): void {
    const places = placesIn(content);
    for (const [id, line] of this.lines) if (typeof line !== 'string' && !places.has(id)) this.lines.delete(id);
    for (const [id, place] of places) if (typeof this.lines.get(id) !== 'string') this.lines.set(id, place);
  }

  private trim(): void {
    const content = this.content();
    this.relocate(content);
    const kept: [string, string][] = [];
    let room = KEPT_SHARE * this.maxBytes;
    for (const [id, line] of [...this.lines].reverse()) {
      if (line.length > room) continue;
      room -= line.length;
      kept.push([
        id,
        typeof line === 'string' ? line : content.toString('latin1', line.start, line.start + line.length),
      ]);
    }
    this.lines = new Map(kept.reverse());
    this.onDisk((path) => {
      mkdirSync(dirname(path), { recursive: true });
      // Two processes may write this at once. What they spoil is a miss.
      writeFileSync(`${path}.new`, kept.map(([, line]) => line).join(''), { encoding: 'latin1', mode: 0o600 });
      renameSync(`${path}.new`, path);
      this.noteSaved(0);
    });
  }

  private noteSaved(start: number): void {
    for (const [id, line] of this.lines) {
      if (typeof line !== 'string') continue;
      this.lines.set(id, { start, length: line.length });
      start += line.length;
    }
  }

  private content(): Buffer {
    return this.onDisk((path) => readFileSync(path)) ?? Buffer.of();
  }

  /** A file that cannot be read or written costs only time, so that is no error. */
  private onDisk<T>(work: (path: string) => T): T | undefined {
    try {
      return this.path === undefined ? undefined : work(this.path);
    } catch {
      return undefined;
    }
  }
}

// The break comes first, so that a line which was cut off does not spoil the next.
const startOf = (id: string): string => `\n${id} `;

function placesIn(content: Buffer): Map<string, Place | string> {
  const places = new Map<string, Place>();
  for (let start = content.indexOf('\n'); start >= 0;) {
    const next = content.indexOf('\n', start + 1);
    const line = content.subarray(start, next < 0 ? undefined : next);
    const id = line.toString('latin1', 1, Math.max(0, line.indexOf(' ')));
    places.delete(id);
    places.set(id, { start, length: line.length });
    start = next;
  }
  return places;
}

function readAt(path: string, { start, length }: Place): string {
  const bytes = Buffer.alloc(length);
  const file = openSync(path, 'r');
  try {
    return bytes.toString('latin1', 0, readSync(file, bytes, 0, length, start));
  } finally {
    closeSync(file);
  }
}
