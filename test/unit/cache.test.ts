import fc from 'fast-check';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Cache } from '../../src/core/cache.ts';
import { CacheFile } from '../../src/core/cache-file.ts';
import { LineIndex } from '../../src/core/line-index.ts';
import { whole } from '../../src/core/geometry.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { Framebuffer } from '../../src/desktop/framebuffer.ts';
import { openCache } from '../../src/runner/cache.ts';
import { blankFrame, cloneFrame, OPAQUE, paste, pixelsOf } from '../../src/image/frame.ts';
import { frameKey, pixelKey } from '../../src/image/tiles.ts';
import { temporaryFolder } from '../support/project.ts';

const filesIn = (folder) => readdirSync(folder).map((file) => join(folder, file));
const contentOf = (folder) =>
  filesIn(folder)
    .map((file) => readFileSync(file, 'latin1'))
    .join('');
const entries = fc.uniqueArray(
  fc.tuple(
    fc.string({ unit: 'grapheme' }),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.uint8Array({ maxLength: 2000, size: 'max' })),
  ),
  { selector: ([key]) => key, minLength: 1 },
);

function saved(options, all) {
  const cache = new Cache(options);
  for (const [key, value] of all) cache.set(key, value);
  cache.save();
  return options;
}

describe('the cache', () => {
  test('gives the next process what was set, and another version nothing', () =>
    fc.assert(
      fc.property(entries, (all) => {
        const { folder } = saved({ folder: temporaryFolder(), version: 'a' }, all);
        const [same, other] = ['a', 'b'].map((version) => new Cache({ folder, version }));
        for (const [key, value] of all) expect([same.get(key), other.get(key)]).toEqual([{ value }, undefined]);
      }),
      { numRuns: 40 },
    ));

  test('never gives a wrong value, however its files are damaged, and goes on working', () =>
    fc.assert(
      fc.property(entries, fc.nat(), fc.nat(), fc.string(), (all, at, cut, junk) => {
        const options = saved({ folder: temporaryFolder() }, all);
        for (const file of filesIn(options.folder)) {
          const text = readFileSync(file, 'latin1');
          writeFileSync(
            file,
            text.slice(0, at % text.length) + junk + text.slice((at % text.length) + (cut % 50)),
            'latin1',
          );
        }
        const damaged = new Cache(options);
        for (const [key, value] of all) expect(damaged.get(key) ?? { value }).toEqual({ value });
        const mended = new Cache(saved(options, all));
        for (const [key, value] of all) expect(mended.get(key)).toEqual({ value });
      }),
      { numRuns: 40 },
    ));

  test('stays within its size under several writers, and keeps what is in use', () => {
    const options = { folder: temporaryFolder(), maxBytes: 200_000 };
    const writers = [new Cache(options), new Cache(options), new Cache(options)];
    for (let number = 0; number < 9000; number++) {
      const writer = writers[number % 3];
      if (!writer.get('in use')) writer.set('in use', 'yes');
      writer.set(`line ${number}`, number);
      if (number % 100 < 3) writer.save();
    }
    for (const writer of writers) writer.save();
    expect(contentOf(options.folder).length).toBeLessThanOrEqual(options.maxBytes);
    const next = new Cache(options);
    expect([next.get('in use'), next.get('line 8999'), next.get('line 0')]).toEqual([
      { value: 'yes' },
      { value: 8999 },
      undefined,
    ]);
  });

  test('finds an entry again after another process has moved it, and holds no saved entry in memory', () => {
    const folder = temporaryFolder();
    const cache = new Cache({ folder });
    cache.set('key', 1);
    cache.save();
    const [file] = filesIn(folder);
    writeFileSync(file, `\nother line${contentOf(folder)}`);
    expect(cache.get('key')).toEqual({ value: 1 });
    rmSync(file);
    expect(cache.get('key')).toBeUndefined();
  });

  test('gives no text of another id that has the same key', () => {
    const path = join(temporaryFolder(), 'file');
    const file = new CacheFile(path, 1000);
    // These two words have the same CRC-32.
    file.set('plumless', 'one');
    file.save();
    expect([file.get('buckeroo'), file.get('plumless')]).toEqual([undefined, 'one']);
    file.set('buckeroo', 'two');
    file.save();
    const next = new CacheFile(path, 1000);
    expect([next.get('buckeroo'), next.get('plumless')]).toEqual(['two', undefined]);
  });

  test('has an index that keeps places, and the order of their use, as a Map would', () => {
    const key = fc.oneof(fc.nat(200), fc.constant(2 ** 32 - 1));
    const place = fc.option(fc.record({ start: fc.nat(), length: fc.nat() }), { nil: undefined });
    fc.assert(
      fc.property(fc.array(fc.tuple(key, place), { maxLength: 400, size: 'max' }), (uses) => {
        const index = new LineIndex();
        const model = new Map();
        for (const [key, place] of uses) {
          if (place) index.set(key, place);
          else expect(index.get(key)).toEqual(model.get(key));
          const now = place ?? model.get(key);
          model.delete(key);
          if (now) model.set(key, now);
        }
        expect(index.entries()).toEqual([...model]);
      }),
      { numRuns: 30 },
    );
  });

  test('works in a folder that cannot be made', () => {
    const file = join(temporaryFolder(), 'file');
    writeFileSync(file, '');
    const cache = new Cache({ folder: join(file, 'cache') });
    cache.set('key', 1);
    cache.save();
    expect(cache.get('key')).toEqual({ value: 1 });
  });

  test('keeps no reading of a secret or of its start, and no other text in the clear', () => {
    const folder = temporaryFolder();
    vi.stubEnv('DESKHAND_CACHE', folder);
    const cache = openCache(new Secrets(['TOKEN'], { TOKEN: 'violet harbour 42' }));
    vi.unstubAllEnvs();
    const lines = ['Key: violet harbour 42', 'vio1et harbour 42', 'viole', 'Invoice stored'];
    for (const line of lines)
      cache.set(
        line,
        line.split(' ').map((text) => ({ text, confidence: 90 })),
      );
    cache.save();
    expect(lines.map((line) => !!cache.get(line))).toEqual([false, false, false, true]);
    const stored = contentOf(folder)
      .split(/\s/)
      .map((part) => Buffer.from(part, 'base64').toString('latin1'));
    expect(stored.join() + contentOf(folder)).not.toMatch(/Invoice/);
  });
});

const SIZE = { width: 330, height: 410 };
const point = fc.record({ x: fc.nat(SIZE.width - 1), y: fc.nat(SIZE.height - 1) });

/** Stripes stand for text: other `seed`s give other letters, about as dark. */
function drawn(base, { x, y, width, height }, seed = 0) {
  const [frame, image] = [cloneFrame(base), blankFrame({ width, height })];
  pixelsOf(image).forEach((_, at, pixels) => (pixels[at] = OPAQUE | ((at + seed) % 5 ? 0 : 0xffffff)));
  paste(frame, image, { x, y });
  return frame;
}

describe('tiles', () => {
  test('tell any one pixel', () =>
    fc.assert(
      fc.property(point, fc.integer({ min: 1, max: 0xffffff }), (at, change) => {
        const before = drawn(blankFrame(SIZE), whole(SIZE));
        const after = cloneFrame(before);
        pixelsOf(after)[at.y * SIZE.width + at.x] ^= change;
        expect(frameKey(after)).not.toBe(frameKey(before));
        expect(pixelKey(after, { ...at, width: 1, height: 1 })).not.toBe(
          pixelKey(before, { ...at, width: 1, height: 1 }),
        );
      }),
    ));

  test('of the live screen are those of its pixels, after any updates', () =>
    fc.assert(
      fc.property(fc.array(fc.tuple(point, point, fc.nat(4), fc.boolean()), { maxLength: 6 }), (updates) => {
        const screen = new Framebuffer(SIZE);
        for (const [a, b, seed, looks] of updates) {
          const size = { width: Math.abs(a.x - b.x) + 1, height: Math.abs(a.y - b.y) + 1 };
          const at = { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y) };
          screen.apply([{ kind: 'pixels', at, image: drawn(blankFrame(size), whole(size), seed) }]);
          if (looks) screen.snapshot();
        }
        expect(frameKey(screen.snapshot())).toBe(frameKey(cloneFrame(screen.snapshot())));
      }),
      { numRuns: 60 },
    ));
});
