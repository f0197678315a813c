// Runs a GitHub workflow's own commands, each job in a new folder, with the few actions that it uses imitated.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { temporaryFolder } from './project.ts';

/** Returns the steps that failed, and what the run left. `gh` only notes its arguments. `caches` is a folder that outlasts the run. */
export async function runWorkflow(file, repository, env, caches = temporaryFolder()) {
  const [artifacts, tools] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(tools, 'gh'), `#!/bin/sh\necho "$@" >>'${tools}/calls'\n`, { mode: 0o755 });
  const files = { GITHUB_STEP_SUMMARY: join(tools, 'summary') };
  const failures = [];
  for (const job of Object.values(parse(readFileSync(file, 'utf8')).jobs)) {
    const shards = job.strategy?.matrix.shard ?? [undefined];
    for (const shard of shards) {
      const [cwd, temp] = [temporaryFolder(), temporaryFolder()];
      const values = { 'matrix.shard': shard, 'strategy.job-total': shards.length, 'runner.temp': temp };
      const fill = (text) => String(text).replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name] ?? name);
      const filled = (all = {}) => Object.fromEntries(Object.entries(all).map(([key, text]) => [key, fill(text)]));
      let hasFailed = false;
      for (const step of job.steps) {
        if (hasFailed && !step.if) continue;
        if (step.uses) await imitate(step.uses, filled(step.with), { cwd, repository, artifacts, caches });
        if (!step.run) continue;
        const variables = { ...env, ...files, ...filled(step.env), RUNNER_TEMP: temp, PATH: `${tools}:${env.PATH}` };
        const flags = step.shell === 'bash' ? ['-eo', 'pipefail'] : ['-e'];
        const options = { cwd, env: variables, reject: false, all: true };
        const { failed, all } = await execa('bash', [...flags, '-c', fill(step.run)], options);
        if (!failed || step['continue-on-error']) continue;
        hasFailed = true;
        failures.push({ step: step.name ?? step.run, output: all });
      }
      if (hasFailed) break;
    }
    if (failures.length > 0) break;
  }
  const read = (name) => (existsSync(join(tools, name)) ? readFileSync(join(tools, name), 'utf8') : '');
  return { failures, artifacts, summary: read('summary'), ghCalls: read('calls') };
}

async function imitate(action, { name, path = '.', pattern }, { cwd, repository, artifacts, caches }) {
  const place = path.startsWith('/') ? path : join(cwd, path);
  if (action.startsWith('actions/checkout')) await execa('git', ['clone', repository, cwd]);
  const cached = join(caches, basename(place));
  if (action.startsWith('actions/cache/save') && existsSync(place)) cpSync(place, cached);
  if (action.startsWith('actions/cache/restore') && existsSync(cached)) cpSync(cached, place);
  if (action.startsWith('actions/upload-artifact') && existsSync(place)) {
    mkdirSync(join(artifacts, name), { recursive: true });
    const target = join(artifacts, name, statSync(place).isFile() ? basename(place) : '');
    cpSync(place, target, { recursive: true, filter: (source) => !basename(source).startsWith('.') });
  }
  if (!action.startsWith('actions/download-artifact')) return;
  const names = readdirSync(artifacts).filter((each) =>
    pattern ? each.startsWith(pattern.slice(0, -1)) : each === name,
  );
  for (const each of names) cpSync(join(artifacts, each), pattern ? join(place, each) : place, { recursive: true });
}
