// tsx draw.ts adds real dialogs to the corpus: the layout files of GTK apps, shown in many themes without their apps.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { applyLook } from '../../../bench/corpus/desktop-apps.ts';
import { truthOfTree } from '../../../bench/corpus/tree-truth.ts';
import { saveScreen, screensIn } from '../../../bench/corpus/truth.ts';
import { seeded } from '../../../bench/lib/random.ts';
import { Progress } from '../../../src/core/progress.ts';
import { XDisplay } from '../../../src/vm/local/display.ts';

const APP = 'dialogs';
const FOLDERS = {
  'libreoffice-calc': '/usr/lib/libreoffice/share/config/soffice.cfg',
  gramps: '/usr/lib/python3/dist-packages/gramps',
  gnucash: '/usr/share/gnucash/gtkbuilder',
};
const FILES_PER_LOOK = 30;
const SIZE = { width: 1280, height: 900 };

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
await execa('bash', ['vm/setup-linux.sh', ...Object.keys(FOLDERS)], { stdio: 'inherit' });
const random = seeded(1);
const files = random.shuffle(
  Object.values(FOLDERS)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /\.(ui|glade)$/.test(file) && !/notebookbar|menu/.test(file))
    .sort(),
);
const taken = screensIn(APP).map(({ file }) => file);
for (let turn = 0; turn * FILES_PER_LOOK < files.length; turn++) {
  if (taken.some((file) => file.includes(`/${turn}-`))) continue;
  const scale = turn % 4 === 3 ? 2 : 1;
  const screen = { x: 0, y: 0, width: SIZE.width * scale, height: SIZE.height * scale };
  const session = await XDisplay.start({ width: screen.width, height: screen.height }, new Progress());
  try {
    const look = { theme: turn % 3 === 2 ? 'dark' : 'light', scale, turn };
    Object.assign(session.env, await applyLook(look, 'gtk3', session.env.HOME, random), {
      PYTHONPATH: here('../../../bench/corpus'),
      PYTHONDONTWRITEBYTECODE: '1',
    });
    const picture = join(session.folder, 'screen.png');
    const own = files.slice(turn * FILES_PER_LOOK, (turn + 1) * FILES_PER_LOOK);
    const stdio = ['pipe', 'pipe', process.env.VERBOSE ? 'inherit' : 'ignore'];
    const { process: child } = session.processes.start('/usr/bin/python3', [here('show.py'), picture, ...own], stdio);
    let count = 0;
    for await (const line of createInterface(child.stdout)) {
      const truth = truthOfTree(JSON.parse(line), screen, { scale, toolkit: 'gtk3' });
      saveScreen(APP, `${turn}-${++count}`, readFileSync(picture), truth);
      child.stdin.write('\n');
    }
    console.log(APP, turn, count);
  } finally {
    await session.stop();
  }
}
