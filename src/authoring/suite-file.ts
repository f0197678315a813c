import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isMap, isSeq } from 'yaml';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, saveFile, withLock } from '../core/files.ts';
import { inlineYaml, stepLines } from '../language/step-text.ts';
import { stepShape, type Step } from '../language/step.ts';
import { parseSuite, type Suite } from '../language/suite.ts';
import { parseTree, parseYaml, readSource } from '../language/yaml-tree.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { YamlEditor } from '../playbook/yaml-editor.ts';
import { PLAYBOOKS } from '../runner/project.ts';
import { Validator } from '../runner/validate.ts';

export type WrittenStep = Pick<Step, 'action' | 'checks'> & Partial<Step>;

export interface NewTest {
  name: string;
  steps: readonly WrittenStep[];
  /** The names that its steps type. */
  secrets: readonly string[];
  /** True unless it is given. */
  isStrict?: boolean;
}

export const sourceOf = async (file: string): Promise<string> => (existsSync(file) ? readSource(file) : '');
const folderOf = (file: string): string => dirname(resolve(file));

/** A file with any other fault is left to the parser, which names it. */
function lacksTests(source: string): boolean {
  const { contents, errors } = parseYaml(source);
  if (errors.length > 0 || (contents && !isMap(contents))) return false;
  const tests: unknown = contents?.get('tests');
  return isSeq(tests) ? tests.items.length === 0 : !tests;
}

/** Unlike a run, this takes a file that has no test yet, or is not there. */
export const loadSuiteToExtend = async (file: string): Promise<Suite> => parseSuiteToExtend(await sourceOf(file), file);

export function parseSuiteToExtend(source: string, file: string): Suite {
  if (!lacksTests(source)) return parseSuite(source, file);
  const editor = new YamlEditor(source);
  editor.set(editor.root, 'tests', '[{ name: none, steps: [{ see: none }] }]');
  return { ...parseSuite(editor.toString(), file), tests: [] };
}

/** One step as it would stand in `file`, with or without the dash before it. */
export function parseStep(text: string, file: string): Step {
  return stepShape.read(parseTree(withoutDash(text), file), 'A step');
}

/** A step that was copied from a suite may come with its dash and its indentation. */
export function withoutDash(text: string): string {
  const lead = /^(?:\s*\n)?( *- +)/.exec(text);
  return lead ? text.slice(lead[0].length).replace(new RegExp(`\\n {0,${lead[1]!.length}}`, 'g'), '\n') : text;
}

export const textOfStep = (step: WrittenStep, file: string): string => stepLines(step, folderOf(file)).join('\n');

/** The source with one more test, and every other byte as it was. A name that is taken gets a number. */
export function withTest(
  source: string,
  file: string,
  old: Suite,
  { name: wanted, steps, secrets, isStrict = true }: NewTest,
): { source: string; name: string } {
  const names = old.tests.map((test) => test.name);
  let name = wanted.replace(/\s+/g, ' ').trim();
  for (let number = 2, stem = name; names.includes(name); number++) name = `${stem} ${number}`;
  const editor = new YamlEditor(source);
  const { root } = editor;
  const items = (texts: readonly string[]): string[][] => texts.map((text) => [inlineYaml(text)]);
  if (!root) editor.set(root, 'version', '1');
  const allSecrets = [...new Set([...old.secrets, ...secrets])];
  if (allSecrets.length > old.secrets.length)
    editor.editList(root, 'secrets', items(old.secrets), items(allSecrets), 'tests');
  const lines = steps.flatMap((step) =>
    stepLines(step, folderOf(file)).map((line, at) => `  ${at === 0 ? '-' : ' '} ${line}`),
  );
  const test = [
    `name: ${inlineYaml(name)}`,
    ...(isStrict === (old.strict ?? true) ? [] : [`strict: ${isStrict}`]),
    'steps:',
    ...lines,
  ];
  // The rows of one test are one item.
  const written = items([...new Map(old.tests.map((each) => [each.position, each.name])).values()]);
  editor.editList(root, 'tests', written, [...written, test]);
  const edited = editor.toString();
  const { tests } = parseSuite(edited, file);
  if (tests.length === names.length + 1 && tests.at(-1)!.name === name) return { source: edited, name };
  throw new DeskhandError(
    'BAD_FILE',
    `No test can be added to ${displayPath(file)}. Write its "tests" as a plain list.`,
  );
}

export async function validated(suite: Suite, vars: ReadonlyMap<string, string>): Promise<Validator> {
  const validator = new Validator(new PlaybookStore(resolve(PLAYBOOKS)), 'optional');
  await validator.suite(suite, vars);
  return validator;
}

/** One mistake stops a whole run, so a suite that has one is refused. The caller holds the file's lock. */
export async function saveSuite(file: string, source: string, vars: ReadonlyMap<string, string>): Promise<void> {
  const [problem] = (await validated(parseSuite(source, file), vars)).problems;
  if (problem)
    throw new DeskhandError(
      'BAD_OPTION',
      `The suite is left as it was, since it would have a mistake. ${problem.describe()}`,
    );
  await saveFile(file, source);
}

/** Returns the name that the test got. */
export function addTest(file: string, test: NewTest, vars: ReadonlyMap<string, string>): Promise<string> {
  return withLock(resolve(file), async () => {
    const { source, name } = withTest(await sourceOf(file), file, await loadSuiteToExtend(file), test);
    await saveSuite(file, source, vars);
    return name;
  });
}

/** `images` are in base64, by their path under playbooks/. */
export async function saveImages(images: Record<string, string>): Promise<void> {
  for (const [path, base64] of Object.entries(images))
    await saveFile(join(PLAYBOOKS, path), Buffer.from(base64, 'base64'));
}
