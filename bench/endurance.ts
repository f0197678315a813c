// Memory over 5,000 steps at 1080p, and the report of so many.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser } from './lib/browser.ts';
import { FLOW, serveFlow } from './lib/flow.ts';
import { benchProject, timed } from './lib/project.ts';
import { formatNumber, median, resultsTable } from './lib/tally.ts';

function byFifths(samples) {
  const size = samples.length / 5;
  return `${[0, 1, 2, 3, 4].map((fifth) => median(samples.slice(fifth * size, (fifth + 1) * size))).join(', ')} MB`;
}

export async function run({ sample = 5000 }) {
  const site = await serveFlow();
  // The clock is new in every test, so the reader is never idle. The `notSee` proves nothing, and has the whole screen read.
  const steps = [{ use: 'tour' }, { see: 'Updated' }, { notSee: 'Error' }];
  const tests = Array.from({ length: Math.ceil(sample / FLOW.length) }, (_, index) => ({
    name: `tour ${index}`,
    steps,
  }));
  const project = benchProject({
    'vm/large.yaml': { provider: 'local', display: '1920x1080' },
    'flow.suite.yaml': { strict: false, beforeAll: [{ open: site.url }], tests },
    'playbooks/flow.yaml': { flows: { tour: { goal: 'Approve every section', steps: FLOW } } },
  });
  project.env.DESKHAND_WEBASSEMBLY = '1';
  const { exitCode, output, samples, readerSamples, peakMb, stallMs, ms } = await project.gauge(
    'run',
    '.',
    '--vm',
    'large',
  );
  if (exitCode !== 0 || site.laps.filter(({ isRight }) => isRight).length !== tests.length)
    throw new Error(output.slice(-2000));

  const [report, browser] = [join(project.folder, 'deskhand-results/report.html'), await launchBrowser()];
  const page = await browser.newPage();
  const openMs = await timed(() => page.goto(`file://${report}`));
  await browser.close();
  const results = {
    Steps: formatNumber(tests.length * FLOW.length),
    Time: `${Math.round(ms / 1000)} s`,
    'Longest stall': `${stallMs} ms`,
    'Memory in each fifth of the run': byFifths(samples),
    'Peak memory': `${peakMb} MB`,
    "The reader's two processes, in each fifth": byFifths(readerSamples),
    'Size of the report': `${Math.round(statSync(report).size / 1e6)} MB`,
    'Time to open the report': `${(openMs / 1000).toFixed(1)} s`,
  };
  return [resultsTable('Measure', results)];
}
