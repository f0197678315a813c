// Runs the examples twice in a new project with no models: cold, then from what the first run stored.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

const project = 'deskhand-demo';

rmSync(project, { recursive: true, force: true });
for (const file of [
  'invoices.suite.yaml',
  'invoices.html',
  process.platform === 'darwin' ? 'textedit.suite.yaml' : 'mousepad.suite.yaml',
])
  cpSync(join('examples', file), join(project, file));
cpSync('playbooks/invoices.yaml', join(project, 'playbooks/invoices.yaml'));

const summaries = [];
for (const title of ['First run, which reads the screen and stores anchors', 'Second run, which replays']) {
  console.log(`\n=== ${title} ===\n`);
  const { status } = spawnSync(process.execPath, [resolve('dist/cli/main.js'), 'run', '.', ...process.argv.slice(2)], {
    cwd: project,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
  const { durationMs, tests } = JSON.parse(readFileSync(join(project, 'deskhand-results/results.json'), 'utf8'));
  const calls = tests.flatMap((test) => Object.values(test.modelCalls)).reduce((sum, each) => sum + each, 0);
  summaries.push(`${title}: ${(durationMs / 1000).toFixed(1)} s, ${calls} model calls`);
}
console.log(
  `\n${summaries.join('\n')}\n\nEdit ${project}/playbooks/invoices.yaml, then run it again with:\n  cd ${project} && node ../dist/cli/main.js run .`,
);
