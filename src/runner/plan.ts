import { sep } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { didYouMean, legibleNumber } from '../core/names.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { osOf } from '../language/desktop-config.ts';
import type { Suite, Test } from '../language/suite.ts';
import { groundFor, surveyProject, type Ground } from './ground.ts';
import { findSuites, loadSuite, type DesktopChoice } from './project.ts';
import type { RunResult } from './results.ts';
import type { Resumption } from './resume.ts';
import { select, skipReasonOf, type Selection } from './selection.ts';
import { dealShard, readTimes, type Shard } from './shards.ts';

export interface RunOptions extends DesktopChoice, Selection {
  paths: string[];
  models?: string;
  vars: Map<string, string>;
  out: string;
  lastFailed?: boolean;
  from?: string;
  retries: number;
  workers: number;
  shard?: Shard;
  times?: string;
  frozen: boolean;
  failOn: ('healed' | 'flaky')[];
  allowIrreversible: boolean;
  allowHost: boolean;
  reverify: boolean;
  screenshots: boolean;
  record: boolean;
}

export interface PlannedTest {
  /** The same in every run and on every machine. */
  id: string;
  suite: Suite;
  test: Test;
  resumption?: Resumption;
}

export interface Plan extends Ground {
  tests: PlannedTest[];
  shard: RunResult['shard'];
}

/** Reads and checks everything that a run needs, before it touches a desktop. Returns every mistake that it finds. */
export async function planRun(options: RunOptions): Promise<Plan | DeskhandError[]> {
  const { validator, desktop, models } = await surveyProject(options);
  const suites: Suite[] = [];
  for (const file of (await validator.attempt(() => findSuites(options.paths))) ?? [])
    await validator.attempt(async () => suites.push(await loadSuite(file)));
  if (validator.problems.length > 0 || !desktop || !models) return validator.problems;

  const all = suites.flatMap((suite) => suite.tests.map((test) => ({ id: idOf(suite, test.name), suite, test })));
  if (all.length === 0)
    return [
      new DeskhandError(
        'NO_TESTS',
        `There is no *.suite.yaml under ${options.paths.join(', ')}. "deskhand init" writes one.`,
      ),
    ];
  const tests = select(all, options);
  const chosen = [...new Set(tests.filter((test) => !skipReasonOf(test, osOf(desktop))).map(({ suite }) => suite))];
  for (const suite of chosen) await validator.suite(suite, options.vars);
  const ground = await groundFor({ validator, desktop, models }, chosen, options);
  const problems = [
    ...(Array.isArray(ground) ? ground : []),
    ...unusableVars(options.vars, suites, validator.variablesUsed),
  ];
  if (options.reverify && !models.verifier)
    problems.push(new DeskhandError('MODEL_MISSING', '--reverify needs a verifier. Add one to models.config.yaml.'));
  if (options.reverify && options.shard)
    problems.push(
      new DeskhandError(
        'BAD_OPTION',
        'A shard changes no baseline, so it cannot drop one. Run --reverify without --shard.',
      ),
    );
  if (problems.length > 0 || Array.isArray(ground)) return problems;
  const { shard } = options;
  const dealt = shard && dealShard(tests, await readTimes(options.times, [options.out, DEFAULT_OUT]), shard);
  return { ...ground, tests: dealt?.tests ?? tests, shard: shard && { ...shard, split: dealt!.split } };
}

export const idOf = (suite: Suite, name: string): string => legibleNumber([suite.file.split(sep), name], 8);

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
    return known.has(name)
      ? []
      : [new DeskhandError('BAD_OPTION', `No suite has the variable "${name}" of --var.${didYouMean(name, known)}`)];
  });
}
