import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { unlessMissing } from '../core/files.ts';
import { didYouMean } from '../core/names.ts';
import { packagePath } from '../core/package.ts';
import { parseDesktopConfig, parseVncUrl, VNC_URL_FORM, type DesktopConfig } from '../language/desktop-config.ts';
import { parseModelsConfig, type ModelsConfig } from '../language/models-config.ts';
import { parseSuite, SUITE_SUFFIX, type Suite } from '../language/suite.ts';
import { readSource } from '../language/yaml-tree.ts';
import { requireAllowedModels } from '../models/servers/local-only.ts';

/** A project is the working directory, and each of these in it is optional. */
export const PLAYBOOKS = 'playbooks';
export const BASELINES = 'baselines';
export const DESKTOPS = 'vm';
export const MODELS_FILES = ['models.config.yaml', 'models.config.yml'];

export const DEFAULT_DESKTOP = process.platform === 'darwin' ? 'macos' : 'linux';

export interface DesktopChoice {
  vm?: string;
  vnc?: string;
}

/** The files that are named, and every suite under the folders that are. */
export async function findSuites(paths: readonly string[], suffix = SUITE_SUFFIX): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths) {
    const entry = await stat(path).catch(() => undefined);
    if (!entry) throw new DeskhandError('BAD_OPTION', `There is no file or folder named ${path}.`);
    found.push(...(entry.isDirectory() ? await suitesUnder(path, suffix) : [path]));
  }
  return [...new Set(found.map((path) => resolve(path)))];
}

async function suitesUnder(folder: string, suffix: RegExp): Promise<string[]> {
  const found: string[] = [];
  for (const entry of (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) found.push(...(await suitesUnder(join(folder, entry.name), suffix)));
    else if (suffix.test(entry.name)) found.push(join(folder, entry.name));
  }
  return found;
}

export async function loadSuite(path: string, permitFile?: (path: string) => void): Promise<Suite> {
  return parseSuite(await readSource(path), path, permitFile);
}

export async function loadModelsConfig(path = MODELS_FILES.find((file) => existsSync(file))): Promise<ModelsConfig> {
  const config = path === undefined ? {} : parseModelsConfig(await readSource(path), path);
  requireAllowedModels(config);
  return config;
}

export async function loadDesktopConfig({ vm, vnc }: DesktopChoice): Promise<DesktopConfig> {
  if (vnc !== undefined) {
    if (vm !== undefined) throw new DeskhandError('BAD_OPTION', 'Give --vm or --vnc, not both.');
    const url = parseVncUrl(vnc);
    if (!url) throw new DeskhandError('BAD_OPTION', `--vnc needs the form ${VNC_URL_FORM}.`);
    return { provider: 'vnc', url };
  }
  const name = vm ?? DEFAULT_DESKTOP;
  const known = await knownDesktops();
  const path = known.get(name) ?? (/\.ya?ml$/i.test(name) ? name : undefined);
  if (!path)
    throw new DeskhandError(
      'BAD_OPTION',
      `There is no ${DESKTOPS}/${name}.yaml.${didYouMean(name, known.keys()) || ` Known desktops: ${[...known.keys()].join(', ')}.`}`,
    );
  return { ...parseDesktopConfig(await readSource(path), path), name: parse(path).name };
}

/** The project's own, over the built-in ones. */
export async function knownDesktops(): Promise<Map<string, string>> {
  return new Map([...(await desktopFiles(packagePath(DESKTOPS))), ...(await desktopFiles(DESKTOPS))]);
}

export async function desktopFiles(folder: string): Promise<Map<string, string>> {
  const names = ((await unlessMissing(readdir(folder))) ?? []).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  return new Map(names.map((name) => [name.replace(/\.ya?ml$/i, ''), join(folder, name)]));
}
