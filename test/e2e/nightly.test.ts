import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { startModels } from '../support/models.ts';
import { makeProject, suiteFor } from '../support/project.ts';

const EDITOR = { launch: 'mousepad', see: 'Untitled' };

test('two workers run at once on separate desktops, each with its own beforeAll', async () => {
  const project = makeProject();
  // Each test ends only once the other has begun.
  const meet = {
    shell: `echo $DISPLAY >> ${project.folder}/met; until [ $(wc -l < ${project.folder}/met) = 2 ]; do sleep 0.1; done`,
    timeout: '60s',
  };
  project.write('a.suite.yaml', {
    beforeAll: [{ shell: 'mkdir ~/prepared' }],
    tests: ['one', 'two'].map((name) => ({ name, steps: [{ shell: 'test -d ~/prepared' }, meet, EDITOR] })),
  });
  const run = await project.run('--workers', '2');
  expect(run.statuses, run.output).toEqual(['passed', 'passed']);
  expect(new Set(project.read('met').trim().split('\n')).size).toBe(2);
});

test.each([
  ['suite', ['passed', 'failed']],
  ['test', ['passed', 'passed']],
])('with isolation: %s, a test that needs a clean desktop gives %j', async (isolation, statuses) => {
  const tests = ['one', 'two'].map((name) => ({ name, steps: [{ shell: 'mkdir ~/only-once' }, EDITOR] }));
  expect((await makeProject({ 'a.suite.yaml': { isolation, tests } }).run()).statuses).toEqual(statuses);
});

test('merge joins the shards and what they learnt, once, and fails while one is missing', async () => {
  const app = await startApp(ledger());
  const models = await startModels(app);
  const tests = {
    one: [CREATE_STEP],
    two: [{ ...CREATE_STEP, expect: 'It is stored' }],
    three: [{ see: 'Never', timeout: '200ms' }],
  };
  const project = makeProject({
    'app.suite.yaml': suiteFor(app.url, tests, { vars: { customer: 'Acme' } }),
    'playbooks/app.yaml': { flows: { create: { ...CREATE_FLOW, confidence: 0.5, streak: 2 } } },
    'models.config.yaml': models.config('verifier'),
  });
  const before = project.learnt();
  const shard = (index) => project.cli('run', '.', '--shard', `${index}/2`, '--out', `shards/${index}`);
  await shard(1);
  expect(await project.cli('merge', 'shards')).toMatchObject({
    exitCode: 2,
    output: expect.stringContaining('Shard 2/2 is missing'),
  });
  await shard(2);
  expect(project.learnt()).toEqual(before);

  cpSync(join(project.folder, 'shards'), join(project.folder, 'downloaded-again'), { recursive: true });
  const merged = await project.cli('merge', 'shards');
  expect(merged.exitCode, merged.output).toBe(1);
  const { statuses, errors } = project.results();
  expect(statuses).toEqual(['passed', 'passed', 'failed']);
  expect(project.has(`deskhand-results/${errors[2].screenshot}`)).toBe(true);
  expect(project.yaml('playbooks/app.yaml').flows.create).toMatchObject({ confidence: 0.65, streak: 3 });
  expect(Object.keys(project.snapshot('baselines'))).toHaveLength(2);
  const after = project.learnt();
  await project.cli('merge', 'shards/1', 'shards/2');
  await project.cli('merge', 'downloaded-again');
  expect(project.learnt()).toEqual(after);

  // The slowest test gets a shard to itself, so this shard no longer fits the other.
  const times = JSON.parse(project.read('deskhand-results/times.json'));
  project.write(
    'deskhand-results/times.json',
    JSON.stringify({
      ...times,
      tests: times.tests.map((each, index) => ({ ...each, durationMs: index === 2 ? 900 : 100 + index })),
    }),
  );
  expect((await shard(1)).output).toMatch(/^1 failed in/m);
  expect((await project.cli('merge', 'shards')).output).toContain('divided the tests differently');
});

test('an interrupted prove prints what it has found', async () => {
  const app = await startApp(ledger());
  const tests = {
    looks: [{ see: 'Billing' }],
    hangs: [{ click: { text: 'Edit', row: 'Globex' }, see: 'Never', timeout: '10m' }],
  };
  const proving = makeProject({ 'app.suite.yaml': suiteFor(app.url, tests) }).start('prove', '.', '--json');
  await expect.poll(() => app.events, { timeout: 120_000 }).toEqual(['edit Globex']);
  proving.kill('SIGINT');
  const { exitCode, stdout } = await proving;
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    130,
    { interrupted: true, tests: [{ name: 'looks', status: 'passed' }] },
  ]);
});
