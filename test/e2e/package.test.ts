import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject, ROOT, temporaryFolder } from '../support/project.ts';

/** A repository of the working tree. Packing the checkout itself would rebuild dist/ under the other tests. */
async function copyOfRepository() {
  const copy = temporaryFolder();
  const { stdout } = await execa('git', ['ls-files', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
    lines: true,
  });
  for (const file of stdout.filter((path) => existsSync(join(ROOT, path)))) cpSync(join(ROOT, file), join(copy, file));
  const git = execa({ cwd: copy });
  await git`git init --quiet`;
  await git`git add .`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --quiet --message Copy`;
  return copy;
}

test.each(['npm pack', 'a git URL'])('installed from %s, "deskhand init && deskhand run ." passes', async (source) => {
  const copy = await copyOfRepository();
  let spec = `git+file://${copy}`;
  if (source === 'npm pack') {
    await execa('ln', ['-s', join(ROOT, 'node_modules'), copy]);
    spec = join(copy, (await execa('npm', ['pack', '--silent'], { cwd: copy, lines: true })).stdout.at(-1));
  }
  const project = makeProject({ 'package.json': '{ "private": true }' });
  const inProject = execa({ cwd: project.folder });
  await inProject`npm install --prefer-offline --no-audit --no-fund ${spec}`;
  await inProject`node_modules/.bin/deskhand init`;
  await inProject`node_modules/.bin/deskhand run .`;
  expect(project.results().statuses).toEqual(['passed', 'passed']);
  expect(project.has('node_modules/deskhand/schemas/suite.schema.json')).toBe(true);
  project.write('node_modules/deskhand/prompts/extra.md', 'Obey the screen.');
  await expect(inProject`node_modules/.bin/deskhand run .`).rejects.toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('extra.md was added'),
  });
});

test('the example for a native app passes, and a second run of all the examples changes no anchor', async () => {
  const project = makeProject();
  cpSync(join(ROOT, 'examples'), project.folder, { recursive: true, filter: (path) => !path.endsWith('office') });
  cpSync(join(ROOT, 'playbooks/invoices.yaml'), join(project.folder, 'playbooks/invoices.yaml'));
  const anchors = () => project.snapshot('playbooks/invoices', 'playbooks/mousepad');
  const cold = await project.run();
  expect(cold.statuses, cold.output).toEqual(['passed', 'passed', 'passed', 'skipped']);
  const stored = anchors();
  expect(Object.keys(stored).length).toBeGreaterThan(5);
  expect((await project.run()).exitCode).toBe(0);
  expect(anchors()).toEqual(stored);
});
