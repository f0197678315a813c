import { DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { didYouMean } from '../core/names.ts';
import type { GuestOs } from '../desktop/keyboard.ts';
import type { Step } from '../language/step.ts';
import type { Suite, Test } from '../language/suite.ts';
import { readResults } from './results-file.ts';
import { breaksFailOn, isGreen } from './results.ts';

export interface PlannedTest {
  /** The same in every run and on every machine. */
  id: string;
  suite: Suite;
  test: Test;
  /** For --from: the first step to run, and what the steps before it extracted in the last run. */
  resumption?: { index: number; values: [string, string][] };
  /** For "prove": the step whose action is not sent. */
  withheld?: Step;
}

export interface Selection {
  grep?: string;
  /** Any of them. One that begins with "!" rules a test out. */
  tags: string[];
  /** The ids to choose among, for --last-failed. */
  only?: Set<string>;
}

/** Throws if that leaves none. */
export function select(all: readonly PlannedTest[], { grep, tags, only }: Selection): PlannedTest[] {
  const known = new Set(all.flatMap(({ test }) => test.tags));
  const unknown = tags.map((tag) => tag.replace(/^!/, '')).find((tag) => !known.has(tag));
  if (unknown) throw new DeskhandError('BAD_OPTION', `No test has the tag "${unknown}".${didYouMean(unknown, known)}`);
  const wanted = tags.filter((tag) => !tag.startsWith('!'));
  const isTagged = ({ test }: PlannedTest): boolean =>
    !test.tags.some((tag) => tags.includes(`!${tag}`)) &&
    (wanted.length === 0 || wanted.some((tag) => test.tags.includes(tag)));
  let tests = [...all];
  const keep = (isKept: (planned: PlannedTest) => boolean, problem: string): void => {
    if ((tests = tests.filter(isKept)).length === 0) throw new DeskhandError('NO_TESTS', problem);
  };
  keep(({ test }) => matches(test.name, grep), `No test's name matches --grep ${grep}.`);
  keep(isTagged, `No test is left by --tag ${tags.join()}.`);
  // A test of a serial suite needs those before it, and has kept those after it from running.
  const again = new Set(tests.filter(({ id, suite }) => suite.serial && only?.has(id)).map(({ suite }) => suite));
  keep(({ id, suite }) => !only || only.has(id) || again.has(suite), 'None of these tests failed in the last run.');
  return tests;
}

/** The tests that stay together: all those of a serial suite, and each other one alone. */
export function groupsOf(tests: readonly PlannedTest[]): PlannedTest[][] {
  const groups = new Map<Suite | PlannedTest, PlannedTest[]>();
  for (const planned of tests) {
    const key = planned.suite.serial ? planned.suite : planned;
    if (!groups.get(key)?.push(planned)) groups.set(key, [planned]);
  }
  return [...groups.values()];
}

/** As plain text in any letter case, or as a regular expression. */
function matches(name: string, grep = ''): boolean {
  try {
    return name.toLowerCase().includes(grep.toLowerCase()) || new RegExp(grep, 'i').test(name);
  } catch {
    return false;
  }
}

/** Those that an interruption kept from running count too. Throws if there are none, which leaves the results as they are. */
export async function lastFailed(out: string): Promise<Set<string>> {
  const { tests, failOn } = await readResults(out);
  const failed = tests.filter((test) => (isGreen(test.status) ? breaksFailOn(test, failOn) : !test.skipReason));
  if (failed.length === 0)
    throw new DeskhandError('NO_TESTS', `No test failed in the last run under ${displayPath(out)}.`);
  return new Set(failed.map(({ id }) => id));
}

export function skipReasonOf({ suite, test }: PlannedTest, os: GuestOs | undefined): string | undefined {
  return test.skip ?? (os && suite.os && suite.os !== os ? `It is for ${suite.os}.` : undefined);
}
