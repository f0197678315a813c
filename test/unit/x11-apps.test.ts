import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { X11Apps } from '../../src/vm/guest/x11-apps.ts';

/** A display whose windows are [id, pid, class], and on which each start opens the next of `opening`. */
function display(windows, opening) {
  const closed = [];
  const ask = async (program, args) => {
    if (program === 'xdotool') return String(windows.at(-1)[0]);
    if (args[0] === '-l')
      return windows.map((window) => `${window[0]} 0 ${window[1]} ${window[2]} host Title`).join('\n');
    if (args[1] !== '-c') return '';
    closed.push(
      ...windows
        .splice(
          windows.findIndex(([id]) => id === Number(args[2])),
          1,
        )
        .map(([id]) => id),
    );
    return '';
  };
  const start = async () => (windows.push(opening.shift()), async () => undefined);
  return { apps: new X11Apps({ ask, start, programOf: async () => '' }), closed };
}

const launch = (apps, app) => apps.launch({ app, args: [], env: [] }, new Progress());

test('an app whose splash screen names no process is quit, and no other app with it', async () => {
  const windows = [[1, 0, 'clock.Clock']];
  const { apps, closed } = display(windows, [
    [2, 0, 'N/A'],
    [5, 0, 'notes.Notes'],
  ]);
  await launch(apps, '/opt/merge.sh');
  windows.splice(1, 1, [3, 700, 'main.App'], [4, 700, 'main.App']);
  await launch(apps, '/opt/write.sh');
  await apps.quit('/opt/merge.sh', new Progress());
  expect(closed).toEqual([4, 3]);
  await expect(apps.quit('/opt/merge.sh', new Progress())).rejects.toThrow('has no window');
  await apps.quit('write.sh', new Progress());
  expect(closed).toEqual([4, 3, 5]);
});
