import { resolve } from 'node:path';
import { Cache } from '../core/cache.ts';
import { DeskhandError } from '../core/errors.ts';
import { Secrets } from '../core/secrets.ts';
import { parseTotpKey } from '../core/totp.ts';
import { passwordVariablesOf, type DesktopConfig } from '../language/desktop-config.ts';
import type { ModelsConfig } from '../language/models-config.ts';
import type { Suite } from '../language/suite.ts';
import { builtInPrompts } from '../models/prompts.ts';
import { openReader } from '../models/reader.ts';
import type { Skills } from '../playbook/skills.ts';
import { PlaybookStore } from '../playbook/store.ts';
import type { Reader } from '../reader/reader.ts';
import { findKept, keyOf } from '../vm/kept/state.ts';
import { openCache } from './cache.ts';
import { loadDesktopConfig, loadModelsConfig, PLAYBOOKS, type DesktopChoice } from './project.ts';
import { Validator } from './validate.ts';

/** The project's configuration, once it has been checked. */
export interface Environment {
  desktop: DesktopConfig;
  /** The name under which "vm start" keeps it. */
  keptAs: string | undefined;
  models: ModelsConfig;
  reader: Reader;
  cache: Cache;
  playbooks: PlaybookStore;
  skills: Skills;
  secrets: Secrets;
  /** The environment without the secrets, for the programs that a desktop needs. */
  env: NodeJS.ProcessEnv;
}

interface Configuration {
  validator: Validator;
  desktop: DesktopConfig;
  models: ModelsConfig;
}

/** Reads the project's configuration. What is missing from the answer is among the validator's problems. */
export async function loadConfiguration(
  choice: DesktopChoice & { models?: string },
): Promise<Pick<Configuration, 'validator'> & Partial<Configuration>> {
  const validator = new Validator(new PlaybookStore(resolve(PLAYBOOKS)), 'optional');
  await validator.attempt(builtInPrompts);
  const desktop = await validator.attempt(() => loadDesktopConfig(choice));
  return { validator, desktop, models: await validator.attempt(() => loadModelsConfig(choice.models)) };
}

export const hasGuestCommands = (desktop: Configuration['desktop']): boolean =>
  desktop.provider !== 'vnc' || !!desktop.ssh;

/** For suites that the validator has been through. */
export async function environmentFor(
  { validator, desktop, models }: Configuration,
  suites: readonly Suite[],
  { allowHost, secretValues }: { allowHost: boolean; secretValues?: Record<string, string> },
): Promise<Environment | DeskhandError[]> {
  const names = new Set(suites.flatMap((suite) => suite.secrets));
  const secrets = await validator.attempt(() => new Secrets(names, { ...process.env, ...secretValues }));
  for (const name of validator.totpKeys)
    await validator.attempt(() => secrets && parseTotpKey(name, secrets.reveal(name)));
  const cache = secrets ? openCache(secrets) : new Cache();
  const reader = await validator.attempt(() => openReader(models.reader, cache));
  if (reader) validator.requireReadable(reader, hasGuestCommands(desktop));
  const problems = validator.problems;
  if (!hasGuestCommands(desktop) && validator.firstGuestCommand) {
    const problem =
      'This needs commands in the guest (open, launch, quit, shell, activate, put, get, upload, file, data from a file or shell, or window.apps), and a plain VNC desktop has none. Add "ssh: user@host" to its file under vm/ and use --vm, or start the app beforehand.';
    problems.push(new DeskhandError('GUEST_COMMANDS_MISSING', problem, validator.firstGuestCommand));
  }
  if (validator.firstHostCommand && !allowHost) {
    const problem = 'This runs a program on this machine. Run with --allow-host to permit it.';
    problems.push(new DeskhandError('BAD_OPTION', problem, validator.firstHostCommand));
  }
  if (problems.length > 0 || !secrets || !reader) return (await reader?.close(), problems);
  const keptAs = (await findKept(keyOf(desktop)))?.name;
  const skills = (await validator.skills)!;
  return {
    desktop,
    keptAs,
    models,
    reader,
    cache,
    playbooks: validator.playbooks,
    skills,
    secrets,
    env: environmentWithout([...names, ...passwordVariablesOf(desktop)]),
  };
}

export function environmentWithout(names: Iterable<string>): NodeJS.ProcessEnv {
  const hidden = new Set(names);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !hidden.has(name)));
}
