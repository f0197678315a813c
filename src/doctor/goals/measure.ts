import { mkdir, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { stringify } from 'yaml';
import { DeskhandError } from '../../core/errors.ts';
import { saveFile } from '../../core/files.ts';
import type { Progress } from '../../core/progress.ts';
import type { Role } from '../../language/models-config.ts';
import { flowForGoal } from '../../language/playbook.ts';
import { PlaybookStore } from '../../playbook/store.ts';
import { writeReports } from '../../report/files.ts';
import { PLAYBOOKS, type DesktopChoice } from '../../runner/project.ts';
import { failureOf, isGreen, type TestResult } from '../../runner/results.ts';
import { runSuites } from '../../runner/suites.ts';
import { firstState, stateAfter, type Goal } from './goals.ts';
import { Shop } from './shop.ts';

const SERVICE = 'shop';
const TIMEOUT = '5s'; // The page answers at once.
const ACTIONS = 15; // Twice what the longest goal needs.

/** `wrong` is a green test whose page has stored something else than the goal asks for. */
export interface GoalRun {
  outcome: 'done' | 'failed' | 'wrong';
  calls: number;
  durationMs: number;
}

export interface Verdicts {
  /** On a page where the goal was done with other values. */
  passedWrongScreen: boolean;
  passedRightScreen: boolean;
  calls: number;
  durationMs: number;
}

/** A part is missing if its role was not tried, and the replay if no flow was learnt. */
export interface GoalFigures {
  name: string;
  cold?: GoalRun;
  replay?: GoalRun;
  verifier?: Verdicts;
}

export interface GoalTrial extends DesktopChoice {
  goals: readonly Goal[];
  roles: readonly Role[];
  /** It is emptied, and becomes the project of these runs. So `models` and `vm` must be absolute paths. */
  folder: string;
  models: string;
  onTest(name: string, status: string): void;
}

interface Suite {
  vars: Record<string, string>;
  heal?: boolean;
  tests: { name: string; steps: object[] }[];
}

/** Runs the goals cold and as replays, and has the verifier judge their results. The page's own state is the judge. */
export async function measureGoals(trial: GoalTrial, progress: Progress): Promise<GoalFigures[]> {
  const { goals, roles, folder } = trial;
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const shop = await Shop.start();
  const home = process.cwd();
  process.chdir(folder);
  try {
    const run = (name: string, suite: Suite): Promise<TestResult[]> => runSuite(trial, name, suite, progress);
    const cold = await pursue(shop, roles.includes('navigator') ? goals : [], 'cold', run);
    const playbook = await new PlaybookStore(resolve(PLAYBOOKS)).load(SERVICE);
    const learnt = goals.filter(({ goal }) => flowForGoal(playbook, goal));
    const replays = await pursue(shop, learnt, 'replay', run);
    const verdicts = await judge(shop, roles.includes('verifier') ? goals : [], run);
    return goals.map((goal) => ({
      name: goal.name,
      cold: cold.get(goal),
      replay: replays.get(goal),
      verifier: verdicts.get(goal),
    }));
  } finally {
    process.chdir(home);
    shop.close();
  }
}

type RunSuite = (name: string, suite: Suite) => Promise<TestResult[]>;

const varsOf = (goals: readonly Goal[], set: number): Suite['vars'] =>
  Object.fromEntries(goals.flatMap(({ values }) => Object.entries(values[set]!)));
const callsOf = ({ modelCalls }: TestResult): number => Object.values(modelCalls).reduce((sum, each) => sum + each);

async function pursue(
  shop: Shop,
  goals: readonly Goal[],
  name: 'cold' | 'replay',
  run: RunSuite,
): Promise<Map<Goal, GoalRun>> {
  const isReplay = name === 'replay';
  const vars = varsOf(goals, Number(isReplay));
  const copies = goals.map(() => shop.copyWith(firstState(isReplay)));
  const tests = goals.map((goal, at) => ({
    name: goal.name,
    steps: [
      { open: copies[at]!.url, see: 'Globex', timeout: '60s' },
      { do: goal.goal, appears: goal.message },
    ],
  }));
  const results = await run(name, { vars, heal: !isReplay, tests });
  return new Map(
    results.map((test, at) => {
      const isRight = copies[at]!.hasState(stateAfter(goals[at]!, vars, isReplay));
      const outcome = !isGreen(test.status) ? 'failed' : isRight ? 'done' : 'wrong';
      return [goals[at]!, { outcome, calls: callsOf(test), durationMs: test.durationMs }];
    }),
  );
}

async function judge(shop: Shop, goals: readonly Goal[], run: RunSuite): Promise<Map<Goal, Verdicts>> {
  const tests = goals.flatMap((goal) =>
    ['right', 'wrong'].map((screen, set) => ({
      name: `${goal.name}, on the ${screen} screen`,
      steps: [
        { open: `${shop.copyWith(stateAfter(goal, goal.values[set]!)).url}#${goal.page}`, timeout: '60s' },
        { expect: goal.statement, timeout: '2s' },
      ],
    })),
  );
  const results = await run('verifier', { vars: varsOf(goals, 0), tests });
  return new Map(
    goals.map((goal, at) => {
      const right = results[2 * at]!;
      const wrong = results[2 * at + 1]!;
      const verdicts = {
        passedRightScreen: isGreen(right.status),
        passedWrongScreen: isGreen(wrong.status),
        calls: callsOf(right) + callsOf(wrong),
        durationMs: right.durationMs + wrong.durationMs,
      };
      return [goal, verdicts];
    }),
  );
}

/** Only the cold run writes what it learns. It throws if a test failed through the desktop or a model's server. */
async function runSuite(trial: GoalTrial, name: string, suite: Suite, progress: Progress): Promise<TestResult[]> {
  if (suite.tests.length === 0) return [];
  // With the usual suffix, "deskhand run ." would take this file for one of the user's suites.
  const path = `${name}.yaml`;
  await saveFile(path, stringify({ service: SERVICE, timeout: TIMEOUT, budget: { actions: ACTIONS }, ...suite }));
  const { vm, vnc, models } = trial;
  const permits = { allowIrreversible: false, allowHost: false, frozen: name !== 'cold' };
  const options = { ...permits, vm, vnc, models, paths: [path], out: name, screenshots: true, workers: 1 };
  const result = await runSuites({ ...options, vars: new Map(), failOn: [], tags: [] }, progress, (event) => {
    if (event.kind === 'test-ended') trial.onTest(`${name}: ${event.test.name}`, event.test.status);
  });
  progress.signal.throwIfAborted();
  await writeReports(result, name);
  const failures = result.tests.flatMap((test) => failureOf(test) ?? []);
  const [outside] = [...result.errors, ...failures.filter(({ fault }) => ['infrastructure', 'config'].includes(fault))];
  if (outside) throw new DeskhandError(outside.code, outside.message);
  return result.tests;
}
