// The screen model on real controls: which one a label names, its role, its state and its value.
import { basename, join } from 'node:path';
import { contains, formatPoint, grow } from '../src/core/geometry.ts';
import { compareValue } from '../src/engine/checks/control-state.ts';
import { sceneOf } from '../src/scene/scene.ts';
import { loadImage } from '../src/image/image-file.ts';
import { locate } from '../src/scene/targets/locate.ts';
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
  return [tally.table('Controls')];
}

async function measure(view, { label, kind, box: [x, y, width, height], checked, disabled, value }, count) {
  const found = await locate(view, kind === 'button' ? { text: label } : { label });
  const isRight = found.kind === 'found' && contains(grow({ x, y, width, height }, SLACK_PX), found.point);
  const isWrong = found.kind === 'found' && !isRight;
  if (kind !== 'button')
    count(
      'Found by its label',
      isRight,
      found.kind !== 'found',
      `${found.kind} ${found.reason ?? found.points?.map(formatPoint)}`,
    );
  count('A wrong point', isWrong, isWrong, isWrong ? formatPoint(found.point) : '');
  if (!isRight) return;
  const scene = sceneOf(view.frame);
  const control = found.control ?? scene.controlAt(found.point);
  count('Its role is right', control?.role === kind, control?.role !== kind, control?.role);
  const answer = (name, given, right) => {
    count(`${name}: right`, given === right, given === 'unknown', 'unknown');
    count(`${name}: wrong`, given !== right && given !== 'unknown', given !== right && given !== 'unknown', given);
  };
  if (checked !== undefined) answer('On or off', control.state ?? 'unknown', checked ? 'checked' : 'unchecked');
  if (disabled !== undefined)
    answer('Enabled or not', control ? control.enabling : 'unknown', disabled ? 'disabled' : 'enabled');
  if (value === undefined) return;
  const holds = async (text) => (await compareValue(view, found, text)).kind === 'holds';
  const [isHeld, isFooled] = [
    await holds(value),
    (await holds(value ? '' : label)) || (value && (await holds(value.slice(0, -1)))),
  ];
  answer('Its value', isFooled ? 'another' : isHeld ? value : 'unknown', value);
}
