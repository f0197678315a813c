import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../../src/core/secrets.ts';

const secret = fc.string({ unit: 'grapheme', minLength: 8, maxLength: 40 }).filter((text) => !/\p{Cc}/u.test(text));
const ENCODERS = {
  base64: (bytes) => bytes.toString('base64'),
  base64url: (bytes) => bytes.toString('base64url'),
  wrapped: (bytes) => bytes.toString('base64').replace(/.{16}/g, '$&\r\n'),
  'base64 in a URL': (bytes) => encodeURIComponent(bytes.toString('base64')),
  hex: (bytes) => bytes.toString('hex'),
};

test.each(Object.keys(ENCODERS))('a secret is scrubbed from %s, at any offset in longer data', (name) =>
  fc.assert(
    fc.property(secret, fc.uint8Array({ maxLength: 9 }), fc.uint8Array({ maxLength: 9 }), (value, before, after) => {
      const encoded = ENCODERS[name](Buffer.concat([before, Buffer.from(value), after]));
      const scrubbed = new Secrets(['KEY'], { KEY: value }).scrub(`Got ${encoded}.`);
      expect(scrubbed).toContain('${KEY}');
      expect(scrubbed.length).toBeLessThanOrEqual(
        `Got ${ENCODERS[name](Buffer.concat([before, after]))}\${KEY}.`.length + 24,
      );
    }),
  ),
);

test('other base64 is left alone, and a line on screen that holds the secret in base64 is hidden', () => {
  const secrets = new Secrets(['KEY'], { KEY: 'hunter2-Zx9!' });
  const [other, own] = ['ada:letmein-4471', 'ada:hunter2-Zx9!'].map((text) => `Basic ${btoa(text)}`);
  expect([secrets.scrub(other), secrets.resemble(other), secrets.resemble(own)]).toEqual([other, false, true]);
});
