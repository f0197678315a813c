import * as s from './shapes.ts';
import { isReadOnly, stepReference } from './step.ts';
import { settings, suiteOf, type Suite, type Test } from './suite.ts';
import { parseTree } from './yaml-tree.ts';

export type InputType = 'string' | 'number' | 'integer' | 'boolean';

/** As a test, its steps are those of `exists` and then its own. */
export interface Workflow extends Test {
  input: Map<string, InputType>;
  /** How many of the steps belong to `exists`. */
  existsLength: number;
}

export interface Workflows {
  /** It has the settings and beforeAll, and no tests. */
  suite: Suite;
  reset: Test;
  workflows: Workflow[];
}

export const WORKFLOWS_SUFFIX = /\.workflows\.ya?ml$/i;

const inputType = s.refine(s.choice('string', 'text', 'number', 'integer', 'boolean'), (type) =>
  type === 'text' ? 'string' : type,
);

const workflow = s.refine(
  s.object(
    {
      name: s.name,
      input: s.dictionary(s.variableName, inputType),
      exists: s.described('If their last check holds, nothing is created', s.list(stepReference)),
      steps: s.list(stepReference, 1),
      timeout: s.described('For the whole request', s.duration),
    },
    'name',
    'steps',
  ),
  ({ name, input = new Map<string, InputType>(), exists = [], steps, timeout }, { position }): Workflow => {
    const last = exists.at(-1);
    if (last && (last.checks.length === 0 || last.condition))
      s.refuse(last, 'The last step of "exists" decides, so it needs a check, and takes no "if" or "unless".');
    const lastAction = steps.findLastIndex((step) => !isReadOnly(step));
    const ending = steps.slice(Math.max(0, lastAction));
    if (!ending.some(({ checks, action }) => checks.length > 0 || action?.kind === 'use'))
      s.refuse(ending[0]!, 'Nothing confirms this last action. Add a check that it makes true, or move it to "reset".');
    const test = { name, position, steps: [...exists, ...steps], timeoutMs: timeout, tags: [], locks: [] };
    return { ...test, input, existsLength: exists.length };
  },
);

export const workflowsShape = s.object(
  {
    ...settings,
    beforeAll: s.described('On each new desktop', s.list(stepReference)),
    reset: s.described('At the start, and after every request', s.list(stepReference)),
    workflows: s.list(workflow, 1),
  },
  'workflows',
);

export function parseWorkflows(source: string, path: string): Workflows {
  const tree = parseTree(source, path);
  const { workflows, reset = [], ...fields } = workflowsShape.read(tree, 'A workflow file');
  const suite = { ...suiteOf({ ...fields, tests: [] }, tree), unlisted: true as const };
  for (const [index, each] of workflows.entries()) {
    if (workflows.slice(0, index).some(({ name }) => name === each.name))
      s.refuse(each, `Two workflows are named "${each.name}". Rename one.`);
    const taken = [...each.input.keys()].find((name) => suite.secrets.includes(name) || suite.vars.has(name));
    if (taken) s.refuse(each, `${taken} is a variable or secret already. Give the input another name.`);
  }
  // A reset asks that the app is in its first state, which it mostly was already.
  const resetTest = { name: '(reset)', position: tree.position, steps: reset, strict: false, tags: [], locks: [] };
  return { suite, workflows, reset: resetTest };
}
