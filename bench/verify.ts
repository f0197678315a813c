// The model-free tier of `expect`, beside a histogram rule and pixelmatch on the same frames.
import pixelmatch from 'pixelmatch';
import { Comparer } from '../src/baseline/compare.ts';
import { histogramOverlap } from '../src/baseline/histogram.ts';
import { createReader } from '../src/reader/readers.ts';
import { scenesInFolder } from './lib/folder-scenes.ts';
import { nativeScenes, webScenes } from './lib/scenes.ts';
import { formatRounded, median, Tally, viewOf } from './lib/tally.ts';

const reader = createReader();
function comparerOf(good) {
  const comparer = new Comparer(good.map((frame, run) => ({ frame, run: `${run}`, evidence: [], animations: [] })));
  return { compare: (frame) => comparer.compare(viewOf(frame, reader)) };
}
const differingPixels = (a, b) => pixelmatch(a.data, b.data, undefined, a.width, a.height, { threshold: 0.2 });

export async function run({ folder }) {
  const tally = new Tally();
  const sets = {
    'given folder': scenesInFolder(folder),
    'generated pages': webScenes(Array.from({ length: 22 }, (_, index) => 1301 + index)),
    'GTK apps': nativeScenes(),
  };
  for (const [set, scenes] of Object.entries(sets))
    for await (const { name, good, cases } of scenes) {
      const comparer = comparerOf(good);
      for (const { kind, same, moved, frame } of cases) {
        const row = `${set}: ${moved ? 'moved window' : same ? 'same state' : 'faults'} that match`;
        const { kind: outcome, reason } = await comparer.compare(frame);
        const fewest = Math.min(...good.map((each) => differingPixels(each, frame)));
        tally.count(
          row,
          'Deskhand',
          outcome === 'match',
          (outcome === 'match') !== same && `${name}, ${kind}: ${reason}`,
        );
        tally.count(
          row,
          'histogram 0.85',
          good.some((each) => histogramOverlap(each, frame) >= 0.85),
        );
        tally.count(row, 'pixelmatch 0', fewest === 0);
        tally.count(row, 'pixelmatch 1%', fewest <= 0.01 * frame.width * frame.height);
      }
    }
  const times = await speed();
  await reader.close();
  return [tally.table('Frames'), times];
}

/** Both judge a frame that they have not seen against the same three baseline frames, and stop at a match. */
async function speed() {
  const times = {};
  const time = async (row, column, work) => {
    const start = performance.now();
    await work();
    ((times[row] ??= {})[column] ??= []).push(performance.now() - start);
  };
  for await (const { good, cases } of webScenes([331, 332, 333], { width: 1920, height: 1080, scale: 1 })) {
    const comparer = comparerOf(good);
    for (const { same, moved, frame } of cases) {
      const row = same && !moved ? 'same state' : 'differs';
      await time(row, 'Deskhand', () => comparer.compare({ ...frame }));
      await time(row, 'pixelmatch', () => good.some((each) => differingPixels(each, frame) === 0));
    }
  }
  const rows = {};
  for (const [row, cells] of Object.entries(times))
    rows[row] = Object.fromEntries(Object.entries(cells).map(([column, all]) => [column, formatRounded(median(all))]));
  return { heading: 'Median ms at 1080p', rows };
}
