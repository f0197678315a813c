// The same steps and checks by Deskhand and by Playwright, in turns. Names among the FOLDERs choose the suites.
import { execa } from 'execa';
import { copyFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packagePath } from '../src/core/package.ts';
import { ADMIN_STEPS } from './lib/admin-steps.ts';
import { APP_SUITES } from './lib/app-suites.ts';
import { browserOptions } from './lib/browser.ts';
import { ACTION_SUITES, CHECK_SUITES, MIX, serveChecksPage } from './lib/checks-page.ts';
import { installPlaywright, PEERS } from './lib/peers.ts';
import { benchProject, CLI, timed } from './lib/project.ts';
import { formatRounded, median } from './lib/tally.ts';

const ON_PAGE = { mix: MIX, clock: MIX, ...CHECK_SUITES, ...ACTION_SUITES };
const NAMES = ['django', ...Object.keys(ON_PAGE)];
const TARGETS = { mix: 2, clock: 2, django: 2, cold: 6, screenshots: 1, anyCheck: 3 };

/** A folder that is no suite's name is another checkout, built, which is measured in place of ours. */
export async function run({ folders, sample = 3 }) {
  await installPlaywright();
  const checkout = folders.find((each) => !NAMES.includes(each));
  const cli = checkout ? resolve(checkout, 'dist/cli/main.js') : CLI;
  const named = folders.filter((each) => NAMES.includes(each));
  const chosen = (name) => named.length === 0 || named.includes(name);
  const url = await serveChecksPage();
  const rows = {};

  if (chosen('django')) {
    const { folder } = benchProject();
    const [database, fresh] = ['db.sqlite3', 'fresh.sqlite3'].map((file) => join(folder, file));
    await APP_SUITES.django.start(folder, async ({ url: site }) => {
      copyFileSync(database, fresh);
      const steps = [{ open: `${site}/admin/`, see: 'Django administration' }, ...ADMIN_STEPS];
      process.env.SHOP_PASSWORD = 'lantern-42';
      const suite = { secrets: ['SHOP_PASSWORD'], tests: [{ name: 'django', steps }] };
      const laps = await race(suite, cli, sample, () => copyFileSync(fresh, database));
      rows['django, warm'] = comparison(laps.warm.django, laps.dom.django, TARGETS.django);
      rows['django, cold'] = comparison(laps.cold.django, laps.dom.django, TARGETS.cold);
      rows['django, the whole warm command'] = comparison(laps.warm.whole, laps.dom.whole, TARGETS.django);
      rows['django, the whole cold command'] = comparison(laps.cold.whole, laps.dom.whole, TARGETS.cold);
    });
  }
  const tests = Object.entries(ON_PAGE)
    .filter(([name]) => chosen(name))
    .map(([name, steps]) => ({
      name,
      steps: [{ open: name === 'clock' ? `${url}/?clock` : url, see: 'All about settings' }, ...steps],
    }));
  const laps = tests.length > 0 && (await race({ tests }, cli, sample));
  for (const { name } of tests) {
    const target = name in ACTION_SUITES ? undefined : (TARGETS[name] ?? TARGETS.anyCheck);
    rows[name] = comparison(laps.warm[name], laps.dom[name], target);
    if (name === 'mix')
      rows['mix, beside screenshot assertions'] = comparison(laps.warm.mix, laps.screenshots.mix, TARGETS.screenshots);
  }
  return [{ heading: 'Suite', rows }];
}

/** `target` is the highest ratio that is good enough. */
function comparison(deskhandMs, playwrightMs, target) {
  const ratio = deskhandMs / playwrightMs;
  return {
    'Deskhand, ms': formatRounded(deskhandMs),
    'Playwright, ms': formatRounded(playwrightMs),
    Ratio: formatRounded(ratio),
    Target: ratio > target ? `${target}, **missed**` : `${target ?? ''}`,
  };
}

/** By contender and test, the median time of a step. The first run has neither anchors nor a cache. */
async function race(suite, cli, sample, reset = () => undefined) {
  const { tests } = suite;
  const use = { viewport: { width: 1280, height: 713 }, launchOptions: browserOptions() };
  const project = benchProject(
    {
      'a.suite.yaml': suite,
      'steps.json': JSON.stringify(tests),
      'playwright.config.mjs': `export default ${JSON.stringify({ use, workers: 1 })}`,
      'a.spec.mjs': readFileSync(packagePath('bench/lib/playwright.spec.mjs'), 'utf8'),
    },
    cli,
  );
  symlinkSync(join(PEERS, 'node_modules'), join(project.folder, 'node_modules'));
  const deskhand = async () => {
    const { stdout } = await project.cli('run', 'a.suite.yaml');
    if (process.env.VERBOSE) console.log(stdout);
    const timeOf = ({ attempts: [{ steps }] }) => steps.slice(1).reduce((sum, step) => sum + step.durationMs, 0);
    return project.results().tests.map(timeOf);
  };
  const playwright = async (env, ...args) => {
    await execa('node_modules/.bin/playwright', ['test', ...args], { cwd: project.folder, env });
    return tests.map(({ name }) => +readFileSync(join(project.folder, `${name}.ms`), 'utf8'));
  };
  const laps = {};
  const lap = async (who, work) => {
    let times;
    reset();
    const whole = await timed(async () => (times = await work()));
    const steps = tests.map(({ name, steps: { length } }, at) => [name, times[at] / (length - 1)]);
    for (const [name, ms] of [['whole', whole], ...steps]) ((laps[who] ??= {})[name] ??= []).push(ms);
  };
  const screenshots = (...args) => playwright({ SCREENSHOTS: '1' }, '--grep', 'mix', ...args);
  const hasMix = tests[0].name === 'mix';
  await lap('cold', deskhand);
  for (let round = 0; round < sample; round++) {
    await lap('dom', () => playwright({}));
    await lap('warm', deskhand);
    if (hasMix && round === 0) await screenshots('--update-snapshots');
    if (hasMix) await lap('screenshots', screenshots);
  }
  const medians = (byName) => Object.fromEntries(Object.entries(byName).map(([name, all]) => [name, median(all)]));
  return Object.fromEntries(Object.entries(laps).map(([who, byName]) => [who, medians(byName)]));
}
