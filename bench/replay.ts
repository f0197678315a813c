// A warm replay of 20 steps, each with a check, beside Playwright and Midscene on the same page.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { browserOptions } from './lib/browser.ts';
import { FLOW, serveFlow } from './lib/flow.ts';
import { runMidscene } from './lib/midscene.ts';
import { installPeers, PEERS } from './lib/peers.ts';
import { benchProject, timed } from './lib/project.ts';
import { median, Ratios } from './lib/tally.ts';

const SPEC = `import { expect, test } from '@playwright/test';
const steps = ${JSON.stringify(FLOW)};
for (const kind of ['dom', 'screenshot'])
  test(kind, async ({ page }) => {
    await page.goto(process.env.SITE);
    for (const { click, see } of steps) {
      await page.getByRole('button', { name: click, exact: true }).click();
      if (kind === 'dom') await expect(page.getByText(see)).toBeVisible();
      else await expect(page).toHaveScreenshot({ mask: [page.locator('#clock')] });
    }
  });`;

export async function run({ sample = 5 }) {
  await installPeers();
  const site = await serveFlow();
  const use = { viewport: { width: 1280, height: 713 }, launchOptions: browserOptions() };
  const project = benchProject({
    'flow.suite.yaml': { tests: [{ name: 'flow', steps: [{ open: site.url }, { use: 'tour' }] }] },
    'playbooks/flow.yaml': { flows: { tour: { goal: 'Approve every section', steps: FLOW } } },
    'playwright.config.mjs': `export default ${JSON.stringify({ use })}`,
    'flow.spec.mjs': SPEC,
  });
  symlinkSync(join(PEERS, 'node_modules'), join(project.folder, 'node_modules'));
  const playwright = (...args) =>
    execa('node_modules/.bin/playwright', ['test', ...args], { cwd: project.folder, env: { SITE: site.url } });
  const calls = {};
  const midscene = async () => {
    const points = project.results().tests[0].attempts[0].steps[1].steps.map(({ targets }) => targets[0].point);
    calls.Midscene = await runMidscene(site.url, points, join(project.folder, 'midscene'));
  };
  const tools = {
    Deskhand: () => project.cli('run', '.'),
    dom: () => playwright('--grep', 'dom'),
    screenshot: () => playwright('--grep', 'screenshot'),
    midscene,
  };
  await tools.Deskhand();
  await playwright('--update-snapshots');
  await midscene();

  const laps = Object.fromEntries(Object.keys(tools).map((name) => [name, []]));
  for (let round = 0; round < sample; round++)
    for (const [name, tool] of Object.entries(tools)) {
      site.laps.length = 0;
      const wholeMs = await timed(tool);
      if (!site.laps[0]?.isRight) throw new Error(`${name} did not do the 20 steps.`);
      laps[name].push({ wholeMs, stepMs: site.laps[0].stepMs });
    }
  const ratios = new Ratios();
  for (const [key, work] of [
    ['stepMs', 'A step'],
    ['wholeMs', 'The whole command'],
  ]) {
    const ms = (name) => median(laps[name].map((lap) => lap[key]));
    ratios.add(work, ms('Deskhand'), 'Playwright, screenshot assertions', ms('screenshot'), 1);
    ratios.add(work, ms('Deskhand'), 'Playwright, DOM assertions', ms('dom'), 2);
    ratios.add(work, ms('Deskhand'), 'Midscene, cache on', ms('midscene'), 1 / 3);
  }
  ratios.print();
  const own = Object.values(project.results().tests[0].modelCalls).reduce((sum, each) => sum + each);
  console.log(`Model calls in a warm run: Deskhand ${own}, Midscene ${calls.Midscene}.`);
}
