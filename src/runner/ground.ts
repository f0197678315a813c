import { resolve } from 'node:path';
import type { Policy, Tools } from '../agent/context.ts';
import { DeskhandError } from '../core/errors.ts';
import { Secrets } from '../core/secrets.ts';
import { parseTotpKey } from '../core/totp.ts';
import type { DesktopConfig } from '../language/desktop-config.ts';
import type { ModelsConfig } from '../language/models-config.ts';
import type { Suite } from '../language/suite.ts';
import { builtInPrompts } from '../models/prompts.ts';
import { Memory } from '../playbook/memory.ts';
import { Skills } from '../playbook/skills.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { BaselineStore } from '../verify/baseline-store.ts';
import { Reader } from '../vision/text/reader.ts';
import { findKept, keyOf } from '../vm/kept/state.ts';
import { BASELINES, loadDesktopConfig, loadModelsConfig, PLAYBOOKS, type DesktopChoice } from './project.ts';
import { Validator } from './validate.ts';

/** What steps run on, wherever they come from. */
export interface Ground {
  desktop: DesktopConfig;
  isKept: boolean;
  models: ModelsConfig;
  playbooks: PlaybookStore;
  skills: Skills;
  secrets: Secrets;
  /** The environment without the secrets, for the programs that a desktop needs. */
  env: NodeJS.ProcessEnv;
}

interface Survey {
  validator: Validator;
  desktop: DesktopConfig;
  models: ModelsConfig;
}

/** Reads the project's configuration. What is missing from the answer is among the validator's problems. */
export async function surveyProject(
  choice: DesktopChoice & { models?: string },
): Promise<Pick<Survey, 'validator'> & Partial<Survey>> {
  const validator = new Validator(new PlaybookStore(resolve(PLAYBOOKS)), 'optional');
  await validator.attempt(builtInPrompts);
  const desktop = await validator.attempt(() => loadDesktopConfig(choice));
  return { validator, desktop, models: await validator.attempt(() => loadModelsConfig(choice.models)) };
}

/** For suites that the validator has been through. */
export async function groundFor(
  { validator, desktop, models }: Survey,
  suites: readonly Suite[],
  { allowHost }: { allowHost: boolean },
): Promise<Ground | DeskhandError[]> {
  const names = new Set(suites.flatMap((suite) => suite.secrets));
  const secrets = await validator.attempt(() => new Secrets(names, process.env));
  for (const name of validator.totpKeys)
    await validator.attempt(() => secrets && parseTotpKey(name, secrets.reveal(name)));
  const problems = validator.problems;
  if (desktop.provider === 'vnc' && validator.firstGuestCommand) {
    const problem =
      'This needs commands in the guest (open, launch, shell, activate, put, get, file or window.apps), and a plain VNC desktop has none. Use --vm, or start the app beforehand.';
    problems.push(new DeskhandError('GUEST_COMMANDS_MISSING', problem, validator.firstGuestCommand));
  }
  if (validator.firstHostCommand && !allowHost) {
    const problem = 'This runs a program on this machine. Run with --allow-host to permit it.';
    problems.push(new DeskhandError('BAD_OPTION', problem, validator.firstHostCommand));
  }
  if (problems.length > 0 || !secrets) return problems;
  const [isKept, skills] = [!!(await findKept(keyOf(desktop))), (await validator.skills)!];
  return { desktop, isKept, models, playbooks: validator.playbooks, skills, secrets, env: environmentWithout(names) };
}

export function environmentWithout(names: Iterable<string>): NodeJS.ProcessEnv {
  const hidden = new Set(names);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !hidden.has(name)));
}

export function toolsFor(
  { playbooks, skills, secrets, env }: Ground,
  { frozen, allowIrreversible, allowHost, reverify }: Omit<Policy, 'runId'> & { allowHost: boolean },
  runId: string,
): Omit<Tools, 'models'> {
  return {
    ...{
      reader: new Reader(),
      memory: new Memory(playbooks),
      baselines: new BaselineStore(resolve(BASELINES)),
      skills,
      secrets,
    },
    policy: { runId, frozen, allowIrreversible, reverify, hostEnv: allowHost ? env : undefined },
  };
}
