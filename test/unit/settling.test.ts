import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clock } from '../../src/core/clock.ts';
import { Progress } from '../../src/core/progress.ts';
import { Motion } from '../../src/desktop/motion.ts';
import { useFakeClock } from '../support/fake-clock.ts';
import { memoryApp, memoryDesktop } from '../support/memory-desktop.ts';

/** Settles after input, on a screen that gains a line at each of these times. Gives the times of the lulls and of the end. */
async function settleOn(times, isEnough) {
  useFakeClock();
  const progress = new Progress();
  const app = memoryApp();
  const { screen } = await memoryDesktop(app, progress);
  const lines = [];
  app.widgets = () => lines;
  for (const ms of times) app.later(ms, () => lines.push({ text: 'A line', at: [100, 100 + 50 * lines.length] }));
  const start = clock.now();
  screen.noteInput();
  const lulls = [];
  const elapsed = () => Math.floor(clock.now() - start);
  await screen.settle(progress, undefined, undefined, () => (lulls.push(elapsed()), isEnough(lines.length)));
  return { lulls, end: elapsed() };
}

test('each pause is told once, and the screen still settles 150 ms after its last change', async () => {
  expect(await settleOn([10, 20, 120], () => false)).toEqual({ lulls: [57, 157], end: 270 });
});

test('a wait ends at the first pause that shows enough, and never between the pictures of one movement', async () => {
  expect(await settleOn([10, 100, 120, 140], (lines) => lines >= 2)).toEqual({ lulls: [47, 177], end: 177 });
});

test('the part below a row has been quiet since the last change that reached into it', () => {
  const changes = fc.array(fc.record({ y: fc.nat(700), height: fc.integer({ min: 1, max: 100 }) }), { maxLength: 20 });
  fc.assert(
    fc.property(changes, fc.nat(800), (all, row) => {
      const motion = new Motion();
      // A second apart, they are no animation.
      for (const [at, change] of all.entries()) motion.record([{ x: 0, width: 200, ...change }], 1000 * (at + 1));
      expect(motion.quietSinceBelow(row)).toBe(1000 * (all.findLastIndex(({ y, height }) => y + height > row) + 1));
    }),
  );
});
