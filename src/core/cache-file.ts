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
import { crc32 } from 'node:zlib';
import { LineIndex, type Place } from './line-index.ts';

const KEPT_SHARE = 0.75; // Of a file that is full. What was used longest ago goes.

/**
 * Texts by their ids, one to a line. Only their places stay in memory, unless there is no file that can be written.
 * Other processes add to the file and rewrite it, and two ids can share a key, so a line's id is checked whenever it is read.
 */
export class CacheFile {
  private saved = new LineIndex();
  /** The lines that are not in the file, by their ids and in the order of their last use. */
  private unsaved = new Map<string, string>();

  constructor(
    private readonly path: string | undefined,
    private readonly maxBytes: number,
  ) {
    this.relocate(this.content());
  }

  get(id: string): string | undefined {
    const unsaved = this.unsaved.get(id)?.slice(startOf(id).length);
    if (unsaved !== undefined) {
      this.set(id, unsaved);
      return unsaved;
    }
    if (!this.saved.get(crc32(id))) return undefined;
    const text = this.savedText(id);
    if (text !== undefined) return text;
    this.relocate(this.content());
    return this.savedText(id);
  }

  set(id: string, text: string): void {
    this.unsaved.delete(id);
    this.unsaved.set(id, startOf(id) + text);
  }

  save(): void {
    const lines = [...this.unsaved.values()].join('');
    if (!lines) return;
    const size = this.onDisk((path) => statSync(path).size) ?? 0;
    if (size + lines.length > this.maxBytes) return this.trim();
    this.onDisk((path) => {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, lines, { encoding: 'latin1', mode: 0o600 });
      this.noteSaved(size);
    });
  }

  private savedText(id: string): string | undefined {
    const place = this.saved.get(crc32(id));
    const line = place && this.onDisk((path) => readAt(path, place));
    return line?.startsWith(startOf(id)) ? line.slice(startOf(id).length) : undefined;
  }

  /** What other processes have added counts as just used. */
  private relocate(content: Buffer): void {
    const places = placesIn(content);
    const known = this.saved.entries().map(([key]) => key);
    this.saved = new LineIndex();
    for (const key of new Set([...known, ...places.keys()])) {
      const place = places.get(key);
      if (place) this.saved.set(key, place);
    }
  }

  private trim(): void {
    const content = this.content();
    this.relocate(content);
    const saved = this.saved
      .entries()
      .map(([, { start, length }]) => content.toString('latin1', start, start + length));
    const lines = [...saved.filter((line) => !this.unsaved.has(idOf(line))), ...this.unsaved.values()];
    const kept: string[] = [];
    let room = KEPT_SHARE * this.maxBytes;
    for (const line of lines.reverse()) {
      if (line.length > room) continue;
      room -= line.length;
      kept.push(line);
    }
    this.saved = new LineIndex();
    this.unsaved = new Map(kept.reverse().map((line) => [idOf(line), line]));
    this.onDisk((path) => {
      mkdirSync(dirname(path), { recursive: true });
      // Two processes may write this at once. What they spoil is a miss.
      writeFileSync(`${path}.new`, [...this.unsaved.values()].join(''), { encoding: 'latin1', mode: 0o600 });
      renameSync(`${path}.new`, path);
      this.noteSaved(0);
    });
  }

  private noteSaved(start: number): void {
    for (const [id, { length }] of this.unsaved) {
      this.saved.set(crc32(id), { start, length });
      start += length;
    }
    this.unsaved.clear();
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
const idOf = (line: string): string => line.slice(1, Math.max(0, line.indexOf(' ')));

/** By the key of each line's id. Of two lines with one key, the later counts. */
function placesIn(content: Buffer): Map<number, Place> {
  const places = new Map<number, Place>();
  for (let start = content.indexOf('\n'); start >= 0;) {
    const next = content.indexOf('\n', start + 1);
    const line = content.subarray(start, next < 0 ? undefined : next);
    const key = crc32(idOf(line.toString('latin1')));
    places.delete(key);
    places.set(key, { start, length: line.length });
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
