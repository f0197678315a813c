// Runs the examples in a new project with no models: cold, and then from what the first run stored.
// With --broken, it runs them once against an app that has a fault.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const project = 'deskhand-demo';
const isMac = process.platform === 'darwin';
const isBroken = process.argv.includes('--broken');
const flags = process.argv.slice(2).filter((each) => each !== '--broken');

rmSync(project, { recursive: true, force: true });
const suites = ['invoices', ...(isMac ? [] : ['chart']), ...(isBroken ? [] : [isMac ? 'textedit' : 'mousepad'])];
for (const file of ['invoices.html', ...suites.map((name) => `${name}.suite.yaml`)])
  cpSync(join('examples', file), join(project, file));
for (const path of ['playbooks/invoices.yaml', 'baselines'])
  cpSync(path, join(project, path), { recursive: true, dereference: true });

function run(title) {
  console.log(`\n=== ${title} ===\n`);
  const command = [resolve('dist/cli/main.js'), 'run', '.', ...flags];
  return spawnSync(process.execPath, command, { cwd: project, stdio: 'inherit' }).status ?? 1;
}

if (isBroken) {
  const page = join(project, 'invoices.html');
  const faults = readFileSync(page, 'utf8')
    .replace('share.className = state', "share.className = state.replace('Draft', 'Paid')")
    .replace('`Reminder sent to ${client}`', "'Reminder sent to Globex'");
  writeFileSync(page, faults);
  const status = run('The app now draws a draft as paid, and reminds the wrong client');
  console.log(`\nThat run should be red. Its report shows why: ${resolve(project, 'deskhand-results/report.html')}`);
  process.exit(status === 1 ? 0 : status || 1);
}

const summaries = [];
for (const title of ['First run, which reads the screen and stores anchors', 'Second run, which replays']) {
  const status = run(title);
  if (status !== 0) process.exit(status);
  const { durationMs, tests } = JSON.parse(readFileSync(join(project, 'deskhand-results/results.json'), 'utf8'));
  const calls = tests.flatMap((test) => Object.values(test.modelCalls)).reduce((sum, each) => sum + each, 0);
  summaries.push(`${title}: ${(durationMs / 1000).toFixed(1)} s, ${calls} model calls`);
}
console.log(`
${summaries.join('\n')}

To see a red run: npm run demo:broken
Or edit ${project}/playbooks/invoices.yaml, and run it again with:
  cd ${project} && node ../dist/cli/main.js run .`);
