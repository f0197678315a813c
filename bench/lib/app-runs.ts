// Runs a suite of the `apps` benchmark through the CLI.
import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { packagePath } from '../../src/core/package.ts';
import { APP_SUITES, varFlags } from './app-suites.ts';
import { benchProject, timed } from './project.ts';

export function appProject(app) {
  return benchProject({ 'a.suite.yaml': readFileSync(packagePath(APP_SUITES[app].suite), 'utf8') });
}

/** The app starts afresh each time. With VERBOSE set, the results of a red run are kept under deskhand-results/TITLE. */
export async function runAppSuite(app, project, title, moreFlags = []) {
  const { suite, start, facts } = APP_SUITES[app];
  const folder = join(project.folder, 'app');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const showFailure = ({ all }) => {
    if (!process.env.VERBOSE) return;
    console.log(all);
    cpSync(join(project.folder, 'deskhand-results'), packagePath(`deskhand-results/${title}`), { recursive: true });
  };
  let outcome;
  await start(folder, async (vars) => {
    const flags = [...moreFlags, '--allow-irreversible', ...varFlags(suite, vars)];
    const ms = await timed(() => project.cli('run', 'a.suite.yaml', ...flags).catch(showFailure));
    const pairs = await (async () => facts(vars))().catch(() => [[false, true]]);
    const statuses = project.results().tests.map(({ status }) => status);
    outcome = { statuses, stored: pairs.map(([is, should]) => isDeepStrictEqual(is, should)), ms };
  });
  if (process.env.VERBOSE) console.log(title, outcome);
  return outcome;
}
