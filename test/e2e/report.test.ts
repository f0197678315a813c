import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../bench/lib/browser.ts';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { makeProject, suiteFor, temporaryFolder } from '../support/project.ts';

const MARKUP = '<img src=x onerror="document.title=`pwned`"></script>$(touch pwned)';

test('the report shows why it is red, alone and offline, and each failure is handed to the tracker', async () => {
  const app = await startApp(ledger());
  const models = await startModels(app);
  const tests = {
    fine: [{ see: 'Billing' }],
    mended: [CREATE_STEP],
    [MARKUP]: [{ click: { text: 'Edit', row: 'Globex' }, expect: 'Globex is being edited', timeout: '3s' }],
  };
  const project = makeProject(
    {
      'app.suite.yaml': suiteFor(app.url, tests, { vars: { customer: 'Acme' }, secrets: ['PIN'], timeout: '3s' }),
      'playbooks/app.yaml': { flows: { create: CREATE_FLOW } },
      'models.config.yaml': models.config('navigator', 'verifier'),
    },
    { PIN: 'canary-8471' },
  );
  await project.run('--grep', 'img');
  app.page = ledger({ add: 'Raise a bill' });
  models.moves = [...CREATE_MOVES];
  models.verifier = () => ({ verdict: 'fail', observed: MARKUP });
  const run = await project.run('--on-failure', '{ echo "$DESKHAND_TITLE ${PIN-unset}"; cat; } >> tickets');
  expect(run.statuses, run.output).toEqual(['passed', 'healed', 'failed']);
  const [title, ...bug] = project.read('tickets').split('\n');
  expect(title).toBe(`UI test fails: ${MARKUP} [deskhand-${run.results.tests[2].id}] unset`);
  expect(bug.join('\n')).toMatch(/The verifier says no[^]*2\. click: .* <- failed here/);
  expect(project.has('pwned')).toBe(false);

  const alone = join(temporaryFolder(), 'report.html');
  copyFileSync(join(project.folder, 'deskhand-results/report.html'), alone);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, colorScheme: 'dark' });
  await page.goto(`file://${alone}`);
  const shown = () => page.$$eval('.test:not([hidden])', (all) => all.map((each) => each.dataset.status));
  expect(await shown()).toEqual(['failed', 'healed', 'passed']);
  const [failed, healed] = ['failed', 'healed'].map((status) => page.locator(`[data-status=${status}]`));
  expect(await failed.locator('.why').textContent()).toContain(`The verifier says no: ${MARKUP}`);
  const figures = failed.locator('> .screens figure');
  expect(await figures.locator('figcaption').allTextContents()).toEqual(['Baseline', 'Actual', 'Before']);
  await expect
    .poll(() => figures.locator('img').evaluateAll((all) => all.every((image) => image.naturalWidth > 900)))
    .toBe(true);
  expect(await figures.nth(1).locator('rect.difference').count()).toBeGreaterThan(0);
  const [x, y] = await Promise.all(
    ['cx', 'cy'].map((name) => figures.nth(2).locator('circle').first().getAttribute(name)),
  );
  expect(Math.hypot(x - app.places['edit-Globex'][0], y - app.places['edit-Globex'][1])).toBeLessThan(10);
  expect((await healed.locator('ins').allTextContents()).join()).toContain('Raise a bill');
  expect(await healed.textContent()).toContain('I will click the add control');

  for (const key of ['n', 'n', 'n', 'Enter', 'j', 'j', 'Enter', 'd']) await page.keyboard.press(key);
  expect(await page.locator('[data-status=passed] li:last-child').innerText()).toMatch(
    /app.suite.yaml:\d+[^]*Decided by the reader/,
  );
  expect(await page.evaluate('document.documentElement.style.colorScheme')).toBe('light');
  await page.getByLabel('1 failed').uncheck();
  expect(await shown()).toEqual(['healed', 'passed']);
  await page.keyboard.type('/raise a bill');
  expect([await shown(), await page.title()]).toEqual([['healed'], expect.stringContaining('1 failed')]);
});

test('on a kept desktop, --from carries on, --watch runs what is saved, and screenshot --annotate lists the texts', async () => {
  const app = await startApp(ledger());
  const steps = [{ click: { text: 'Edit', row: 'Globex' } }, { click: 'Nwe invoice', see: 'Details', timeout: '1s' }];
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { edits: steps }) });
  expect(await project.run('--from', '2')).toMatchObject({
    exitCode: 2,
    output: expect.stringContaining('vm start'),
  });
  await project.cli('vm', 'start');
  try {
    expect((await project.run()).statuses).toEqual(['failed']);
    const texts = JSON.parse((await project.cli('screenshot', '--annotate', '--json')).stdout);
    const { x, y } = texts.find(({ text }) => text === 'New invoice');
    expect(Math.hypot(x - app.places.add[0], y - app.places.add[1])).toBeLessThan(10);

    const watching = project.start('run', '.', '--watch', '--from', 'invoice');
    let output = '';
    watching.all.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output, { timeout: 60_000 }).toMatch(/1 failed[^]*Waiting for changes/);
    project.write('app.suite.yaml', project.read('app.suite.yaml').replace('Nwe', 'New').replace('1s', '10s'));
    await expect.poll(() => output, { timeout: 60_000 }).toMatch(/1 passed[^]*Waiting for changes/);
    watching.kill('SIGINT');
    await watching;
    expect([app.events, project.learnt()]).toEqual([['edit Globex'], {}]);
  } finally {
    await project.cli('vm', 'stop');
  }
});

test('after a merge with retries, the report leads to each failure, its clicks, its rivals and its files', async () => {
  const app = await startApp(ledger({ extra: '<p>Depot <select id="depot"><option>Oslo<option>Porto</select></p>' }));
  const name = 'a #1 & b.txt';
  const tests = {
    'saves a file': [{ shell: 'echo Kept > ${name}' }, { get: '~/${name}' }, { still: 'Billing' }],
    'lacks a target': [
      { click: 'New invoice', see: 'Details' },
      { click: 'No such thing', autoScroll: false, timeout: '1s' },
    ],
    'has rivals': [{ select: { target: 'Depot', option: 'Porto' } }, { click: 'Edit', see: 'Editing' }],
  };
  const vars = { name, card: '4111 2222' };
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, tests, { vars, redact: ['card'] }) });
  await project.cli('run', '.', '--shard', '1/1', '--retries', '1', '--out', 'shard');
  await project.cli('merge', 'shard');
  rmSync(join(project.folder, 'shard'), { recursive: true });
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ timezoneId: 'Asia/Tokyo', locale: 'en-GB' });
  await page.goto(`file://${join(project.folder, 'deskhand-results/report.html')}`);
  const testNamed = (text) => page.locator('.test', { has: page.locator('> summary', { hasText: text }) });
  const [saves, missing, rivals] = Object.keys(tests).map(testNamed);
  expect(await page.locator('time').textContent()).toContain('GMT+9');

  expect(await page.locator('.failures a').allTextContents()).toEqual(['lacks a target', 'has rivals']);
  await page.locator('.failures a').last().click();
  await saves.locator('> summary').click({ position: { x: 30, y: 8 } });
  expect(page.url()).toContain(`#${await saves.getAttribute('id')}`);
  await page.goBack();
  await expect.poll(() => page.locator(':focus').textContent()).toContain('has rivals');

  expect(await saves.locator('dl').innerText()).toMatch(/name = "a #1 & b.txt"\s+card = "\$\{card\}"/);
  const link = await saves.locator('dl a').evaluate((each) => each.href);
  expect(readFileSync(new URL(link), 'utf8')).toBe('Kept\n');
  expect(await saves.textContent()).toContain('Saved deskhand-results/');
  expect(await missing.locator('> .screens circle').count()).toBe(0);
  expect(await rivals.locator('> .screens .rival').count()).toBe(2);
  expect(
    await rivals.locator('> ol li', { hasText: 'select:' }).locator('figure:has(circle) figcaption').allTextContents(),
  ).toEqual(['Before', 'Click 2']);
  expect(await rivals.locator('> h3, .attempt > summary').allTextContents()).toEqual([
    'Attempt 2 of 2: failed, which decides',
    'Attempt 1 of 2: failed',
  ]);
  expect(await rivals.locator('.copy + pre').textContent()).toContain('attempt 2 of 2');

  await rivals.locator('> ol summary', { hasText: 'select:' }).click();
  await rivals.locator('> ol figure:visible').first().click();
  for (const key of ['ArrowRight', 'a']) await page.keyboard.press(key);
  expect(await page.locator('dialog [aria-pressed=true]').textContent()).toBe('Click 2');
  expect((await page.locator('dialog img').boundingBox()).width).toBe(1280);
  await page.keyboard.press('Escape');

  await page.getByLabel('Search').fill('has  rivals ');
  expect(await page.locator('nav.filters').innerText()).toMatch(/0 passed\s+1 failed\s+1 of 3 shown/);
  await page.keyboard.press('Escape');
  expect(await page.locator('.test:visible').count()).toBe(3);

  await page.$$eval('details', (all) => all.forEach((each) => (each.open = true)));
  for (const width of [768, 360]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
});
