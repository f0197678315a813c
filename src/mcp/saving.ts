import { dirname, relative, resolve } from 'node:path';
import { addFlow, afterStart, startsApp } from '../authoring/flow-file.ts';
import type { LiveSettings } from '../authoring/live.ts';
import { addTest, loadSuiteToExtend, textOfStep, validated } from '../authoring/suite-file.ts';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, startOf } from '../core/files.ts';
import { count } from '../core/names.ts';
import { Secrets } from '../core/secrets.ts';
import { isFlow, syntaxOf, type Action } from '../language/actions.ts';
import { describeAction, describeStep } from '../language/step-text.ts';
import type { Step } from '../language/step.ts';
import { SUITE_SUFFIX, type Suite } from '../language/suite.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { PLAYBOOKS } from '../runner/project.ts';
import { inProject } from './paths.ts';
import type { Reply } from './reply.ts';
import type { Selection } from './transcript.ts';

const ADD_A_CHECK = 'Run a step with a check, such as {"appears": "Saved"}, and save again.';

function refuse(problem: string): never {
  throw new DeskhandError('BAD_OPTION', `Nothing was saved. ${problem}`);
}

/** A secret that is a plain word, such as "admin", may well be the app's own word too. */
function refuseSecrets(names: readonly string[], title: string, steps: readonly Step[]): void {
  const secrets = new Secrets(
    names.filter((name) => /\P{L}/u.test(process.env[name] ?? '')),
    process.env,
  );
  const text = [title, ...steps.map(describeStep)].find((each) => secrets.scrub(each) !== each);
  if (text)
    refuse(
      `This was sent with a secret's value, where it should have its name: ${secrets.scrub(text)}\nSend it as it is shown here. "skip" leaves an earlier step out.`,
    );
}
const hasHooks = ({ beforeAll, before }: Suite): boolean => beforeAll.length + before.length > 0;
const warningsIn = (warnings: (string | false)[]): Reply['lines'] => warnings.map((text) => text && `Warning: ${text}`);

/** The step as it must be written in another suite to mean the same. */
function movedTo(to: Suite, from: Suite, step: Step): Step {
  const moved = (path: string): string =>
    URL.canParse(path) || path.startsWith('${')
      ? path
      : relative(dirname(resolve(to.file)), resolve(dirname(from.file), path));
  const { action } = step;
  const own: Action | undefined =
    action?.kind === 'open'
      ? { ...action, url: moved(action.url) }
      : action?.kind === 'put'
        ? { ...action, from: moved(action.from) }
        : action?.kind === 'upload'
          ? { ...action, file: moved(action.file) }
          : action;
  const needsService = isFlow(action) && !('service' in action && action.service) && to.service !== from.service;
  return { ...step, action: own, service: step.service ?? (needsService ? from.service : undefined) };
}

/** `from` is the suite that the steps ran under. */
export async function saveTest(
  selection: Selection,
  file: string,
  name: string,
  from: Suite,
  { vars }: LiveSettings,
): Promise<Reply> {
  if (!SUITE_SUFFIX.test(file)) refuse('The name of a suite ends in .suite.yaml.');
  if (selection.steps.every(({ action, checks }) => checks.length === 0 && action?.kind !== 'use'))
    refuse(`Nothing checks any action, so the test could never fail. ${ADD_A_CHECK}`);
  refuseSecrets(from.secrets, name, selection.steps);
  const to = await loadSuiteToExtend(file);
  const steps = selection.steps.map((step) => movedTo(to, from, step));
  // The flows that it uses may type secrets too.
  const test = { name, steps, position: startOf(file), tags: [], locks: [] };
  const { variablesUsed } = await validated({ ...to, secrets: [...to.secrets, ...from.secrets], tests: [test] }, vars);
  const secrets = from.secrets.filter((each) => variablesUsed.has(each));
  const saved = await addTest(file, { ...selection, name, steps, secrets }, vars);
  const followsAnother = to.tests.length > 0 && to.isolation === 'suite';
  const isOther = resolve(file) !== resolve(from.file);
  return {
    lines: [
      `Added the test ${JSON.stringify(saved)} to ${displayPath(file)}, with ${count(steps.length, 'step')}:`,
      ...steps.map((step) => `- ${textOfStep(step, file).replaceAll('\n', '\n  ')}`),
      ...warningsIn([
        ...selection.warnings,
        !selection.isStrict && 'A step drew a warning, so the test is saved with "strict: false".',
        isOther && hasHooks(to) && 'In a run, the hooks of that suite come first. They did not run before these steps.',
        isOther &&
          hasHooks(from) &&
          `These steps came after the hooks of ${displayPath(from.file)}, which that suite may lack.`,
        followsAnother &&
          selection.startsClean &&
          'These steps began on a clean desktop, but a run leaves it as the test before has, such as signed in. If that matters, add "isolation: test" to the suite.',
        !followsAnother &&
          !selection.startsClean &&
          'These steps began where the last saved ones ended, but a run starts them on a clean desktop.',
        !hasHooks(to) &&
          !steps.some(startsApp) &&
          'It has no "open" or "launch", so it needs the app to be on its first screen already.',
      ]),
      'Try it with the tool "run".',
    ],
  };
}

export async function saveFlow(
  { steps: all, secrets, warnings, endsProven }: Selection,
  flow: { service: string; goal: string; values: ReadonlyMap<string, string> },
  from: Suite,
  { out, frozen }: LiveSettings,
): Promise<Reply> {
  if (frozen) refuse('The server was started with --frozen, which writes no playbook.');
  inProject(new PlaybookStore(resolve(PLAYBOOKS)).pathOf(flow.service));
  const steps = afterStart(all);
  refuseSecrets(from.secrets, flow.goal, steps);
  const command = steps.find(({ action }) => action && !['input', 'form', 'reader'].includes(syntaxOf(action).by));
  if (command)
    refuse(
      `A flow that is saved here holds only keyboard and pointer. Leave out ${describeAction(command.action)} with "skip", or use "save_test".`,
    );
  if (steps.length === 0 || !endsProven)
    refuse(`No check turned true after the last action, so the flow could not tell that it had worked. ${ADD_A_CHECK}`);
  const file = await addFlow({ ...flow, secrets, steps }, out);
  return {
    lines: [
      `Added a flow of ${count(steps.length, 'step')} to ${file}.${steps.length < all.length ? ' It begins after the app has been started.' : ''}`,
      `A step can now say ${JSON.stringify({ do: flow.goal, service: flow.service })}, in a suite that has its variables under "vars".`,
      ...warningsIn(warnings),
    ],
  };
}
