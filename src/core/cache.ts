import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { CacheFile } from './cache-file.ts';

const FILES = 64; // Each is read when it is first needed.
const MAX_BYTES = 64 * 2 ** 20; // Some thousands of screens.
const UNSAVED_BYTES = 2 ** 20; // With more than this, it does not wait for the test's end.
const PACKED_BYTES = 512; // A smaller value gains nothing from compression.
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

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
  private readonly files = new Map<number, CacheFile>();
  private readonly unsaved = new Set<CacheFile>();
  private unsavedBytes = 0;

  constructor(private readonly options: Options = {}) {}

  /** A copy of what was set, or nothing. */
  get<T>(key: string): { value: T } | undefined {
    const { file, id, secret } = this.placeOf(key);
    const entry = file.get(id);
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
    file.set(id, entry);
    this.unsaved.add(file);
    if ((this.unsavedBytes += entry.length) > UNSAVED_BYTES) this.save();
  }

  async remember<T>(key: string, make: () => T | Promise<T>): Promise<T> {
    const known = this.get<T>(key);
    if (known) return known.value;
    const value = await make();
    this.set(key, value);
    return value;
  }

  save(): void {
    for (const file of this.unsaved) file.save();
    this.unsaved.clear();
    this.unsavedBytes = 0;
  }

  private placeOf(key: string): { file: CacheFile; id: string; secret: Buffer } {
    const digest = createHash('sha512').update(`${this.options.version} ${key}`).digest();
    const number = digest[0]! % FILES;
    const { folder, maxBytes = MAX_BYTES } = this.options;
    if (!this.files.has(number))
      this.files.set(number, new CacheFile(folder && join(folder, `v1-${number}.cache`), maxBytes / FILES));
    return { file: this.files.get(number)!, id: digest.toString('base64', 1, 13), secret: digest.subarray(32) };
  }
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
