import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { NO_VNC } from './novnc.ts';

const UNICODE = 0x1000000; // Added to a code point, this gives its keysym.
const LAST_CODE_POINT = { ofAll: 0x10ffff, withLegacyKeysym: 0x30ff };
const FIRST_DEAD_KEY = 0xfe50;
const ACCENTS = '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328'; // In the dead keys' order.

const { default: keysyms } = (await import(pathToFileURL(join(NO_VNC, 'core/input/keysymdef.js')).href)) as {
  default: { lookup(codePoint: number): number };
};
// Viewers send Greek, Cyrillic and much else by keysyms that are older than Unicode.
const CODE_POINTS = new Map(
  Array.from({ length: LAST_CODE_POINT.withLegacyKeysym + 1 }, (_, code) => [keysyms.lookup(code), code]),
);

/** The character that a key types, if it types one. */
export function characterOf(keysym: number): string | undefined {
  const code = keysym >= UNICODE ? keysym - UNICODE : (CODE_POINTS.get(keysym) ?? 0);
  const character = code <= LAST_CODE_POINT.ofAll ? String.fromCodePoint(code) : '\0';
  return /\p{C}/u.test(character) ? undefined : character;
}

/** The combining mark that a dead key puts on the next letter. */
export const accentOf = (keysym: number): string | undefined => ACCENTS[keysym - FIRST_DEAD_KEY];
