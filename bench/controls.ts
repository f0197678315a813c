// The screen model on real controls: which one a label names, its role, its state and its value.
import { basename, join } from 'node:path';
import { contains, formatPoint, grow } from '../src/core/geometry.ts';
import { loadImage } from '../src/vision/image-file.ts';
import { locate } from '../src/vision/targets/locate.ts';
import { CONTROL_SETS, controlScreensOf } from './lib/control-screens.ts';
import { readersFor } from './lib/readers.ts';
import { manifestIn } from './lib/real-screens.ts';
import { Tally, viewOf } from './lib/tally.ts';

const SLACK_PX = 3;

export async function run({ folders, reader: only = 'built-in' }) {
  const tally = new Tally();
  for await (const [, reader] of readersFor(only)) {
    for (const set of folders.length > 0 ? folders : CONTROL_SETS) {
      const folder = CONTROL_SETS.includes(set) ? await controlScreensOf(set) : set;
      for (const { file, controls = [] } of manifestIn(folder).filter((each) => each.controls?.length)) {
        const view = viewOf(await loadImage(join(folder, file)), reader);
        for (const truth of controls)
          await measure(view, truth, (row, hit, isMiss, what = '') =>
            tally.count(
              row,
              basename(set),
              hit,
              isMiss && `${file} ${truth.kind} "${truth.label}" ${truth.box} ${what}`,
            ),
          );
      }
    }
    await reader.close();
  }
  tally.print();
}

async function measure(view, { label, kind, box: [x, y, width, height] }, count) {
  const found = await locate(view, kind === 'button' ? { text: label } : { label });
  const isRight = found.kind === 'found' && contains(grow({ x, y, width, height }, SLACK_PX), found.point);
  const isWrong = found.kind === 'found' && !isRight;
  if (kind !== 'button')
    count('Found by its label', isRight, found.kind !== 'found', `${found.kind} ${found.reason ?? ''}`);
  count('A wrong point', isWrong, isWrong, isWrong ? formatPoint(found.point) : '');
}
