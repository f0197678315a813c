import { resolve } from 'node:path';
import { loadSuiteToExtend } from '../authoring/suite-file.ts';
import { asDeskhandError, ignoring } from '../core/errors.ts';
import { dataIn } from '../language/checks.ts';
import { pageToOpen } from '../language/commands.ts';
import { checksOf, templatesOf, type Step } from '../language/step.ts';
import { stepsOfSuite, type Suite } from '../language/suite.ts';
import { BUILT_IN, Variables, variablesIn } from '../language/variables.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { findSuites, PLAYBOOKS } from '../runner/project.ts';
import { launchOf, siteOf, type Grants } from './permissions.ts';

const UNKNOWN = 'unknown.invalid'; // For a value that only a run has. As a host, it is nobody's.
const ANY_ID = '00000000';

/** What the project's suites and playbooks open, launch and keep secret. It is read once, before the client can have written any. */
export async function grantsOfProject(
  named: Suite,
  overrides: ReadonlyMap<string, string>,
  warn: (text: string) => void,
): Promise<Omit<Grants, 'allowShell'>> {
  const skip = (error: unknown): undefined => void warn(`Left out: ${asDeskhandError(error).describe()}`);
  const suites = [named];
  for (const file of await findSuites(['.'])) await loadSuiteToExtend(file).then((suite) => suites.push(suite), skip);
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  const ofFlows = [] as Step[];
  for (const service of await store.services())
    for (const flow of (await store.load(service).catch(skip))?.flows.values() ?? []) ofFlows.push(...flow.steps);

  const places = new Set<string>();
  const launches = new Set<string>();
  const note = (step: Step, vars: Iterable<[string, string]>): void => {
    const { action, position } = step;
    const unknown = templatesOf(step)
      .shown.flatMap(variablesIn)
      .map((name): [string, string] => [name, BUILT_IN.includes(name) ? ANY_ID : UNKNOWN]);
    const { fill } = Variables.of([...unknown, ...vars, ...overrides]);
    try {
      if (action?.kind === 'launch') launches.add(launchOf(action, fill));
      const page = action?.kind === 'open' && pageToOpen(fill(action.url), position);
      if (page) places.add('url' in page ? siteOf(page.url) : page.path);
      for (const { http } of dataIn(checksOf(step))) if (http) places.add(siteOf(fill(http)));
    } catch (error) {
      ignoring('BAD_FILE')(error);
    }
  };
  for (const step of ofFlows) note(step, []);
  for (const suite of suites) {
    for (const step of [...stepsOfSuite(suite), ...ofFlows]) note(step, suite.vars);
    for (const { row, steps } of suite.tests)
      for (const step of row ? [...suite.before, ...steps] : []) note(step, [...suite.vars, ...row!.values]);
  }
  const known = (all: Set<string>): string[] => [...all].filter((each) => !each.includes(UNKNOWN));
  const secrets = suites.flatMap((suite) => suite.secrets).filter((name) => process.env[name]);
  return { places: known(places), launches: known(launches), secrets };
}
