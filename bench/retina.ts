// The suites of the `apps` benchmark on the local desktop, and through the stand-in `lume` with Apple's quirks at 2x.
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { appProject, runAppSuite } from './lib/app-runs.ts';
import { APP_SUITES } from './lib/app-suites.ts';
import { addRetinaDesktop } from './lib/retina-desktop.ts';
import { Tally } from './lib/tally.ts';

const DESKTOPS = { '1x': 'linux', '2x': 'macos' };
// Each run keeps what the one before it learnt. A project that starts at 2x learns there.
const ORDERS = (process.env.ORDERS ?? '1x,2x 2x,1x').split(' ').map((order) => order.split(','));

export async function run({ folders }) {
  const tally = new Tally();
  for (const app of folders.length > 0 ? folders : Object.keys(APP_SUITES)) {
    let firstStatuses;
    for (const order of ORDERS) {
      const project = appProject(app);
      addRetinaDesktop(project);
      for (const [at, scale] of order.entries()) {
        const name = order.slice(0, at + 1).join(' then ');
        if (at > 0) shareAnchors(project, DESKTOPS[order[at - 1]], DESKTOPS[scale]);
        const { statuses, stored } = await runAppSuite(app, project, `${app} ${name}`, ['--vm', DESKTOPS[scale]]);
        for (const [test, status] of statuses.entries()) {
          tally.count(name, 'Green', status === 'passed');
          if (firstStatuses) tally.count(name, 'Same verdict as in the first row', status === firstStatuses[test]);
        }
        for (const isRight of stored) tally.count(name, 'Stored as meant', isRight);
        firstStatuses ??= statuses;
      }
    }
  }
  return [tally.table('Scale')];
}

/** Anchors are kept for each system, so those of the other would not be tried. */
function shareAnchors({ folder }, from, to) {
  const playbooks = join(folder, 'playbooks');
  for (const service of existsSync(playbooks) ? readdirSync(playbooks) : []) {
    const anchors = join(playbooks, service, 'anchors');
    if (existsSync(join(anchors, from))) renameSync(join(anchors, from), join(anchors, to));
  }
}
