import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { oneTimeCode } from '../../src/engine/gate/one-time-code.ts';
import { Progress } from '../../src/core/progress.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { parseTotpKey, totpCode } from '../../src/core/totp.ts';
import { valueIn } from '../../src/scene/text/values.ts';
import { temporaryFolder } from '../support/project.ts';

const KEY = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

test('one-time codes are those of RFC 6238, from a key as people paste it', () => {
  expect(totpCode(parseTotpKey('K', `otpauth://totp/a?secret=${KEY}&digits=8`), 1)).toBe('94287082');
  expect(totpCode(parseTotpKey('K', KEY.toLowerCase().replace(/..../g, '$& ')), 37037036)).toBe('081804');
  expect(() => parseTotpKey('K', '123456')).toThrow(/no key for one-time codes/);
});

test('a code is never given twice, nor just before it expires', async () => {
  vi.stubEnv('DESKHAND_HOME', temporaryFolder());
  let now = 27_000;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now);
  const progress = Object.assign(new Progress(), { pause: async (ms) => void (now += ms) });
  const context = { services: { secrets: new Secrets(['K'], { K: KEY }) }, scope: { record: { notes: [] }, progress } };
  const codes = [await oneTimeCode(context, 'K'), await oneTimeCode(context, 'K')];
  clock.mockRestore();
  expect(codes).toEqual([1, 2].map((counter) => totpCode(parseTotpKey('K', KEY), counter)));
});

test('an amount reads back from the notations of several countries', () => {
  const locales = fc.constantFrom(['en-US', 'USD'], ['en-GB', 'GBP'], ['de-DE', 'EUR'], ['fr-FR', 'EUR']);
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), locales, (cents, [locale, currency]) => {
      const shown = (cents / 100).toLocaleString(locale, { style: 'currency', currency }).replace(/\s/g, ' ');
      expect(valueIn(`Total: ${shown}`, 'number')).toMatchObject({ value: cents / 100 });
    }),
  );
});

test.each([
  ['3 of 12', 'number', undefined, /more than one/],
  ['2026-01-05', 'number', undefined, /no number/],
  ['4.5', 'integer', undefined, /no integer/],
  ['1234567890123456789', 'number', undefined, /too many digits/],
  ['S0-4471', 'id', undefined, /could be another/],
  ['4471', 'id', 'SO-123', /no identifier like/],
  ['SO0-4471', 'id', 'SO-123', /no identifier like/],
])('%s is no sure %s', (read, type, like, problem) => expect(valueIn(read, type, like)).toMatch(problem));

test('an example tells the letters of an identifier from its digits', () => {
  expect(valueIn('Order S0-44O1 is new', 'id', 'SO-1234')).toMatchObject({ value: 'SO-4401' });
  expect(valueIn('l0O7', 'id', 'AB12')).toMatchObject({ value: 'IO07' });
});
