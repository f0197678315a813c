import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import type { DeskhandError } from '../core/errors.ts';
import { unlessMissing } from '../core/files.ts';
import { namesSetBy } from '../language/actions.ts';
import { ROLES } from '../language/models-config.ts';
import { columnsOf, stepsOfSuite, SUITE_SUFFIX, type Suite } from '../language/suite.ts';
import { parseWorkflows, WORKFLOWS_SUFFIX } from '../language/workflows.ts';
import { parseTree, readSource } from '../language/yaml-tree.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { ALPHABET } from '../reader/alphabet.ts';
import {
  BASELINES,
  desktopFiles,
  DESKTOPS,
  findSuites,
  loadDesktopConfig,
  loadModelsConfig,
  loadSuite,
  MODELS_FILES,
  PLAYBOOKS,
} from './project.ts';
import { Validator } from './validate.ts';

type Kind = 'suite' | 'workflows' | 'playbook' | 'models' | 'desktop' | 'baseline';

const BASELINE_FILE = /(^|\/)(baseline|[\w-]+\.sample)\.json$/;

/** Validates files, and the project that they are in if a folder is named. It touches no desktop and no model. */
export async function checkFiles(
  paths: readonly string[],
  vars: ReadonlyMap<string, string>,
): Promise<{ files: number; problems: DeskhandError[] }> {
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  const validator = new Validator(store, 'required');
  await validator.skills;
  const files = new Set([...(await findSuites(paths)), ...(await findSuites(paths, WORKFLOWS_SUFFIX))]);
  if (paths.some((path) => statSync(path).isDirectory())) {
    const ofProject = [
      ...(await store.services()).map((service) => store.pathOf(service)),
      ...MODELS_FILES,
      ...(await desktopFiles(DESKTOPS)).values(),
    ];
    for (const file of ofProject.filter((path) => existsSync(path))) files.add(resolve(file));
    for (const file of (await unlessMissing(readdir(BASELINES, { recursive: true }))) ?? [])
      if (BASELINE_FILE.test(file)) files.add(resolve(BASELINES, file));
  }
  const suites: Suite[] = [];
  const playbooks: string[] = [];
  for (const file of files)
    await validator.attempt(async () => {
      const kind = await kindOf(file);
      if (kind === 'suite') suites.push(await loadSuite(file));
      else if (kind === 'workflows') await validator.workflows(parseWorkflows(await readSource(file), file), vars);
      else if (kind === 'playbook') playbooks.push(file);
      else if (kind === 'baseline') await (await import('../baseline/store.ts')).validateBaselineFile(file);
      else await (kind === 'models' ? loadModelsConfig(file) : loadDesktopConfig({ vm: file }));
    });
  for (const suite of suites) await validator.suite(suite, vars);
  // What a neural reader knows is in its files, which need not be on this machine.
  if (!(await loadModelsConfig().catch(() => undefined))?.reader) validator.requireReadable(ALPHABET);

  const problems: DeskhandError[] = [];
  const names = playbooks.length > 0 ? [...vars.keys(), ...(await namesInProject(store))] : [];
  for (const file of playbooks) {
    const own =
      dirname(file) === store.folder ? validator : new Validator(new PlaybookStore(dirname(file)), 'required');
    await own.playbook(basename(file).replace(/\.ya?ml$/i, ''), names);
    if (own !== validator) problems.push(...own.problems);
  }
  return { files: files.size, problems: [...validator.problems, ...problems] };
}

/** By its name or place where those tell, and otherwise by its keys. */
async function kindOf(file: string): Promise<Kind> {
  if (SUITE_SUFFIX.test(file)) return 'suite';
  if (BASELINE_FILE.test(file) && file.includes(`${BASELINES}${sep}`)) return 'baseline';
  const byPlace = ({ [PLAYBOOKS]: 'playbook', [DESKTOPS]: 'desktop' } as Record<string, Kind>)[basename(dirname(file))];
  if (byPlace ?? MODELS_FILES.includes(basename(file))) return byPlace ?? 'models';
  const tree = parseTree(await readSource(file), file);
  const has = (...keys: string[]): boolean => tree.kind === 'map' && tree.entries.some(({ key }) => keys.includes(key));
  if (has('workflows')) return 'workflows';
  if (has('flows')) return 'playbook';
  return has('provider') ? 'desktop' : has(...ROLES) ? 'models' : 'suite';
}

/** Every variable that some suite of the project could hand to a flow. */
async function namesInProject(store: PlaybookStore): Promise<string[]> {
  const loaded = await Promise.all((await findSuites(['.'])).map((file) => loadSuite(file).catch(() => undefined)));
  const suites = loaded.filter((suite) => suite !== undefined);
  const playbooks = await Promise.all(
    (await store.services()).map((service) => store.load(service).catch(() => undefined)),
  );
  const steps = [
    ...suites.flatMap(stepsOfSuite),
    ...playbooks.flatMap((playbook) => [...(playbook?.flows.values() ?? [])].flatMap((flow) => flow.steps)),
  ];
  const handedOver = steps.flatMap(({ action }) =>
    action?.kind === 'use' ? [...action.with.keys()] : namesSetBy(action),
  );
  const given = suites.flatMap(({ vars, secrets, tests }) => [...vars.keys(), ...secrets, ...columnsOf(tests)]);
  return [...new Set([...given, ...handedOver])];
}
