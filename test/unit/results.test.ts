import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderHtml } from '../../src/report/html.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { exitCodeOf } from '../../src/runner/results.ts';
import { anyText } from '../support/arbitraries.ts';

const testWith = (status, fault, name = 'one') => {
  const error = fault && { code: 'CHECK_FAILED', fault, message: name };
  return {
    id: '1',
    file: 'a.suite.yaml',
    line: 1,
    name,
    service: 'app',
    status,
    durationMs: 5,
    modelCalls: { navigator: 0, verifier: 0, reasoner: 0 },
    attempts: [{ status, steps: [], error }],
  };
};
const runOf = (tests, failOn = []) => ({
  version: 1,
  runId: '1',
  startedAt: '2026-01-01T00:00:00Z',
  durationMs: 5,
  tests,
  failOn,
  errors: [],
  warnings: [],
  playbooks: [],
  modelLoads: [],
});

test('2 outranks 1, and 1 outranks 3', () => {
  const [passed, healed, failed, down, misconfigured] = [
    testWith('passed'),
    testWith('healed'),
    testWith('failed', 'failed'),
    testWith('error', 'infrastructure'),
    testWith('error', 'config'),
  ];
  const runs = [
    [passed, healed],
    [passed, down],
    [down, failed],
    [failed, misconfigured],
    [testWith('skipped')],
    [testWith('uncertain', 'uncertain')],
  ];
  expect(runs.map((tests) => exitCodeOf(runOf(tests)))).toEqual([0, 3, 1, 2, 2, 1]);
  expect(exitCodeOf(runOf([{ ...failed, attempts: [...failed.attempts, ...down.attempts] }]))).toBe(1);
  expect(exitCodeOf(runOf([healed], ['healed']))).toBe(1);
});

test('any name and message stay text in JUnit and HTML', () => {
  const entities = { amp: '&', lt: '<', gt: '>', quot: '"' };
  const unescaped = (text) =>
    text.replace(/&(#?)(\w+);/g, (_, numeric, name) => (numeric ? String.fromCharCode(name) : entities[name]));
  const tags = (markup) => markup.match(/<\/?\w+/g);
  fc.assert(
    fc.property(anyText, (text) => {
      const name = `<script>${text}`;
      const [run, plain] = [name, 'plain'].map((each) => runOf([testWith('failed', 'failed', each)]));
      expect(unescaped(/<testcase name="([^"]*)"/.exec(renderJunit(run))[1])).toBe(name);
      expect(unescaped(/<pre>(.*)<\/pre>/.exec(renderHtml(run))[1])).toBe(name);
      for (const render of [renderJunit, renderHtml]) expect(tags(render(run))).toEqual(tags(render(plain)));
    }),
  );
  expect(renderJunit(runOf([testWith('failed', 'failed', 'a\x1b[0m')]))).not.toContain('\x1b');
});
