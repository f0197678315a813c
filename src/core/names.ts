import { createHash } from 'node:crypto';
import { distance } from 'fastest-levenshtein';

/** A file name made from any text. Different texts can share one, so pair it with `fingerprint` where that matters. */
export function slug(text: string, fallback = 'unnamed'): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.join('-').slice(0, 48).replace(/-$/, '') || fallback;
}

export function fingerprint(value: unknown, length = 8): string {
  const content = value instanceof Uint8Array ? value : JSON.stringify(value);
  return createHash('sha256').update(content).digest('hex').slice(0, length);
}

/** Digits that the reader gets right: it can take two alike in a row for one, so there are none. */
export function legibleNumber(seed: unknown, length: number): string {
  let digit = 0;
  return [...Buffer.from(fingerprint(seed, 2 * length), 'hex')]
    .map((byte) => (digit = (digit + 1 + (byte % 9)) % 10))
    .join('');
}

/** A sentence to append to an error, or nothing when no known name is close. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const [best] = [...known]
    .map((candidate) => ({ candidate, edits: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, name.length / 3) ? ` Did you mean "${best.candidate}"?` : '';
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|::1)$/.test(host);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export const MB = 2 ** 20;
export const GB = 2 ** 30;
export const gigabytes = (bytes: number): string => `${Number((bytes / GB).toFixed(1))} GB`;

/** A regular expression's source that matches this text and nothing else. */
export const literalPattern = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
