// Warm runs of the examples, every other one with a core kept busy.
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../src/core/package.ts';
import { benchProject } from './lib/project.ts';
import { Tally } from './lib/tally.ts';

export async function run({ sample = 100 }) {
  const [project, tally] = [benchProject(), new Tally()];
  await project.cli('init');
  project.write('mousepad.suite.yaml', readFileSync(packagePath('examples/mousepad.suite.yaml'), 'utf8'));
  await project.cli('run', '.');
  for (let round = 0; round < sample; round++) {
    const load = round % 2 ? new Worker('for (;;);', { eval: true, execArgv: [] }) : undefined;
    const { exitCode, all } = await project.cli('run', '.').catch((error) => error);
    await load?.terminate();
    const hasPassed = exitCode === 0 && project.results().tests.every(({ status }) => status === 'passed');
    tally.count(load ? 'one core busy' : 'idle', 'passed', hasPassed, !hasPassed && all);
  }
  tally.print();
}
