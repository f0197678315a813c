// Goals on other people's apps, learnt once and replayed with no navigator after each kind of change.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../src/core/package.ts';
import { NATIVE_FLOWS } from './flows/native.ts';
import { WEB_FLOWS } from './flows/web.ts';
import { benchProject } from './lib/project.ts';
import { addRetinaDesktop } from './lib/retina-desktop.ts';
import { startScriptedModels } from './lib/scripted-models.ts';
import { Tally } from './lib/tally.ts';

const APPS = { ...WEB_FLOWS, ...NATIVE_FLOWS };
const LEARNING = { isLearning: true, expects: true };
/** Each has other values than the learning had, and than the change before it. */
const CHANGES = {
  values: { expects: true },
  slow: { delayMs: 2500 },
  rows: { hasMoreRows: true },
  dark: { isDark: true },
  size: { display: '1100x680' },
  retina: { isRetina: true },
};

/** Names of apps and of changes narrow it down. With LEARN_AT=2x, the learning is on the Retina screen. */
export async function run({ folders }) {
  const among = (table) =>
    folders.some((name) => table[name]) ? folders.filter((name) => table[name]) : Object.keys(table);
  const tally = new Tally();
  for (const name of among(APPS)) {
    const project = benchProject();
    addRetinaDesktop(project);
    const count = (row) => (column, hit, detail) => {
      tally.count(row, column, hit, detail && `${name}: ${detail}`);
      if (row !== 'learning') tally.count('all replays', column, hit);
    };
    await episode(
      project,
      name,
      { ...LEARNING, isRetina: process.env.LEARN_AT === '2x' },
      0,
      count('learning'),
      'learning',
    );
    for (const change of among(CHANGES))
      await episode(
        project,
        name,
        CHANGES[change],
        1 + (Object.keys(CHANGES).indexOf(change) % 2),
        count(change),
        change,
      );
  }
  return [tally.table('Change')];
}

function episode(project, name, change, round, count, title) {
  const { start, goals } = APPS[name];
  const vars = Object.fromEntries(
    goals.flatMap(({ values }) => Object.entries(values).map(([key, all]) => [key, all[round]])),
  );
  const sentenceOf = (goal) => goal.replace(/\$\{(\w+)\}/g, (_, key) => vars[key]);
  return start(change, async ({ hooks, stepsBefore, where, facts, folder = '.' }) => {
    const models = await startScriptedModels(
      new Map(goals.map(({ goal, moves }) => [sentenceOf(goal), moves(vars)])),
      where,
    );
    const tests = goals.map(({ goal, check, expect, ...rest }, at) => ({
      name: `goal ${at + 1}`,
      steps: [...stepsBefore(rest), { do: goal, ...check }, ...(expect && change.expects ? [{ expect }] : [])],
    }));
    project.write('app.suite.yaml', {
      service: name,
      vars: { ...vars, folder },
      timeout: '15s',
      budget: { actions: 30 },
      ...hooks,
      tests,
    });
    project.write('vm/linux.yaml', { provider: 'local', display: change.display ?? '1280x800' });
    project.write('models.config.yaml', change.isLearning ? models.config : { verifier: models.config.verifier });
    const before = await facts();
    const flags = ['--vm', change.isRetina ? 'macos' : 'linux', ...(change.isLearning ? [] : ['--frozen'])];
    await project.cli('run', 'app.suite.yaml', ...flags).catch(() => undefined);
    models.close();
    const [after, results] = [await facts(), project.results()];
    if (results.errors[0]) throw new Error(results.errors[0].message);
    const changes = [
      ...after.filter((fact) => !before.includes(fact)).map((fact) => `+${fact}`),
      ...before.filter((fact) => !after.includes(fact)).map((fact) => `-${fact}`),
    ];
    const stray = changes.filter((each) => !goals.some(({ effects }) => effects(vars).includes(each)));
    for (const [at, { status, modelCalls, attempts }] of results.tests.entries()) {
      const [isGreen, isDone] = [status === 'passed', goals[at].effects(vars).every((each) => changes.includes(each))];
      const problem =
        attempts.at(-1)?.error?.message ?? `${status}, done: ${isDone}, calls: ${JSON.stringify(modelCalls)}`;
      const isRight = isGreen && isDone && (change.isLearning || modelCalls.navigator === 0);
      count('Passed and done', isRight, !isRight && `${sentenceOf(goals[at].goal)}\n  ${problem}`);
      count('Green but not done', isGreen && !isDone);
      if (!change.isLearning)
        count(
          'Passed with no model call',
          isRight && modelCalls.verifier === 0,
          isRight && modelCalls.verifier > 0 && `goal ${at + 1} needed the verifier`,
        );
    }
    count('Runs that changed something else', stray.length > 0, stray.join(', '));
    const kept = packagePath(`deskhand-results/flows/${name}-${title}`);
    rmSync(kept, { recursive: true, force: true });
    for (const part of ['deskhand-results', 'playbooks', 'baselines'].filter((each) =>
      existsSync(join(project.folder, each)),
    ))
      cpSync(join(project.folder, part), join(kept, part), { recursive: true });
  });
}
