import { resolve, sep } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { didYouMean, legibleNumber } from '../core/names.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import { Secrets } from '../core/secrets.ts';
import { parseTotpKey } from '../core/totp.ts';
import { osOf, type DesktopConfig } from '../language/desktop-config.ts';
import type { ModelsConfig } from '../language/models-config.ts';
import type { Suite, Test } from '../language/suite.ts';
import { builtInPrompts } from '../models/prompts.ts';
import type { Skills } from '../playbook/skills.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { findKept, keyOf } from '../vm/kept/state.ts';
import {
  findSuites,
  loadDesktopConfig,
  loadModelsConfig,
  loadSuite,
  PLAYBOOKS,
  type DesktopChoice,
} from './project.ts';
import type { RunResult } from './results.ts';
import { select, skipReasonOf, type Selection } from './selection.ts';
import { dealShard, readTimes, type Shard } from './shards.ts';
import { Validator } from './validate.ts';

export interface RunOptions extends DesktopChoice, Selection {
  paths: string[];
  models?: string;
  vars: Map<string, string>;
  out: string;
  lastFailed?: boolean;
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
}

export interface Plan {
  tests: PlannedTest[];
  shard: RunResult['shard'];
  desktop: DesktopConfig;
  isKept: boolean;
  models: ModelsConfig;
  playbooks: PlaybookStore;
  skills: Skills;
  secrets: Secrets;
  /** The environment without the secrets, for the programs that a desktop needs. */
  env: NodeJS.ProcessEnv;
}

/** Reads and checks everything that a run needs, before it touches a desktop. Returns every mistake that it finds. */
export async function planRun(options: RunOptions): Promise<Plan | DeskhandError[]> {
  const playbooks = new PlaybookStore(resolve(PLAYBOOKS));
  const validator = new Validator(playbooks, 'optional');
  await validator.attempt(builtInPrompts);
  const desktop = await validator.attempt(() => loadDesktopConfig(options));
  const models = await validator.attempt(() => loadModelsConfig(options.models));
  const suites: Suite[] = [];
  for (const file of (await validator.attempt(() => findSuites(options.paths))) ?? [])
    await validator.attempt(async () => suites.push(await loadSuite(file)));
  if (validator.problems.length > 0 || !desktop || !models) return validator.problems;

  const all = suites.flatMap((suite) =>
    suite.tests.map((test) => ({ id: legibleNumber([suite.file.split(sep), test.name], 8), suite, test })),
  );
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
  const names = new Set(chosen.flatMap((suite) => suite.secrets));
  const secrets = await validator.attempt(() => new Secrets(names, process.env));
  for (const name of validator.totpKeys)
    await validator.attempt(() => secrets && parseTotpKey(name, secrets.reveal(name)));
  const problems = [...validator.problems, ...unusableVars(options.vars, suites, validator.variablesUsed)];
  if (desktop.provider === 'vnc' && validator.firstGuestCommand) {
    const problem =
      'This needs commands in the guest (open, launch, shell, activate, put, get, file or window.apps), and a plain VNC desktop has none. Use --vm, or start the app beforehand.';
    problems.push(new DeskhandError('GUEST_COMMANDS_MISSING', problem, validator.firstGuestCommand));
  }
  if (validator.firstHostCommand && !options.allowHost)
    problems.push(
      new DeskhandError(
        'BAD_OPTION',
        'This runs a program on this machine. Run with --allow-host to permit it.',
        validator.firstHostCommand,
      ),
    );
  if (options.reverify && !models.verifier)
    problems.push(new DeskhandError('MODEL_MISSING', '--reverify needs a verifier. Add one to models.config.yaml.'));
  if (options.reverify && options.shard)
    problems.push(
      new DeskhandError(
        'BAD_OPTION',
        'A shard changes no baseline, so it cannot drop one. Run --reverify without --shard.',
      ),
    );
  if (problems.length > 0 || !secrets) return problems;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !names.has(name)));
  const { shard } = options;
  const dealt = shard && dealShard(tests, await readTimes(options.times, [options.out, DEFAULT_OUT]), shard);
  const isKept = !!(await findKept(keyOf(desktop)));
  return {
    tests: dealt?.tests ?? tests,
    shard: shard && { ...shard, split: dealt!.split },
    desktop,
    isKept,
    models,
    playbooks,
    skills: (await validator.skills)!,
    secrets,
    env,
  };
}

/** A misspelt --var would leave the default in place, and the run green for the wrong data. */
function unusableVars(vars: ReadonlyMap<string, string>, suites: Suite[], used: ReadonlySet<string>): DeskhandError[] {
  const known = new Set([...used, ...suites.flatMap((suite) => [...suite.vars.keys()])]);
  return [...vars.keys()].flatMap((name) => {
    if (suites.some(({ secrets }) => secrets.includes(name)))
      return [new DeskhandError('BAD_OPTION', `${name} is a secret. Give it in the environment, not with --var.`)];
    return known.has(name)
      ? []
      : [new DeskhandError('BAD_OPTION', `No suite has the variable "${name}" of --var.${didYouMean(name, known)}`)];
  });
}
