import { createHmac } from 'node:crypto';
import { DeskhandError } from './errors.ts';

/** RFC 6238. */
export interface TotpKey {
  key: Buffer;
  periodMs: number;
  digits: number;
  algorithm: string;
}

const MAX_PERIOD_SECONDS = 3600; // A step may have to wait for the next code.
const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** From a key in base32, or the otpauth:// address that its QR code holds. */
export function parseTotpKey(name: string, text: string): TotpKey {
  const given = /^otpauth:\/\/totp\//i.test(text) && URL.canParse(text) ? new URL(text).searchParams : undefined;
  const letters = (given ? (given.get('secret') ?? '') : text).toUpperCase().replace(/[\s=-]/g, '');
  const period = Number(given?.get('period') ?? 30);
  const digits = Number(given?.get('digits') ?? 6);
  const algorithm = (given?.get('algorithm') ?? 'sha1').toLowerCase();
  const isSound =
    period >= 1 && period <= MAX_PERIOD_SECONDS && [6, 7, 8].includes(digits) && /^sha(1|256|512)$/.test(algorithm);
  const remedy = 'Give the key in base32, or its otpauth://totp/ address.';
  if (!isSound || !/^[A-Z2-7]{8,}$/.test(letters))
    throw new DeskhandError('BAD_OPTION', `The secret ${name} is no key for one-time codes. ${remedy}`);
  const bits = [...letters].map((letter) => BASE32.indexOf(letter).toString(2).padStart(5, '0')).join('');
  const key = Buffer.from(bits.match(/.{8}/g)!.map((byte) => parseInt(byte, 2)));
  return { key, periodMs: 1000 * period, digits, algorithm };
}

export function totpCode({ key, digits, algorithm }: TotpKey, counter: number): string {
  const message = Buffer.alloc(8);
  message.writeBigUInt64BE(BigInt(counter));
  const digest = createHmac(algorithm, key).update(message).digest();
  const value = digest.readUInt32BE(digest.at(-1)! & 15) & 0x7fffffff;
  return String(value % 10 ** digits).padStart(digits, '0');
}
