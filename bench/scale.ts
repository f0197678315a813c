// Time and memory at ten times the usual size.
import { join } from 'node:path';
import { BaselineStore } from '../src/baseline/store.ts';
import { blankFrame } from '../src/image/frame.ts';
import { FLOW, serveFlow } from './lib/flow.ts';
import { benchProject } from './lib/project.ts';

const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const TOUR = { tour: { goal: 'Approve every section', steps: FLOW } };

export async function run() {
  const { url } = await serveFlow();
  const suiteOf = (tests) => ({
    beforeAll: [{ open: url }],
    tests: tests.map((steps, index) => ({ name: `test ${index}`, steps })),
  });
  const cases = {
    tests: [
      40,
      400,
      (size) => benchProject({ 'flow.suite.yaml': suiteOf(times(size, (index) => [FLOW[2 * (index % 10)]])) }),
    ],
    'flows, each of them used': [
      50,
      500,
      (size) =>
        benchProject({
          'flow.suite.yaml': suiteOf([times(size, (index) => ({ use: `flow-${index}` }))]),
          'playbooks/flow.yaml': {
            flows: Object.fromEntries(
              times(size, (index) => [`flow-${index}`, { goal: `Goal ${index}`, steps: [FLOW[2 * (index % 10)]] }]),
            ),
          },
        }),
    ],
    'baselines, listed': [200, 2000, withBaselines, ['baseline', 'list']],
    'baselines, pruned': [200, 2000, withBaselines, ['baseline', 'prune', '--dry-run']],
    pixels: [
      1280 * 800,
      2880 * 1800,
      (size) =>
        benchProject({
          'vm/linux.yaml': { provider: 'local', display: size > 2e6 ? '2880x1800' : '1280x800' },
          'flow.suite.yaml': suiteOf(times(2, () => [{ use: 'tour' }])),
          'playbooks/flow.yaml': { flows: TOUR },
        }),
    ],
  };
  const rows = [];
  for (const [work, [usual, large, make, args = ['run', '.']]] of Object.entries(cases))
    for (const size of [usual, large]) {
      const { exitCode, output, ms, peakMb, stallMs } = await (await make(size)).gauge(...args);
      if (exitCode !== 0) throw new Error(output.slice(-2000));
      rows.push({ work, size, ms, peakMb, stallMs });
    }
  console.table(rows);
}

async function withBaselines(size) {
  const tests = times(size, (index) => ({ name: `test ${index}`, steps: [{ expect: 'It is fine' }] }));
  const project = benchProject({ 'flow.suite.yaml': { tests } });
  const [store, frame] = [new BaselineStore(join(project.folder, 'baselines')), blankFrame({ width: 64, height: 40 })];
  const sample = {
    frame,
    run: '1',
    by: 'person',
    transient: false,
    evidence: [],
    animations: [],
    values: {},
    valueLines: [],
  };
  for (const { name } of tests)
    await store.add(
      { service: 'flow', test: name, statement: 'It is fine', occurrence: 1, guest: 'linux', width: 64, height: 40 },
      sample,
    );
  return project;
}
