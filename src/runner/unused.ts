import { readdir } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import type { Baseline } from '../baseline/store.ts';
import { DeskhandError } from '../core/errors.ts';
import { unlessMissing } from '../core/files.ts';
import { targetsOf } from '../language/actions.ts';
import type { Playbook } from '../language/playbook.ts';
import { checksOf, type Step } from '../language/step.ts';
import { HOOKS, stepsOfSuite, type Suite } from '../language/suite.ts';
import { decodeAnchor } from '../playbook/anchor-file.ts';
import { anchorNamesInPlaybook, anchorNamesInSuite, UNLISTED } from '../playbook/anchor-names.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { ownerOfHook } from './attempt.ts';
import { findSuites, loadSuite, PLAYBOOKS } from './project.ts';

interface Sources {
  suites: Suite[];
  playbooks: Playbook[];
  flowSteps: Step[];
}

/** Rejects if any file does not parse: what that file names would look unused. */
async function readSources(paths: readonly string[]): Promise<Sources> {
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  const suites = await Promise.all((await findSuites(paths)).map((file) => loadSuite(file)));
  const playbooks = await Promise.all((await store.services()).map((service) => store.load(service)));
  const flowSteps = playbooks.flatMap(({ flows, interruptions }) => [
    ...interruptions,
    ...[...flows.values()].flatMap(({ steps, fullLog = [] }) => [...steps, ...fullLog]),
  ]);
  return { suites, playbooks, flowSteps };
}

/** The anchors that Deskhand cut and no step names any more. An image that a person put there is never among them. */
export async function unusedImages(paths: readonly string[]): Promise<string[]> {
  const { suites, playbooks, flowSteps } = await readSources(paths);
  const steps = [...suites.flatMap(stepsOfSuite), ...flowSteps];
  const named = new Set(steps.flatMap(({ action }) => targetsOf(action).map(({ image }) => image)));
  const names = [...suites.map((suite) => anchorNamesInSuite(suite)), ...playbooks.map(anchorNamesInPlaybook)];
  const implied = new Set(names.flatMap((each) => [...each.values()]));
  const folder = resolve(PLAYBOOKS);
  const images = ((await unlessMissing(readdir(folder, { recursive: true }))) ?? [])
    .filter((path) => /\.png$/i.test(path))
    .sort();
  const unused: string[] = [];
  for (const path of images) {
    const isImplied =
      path.split(sep)[1] === 'anchors' &&
      (implied.has(basename(path)) || path.split(sep).includes(UNLISTED) || suites.length === 0);
    if (isImplied || named.has(join(folder, path))) continue;
    if ((await decodeAnchor(join(folder, path)).catch(() => undefined))?.label) unused.push(join(folder, path));
  }
  return unused;
}

/** The baselines whose test or statement has gone. */
export async function unusedBaselines(paths: readonly string[], baselines: readonly Baseline[]): Promise<Baseline[]> {
  const { suites, flowSteps } = await readSources(paths);
  const problem = `There is no suite under ${paths.join(', ')}, so every baseline would look unused.`;
  if (suites.length === 0) throw new DeskhandError('NO_TESTS', `${problem} Name the folders that hold the suites.`);
  const statementsIn = (steps: Step[]): string[] =>
    steps.flatMap(checksOf).flatMap((check) => (check.kind === 'expect' ? check.statement : []));
  const inFlows = new Set(statementsIn(flowSteps));
  const byOwner = new Map<string, string[]>();
  for (const suite of suites)
    for (const { name, steps } of [
      ...suite.tests,
      ...HOOKS.map((hook) => ({ name: ownerOfHook(suite, hook), steps: suite[hook] })),
    ]) {
      const owner = `${suite.service}/${name}`;
      byOwner.set(owner, [...(byOwner.get(owner) ?? []), ...statementsIn(steps)]);
    }
  return baselines.filter(({ key: { service, test, statement }, samples }) => {
    const own = byOwner.get(`${service}/${test}`);
    return !samples.some(({ unlisted }) => unlisted) && !(own && (own.includes(statement) || inFlows.has(statement)));
  });
}
