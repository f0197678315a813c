import { basename } from 'node:path';
import type { SourcePosition } from '../core/errors.ts';
import type { Region } from '../core/geometry.ts';
import type { Chord } from '../core/keys.ts';
import { slug } from '../core/names.ts';
import { neverShape, type CheckOf } from './checks.ts';
import { eachShape, namedRows, type TestRow } from './rows.ts';
import * as s from './shapes.ts';
import { autoScroll, holdShape, stepReference, type Step } from './step.ts';
import { parseTree, type Tree } from './yaml-tree.ts';

/** A suite's apply to each of its tests. */
interface Marks {
  tags: string[];
  /** The reason. */
  skip?: string;
  /** Tests that share one never run at the same time. */
  locks: string[];
}

/** What a suite asks of all its tests, or a test of itself. */
interface Demands {
  never?: CheckOf<'never'>[];
  strict?: boolean;
}

export interface Test extends Marks, Demands {
  name: string;
  position: SourcePosition;
  steps: Step[];
  timeoutMs?: number;
  /** The tests of one `each` share their steps. */
  row?: TestRow;
}

export interface Window {
  apps?: string[];
  region?: Region;
}

export interface Budget {
  /** These two are what the navigator may spend on one goal. */
  actions: number;
  timeMs: number;
  /** For one try at a test. */
  modelCalls: number;
}

export type Button = 'left' | 'right' | 'middle';

/** What the gate lets one action do. */
export interface Limits {
  /** Characters. */
  text: number;
  /** Notches of the wheel. */
  scroll: number;
  /** Actions in one reply of the navigator. */
  batch: number;
  /** Chords that are allowed although the gate would refuse them. */
  keys: Chord[];
  buttons?: Button[];
}

export const DEFAULT_LIMITS: Limits = { text: 2000, scroll: 50, batch: 8, keys: [] };

const DEFAULT_BUDGET: Budget = { actions: 25, timeMs: 600_000, modelCalls: 200 };
const DEFAULT_STEP_TIMEOUT_MS = 10_000;

const DEFAULT_HOLD_MS = 1000; // An app that takes a success back mostly does so within a round trip to its server.

export const HOOKS = ['beforeAll', 'before', 'after', 'afterAll'] as const;
export type Hook = (typeof HOOKS)[number];

export interface Suite extends Record<Hook, Step[]>, Demands {
  file: string;
  service: string;
  /** Its tests are skipped on a desktop that is known to run another system. */
  os?: 'macos' | 'linux';
  vars: Map<string, string>;
  secrets: string[];
  window: Window;
  /** For each step that has none of its own. */
  timeoutMs: number;
  holdMs: number;
  autoScroll: boolean;
  budget: Budget;
  limits: Limits;
  /** Variables that are kept out of recordings. */
  redact: string[];
  screenshots: boolean;
  heal: boolean;
  /** How often the desktop is replaced. */
  isolation: 'suite' | 'test';
  /** Its tests build on each other. */
  serial: boolean;
  tests: Test[];
  /** It stands for code or a workflow file. */
  unlisted?: true;
}

export const SUITE_SUFFIX = /\.suite\.ya?ml$/i;

const reason = s.refine(s.text, (text, tree) =>
  /^(true|false|yes|no)$/i.test(text) ? s.refuse(tree, '"skip" takes the reason. To run the test, remove it.') : text,
);
const marks = {
  tags: s.described('For --tag', s.oneOrMore(s.refine(s.name, (tag) => tag.toLowerCase()))),
  skip: s.described('Why it is not run', reason),
  lock: s.described('Tests that share a lock never run at the same time', s.oneOrMore(s.name)),
};

const demands = {
  never: neverShape,
  strict: s.described('false: a check that proves nothing is a warning, not a failure', s.flag),
};

type WrittenTest = Test & { each?: s.ValueOf<typeof eachShape> };

const test = s.refine(
  s.object(
    {
      name: s.text,
      steps: s.list(stepReference, 1),
      timeout: s.described('For the whole test', s.duration),
      each: eachShape,
      ...marks,
      ...demands,
    },
    'name',
    'steps',
  ),
  ({ timeout: timeoutMs, tags = [], lock: locks = [], ...rest }, { position }): WrittenTest => {
    return { ...rest, position, timeoutMs, tags, locks };
  },
);

/** What a suite shares with a workflow file, and with a session in code. */
export const settings = {
  version: s.version,
  service: s.described('Names playbooks/SERVICE.yaml and baselines/SERVICE/', s.name),
  vars: s.dictionary(s.variableName, s.anyText),
  secrets: s.described('Environment variables, filled in only at the keyboard', s.list(s.variableName)),
  window: s.described('Input and checks stay inside', s.object({ apps: s.oneOrMore(s.text), region: s.region })),
  timeout: s.described('For each step', s.duration),
  hold: s.described('How long the result of a check must stay on screen', holdShape),
  ...demands,
  budget: s.described(
    'Actions and time for each goal of the navigator, and model calls for each test',
    s.object({ actions: s.number(1, 500), time: s.duration, modelCalls: s.number(0, 10_000) }),
  ),
  limits: s.described(
    'What the gate lets one action do',
    s.object({
      text: s.number(1, 100_000),
      scroll: s.number(1, 100),
      batch: s.number(1, 100),
      keys: s.oneOrMore(s.chord),
      buttons: s.oneOrMore(s.choice('left', 'right', 'middle')),
    }),
  ),
  screenshots: s.described('false: keep no frame for the report', s.flag),
  heal: s.flag,
  autoScroll,
};

export const isolation = s.described('A new desktop for each suite, or for each test', s.choice('suite', 'test'));

export const suiteShape = s.object(
  {
    ...settings,
    os: s.described('Skip this suite on any other guest', s.choice('macos', 'linux')),
    redact: s.described('Variables that are kept out of recordings', s.oneOrMore(s.variableName)),
    isolation,
    serial: s.described('true: the tests run in order on one desktop, and a failure skips the rest', s.flag),
    ...marks,
    beforeAll: s.list(stepReference),
    before: s.list(stepReference),
    after: s.list(stepReference),
    afterAll: s.list(stepReference),
    tests: s.list(test, 1),
  },
  'tests',
);

/** `permitFile` throws for a file of rows that may not be read. */
export function parseSuite(source: string, path: string, permitFile?: (path: string) => void): Suite {
  const tree = parseTree(source, path);
  const fields = suiteShape.read(tree, 'A suite');
  for (const { each } of fields.tests) if (typeof each === 'string') permitFile?.(each);
  return suiteOf(fields, tree);
}

export function suiteOf(fields: s.ValueOf<typeof suiteShape>, tree: Tree): Suite {
  const { vars = new Map<string, string>(), secrets = [] } = fields;
  const tests = fields.tests.flatMap(({ each, ...test }): Test[] =>
    each ? namedRows(test, each).map((own) => ({ ...test, ...own })) : [test],
  );
  const { time: timeMs = DEFAULT_BUDGET.timeMs, ...budget } = fields.budget ?? {};
  const names = new Set<string>();
  for (const each of tests) {
    if (names.has(each.name))
      s.refuse(each, `Two tests are named "${each.name}". Results and baselines go by name, so rename one.`);
    names.add(each.name);
  }
  for (const secret of secrets) {
    if (vars.has(secret)) s.refuse(tree, `${secret} is under both "vars" and "secrets". Remove it from "vars".`);
    const row = tests.find((each) => each.row?.values.has(secret))?.row;
    if (row) s.refuse(row, `${secret} is both a column and a secret. Remove the column.`);
  }
  if (fields.serial && fields.isolation === 'test')
    s.refuse(tree, 'The tests of a "serial" suite share one desktop. Remove "isolation: test".');
  return {
    file: tree.position.file,
    service: fields.service ?? slug(basename(tree.position.file).replace(/(\.(suite|workflows))?\.ya?ml$/i, '')),
    os: fields.os,
    vars,
    secrets,
    window: fields.window ?? {},
    timeoutMs: fields.timeout ?? DEFAULT_STEP_TIMEOUT_MS,
    holdMs: fields.hold ?? DEFAULT_HOLD_MS,
    never: fields.never,
    strict: fields.strict,
    budget: { ...DEFAULT_BUDGET, ...budget, timeMs },
    limits: { ...DEFAULT_LIMITS, ...fields.limits },
    redact: fields.redact ?? [],
    screenshots: fields.screenshots ?? true,
    heal: fields.heal ?? true,
    autoScroll: fields.autoScroll ?? true,
    isolation: fields.isolation ?? 'suite',
    serial: fields.serial ?? false,
    beforeAll: fields.beforeAll ?? [],
    before: fields.before ?? [],
    after: fields.after ?? [],
    afterAll: fields.afterAll ?? [],
    tests: tests.map((each) => ({
      ...each,
      tags: [...new Set([...(fields.tags ?? []), ...each.tags])],
      locks: [...new Set([...(fields.lock ?? []), ...each.locks])],
      skip: each.skip ?? fields.skip,
    })),
  };
}

export function stepsOfSuite(suite: Suite): Step[] {
  return [...HOOKS.flatMap((hook) => suite[hook]), ...new Set(suite.tests.flatMap((test) => test.steps))];
}

export const columnsOf = (tests: readonly Test[]): Set<string> =>
  new Set(tests.flatMap(({ row }) => [...(row?.values.keys() ?? [])]));
