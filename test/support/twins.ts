import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startApp } from './app.ts';
import { makeProject, ROOT } from './project.ts';

/**
 * Runs each case on a broken page, which must fail as it says, and on its healthy twin, which must pass. A case is the
 * page as a function of whether it is broken, the steps, the message, and more keys for its test.
 * With `stores`, the healthy page must have recorded just that, and the broken one nothing.
 * TWINS=PATTERN runs only the cases with such names, and keeps their results under deskhand-results/twins.
 */
export async function runTwins(byName, files = {}) {
  const all = Object.entries(byName).flatMap(([name, [html, steps, says, { stores, ...more } = {}]]) =>
    [true, false].map((bad) => ({
      ...{ name: `${name}, ${bad ? 'broken' : 'healthy'}`, html: html(bad), steps, more },
      ...{ says: bad && says, stores: bad ? undefined : stores },
    })),
  );
  const cases = all.filter(({ name }) => new RegExp(process.env.TWINS ?? '').test(name));
  if (cases.length === 0) return;
  const app = await startApp((path) => cases[path.slice(1)]?.html);
  const tests = cases.map(({ name, steps, more }, at) => ({
    ...{ name, ...more },
    steps: [{ open: `${app.url}/${at}`, timeout: '60s' }, ...steps],
  }));
  const project = makeProject({ ...files, 'a.suite.yaml': { timeout: '4s', tests } });
  const run = await project.run('--allow-irreversible');
  if (process.env.TWINS)
    cpSync(join(project.folder, 'deskhand-results'), join(ROOT, 'deskhand-results/twins'), { recursive: true });
  expect(
    Object.fromEntries(cases.map(({ name }, at) => [name, run.errors[at]?.message ?? run.statuses[at]])),
    run.output,
  ).toEqual(Object.fromEntries(cases.map(({ name, says }) => [name, says ? expect.stringMatching(says) : 'passed'])));
  expect(app.events).toEqual(cases.flatMap(({ stores }) => stores ?? []));
}
