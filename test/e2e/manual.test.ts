import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { freePort } from '../../src/vm/host.ts';
import { blocksIn } from '../support/manual.ts';
import { makeProject, ROOT } from '../support/project.ts';

const EXAMPLES = blocksIn('yaml', 'ts', 'js');
const sourceOf = (name) => EXAMPLES.find(({ file }) => file === name).source;

/** What `init` writes, and these examples. */
async function projectWith(files, env) {
  const project = makeProject(Object.fromEntries(files.map((file) => [file, sourceOf(file)])), env);
  await project.cli('init');
  rmSync(join(project.folder, 'invoices.suite.yaml'));
  return project;
}

test('every suite of the manual that opens the page of "init" passes, and the one with "expect" once it is approved', async () => {
  const suites = EXAMPLES.filter(
    ({ file, source }) => file.endsWith('.suite.yaml') && source.includes('invoices.html'),
  ).map(({ file }) => file);
  const project = await projectWith([...suites, 'playbooks/ledger.yaml'], { CLIENT_CODE: 'tuesday-lantern-42' });
  expect((await project.cli('run', 'chart.suite.yaml')).exitCode).toBe(2);
  await project.cli('baseline', 'approve');
  const run = await project.run('--allow-irreversible', '--strict');
  expect(suites.length).toBeGreaterThan(8);
  expect(run.statuses, run.output).toEqual(suites.map(() => 'passed'));
});

test("the README's test and the first test go red when the app is broken", async () => {
  const project = await projectWith(['reminders.suite.yaml', 'first.suite.yaml']);
  project.write(
    'invoices.html',
    project.read('invoices.html').replace('sent to ${client}', 'sent to Globex').replace('form.amount.value', '0'),
  );
  expect((await project.run()).errors).toMatchObject([{ code: 'CHECK_FAILED' }, { code: 'CHECK_FAILED' }]);
});

test('the examples in code pass', async () => {
  const project = await projectWith(['invoices.test.ts', 'list.mjs']);
  mkdirSync(join(project.folder, 'node_modules'));
  symlinkSync(ROOT, join(project.folder, 'node_modules/deskhand'));
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(project.folder, 'node_modules/vitest'));
  const node = execa({ cwd: project.folder, env: { ...project.env, NO_COLOR: '1' } });
  expect((await node`node list.mjs`).exitCode).toBe(0);
  expect((await node`node node_modules/vitest/vitest.mjs run`).stdout).toMatch(/Tests +1 passed/);
});

test('the workflow creates an invoice once', async () => {
  const [token, port] = ['0123456789abcdef0123456789abcdef', await freePort()];
  const project = await projectWith(['invoices.workflows.yaml'], { DESKHAND_TOKEN: token });
  void project.start('serve', 'invoices.workflows.yaml', '--port', `${port}`);
  const send = async (path, request) =>
    (await fetch(`http://127.0.0.1:${port}/${path}`, request).catch(() => undefined))?.status;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  for (const status of [201, 200]) {
    await expect.poll(() => send('health'), { timeout: 120_000 }).toBe(200);
    expect(
      await send('workflows/create-invoice', {
        method: 'POST',
        headers,
        body: '{ "customer": "Acme", "amount": "64.50" }',
      }),
    ).toBe(status);
  }
});
