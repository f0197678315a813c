// The suites of the `apps` benchmark on the local desktop, and through the stand-in `lume` with Apple's quirks at 2x.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { packagePath } from '../src/core/package.ts';
import { APP_SUITES, varFlags } from './lib/app-suites.ts';
import { benchProject, timed } from './lib/project.ts';
import { addRetinaDesktop } from './lib/retina-desktop.ts';
const DESKTOPS = { '1x': 'linux', '2x': 'macos' };
// Each run keeps what the one before it learnt. A project that starts at 2x learns there.
const ORDERS = (process.env.ORDERS ?? '1x,2x 2x,1x').split(' ').map((order) => order.split(','));
const share = (all) => `${all.filter(Boolean).length} of ${all.length}`;

export async function run({ folders }) {
  const rows = {};
  for (const app of folders.length > 0 ? folders : Object.keys(APP_SUITES)) {
    const row = (rows[app] = {});
    const verdicts = new Set();
    for (const order of ORDERS) {
      const project = benchProject({ 'a.suite.yaml': readFileSync(packagePath(APP_SUITES[app].suite), 'utf8') });
      addRetinaDesktop(project);
      for (const [at, scale] of order.entries()) {
        const name = order.slice(0, at + 1).join(' then ');
        if (at > 0) shareAnchors(project, DESKTOPS[order[at - 1]], DESKTOPS[scale]);
        const { statuses, stored, ms } = await runSuite(app, project, scale, `${app} ${name}`);
        verdicts.add(statuses.join());
        row[name] =
          `${share(statuses.map((status) => status === 'passed'))}, stored ${share(stored)}, ${Math.round(ms / 1000)} s`;
      }
    }
    row.same = verdicts.size === 1;
    if (process.env.VERBOSE) console.log(app, row);
  }
  console.table(rows);
}

/** Anchors are kept for each system, so those of the other would not be tried. */
function shareAnchors({ folder }, from, to) {
  const playbooks = join(folder, 'playbooks');
  for (const service of existsSync(playbooks) ? readdirSync(playbooks) : []) {
    const anchors = join(playbooks, service, 'anchors');
    if (existsSync(join(anchors, from))) renameSync(join(anchors, from), join(anchors, to));
  }
}

async function runSuite(app, project, scale, title) {
  const { suite, start, facts } = APP_SUITES[app];
  const folder = join(project.folder, 'app');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  let outcome;
  await start(folder, async (vars) => {
    const failed = ({ all }) => {
      if (!process.env.VERBOSE) return;
      console.log(all);
      cpSync(join(project.folder, 'deskhand-results'), join('deskhand-results', title), { recursive: true });
    };
    const flags = ['--vm', DESKTOPS[scale], '--allow-irreversible', ...varFlags(suite, vars)];
    const ms = await timed(() => project.cli('run', 'a.suite.yaml', ...flags).catch(failed));
    const stored = await (async () => facts(vars))().catch(() => [[false, true]]);
    const statuses = project.results().tests.map(({ status }) => status);
    outcome = { statuses, stored: stored.map(([is, should]) => isDeepStrictEqual(is, should)), ms };
  });
  return outcome;
}
