import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { deflateRawSync, inflateRawSync } from 'node:zlib';

const FILES = 64; // Each is read when it is first needed.
const MAX_BYTES = 64 * 2 ** 20; // Some thousands of screens.
const KEPT_SHARE = 0.75; // Of a file that is full. What was used longest ago goes.
const UNSAVED_BYTES = 2 ** 20; // With more than this, it does not wait for the test's end.
const PACKED_BYTES = 512; // A smaller value gains nothing from compression.
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

interface File {
  /** By their ids, in the order of their last use. */
  entries: Map<string, string>;
  bytes: number;
  unsaved: string;
}

interface Options {
  /** With none, it lasts as long as the process. */
  folder?: string;
  /** Entries of other versions are not found. */
  version?: string;
  maxBytes?: number;
  /** A value that has such a text in it is not kept. */
  isSecret?: (text: string) => boolean;
}

/**
 * Results that cost time and can always be had again. Each is encrypted with its own key, which is not stored, so only
 * whoever has the same pixels can read it. An entry that is damaged, or lost to another process, is a miss.
 */
export class Cache {
  private readonly files = new Map<number, File>();
  private readonly fileBytes: number;
  private unsavedBytes = 0;

  constructor(private readonly options: Options = {}) {
    this.fileBytes = (options.maxBytes ?? MAX_BYTES) / FILES;
  }

  /** A copy of what was set, or nothing. */
  get<T>(key: string): { value: T } | undefined {
    const { entry, secret } = this.use(key);
    if (!entry) return undefined;
    try {
      const bytes = Buffer.from(entry, 'base64');
      const decipher = createDecipheriv(CIPHER, secret, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      const plain = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return { value: deserialize(plain[0] ? inflateRawSync(plain.subarray(1)) : plain.subarray(1)) as T };
    } catch {
      return undefined;
    }
  }

  /** For a key that says all there is to say. */
  has(key: string): boolean {
    return !!this.use(key).entry;
  }

  set(key: string, value: unknown): void {
    if (this.options.isSecret && [...new Set(textsIn(value))].some(this.options.isSecret)) return;
    const { file, id, secret } = this.placeOf(key);
    const plain = serialize(value);
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, secret, nonce);
    const isPacked = plain.length > PACKED_BYTES;
    const parts = [Buffer.of(+isPacked), isPacked ? deflateRawSync(plain, { level: 1 }) : plain];
    const sealed = [nonce, ...parts.map((part) => cipher.update(part)), cipher.final(), cipher.getAuthTag()];
    const entry = Buffer.concat(sealed).toString('base64');
    file.entries.delete(id);
    file.entries.set(id, entry);
    file.unsaved += lineOf([id, entry]);
    if ((this.unsavedBytes += entry.length) > UNSAVED_BYTES) this.save();
  }

  async remember<T>(key: string, make: () => T | Promise<T>): Promise<T> {
    const known = this.get<T>(key);
    if (known) return known.value;
    const value = await make();
    this.set(key, value);
    return value;
  }

  /** A folder that cannot be written costs only time, so that is no error. */
  save(): void {
    this.unsavedBytes = 0;
    for (const [number, file] of this.files) {
      const { unsaved } = file;
      const path = this.pathOf(number);
      if (!unsaved) continue;
      file.unsaved = '';
      file.bytes += unsaved.length;
      if (file.bytes > this.fileBytes) this.trim(file, path);
      else if (path)
        this.onDisk(() => {
          // Other processes add to it too.
          const isFull = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) + unsaved.length > this.fileBytes;
          return isFull ? this.trim(file, path) : appendFileSync(path, unsaved, { mode: 0o600 });
        });
    }
  }

  private use(key: string): { entry?: string; secret: Buffer } {
    const { file, id, secret } = this.placeOf(key);
    const entry = file.entries.get(id);
    if (entry && file.entries.delete(id)) file.entries.set(id, entry);
    return { entry, secret };
  }

  private trim(file: File, path: string | undefined): void {
    let text = '';
    for (const line of [...file.entries].map(lineOf).reverse())
      if (text.length + line.length <= KEPT_SHARE * this.fileBytes) text = line + text;
    Object.assign(file, fileOf(text));
    if (!path) return;
    this.onDisk(() => {
      // Two processes may write this at once. What they spoil is a miss.
      writeFileSync(`${path}.new`, text, { mode: 0o600 });
      renameSync(`${path}.new`, path);
    });
  }

  private onDisk<T>(work: () => T): T | undefined {
    try {
      mkdirSync(this.options.folder!, { recursive: true });
      return work();
    } catch {
      return undefined;
    }
  }

  private pathOf(number: number): string | undefined {
    return this.options.folder && join(this.options.folder, `v1-${number}.cache`);
  }

  private placeOf(key: string): { file: File; id: string; secret: Buffer } {
    const digest = createHash('sha512').update(`${this.options.version} ${key}`).digest();
    const number = digest[0]! % FILES;
    if (!this.files.has(number)) {
      const path = this.pathOf(number);
      this.files.set(number, fileOf((path && this.onDisk(() => readFileSync(path, 'latin1'))) ?? ''));
    }
    return { file: this.files.get(number)!, id: digest.toString('base64', 1, 13), secret: digest.subarray(32) };
  }
}

// The break comes first, so that a line which was cut off does not spoil the next.
const lineOf = ([id, entry]: [string, string]): string => `\n${id} ${entry}`;

function fileOf(text: string): File {
  const entries = new Map(text.split('\n').map((line) => line.split(' ') as [string, string]));
  entries.delete('');
  return { entries, bytes: text.length, unsaved: '' };
}

/** Its texts, and for a list of words, the line that they make. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || !value || ArrayBuffer.isView(value)) return [];
  const texts = Object.values(value).flatMap(textsIn);
  const words = Array.isArray(value)
    ? value.flatMap((each: { text?: unknown } | undefined) => (typeof each?.text === 'string' ? each.text : []))
    : [];
  return words.length > 1 ? [...texts, words.join(' ')] : texts;
}
