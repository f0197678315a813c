// One run of an app's goals through the CLI, on a fresh copy of the app, judged by what the app has stored.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package.ts';
import { startScriptedModels } from '../lib/scripted-models.ts';

/** Each goal has three sets of values, and `set` says which to take. */
export const valuesOf = (goals, set) =>
  Object.fromEntries(goals.flatMap(({ values }) => Object.entries(values).map(([key, all]) => [key, all[set]])));

/**
 * `movesBefore` says, by goal, how many of the navigator's moves a replay makes by itself.
 * Returns the outcome of each goal, and the changes in the app's data that no goal asks for.
 */
export function runEpisode(project, { name, start, goals }, title, change, movesBefore = new Map()) {
  const vars = valuesOf(goals, change.set);
  const sentenceOf = (goal) => goal.replace(/\$\{(\w+)\}/g, (_, key) => vars[key]);
  return start(change, async ({ hooks, stepsBefore, where, facts, folder = '.' }) => {
    const scripts = goals.map(({ goal, moves }) => [sentenceOf(goal), moves(vars).slice(movesBefore.get(goal))]);
    const models = await startScriptedModels(new Map(scripts), where);
    const tests = goals.map(({ goal, check, expect, ...rest }, at) => ({
      name: `goal ${at + 1}`,
      steps: [...stepsBefore(rest), { do: goal, ...check }, ...(expect && change.expects ? [{ expect }] : [])],
    }));
    const settings = { service: name, vars: { ...vars, folder }, timeout: '15s', budget: { actions: 30 } };
    project.write('app.suite.yaml', { ...settings, ...hooks, tests });
    project.write('vm/linux.yaml', { provider: 'local', display: change.display ?? '1280x800' });
    project.write('models.config.yaml', change.hasNavigator ? models.config : { verifier: models.config.verifier });
    const before = await facts();
    const flags = ['--vm', change.isRetina ? 'macos' : 'linux', ...(change.hasNavigator ? [] : ['--frozen'])];
    const { all: output } = await project.cli('run', 'app.suite.yaml', ...flags).catch((error) => error);
    models.close();
    project.write('deskhand-results/output.txt', output);
    keep(project, `${name}-${title}`);
    const results = project.results();
    if (results.errors[0]) throw new Error(results.errors[0].message);
    const after = await facts();
    const changes = [
      ...after.filter((fact) => !before.includes(fact)).map((fact) => `+${fact}`),
      ...before.filter((fact) => !after.includes(fact)).map((fact) => `-${fact}`),
    ];
    const outcomes = results.tests.map(({ status, modelCalls, attempts }, at) => {
      const isDone = goals[at].effects(vars).every((each) => changes.includes(each));
      const problem = attempts.at(-1)?.error?.message ?? `${status}, done: ${isDone}, ${JSON.stringify(modelCalls)}`;
      return { goal: goals[at].goal, status, modelCalls, isDone, problem };
    });
    const stray = changes.filter((each) => !goals.some(({ effects }) => effects(vars).includes(each)));
    return { outcomes, stray };
  });
}

function keep(project, name) {
  const kept = packagePath(`deskhand-results/flows/${name}`);
  rmSync(kept, { recursive: true, force: true });
  for (const part of ['deskhand-results', 'playbooks', 'baselines'])
    if (existsSync(join(project.folder, part)))
      cpSync(join(project.folder, part), join(kept, part), { recursive: true });
}
