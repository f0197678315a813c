import { join } from 'node:path';
import { create } from 'xmlbuilder2';
import {
  breaksFailOn,
  everyStep,
  failureOf,
  type Failure,
  type RunResult,
  type TestResult,
} from '../runner/results.ts';
import { describeFailure } from './wording.ts';

type Element = ReturnType<typeof create>;
type Verdict = 'failure' | 'error' | 'skipped' | undefined;

const seconds = (ms: number): string => (ms / 1000).toFixed(3);
/** The library leaves anything that looks like an entity alone, so "&lt;" in a name would come back as "<". */
const literal = (text: string): string => text.replaceAll('&', '&amp;');

/** A broken app is a `failure`. A broken desktop, model server or configuration is an `error`. `out` is the results' folder, as a path from the project's. */
export function renderJunit(result: RunResult, out: string): string {
  const verdictOf = (test: TestResult): Verdict => {
    if (test.status === 'error' || test.status === 'skipped') return test.status;
    return failureOf(test) || breaksFailOn(test, result.failOn) ? 'failure' : undefined;
  };
  const tally = (tests: TestResult[], extraErrors = 0): Record<string, number> => {
    const amount = (verdict: Verdict): number => tests.filter((test) => verdictOf(test) === verdict).length;
    return {
      tests: tests.length + extraErrors,
      failures: amount('failure'),
      errors: amount('error') + extraErrors,
      skipped: amount('skipped'),
    };
  };
  const root = create({ version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' });
  const suites = root.ele('testsuites', {
    name: 'deskhand',
    ...tally(result.tests, result.errors.length),
    time: seconds(result.durationMs),
  });
  for (const file of new Set(result.tests.map((test) => test.file))) {
    const tests = result.tests.filter((test) => test.file === file);
    const time = seconds(tests.reduce((sum, test) => sum + test.durationMs, 0));
    const suite = suites.ele('testsuite', {
      name: literal(file),
      ...tally(tests),
      time,
      timestamp: result.startedAt.slice(0, 19),
    });
    for (const test of tests) addTest(suite, test, verdictOf(test), out);
  }
  if (result.errors.length > 0) {
    const suite = suites.ele('testsuite', { name: 'deskhand', ...tally([], result.errors.length) });
    for (const error of result.errors)
      addFailure(suite.ele('testcase', { name: error.code, classname: 'deskhand' }), 'error', error);
  }
  return `${root.end({ prettyPrint: true })}\n`;
}

function addTest(suite: Element, test: TestResult, verdict: Verdict, out: string): void {
  const element = suite.ele('testcase', {
    name: literal(test.name),
    classname: test.service,
    file: literal(test.file),
    line: test.line,
    time: seconds(test.durationMs),
  });
  element.ele('properties').ele('property', { name: 'status', value: test.status });
  const failure = failureOf(test);
  const reason = literal(test.skipReason ?? '');
  // Jenkins reads the reason from the attribute, and GitLab from the text.
  if (verdict === 'skipped') element.ele('skipped', { message: reason }).txt(reason);
  else if (verdict && failure) addFailure(element, verdict, failure);
  else if (verdict)
    element.ele('failure', {
      type: test.status,
      message: `The test is ${test.status}, which --fail-on does not allow.`,
    });
  for (const { error } of test.attempts)
    if (error && error !== failure) addFailure(element, failure ? 'rerunFailure' : 'flakyFailure', error);
  const warnings = everyStep(test.attempts.at(-1)?.steps ?? []).flatMap((step) =>
    step.warnings.map((warning) => `Warning, for ${step.text}: ${warning}`),
  );
  const output = [...warnings, ...(failure?.screenshot ? [`[[ATTACHMENT|${join(out, failure.screenshot)}]]`] : [])];
  if (output.length > 0) element.ele('system-out').txt(literal(output.join('\n')));
}

function addFailure(test: Element, tag: string, failure: Failure): void {
  test
    .ele(tag, { type: failure.code, message: literal(failure.message.split('\n')[0]!) })
    .txt(literal(describeFailure(failure, failure.screenshot)));
}
