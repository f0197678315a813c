// How long a report of fifty failures takes to open, and how large their films are.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { APP_SUITES } from './lib/app-suites.ts';
import { BROWSERS } from './lib/browser.ts';
import { benchProject, timed } from './lib/project.ts';
import { median, resultsTable } from './lib/tally.ts';

const OPENINGS = 3;
const SIGN_IN = [
  { open: '${url}/admin/', see: 'Username' },
  { type: 'harriet\tlantern-42\n', see: 'Site administration' },
];

export async function run({ sample = 50 }) {
  const project = benchProject();
  // Each test searches for another text, so that no two share their pictures.
  const tests = Array.from({ length: sample }, (_, at) => ({
    name: `finds order ${at + 101}`,
    steps: [
      { open: `\${url}/admin/shop/product/?o=${1 + (at % 4)}`, see: 'Select product to change' },
      {
        open: `\${url}/admin/shop/product/?q=${'aeo'[at % 3]}${' '.repeat(at % 2)}&all=${at}`,
        see: 'Select product to change',
      },
      { click: 'Add product', see: `Order ${at + 101}`, timeout: '1s' },
    ],
  }));
  await APP_SUITES.django.start(benchProject().folder, async ({ url }) => {
    project.write('a.suite.yaml', { vars: { url }, beforeAll: SIGN_IN, tests });
    await project.cli('run', 'a.suite.yaml').catch(() => undefined);
  });
  const out = join(project.folder, 'deskhand-results');
  const films = project.results().tests.flatMap(({ attempts }) => attempts[0].film ?? []);
  const bytesPerMinute = ({ patches, durationMs }) =>
    (60_000 * patches.reduce((sum, { file }) => sum + statSync(join(out, file)).size, 0)) / durationMs;
  const results = {
    'Failures with a film': `${films.length}`,
    'Largest film, for each minute': `${(Math.max(...films.map(bytesPerMinute)) / 1e6).toFixed(1)} MB`,
    'Size of the report': `${(statSync(join(out, 'report.html')).size / 1e6).toFixed(1)} MB`,
  };
  for (const [name, launch] of Object.entries(BROWSERS))
    results[`Time to open it in ${name}`] = `${((await openingMs(launch, out)) / 1000).toFixed(1)} s`;
  return [resultsTable('Measure', results)];
}

/** Until the screen of the first failure is drawn. */
async function openingMs(launch, out) {
  const browser = await launch();
  const times = [];
  while (times.length < OPENINGS) {
    const page = await browser.newPage();
    times.push(
      await timed(() =>
        page.goto(`file://${out}/report.html`).then(() =>
          page
            .locator('figure img')
            .last()
            .evaluate((image) => image.decode()),
        ),
      ),
    );
    await page.close();
  }
  await browser.close();
  return median(times);
}
