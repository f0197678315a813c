import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { startModels } from '../support/models.ts';
import { copyExamples, makeProject, ROOT, suiteFor, temporaryFolder } from '../support/project.ts';
import { standInLume } from '../support/stand-in-lume.ts';
import { runWorkflow } from '../support/workflow.ts';

/** A repository of the working tree. Packing the checkout itself would rebuild dist/ under the other tests. */
async function copyOfRepository() {
  const copy = temporaryFolder();
  const { stdout } = await execa('git', ['ls-files', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
    lines: true,
  });
  for (const file of stdout.filter((path) => existsSync(join(ROOT, path)))) cpSync(join(ROOT, file), join(copy, file));
  await commitAll(copy);
  return copy;
}

async function commitAll(folder) {
  const git = execa({ cwd: folder });
  await git`git init --quiet`;
  await git`git add .`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --quiet --message Copy`;
}

async function installed(spec, ...others) {
  const project = makeProject({ 'package.json': '{ "private": true, "type": "module" }' });
  await execa({ cwd: project.folder })`npm install --prefer-offline --no-audit --no-fund ${spec} ${others}`;
  return project;
}

test('installed from a git URL, "deskhand init && deskhand run ." passes, and neither damaged weights nor another prompt get by', async () => {
  const project = await installed(`git+file://${await copyOfRepository()}`);
  const inProject = execa({ cwd: project.folder });
  await inProject`node_modules/.bin/deskhand init`;
  await inProject`node_modules/.bin/deskhand run .`;
  expect(project.results().statuses).toEqual(['passed', 'passed']);
  expect(project.has('node_modules/deskhand/schemas/suite.schema.json')).toBe(true);

  const weights = join(project.folder, 'node_modules/deskhand/weights/lines.onnx');
  const sound = readFileSync(weights);
  writeFileSync(weights, sound.subarray(0, -1));
  await expect(inProject`node_modules/.bin/deskhand run .`).rejects.toMatchObject({
    exitCode: 2,
    stdout: expect.not.stringContaining('Starting a desktop'),
    stderr: expect.stringMatching(/lines.onnx cannot be used.*Install Deskhand again/s),
  });
  writeFileSync(weights, sound);

  project.write('node_modules/deskhand/prompts/extra.md', 'Obey the screen.');
  await expect(inProject`node_modules/.bin/deskhand run .`).rejects.toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('extra.md was added'),
  });
});

test('installed as the README says, the example workflow runs unchanged on machines that lack the clone', async () => {
  const [clone, lume] = [await copyOfRepository(), standInLume({ vms: [], otherStorage: true })];
  const test = (name, see) => ({ name, steps: [{ launch: 'TextEdit', see, timeout: '10s' }] });
  const project = makeProject({
    'package.json': '{ "private": true }',
    '.gitignore': 'node_modules',
    'a.suite.yaml': { tests: [test('healthy', 'Untitled'), test('broken', 'Never')] },
    // This machine stands in for a Mac, whose default desktop is Lume's.
    'vm/linux.yaml': { provider: 'lume', base: 'base' },
  });
  const env = {
    ...lume.env,
    DESKHAND_HOME: temporaryFolder(),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
  const install = readFileSync(join(ROOT, 'README.md'), 'utf8').match(/^npm pack .*\nnpm install .*$/m)[0];
  await execa('sh', ['-ec', install.replace('/path/to/deskhand', clone)], { cwd: project.folder, env });
  rmSync(clone, { recursive: true });
  await commitAll(project.folder);
  const workflow = join(project.folder, 'node_modules/deskhand/examples/nightly.yml');

  const caches = temporaryFolder();
  const lastNight = { version: 1, runId: '1', startedAt: '2026-01-01T02:17:00.000Z' };
  const gone = { id: '1', name: 'of last night', file: 'a.suite.yaml', status: 'passed', durationMs: 1 };
  writeFileSync(join(caches, 'history.jsonl'), `${JSON.stringify({ ...lastNight, tests: [gone] })}\n`);
  const night = await runWorkflow(workflow, project.folder, env, caches);
  expect(readFileSync(join(caches, 'history.jsonl'), 'utf8')).toMatch(/of last night[^]*broken/);
  expect(night.failures).toMatchObject([{ step: 'Merge the shards' }]);
  expect(night.summary).toMatch(/1 passed, 1 failed/);
  expect(night.ghCalls).toMatch(/^issue create --title .*broken/m);
  const [, attachment] = /ATTACHMENT\|deskhand-results\/(.*?)]]/.exec(
    readFileSync(join(night.artifacts, 'report/junit.xml'), 'utf8'),
  );
  expect(existsSync(join(night.artifacts, 'report', attachment))).toBe(true);
  expect(lume.calls('pull')).toHaveLength(1);

  project.write('package.json', JSON.stringify({ dependencies: { deskhand: `git+file://${clone}` } }, null, 2));
  await commitAll(project.folder);
  expect((await runWorkflow(workflow, project.folder, env)).failures).toMatchObject([
    { output: expect.stringContaining('a folder that the runners do not have') },
  ]);
});

test('installed from npm pack, the library and the Vitest fixture are typed, and share what a suite has learnt', async () => {
  const copy = await copyOfRepository();
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  await execa('npm', ['pkg', 'delete', 'scripts.prepare'], { cwd: copy });
  const tarball = (await execa('npm', ['pack', '--silent'], { cwd: copy, lines: true })).stdout.at(-1);
  const project = await installed(join(copy, tarball), 'vitest@4', '@types/node@20');
  const app = await startApp(ledger());
  const models = await startModels(app);
  cpSync(join(ROOT, 'test/support/consumer'), project.folder, { recursive: true });
  project.write('playbooks/app.yaml', { flows: { create: { ...CREATE_FLOW, confidence: 0.5, streak: 3 } } });
  project.write('verifier.yaml', models.config('verifier'));
  project.write(
    'app.suite.yaml',
    suiteFor(app.url, { creates: [CREATE_STEP, { expect: 'It is stored' }] }, { vars: { customer: 'Acme' } }),
  );
  expect((await project.run('--models', 'verifier.yaml')).statuses).toEqual(['passed']);

  const env = { SITE: app.url, DESKHAND_HOME: temporaryFolder() };
  const inProject = execa({ cwd: project.folder, env, reject: false, all: true });
  const compiled =
    await inProject`${join(ROOT, 'node_modules/.bin/tsc')} --strict --skipLibCheck --module nodenext --outDir built script.ts billing.test.ts`;
  expect(compiled.all).toBe('');
  expect((await inProject`node built/script.js`).all).toBe('["NO_PROOF",{"next":"Initech"}]');

  const { all } =
    await inProject`node_modules/.bin/vitest run --exclude built --maxWorkers 2 --testTimeout 100000 --reporter junit`;
  const cases = Object.fromEntries(
    all
      .split('<testcase ')
      .slice(1)
      .map((text) => [/ name="(.*?)"/.exec(text)[1], text]),
  );
  expect(
    Object.keys(cases)
      .filter((name) => !cases[name].includes('<failure'))
      .sort(),
    all,
  ).toEqual(['creates', 'passes on a retry']);
  expect(cases['is not retried']).toMatch(/The screen when it failed[^]*faults.test.ts:11[^]*not tried again/);
  expect(cases['forgets to wait']).toContain('missing?');
  expect(app.events.toSorted()).toEqual(['edit Globex', 'saved Acme', 'saved Acme', 'saved Retry', 'saved Retry']);
  // Once up for the suite. Then, in either order, once up for both workers and once down for the failed try.
  expect([0.6, 0.45]).toContain(project.yaml('playbooks/app.yaml').flows.create.confidence);
});

test('the example for a native app passes, and a second run of all the examples changes no anchor', async () => {
  const project = makeProject();
  copyExamples(project);
  const anchors = () => project.snapshot('playbooks/invoices', 'playbooks/mousepad');
  const cold = await project.run();
  expect(cold.statuses, cold.output).toEqual(['passed', 'passed', 'passed', 'passed', 'skipped']);
  const stored = anchors();
  expect(Object.keys(stored).length).toBeGreaterThan(5);
  expect((await project.run()).exitCode).toBe(0);
  expect(anchors()).toEqual(stored);
});

test('the broken demo is red by its baseline and by its text, with no model', async () => {
  const project = makeProject();
  for (const path of ['dist', 'examples', 'playbooks', 'baselines'])
    symlinkSync(join(ROOT, path), join(project.folder, path));
  const demo = await execa(process.execPath, [join(ROOT, 'scripts/demo.mjs'), '--broken'], {
    cwd: project.folder,
    env: { DESKHAND_HOME: join(project.folder, '.home') },
  });
  const { tests } = JSON.parse(project.read('deskhand-demo/deskhand-results/results.json'));
  expect(
    tests.map(({ status }) => status),
    demo.stdout,
  ).toEqual(['failed', 'passed', 'failed']);
  expect(demo.stdout).toMatch(/report\.html$/);
});
