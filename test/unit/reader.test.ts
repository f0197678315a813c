import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withoutCaret } from '../../src/image/ink.ts';
import { Ocr } from '../../src/reader/ocr.ts';

const INK = { width: 400, height: 20, strength: Uint8Array.from({ length: 8000 }, (_, at) => (at % 7 < 2 ? 255 : 0)) };

test.each([0, 1, 5, 20])(
  'a reader that is closed %i ms into a batch of reads ends each of them cleanly',
  async (ms) => {
    const ocr = new Ocr('eng', 2);
    const read = () => ocr.read(INK, { height: 32, stretch: 1 });
    if (ms > 0) await read();
    const reads = Promise.allSettled(Array.from({ length: 12 }, read));
    await setTimeout(ms);
    await ocr.close();
    for (const { reason } of await reads) expect(reason?.code ?? 'INTERRUPTED').toBe('INTERRUPTED');
    expect((await reads).filter(({ reason }) => reason instanceof TypeError)).toEqual([]);
    await expect(read()).rejects.toMatchObject({ code: 'INTERRUPTED' });
  },
);

test('a line that is nothing but a caret is still a picture that can be read', () => {
  const caret = { ...INK, strength: INK.strength.map((_, at) => (at % INK.width >= INK.width - 2 ? 255 : 0)) };
  expect(withoutCaret(caret)).toMatchObject({ width: INK.width, height: INK.height });
});
