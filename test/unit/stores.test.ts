import { readdirSync, writeFileSync, truncateSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeAnchor, encodeAnchor } from '../../src/playbook/anchor-file.ts';
import { BaselineStore, MAX_SAMPLES } from '../../src/verify/baseline-store.ts';
import { blankFrame } from '../../src/vision/frame.ts';
import { KeyStore } from '../../src/serve/keys.ts';
import { anyText } from '../support/arbitraries.ts';
import { temporaryFolder } from '../support/project.ts';

const KEY = { service: 'app', test: 'one', statement: 'It works', occurrence: 1, guest: 'linux', width: 4, height: 4 };
const frameOf = (shade) => ({ ...blankFrame(KEY), data: blankFrame(KEY).data.fill(shade, 0, 3) });
const sampleOf = (shade) => ({
  frame: frameOf(shade),
  run: '1',
  by: 'verifier',
  transient: false,
  evidence: [],
  animations: [],
  values: {},
  valueLines: [],
});

test('a baseline holds the newest distinct frames up to its cap, and no stray file, whatever its test is called', async () => {
  await fc.assert(
    fc.asyncProperty(anyText, fc.array(fc.nat(9), { minLength: 1, maxLength: 12 }), async (name, shades) => {
      const store = new BaselineStore(temporaryFolder());
      const key = { ...KEY, test: `../${name}`, statement: name };
      for (const shade of shades) await store.change(key, { add: sampleOf(shade) });
      const newest = shades.filter((shade, index) => shades.lastIndexOf(shade) === index).slice(-MAX_SAMPLES);
      expect((await store.load(key)).map(({ frame }) => frame.data[0])).toEqual(newest);
      expect(readdirSync(store.folderOf(key))).toHaveLength(newest.length + 1);
      expect(relative(store.root, store.folderOf(key))).toMatch(/^app\/[a-z0-9-]+$/);
      expect(await store.list()).toMatchObject([{ key }]);
    }),
    { numRuns: 20 },
  );
});

test('baselines are kept apart by test, statement, guest and size, and writers at once lose nothing', async () => {
  const store = new BaselineStore(temporaryFolder());
  await Promise.all([1, 2, 3].map((shade) => store.change(KEY, { add: sampleOf(shade) })));
  expect(await store.load(KEY)).toHaveLength(3);
  for (const other of [
    { test: 'One' },
    { statement: 'It works!' },
    { guest: 'macos' },
    { width: 5 },
    { occurrence: 2 },
  ])
    expect(await store.load({ ...KEY, ...other })).toEqual([]);
});

test('a baseline of a later version is reported, and not overwritten', async () => {
  const store = new BaselineStore(temporaryFolder());
  await store.change(KEY, { add: sampleOf(1) });
  writeFileSync(join(store.folderOf(KEY), 'baseline.json'), '{ "version": 2 }');
  await expect(store.change(KEY, { add: sampleOf(2) })).rejects.toThrow(/not a baseline of version 1/);
});

test("an anchor's label survives in its PNG", async () => {
  const box = { x: 0, y: 0, width: 4, height: 4 };
  await fc.assert(
    fc.asyncProperty(anyText, fc.nat(255), async (looks, shade) => {
      const label = {
        version: 1,
        target: 'a',
        values: 'b',
        means: { looks },
        sighting: { box, cut: box, contrast: 9, light: false, lines: [], whole: [], neighbours: [] },
      };
      const read = await decodeAnchor(await encodeAnchor(frameOf(shade), label));
      expect([read.label, read.image.data[0]]).toEqual([label, shade]);
    }),
    { numRuns: 40 },
  );
});

test('an idempotency key of any text is found again by another process, and one cut short counts as unfinished', () => {
  fc.assert(
    fc.property(anyText, anyText, fc.nat(40), (key, value, cut) => {
      const folder = temporaryFolder();
      const [store, entry] = [new KeyStore(folder), { version: 1, request: 'r', values: { value } }];
      store.begin(key, { version: 1 });
      expect(() => store.begin(key, { version: 1 })).toThrow();
      store.confirm(key, entry);
      expect([new KeyStore(folder).find(key), store.find(`${key} `)]).toEqual([entry, undefined]);
      truncateSync(join(folder, readdirSync(folder)[0]), cut);
      expect(store.find(key)).toEqual({ version: 1 });
    }),
    { numRuns: 25 },
  );
});
