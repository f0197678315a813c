import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { whole } from '../../src/core/geometry.ts';
import { Progress } from '../../src/core/progress.ts';
import { blankFrame } from '../../src/image/frame.ts';
import { loadImage } from '../../src/image/image-file.ts';
import { withoutCaret } from '../../src/image/ink.ts';
import { ALPHABET } from '../../src/reader/alphabet.ts';
import { createReader } from '../../src/reader/readers.ts';
import { pictureOf } from '../../src/reader/screen/picture.ts';
import { loadWeights } from '../../src/reader/screen/weights.ts';
import { hasLooseAccent, inScript, withScripts } from '../../src/reader/twins.ts';
import { Phrase } from '../../src/reader/words.ts';
import { temporaryFolder } from '../support/project.ts';

test.each([0, 1, 5, 20])(
  'a reader that is closed %i ms into a batch of reads ends each of them cleanly',
  async (ms) => {
    const reader = createReader();
    const frame = await loadImage('presets/reader-trial.png');
    const read = (_, x) => reader.readBoxes(frame, [{ ...whole(frame), x, width: frame.width - x }], new Progress());
    if (ms > 0) expect(await read(undefined, 0)).toMatchObject([{ text: 'Total 42.5' }]);
    const reads = Promise.allSettled(Array.from({ length: 12 }, read));
    await setTimeout(ms);
    await reader.close();
    for (const { reason } of await reads) expect(reason?.code ?? 'INTERRUPTED').toBe('INTERRUPTED');
    await expect(read(undefined, 13)).rejects.toMatchObject({ code: 'INTERRUPTED' });
  },
);

test('both runtimes give the same reading', async () => {
  const frame = await loadImage('presets/reader-trial.png');
  const lines = [];
  for (const webAssembly of ['', '1']) {
    vi.stubEnv('DESKHAND_WEBASSEMBLY', webAssembly);
    const reader = createReader();
    lines.push(...(await reader.readBoxes(frame, [whole(frame)], new Progress()).finally(() => reader.close())));
  }
  vi.unstubAllEnvs();
  expect(lines.map(({ text }) => text)).toEqual(['Total 42.5', 'Total 42.5']);
  expect(lines[0].confidence).toBeCloseTo(lines[1].confidence, 0);
});

const changed = (change) => (path) => writeFileSync(path, change(readFileSync(path)));

test.each([
  ['lines.onnx', 'missing', rmSync],
  ['lines.onnx', 'cut short', changed((bytes) => bytes.subarray(0, 5000))],
  ['lines.onnx', 'wrong in one bit', changed((bytes) => bytes.with(100_000, bytes[100_000] ^ 1))],
  ['lines.json', 'missing', rmSync],
  ['lines.json', 'cut short', changed((bytes) => bytes.subarray(0, 50))],
  ['lines.json', 'in another order', changed((bytes) => `${bytes}`.replace('"3", "4"', '"4", "3"'))],
])('weights whose %s is %s are refused', (name, _, damage) => {
  const folder = temporaryFolder();
  cpSync('weights', folder, { recursive: true });
  expect(loadWeights(folder).bytes.length).toBeLessThan(8_000_000);
  damage(join(folder, name));
  expect(() => loadWeights(folder)).toThrow(new RegExp(`${name}.*Install Deskhand again`, 's'));
});

// The levels are those that picture_of in training/reader/sample.py gives.
test.each([
  [{ x: 10, y: 20, width: 40, height: 9 }, 72, [-0.004, -0.005, 0.326, 0.991, 0.997, -0.002, 0.162]],
  [{ x: 2, y: 3, width: 78, height: 37 }, 56, [0.996, 0.658, 0.688, 0.539, 0.235, -0.003, 0.245]],
])('the network sees the line %j as it did in training', (line, expectedWidth, expected) => {
  const frame = blankFrame({ width: 90, height: 60 });
  for (let y = 0; y < frame.height; y++)
    for (let x = 0; x < frame.width; x++) {
      const blue = (Math.floor(x / 3) + Math.floor(y / 5)) % 2 ? 250 : 20;
      frame.data.set([(x * 7 + y * 3) % 200, ((x * y) % 90) + 40, blue], 4 * (y * frame.width + x));
    }
  const { levels, width } = pictureOf(frame, line);
  const stride = Math.floor(levels.length / expected.length);
  expect(width).toBe(expectedWidth);
  expect(expected.map((_, at) => levels[5 + at * stride])).toEqual(expected.map((level) => expect.closeTo(level, 2)));
});

test.each([
  ['Latin', 'abcehijkopsxyABCEHKMOPTXéñł', 'g'],
  ['Cyrillic', 'абвгекорсухАВЕКМНОРСТХГПФёй', 'ж'],
  ['Greek', 'αβκοπσΑΒΕΖΗΙΚΜΝΟΡΤΥΧΓΠΦόά', 'λ'],
])('a %s word with one letter of its own gets all its letters back from their shapes', (_, letters, own) => {
  const part = fc.array(fc.constantFrom(...letters), { maxLength: 6 }).map((each) => each.join(''));
  fc.assert(
    fc.property(part, part, (head, tail) => {
      const word = head + own + tail;
      expect(withScripts([inScript(word, 'Latin')])).toEqual([word]);
      expect(ALPHABET.unreadable(word)).toBeUndefined();
    }),
  );
});

test('a word whose letters fit several scripts goes by its neighbours', () => {
  const shapesOf = (text) => inScript(text, 'Latin').split(' ');
  for (const text of ['Сор в избе', 'Cop on duty', 'Открыть JSON файл', 'ΤΟ ΣΠΙΤΙ'])
    expect(withScripts(shapesOf(text)).join(' ')).toBe(text);
});

test('an accent is loose only if no script joins it with its letter', () => {
  const shapesOf = (text) => inScript(text, 'Latin');
  expect(['khoản', 'ўсё', 'Ήλιος', 'İstenen'].map(shapesOf).filter(hasLooseAccent)).toEqual([]);
  expect(['khoả\u0300n', 'v\u031b', 'i\u0307stenen'].filter(hasLooseAccent)).toHaveLength(3);
});

test.each([
  ['exact', 'şablonlar', 'șablonlar', true],
  ['exact', 'şablonlar', 'sablonlar', false],
  ['exact', 'PO-1042', 'P0-1042', false],
  ['code', 'PO-1042', 'P0-lO42', true],
  ['code', 'PO-1042', 'PQ-1042', false],
  ['code', 'PO-1042', 'pO-1042', false],
])('as %s, whether %s matches %s is %s', (strictness, wanted, read, matches) => {
  expect(new Phrase(wanted, strictness).spansIn([read]).length > 0).toBe(matches);
});

test('a line that is nothing but a caret is still a picture that can be read', () => {
  const size = { width: 400, height: 20 };
  const strength = Uint8Array.from({ length: 8000 }, (_, at) => (at % size.width >= size.width - 2 ? 255 : 0));
  expect(withoutCaret({ ...size, strength })).toMatchObject(size);
});
