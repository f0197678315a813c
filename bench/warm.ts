// The suites of the `apps` benchmark through the CLI, with a cold cache and then a warm one, each time on a new app.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { packagePath } from '../src/core/package.ts';
import { APP_SUITES, varFlags } from './lib/app-suites.ts';
import { benchProject, timed } from './lib/project.ts';

export async function run({ folders }) {
  const rows = {};
  for (const app of folders.length > 0 ? folders : Object.keys(APP_SUITES)) {
    const { suite, start, facts } = APP_SUITES[app];
    const project = benchProject({ 'a.suite.yaml': readFileSync(packagePath(suite), 'utf8') });
    const folder = join(project.folder, 'app');
    for (const cache of ['cold', 'warm']) {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder);
      await start(folder, async (vars) => {
        const flags = varFlags(suite, vars);
        const failed = ({ all }) => process.env.VERBOSE && console.log(all);
        const ms = await timed(() =>
          project.cli('run', 'a.suite.yaml', '--allow-irreversible', ...flags).catch(failed),
        );
        const { tests } = project.results();
        const stored = await (async () => facts(vars))().catch(() => [[false, true]]);
        const share = (all) => `${all.filter(Boolean).length} of ${all.length}`;
        Object.assign((rows[app] ??= {}), {
          [`${cache}: green`]: share(tests.map(({ status }) => status === 'passed')),
          [`${cache}: stored`]: share(stored.map(([is, should]) => isDeepStrictEqual(is, should))),
          [`${cache}: s`]: Math.round(ms / 1000),
        });
      });
    }
    if (process.env.VERBOSE) console.log(app, rows[app]);
  }
  console.table(rows);
}
