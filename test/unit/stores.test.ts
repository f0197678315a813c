import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeAnchor, encodeAnchor } from '../../src/playbook/anchor-file.ts';
import { KeyStore } from '../../src/serve/keys.ts';
import { BaselineStore, MAX_SAMPLES } from '../../src/baseline/store.ts';
import { blankFrame } from '../../src/image/frame.ts';
import { anyText } from '../support/arbitraries.ts';
import { makeProject, temporaryFolder } from '../support/project.ts';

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
      for (const shade of shades) await store.add(key, sampleOf(shade));
      const newest = shades.filter((shade, index) => shades.lastIndexOf(shade) === index).slice(-MAX_SAMPLES);
      expect((await store.load(key)).map(({ frame }) => frame.data[0])).toEqual(newest);
      await store.drop(key, []);
      expect((await store.load(key)).map(({ frame }) => frame.data[0])).toEqual(newest);
      const pictures = readdirSync(store.folderOf(key)).map((file) => /^\w+/.exec(file)[0]);
      expect(new Set(pictures).size).toBe(newest.length);
      expect(relative(store.root, store.folderOf(key))).toMatch(/^app\/[a-z0-9-]+$/);
      expect(await store.list()).toMatchObject([{ key }]);
    }),
    { numRuns: 20 },
  );
});

test('baselines are kept apart by test, statement, guest and size, and writers at once lose nothing', async () => {
  const store = new BaselineStore(temporaryFolder());
  await Promise.all([1, 2, 3].map((shade) => store.add(KEY, sampleOf(shade))));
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
  await store.add(KEY, sampleOf(1));
  writeFileSync(join(store.folderOf(KEY), 'later.sample.json'), '{ "version": 3 }');
  await expect(store.add(KEY, sampleOf(2))).rejects.toThrow(/not a baseline of version 1 or 2/);
});

test('whatever samples two branches add to a baseline, git merges them, and the newest of both count', async () => {
  const shades = fc.uniqueArray(fc.nat(255), { minLength: 3, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(shades, fc.nat(), fc.boolean(), async ([first, ...rest], cut, inVersion1) => {
      const folder = temporaryFolder();
      const store = new BaselineStore(join(folder, 'baselines'));
      const git = (...args) =>
        execa('git', ['-c', 'user.name=a', '-c', 'user.email=a@a.test', ...args], { cwd: folder });
      const commit = async (added) => {
        for (const shade of added) await store.add(KEY, sampleOf(shade));
        await git('add', '.');
        await git('commit', '-m', 'Samples');
      };
      await git('init', '-b', 'main');
      await store.add(KEY, sampleOf(first));
      if (inVersion1) asVersion1(store.folderOf(KEY));
      await commit([]);
      const split = 1 + (cut % (rest.length - 1));
      await git('switch', '-c', 'other');
      await commit(rest.slice(0, split));
      await git('switch', 'main');
      await commit(rest.slice(split));
      await git('merge', 'other');
      expect((await store.load(KEY)).map(({ frame }) => frame.data[0])).toEqual([first, ...rest].slice(-MAX_SAMPLES));
    }),
    { numRuns: 8 },
  );
});

function asVersion1(folder) {
  const path = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json')),
  );
  const { key, sample } = JSON.parse(readFileSync(path, 'utf8'));
  rmSync(path);
  writeFileSync(join(folder, 'baseline.json'), JSON.stringify({ version: 1, key, samples: [sample] }));
}

test.each([
  ['a merge conflict', (text) => `{\n<<<<<<< HEAD\n${text}`, /\.sample\.json:2:1 +This holds a merge conflict/],
  ['a key that was edited', (text) => text.replace('It works', 'It runs'), /No run finds this baseline here/],
  ['a picture outside its folder', (text) => text.replace('"file": "', '"file": "../'), /not a baseline of version/],
  ['nothing, for CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`, /0 problems/],
])('in a baseline, check reports %s', async (_, edit, message) => {
  const project = makeProject({ 'a.suite.yaml': { tests: [{ name: 'one', steps: [{ see: 'Done' }] }] } });
  await new BaselineStore(join(project.folder, 'baselines')).add(KEY, sampleOf(1));
  const path = Object.keys(project.learnt()).find((each) => each.endsWith('.json'));
  project.write(path, edit(project.read(path)));
  expect((await project.cli('check')).output).toMatch(message);
});

test('check reports a baseline picture that is damaged', async () => {
  const project = makeProject({ 'a.suite.yaml': { tests: [{ name: 'one', steps: [{ see: 'Done' }] }] } });
  await new BaselineStore(join(project.folder, 'baselines')).add(KEY, sampleOf(1));
  project.write(
    Object.keys(project.learnt()).find((each) => each.endsWith('.png')),
    'version https://git-lfs',
  );
  expect(await project.cli('check')).toMatchObject({
    exitCode: 2,
    output: expect.stringContaining('cannot be read as an image'),
  });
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
