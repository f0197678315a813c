// A fresh app on a fresh desktop, on which steps run one at a time. A step that fails does not end the test.
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { benchProject } from './project.ts';

/**
 * `checkout` is the built Deskhand to use. The app's `start` prepares a folder and gives the suite's variables,
 * and its `facts` gives pairs of what it has stored and what it should have.
 * Returns the problem with each of those pairs, or '' for one that is right.
 */
export async function onStage({ start, facts }, { checkout, ...options }, work) {
  const { openSession } = await import(pathToFileURL(join(checkout, 'dist/index.js')).href);
  const { folder, cli } = benchProject({}, join(checkout, 'dist/cli/main.js'));
  process.chdir(folder);
  process.env.DESKHAND_HOME = join(folder, '.home');
  mkdirSync('app');
  return start(resolve('app'), async (vars) => {
    await cli('vm', 'start');
    try {
      const session = await openSession({ ...options, vars: { ...options.vars, ...vars } });
      const screenshot = (path) => cli('screenshot', path);
      let crash;
      const body = (desk) => work({ run: (step) => failureOf(desk, step), screenshot, vars });
      // The steps are counted one by one, so the test's own verdict says nothing new.
      await session.test('all steps', (desk) => body(desk).catch((error) => (crash = error))).catch(() => undefined);
      const problems = await problemsWith(facts, vars);
      await session.close();
      if (crash) throw crash;
      return problems;
    } finally {
      await cli('vm', 'stop');
    }
  });
}

/** The message that a step fails with, or '' if it works. Its first key is its action or check. */
function failureOf(desk, step) {
  const [[key, value], ...options] = Object.entries(step);
  const done = desk[key]?.(value, Object.fromEntries(options)) ?? Promise.reject(new Error('There is no such step.'));
  return done.then(
    () => '',
    ({ message }) => message,
  );
}

async function problemsWith(facts, vars) {
  const pairs = await (async () => facts(vars))().catch((error) => [[error.message, 'its files']]);
  return pairs.map(([is, should]) =>
    isDeepStrictEqual(is, should) ? '' : `${JSON.stringify(is)} is not ${JSON.stringify(should)}`,
  );
}
