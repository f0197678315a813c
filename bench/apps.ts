// Suites written from screenshots of other people's apps. Each step is counted, and the app's own files are the judge.
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { APP_SUITES } from './lib/app-suites.ts';
import { benchProject } from './lib/project.ts';
import { Tally } from './lib/tally.ts';

/** A folder that is no app's name is another checkout, built, whose steps are counted in place of ours. */
export async function run({ folders, models }) {
  const checkout = resolve(folders.find((each) => !APP_SUITES[each]) ?? packagePath('.'));
  const { openSession } = await import(pathToFileURL(join(checkout, 'dist/index.js')).href);
  const [tally, named] = [new Tally(), folders.filter((each) => APP_SUITES[each])];
  for (const app of named.length > 0 ? named : Object.keys(APP_SUITES)) {
    const [{ suite, start, facts }, { folder, cli }] = [
      APP_SUITES[app],
      benchProject({}, join(checkout, 'dist/cli/main.js')),
    ];
    const written = parse(readFileSync(packagePath(suite), 'utf8'), { schema: 'failsafe' });
    process.chdir(folder);
    process.env.DESKHAND_HOME = join(folder, '.home');
    mkdirSync('app');
    await start(resolve('app'), async (vars) => {
      await cli('vm', 'start');
      const session = await openSession({ service: app, vars: { ...written.vars, ...vars }, models });
      await countSteps(session, written, async (worked, number, detail) => {
        tally.count(app, 'Steps that worked', worked, `${number}. ${detail}`);
        if (!worked) await cli('screenshot', packagePath(`deskhand-results/apps/${app}-${number}.png`));
      });
      const stored = await (async () => facts(vars))().catch((error) => [[error.message, 'its files']]);
      await session.close();
      await cli('vm', 'stop');
      for (const [is, should] of stored) {
        const isRight = isDeepStrictEqual(is, should);
        tally.count(
          app,
          'Stored as meant',
          isRight,
          !isRight && `${JSON.stringify(is)} is not ${JSON.stringify(should)}`,
        );
      }
    });
  }
  tally.addTotals('All');
  return [tally.table('App')];
}

/** The steps after a failure still run, and those that depend on it fail too. */
async function countSteps(session, { beforeAll = [], before = [], tests }, count) {
  const all = [...beforeAll, ...tests.flatMap(({ steps }) => [...before, ...steps])];
  const test = session.test('all steps', async (desk) => {
    for (const [index, step] of all.entries()) {
      const [[[key, value], ...options], started] = [Object.entries(step), performance.now()];
      const done =
        desk[key]?.(value, Object.fromEntries(options)) ?? Promise.reject(new Error('There is no such step.'));
      const failure = await done.then(
        () => '',
        ({ message }) => `\n  FAILED: ${message}`,
      );
      await count(
        !failure,
        index + 1,
        `${Math.round(performance.now() - started)} ms ${JSON.stringify(step)}${failure}`,
      );
    }
  });
  await test.catch(() => undefined);
}
