import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { blackedOut, blankFrame, colourDistance, paste, pixelsOf } from '../../src/image/frame.ts';
import { loadImage } from '../../src/image/image-file.ts';
import { Camera } from '../../src/runner/film/camera.ts';
import { encodeFilm } from '../../src/runner/film/encode.ts';
import { seeded } from '../../bench/lib/random.ts';
import { useFakeClock } from '../support/fake-clock.ts';
import { memoryApp, memoryDesktop } from '../support/memory-desktop.ts';

const SIZE = { width: 320, height: 200 };
const white = () => ({ ...SIZE, data: Buffer.alloc(4 * SIZE.width * SIZE.height, 255) });
const shotOf = (frame, timeMs, isMoving = false) => ({ timeMs, isMoving, unpack: async () => frame });
const isDarkAt = (frame, { x, y }) => colourDistance(pixelsOf(frame)[y * frame.width + x], 0xff000000) < 100;

async function shownAt({ patches, ...size }, timeMs) {
  const frame = blankFrame(size);
  for (const patch of patches.filter((each) => each.timeMs <= timeMs))
    paste(frame, await loadImage(patch.image), patch.region);
  return frame;
}

test('the camera takes each state that the screen pauses in, at the time when it came', async () => {
  useFakeClock();
  const progress = new Progress();
  const app = memoryApp();
  const { screen } = await memoryDesktop(app, progress);
  const lines = [];
  app.widgets = () => lines;
  await screen.settle(progress);
  const camera = new Camera(screen);
  for (const ms of [1000, 1020, 3000])
    app.later(ms, () => lines.push({ text: 'A line', at: [100, 100 + 50 * lines.length] }));
  for (let turn = 0; turn < 100; turn++) await progress.pause(50);
  expect(
    camera
      .stop()
      .map(({ timeMs }) => timeMs)
      .slice(0, 3),
  ).toEqual([0, 1020, 3000]);
});

test('the patches up to a time draw the screen of that time', async () => {
  const cell = fc.record({ x: fc.nat(7).map((at) => 40 * at), y: fc.nat(4).map((at) => 40 * at) });
  await fc.assert(
    fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 5 }), async (cells) => {
      const shots = cells.map((each, at) =>
        shotOf(blackedOut(white(), [{ ...each, width: 40, height: 40 }]), 1000 * at),
      );
      const film = await encodeFilm(shots, 60_000);
      for (const [at, own] of cells.entries()) {
        const frame = await shownAt(film, 1000 * at);
        for (const { x, y } of cells)
          expect(isDarkAt(frame, { x: x + 20, y: y + 20 })).toBe(x === own.x && y === own.y);
      }
    }),
    { numRuns: 20 },
  );
});

test('a minute of noise stays under 2 MB, and keeps its last picture', async () => {
  const { next } = seeded(1);
  const noise = () => ({ ...SIZE, data: white().data.map((_, at) => (at % 4 === 3 ? 255 : 255 * next())) });
  const shots = Array.from({ length: 120 }, (_, at) => shotOf(noise(), 500 * at));
  const { patches } = await encodeFilm(shots, 60_000);
  expect(patches.reduce((sum, { image }) => sum + image.length, 0)).toBeLessThan(2_000_000);
  expect(patches.length).toBeLessThan(shots.length);
  expect(patches.at(-1).timeMs).toBe(59_500);
});

test('a secret is hidden in the shots beside the one where it was read, and moving shots are left out', async () => {
  const frames = [0, 1, 2, 3, 4].map((at) => blackedOut(white(), [{ x: 40 * at, y: 0, width: 40, height: 40 }]));
  const shots = frames.map((frame, at) => shotOf(frame, 1000 * at, at === 1));
  const secret = { x: 100, y: 100, width: 80, height: 30 };
  const film = await encodeFilm(shots, 60_000, async (frame) => (frame === frames[4] ? [secret] : []));
  expect(film.patches.map(({ timeMs }) => timeMs)).toEqual([0, 2000, 3000, 4000]);
  const hidden = [];
  for (const timeMs of [2000, 3000, 4000]) hidden.push(isDarkAt(await shownAt(film, timeMs), { x: 140, y: 115 }));
  expect(hidden).toEqual([false, true, true]);
});
