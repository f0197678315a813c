import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bugReport } from '../../src/report/bug.ts';
import { renderHtml } from '../../src/report/html.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { packSteps } from '../../src/runner/packed-steps.ts';
import { exitCodeOf } from '../../src/runner/results.ts';
import { encodePreview } from '../../src/image/image-file.ts';
import { anyText } from '../support/arbitraries.ts';
import { makeProject } from '../support/project.ts';

const pageOf = (run, out) => [...renderHtml(run, out)].join('');

const testWith = (status, fault, name = 'one') => {
  const error = fault && { code: 'CHECK_FAILED', fault, message: name };
  return {
    id: '1',
    file: 'a.suite.yaml',
    line: 1,
    name,
    service: 'app',
    status,
    tags: [],
    values: {},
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

const dataIn = (page, id) => JSON.parse(new RegExp(`id="${id}">([^<]*)</script>`).exec(page)[1]);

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

test('packed steps are written as they were, and an edit of them stays', () =>
  fc.assert(
    fc.property(anyText, fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: 1, max: 3 }), (text, values, packings) => {
      const attempt = { status: 'passed', steps: [{ text, values, steps: [{ text }] }], durationMs: 5 };
      const written = JSON.stringify(attempt);
      for (let count = 0; count < packings; count++) packSteps(attempt);
      expect(JSON.stringify(attempt)).toBe(written);
      packSteps(attempt);
      attempt.steps[0].position = { line: 7 };
      expect(attempt.steps[0].position).toEqual({ line: 7 });
      packSteps(attempt);
      attempt.steps = [];
      expect(attempt.steps).toEqual([]);
    }),
  ));

test('any name and message stay text in JUnit and HTML', () => {
  const entities = { amp: '&', lt: '<', gt: '>', quot: '"' };
  const unescaped = (text) =>
    text.replace(/&(#?)(\w+);/g, (_, numeric, name) => (numeric ? String.fromCharCode(name) : entities[name]));
  const tags = (markup) => markup.match(/<\/?\w+/g);
  fc.assert(
    fc.property(anyText, (text) => {
      const name = `<script>${text}`;
      const [run, plain] = [name, 'plain'].map((each) => runOf([testWith('failed', 'failed', each)]));
      expect(unescaped(/<testcase name="([^"]*)"/.exec(renderJunit(run, '.'))[1])).toBe(name);
      expect(dataIn(pageOf(run), 'state').tests[0].attempts[0].failures[0].message).toBe(name);
      for (const render of [renderJunit, pageOf]) expect(tags(render(run))).toEqual(tags(render(plain)));
    }),
  );
  expect(renderJunit(runOf([testWith('failed', 'failed', 'a\x1b[0m')]), '.')).not.toContain('\x1b');
});

test("JUnit gives an attachment's path from the project's folder, and a skip's reason as text", () => {
  const failed = testWith('failed', 'failed');
  failed.attempts[0].error.screenshot = 'one/failure.png';
  const junit = renderJunit(runOf([failed, { ...testWith('skipped'), skipReason: 'For <macos> only' }]), 'out/night');
  expect(junit).toContain('[[ATTACHMENT|out/night/one/failure.png]]');
  expect(junit).toContain('>For &lt;macos&gt; only</skipped>');
});

test('no text can close the code block that it stands in, in a bug report', () => {
  const failed = testWith('failed', 'failed', 'a\n````\n@everyone');
  expect(bugReport(failed, runOf([failed]))).toContain('\n`````\na\n````\n@everyone\n`````\n');
});

test('500 steps on screens of noise stay under 20 MB, and the failure has its picture inside', async () => {
  const preview = await encodePreview({ width: 1920, height: 1080, data: randomBytes(1920 * 1080 * 4) });
  const project = makeProject();
  const pictures = Array.from({ length: 1000 }, (_, index) => {
    project.write(`t/frames/${index}.webp`, Buffer.concat([preview, Buffer.from(`${index}`)]));
    return { file: `t/frames/${index}.webp`, width: 1920, height: 1080 };
  });
  const steps = Array.from({ length: 500 }, (_, index) => ({
    ...{
      text: `click: ${index}`,
      status: index < 499 ? 'passed' : 'failed',
      position: { file: 'a', line: 1, column: 1 },
    },
    ...{
      targets: [],
      checks: [],
      notes: [],
      warnings: [],
      steps: [],
      before: pictures[2 * index],
      after: pictures[2 * index + 1],
    },
  }));
  const failed = testWith('failed', 'failed');
  Object.assign(failed.attempts[0], { steps, error: { ...failed.attempts[0].error, step: 'click: 499' } });
  const page = pageOf(runOf([failed]), project.folder);
  expect(Buffer.byteLength(page)).toBeLessThan(20e6);
  expect(dataIn(page, 'held')).toHaveProperty(['t/frames/999.webp']);
});

test.each([
  ['one --run-id, a day apart', ['7', '7'], 24, [], undefined],
  ['none, 11 hours apart', [], 11, [], undefined],
  ['none, 13 hours apart', [], 13, [], /Shard 1\/2 in shards\/1 is of another run: it started at/],
  ['two', ['6', '7'], 1, [], /Shard 1\/2 .* its --run-id is "6", and not "7"/],
  ['one and none', [undefined, '7'], 1, [], /its --run-id is none/],
  ['another than "merge" has', ['6', '6'], 0, ['--run-id', '7'], /Shard 2\/2 .* and not "7"/],
])('merge tells whether shards with %s are of one run', async (_, ids, hours, flags, refusal) => {
  const shard = (at) =>
    JSON.stringify({
      ...runOf([{ ...testWith('passed'), id: `${at}` }]),
      startedAt: new Date(Date.UTC(2026, 0, 1, at * hours)).toISOString(),
      secrets: [],
      shard: { index: at + 1, count: 2, split: 'same', run: ids[at] },
    });
  const project = makeProject({ 'shards/1/results.json': shard(0), 'shards/2/results.json': shard(1) });
  const { exitCode, output } = await project.cli('merge', 'shards', ...flags);
  expect([exitCode, output]).toEqual([refusal ? 2 : 0, expect.stringMatching(refusal ?? /2 passed/)]);
});
