import { sep } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { didYouMean, legibleNumber } from '../core/names.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { osOf } from '../language/desktop-config.ts';
import { columnsOf, type Suite, type Test } from '../language/suite.ts';
import { environmentFor, loadConfiguration, type Environment } from './environment.ts';
import { findSuites, loadSuite } from './project.ts';
import type { RunResult } from './results.ts';
import type { RunSettings } from './run.ts';
import { groupsOf, select, skipReasonOf, type PlannedTest, type Selection } from './selection.ts';
import { dealShard, readTimes } from './shards.ts';

export interface RunOptions extends RunSettings, Selection {
  paths: string[];
  vars: ReadonlyMap<string, string>;
  lastFailed?: boolean;
  from?: string;
  workers: number;
  times?: string;
  /** Tells the shards of one run from those of another. */
  runId?: string;
  failOn: ('healed' | 'flaky')[];
}

export interface Plan extends Environment {
  tests: PlannedTest[];
  /** Those that each suite has or uses. */
  variables: Map<Suite, Set<string>>;
  shard: RunResult['shard'];
}

/** Reads and checks everything that a run needs, before it touches a desktop. Returns every mistake that it finds. */
export async function planRun(options: RunOptions): Promise<Plan | DeskhandError[]> {
  const { validator, desktop, models } = await loadConfiguration(options);
  const suites: Suite[] = [];
  for (const file of (await validator.attempt(() => findSuites(options.paths))) ?? [])
    await validator.attempt(async () => suites.push(await loadSuite(file, options.permitFile)));
  if (validator.problems.length > 0 || !desktop || !models) return validator.problems;

  const all = suites.flatMap((suite) => suite.tests.map((test) => ({ id: idOf(suite, test), suite, test })));
  const nothing = `There is no *.suite.yaml under ${options.paths.join(', ')}. "deskhand init" writes one.`;
  if (all.length === 0) return [new DeskhandError('NO_TESTS', nothing)];
  const tests = select(all, options);
  const chosen = [...new Set(tests.filter((test) => !skipReasonOf(test, osOf(desktop))).map(({ suite }) => suite))];
  const variables = new Map<Suite, Set<string>>();
  for (const suite of chosen) {
    validator.variablesUsed.clear();
    await validator.suite(suite, options.vars);
    variables.set(suite, new Set([...suite.vars.keys(), ...validator.variablesUsed]));
  }
  const environment = await environmentFor({ validator, desktop, models }, chosen, options);
  const problems = [
    ...(Array.isArray(environment) ? environment : []),
    ...unusableVars(options.vars, suites, new Set([...variables.values()].flatMap((names) => [...names]))),
  ];
  const { shard, reverify } = options;
  if (reverify && !models.verifier)
    problems.push(new DeskhandError('MODEL_MISSING', '--reverify needs a verifier. Add one to models.config.yaml.'));
  const conflict = 'A shard changes no baseline, so it cannot drop one. Run --reverify without --shard.';
  if (reverify && shard) problems.push(new DeskhandError('BAD_OPTION', conflict));
  if (Array.isArray(environment)) return problems;
  if (problems.length > 0) return (await environment.reader.close(), problems);
  const dealt = shard && dealShard(groupsOf(tests), await readTimes(options.times, [options.out, DEFAULT_OUT]), shard);
  return {
    ...environment,
    variables,
    tests: dealt?.tests ?? tests,
    shard: shard && { ...shard, split: dealt!.split, run: options.runId },
  };
}

/** Among thousands of rows, two would soon have the same eight digits. */
export const idOf = (suite: Suite, { name, row }: Pick<Test, 'name' | 'row'>): string =>
  legibleNumber([suite.file.split(sep), name], row ? 12 : 8);

/** A misspelt --var would leave the default in place, and the run green for the wrong data. */
export function unusableVars(
  vars: ReadonlyMap<string, string>,
  suites: Suite[],
  used: ReadonlySet<string>,
): DeskhandError[] {
  const known = new Set([...used, ...suites.flatMap((suite) => [...suite.vars.keys()])]);
  return [...vars.keys()].flatMap((name) => {
    if (suites.some(({ secrets }) => secrets.includes(name)))
      return [new DeskhandError('BAD_OPTION', `${name} is a secret. Give it in the environment, not with --var.`)];
    if (suites.some(({ tests }) => columnsOf(tests).has(name)) && !suites.some((suite) => suite.vars.has(name)))
      return [
        new DeskhandError(
          'BAD_OPTION',
          `${name} is a column of "each", which --var does not change. Choose rows with --grep.`,
        ),
      ];
    return known.has(name)
      ? []
      : [new DeskhandError('BAD_OPTION', `No suite has the variable "${name}" of --var.${didYouMean(name, known)}`)];
  });
}
