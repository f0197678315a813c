import { existsSync } from 'node:fs';
import { cpus, totalmem, type } from 'node:os';
import { resolve } from 'node:path';
import { DeskhandError, hasCode, messageOf } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { count, gigabytes } from '../core/names.ts';
import { manifest } from '../core/package.ts';
import type { Progress } from '../core/progress.ts';
import { Secrets } from '../core/secrets.ts';
import { warn, type Checkup } from '../doctor/finding.ts';
import { GOALS } from '../doctor/goals/goals.ts';
import { measureGoals, type GoalFigures } from '../doctor/goals/measure.ts';
import { resultOf, tableOf } from '../doctor/goals/summary.ts';
import { tryModels } from '../doctor/model-trials.ts';
import { ROLES, type ModelsConfig, type Role } from '../language/models-config.ts';
import { Schedule } from '../models/memory/schedule.ts';
import { createModels } from '../models/model.ts';
import {
  DEFAULT_DESKTOP,
  knownDesktops,
  loadDesktopConfig,
  loadModelsConfig,
  MODELS_FILES,
} from '../runner/project.ts';
import { withCheckup } from './checkup.ts';
import { interruptibleProgress } from './interrupt.ts';
import { hasRoles, NO_ROLES, type Flags } from './models.ts';

interface TestFlags extends Flags {
  goals: number;
  out: string;
}

export async function test(only: Role[], flags: TestFlags): Promise<void> {
  const config = await loadModelsConfig(flags.models);
  if (!hasRoles(config)) throw new DeskhandError('MODEL_MISSING', NO_ROLES);
  if (flags.goals > 0) await loadDesktopConfig(flags);
  const models = createModels(config, new Secrets([], {}), new Schedule(config, () => Promise.resolve(0)));
  const progress = interruptibleProgress();
  if (!flags.json) console.log('Asking questions whose answers are known. A model has to load first.');
  await withCheckup(flags.json, '', async (checkup) => {
    await tryModels(checkup, models, only, progress);
    const hasFailed = (role: Role): boolean =>
      checkup.findings.some(({ name, status }) => name === role && status === 'fail');
    // A navigator that cannot point would only spend its budget. A poor verifier still has a rate worth knowing.
    const roles = (['navigator', 'verifier'] as const)
      .filter((role) => models[role]?.calls && !models[role].wasUnavailable)
      .filter((role) => role === 'verifier' || !hasFailed(role));
    if (flags.goals > 0 && roles.length > 0) await tryGoals(checkup, config, roles, flags, progress);
  });
  // The server did its part.
  if (process.exitCode === 3 && !Object.values(models).some(({ wasUnavailable }) => wasUnavailable))
    process.exitCode = 1;
}

async function tryGoals(
  checkup: Checkup,
  config: ModelsConfig,
  roles: Role[],
  flags: TestFlags,
  progress: Progress,
): Promise<void> {
  const say = (text: string): void => void (flags.json || console.log(text));
  const goals = GOALS.slice(0, flags.goals);
  const folder = resolve(flags.out, 'models-test');
  const name = flags.vm ?? DEFAULT_DESKTOP;
  const vm = flags.vnc === undefined ? resolve((await knownDesktops()).get(name) ?? name) : undefined;
  const models = resolve(flags.models ?? MODELS_FILES.find((file) => existsSync(file))!);
  say(`\nTrying ${count(goals.length, 'goal')} on a desktop. To leave them out, add --goals 0.`);
  await checkup.check('models', 'goals', async () => {
    const onTest = (test: string, status: string): void => say(`  ${test}: ${status}`);
    let figures: GoalFigures[];
    try {
      figures = await measureGoals({ goals, roles, folder, models, vm, vnc: flags.vnc, onTest }, progress);
    } catch (error) {
      if (hasCode(error, 'INTERRUPTED')) throw error;
      return warn(`They could not be measured. ${messageOf(error)}`, 'Run "deskhand doctor", and then this again.');
    }
    say(`\n${settingOf(config)}\n\n${tableOf(figures)}\n`);
    return { ...resultOf(figures, displayPath(folder)), goals: figures };
  });
}

/** What a ticket needs to know beside the table. It names no address and no key. */
function settingOf(config: ModelsConfig): string {
  const machine = `${type()}, ${cpus()[0]?.model.trim()}, ${gigabytes(totalmem())}`;
  const models = ROLES.flatMap((role) =>
    config[role] ? `The ${role} is ${config[role].model} (${config[role].api}).` : [],
  );
  return [`Deskhand ${manifest().version} on ${machine}.`, ...models].join(' ');
}
