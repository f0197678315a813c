// Suites written from screenshots of other people's apps. Each step is counted, and the app's own files are the judge.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { APP_SUITES } from './lib/app-suites.ts';
import { onStage } from './lib/stage.ts';
import { Tally } from './lib/tally.ts';

/** A folder that is no app's name is another checkout, built, whose steps are counted in place of ours. */
export async function run({ folders, models }) {
  const checkout = resolve(folders.find((each) => !APP_SUITES[each]) ?? packagePath('.'));
  const tally = new Tally();
  const named = folders.filter((each) => APP_SUITES[each]);
  for (const app of named.length > 0 ? named : Object.keys(APP_SUITES)) {
    const written = parse(readFileSync(packagePath(APP_SUITES[app].suite), 'utf8'), { schema: 'failsafe' });
    const { beforeAll = [], before = [], tests, vars } = written;
    const all = [...beforeAll, ...tests.flatMap(({ steps }) => [...before, ...steps])];
    // The steps after a failure still run, and those that depend on it fail too.
    const problems = await onStage(APP_SUITES[app], { checkout, service: app, vars, models }, async (stage) => {
      for (const [index, step] of all.entries()) {
        const started = performance.now();
        const failure = await stage.run(step);
        const detail = `${index + 1}. ${Math.round(performance.now() - started)} ms ${JSON.stringify(step)}`;
        tally.count(app, 'Steps that worked', !failure, failure ? `${detail}\n  FAILED: ${failure}` : detail);
        if (failure) await stage.screenshot(packagePath(`deskhand-results/apps/${app}-${index + 1}.png`));
      }
    });
    for (const problem of problems) tally.count(app, 'Stored as meant', !problem, problem);
  }
  tally.addTotals('All');
  return [tally.table('App')];
}
