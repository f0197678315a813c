import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { BROWSER_NAMES, openReport, SOON } from '../support/pages.ts';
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
  for (const browser of BROWSER_NAMES) {
    const { page, tab, press, shows, widthsOf } = await openReport(alone, browser, {
      viewport: { width: 1280, height: 640 },
    });
    const listed = () => page.$$eval('.tree ul .test', (all) => all.map((each) => each.dataset.status));
    const isAddressOf = (index) =>
      expect.poll(() => page.evaluate('location.hash')).toBe(`#test-${run.results.tests[index].id}`);
    expect(await listed()).toEqual(['failed', 'healed', 'passed']);
    await isAddressOf(2);
    expect(await page.locator('.why pre').textContent()).toContain(`The verifier says no: ${MARKUP}`);
    await shows('.failure .line.failed', /click:/);
    expect(await page.locator('.history .run').count()).toBe(2);
    const figures = page.locator('figure');
    expect(await figures.locator('figcaption').allTextContents()).toEqual(['Baseline', 'Actual', 'Before']);
    expect(await widthsOf('figure img')).toEqual([1280, 1280, 1024]);
    expect(await figures.nth(1).locator('rect.difference').count()).toBeGreaterThan(0);
    const [x, y] = await Promise.all(
      ['cx', 'cy'].map((name) => figures.nth(2).locator('circle').first().getAttribute(name)),
    );
    expect(Math.hypot(x - app.places['edit-Globex'][0], y - app.places['edit-Globex'][1])).toBeLessThan(10);

    for (const view of ['Slider', 'Difference']) {
      await tab(view);
      const box = await page.locator('.comparison .picture').boundingBox();
      expect([box.y >= 0, box.y + box.height <= 640, box.height > 400], view).toEqual([true, true, true]);
    }
    // The button that was renamed is a small part of the screen.
    await expect
      .poll(async () => redShareOf(await page.locator('.difference-view').screenshot()), SOON)
      .toSatisfy((share) => share > 0.0003 && share < 0.03);

    await page.keyboard.press('j');
    await isAddressOf(1);
    await shows('ins', /Raise a bill/);
    await tab('Steps');
    await page.keyboard.press('j');
    await page.locator('.step-row').last().click();
    await shows('.step-detail', /app.suite.yaml:\d+[^]*Decided by the reader/);
    await page.keyboard.press('d');
    expect(await page.evaluate('document.documentElement.style.colorScheme')).toBe('dark');

    await press('1 failed');
    await expect.poll(listed).toEqual(['failed']);
    await isAddressOf(2);
    await press('1 failed');
    await page.keyboard.type('/will click the add');
    await expect.poll(listed).toEqual(['healed']);
    await isAddressOf(1);
    await shows('main p:has(mark)', /The model thought: I will click the add control/);
    const mark = await page.locator('main mark').first().boundingBox();
    expect(mark.y > 0 && mark.y < 640).toBe(true);
    await page.getByLabel('Search').fill('customer = ');
    await shows('main', /No test matches/);
    expect(await page.title()).toContain('1 failed');
  }
});

async function redShareOf(png) {
  const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const isRed = (_, at) => at % 3 === 0 && data[at] > 180 && data[at + 1] < 100 && data[at + 2] < 120;
  return data.filter(isRed).length / (info.width * info.height);
}

test('the film of a failure plays its screens and input without the secret, and the bug report runs it again', async () => {
  const app = await startApp(`<h1>Vault</h1>Owner<input id="owner">Token<input id="token">
    <button id="go" onclick="$('s').textContent = 'Opened with ' + $('token').value; document.body.style.background = '#cfe'">Unlock</button><h2 id="s"></h2>`);
  const steps = [
    { fill: { target: 'Owner', text: '${owner}' } },
    { fill: { target: 'Token', text: '${TOKEN}' } },
    { click: 'Unlock', appears: 'Opened with' },
    ...['Balance', 'Statement'].map((see) => ({ see, soft: true, timeout: '1s' })),
    { click: 'Withdraw', timeout: '1s' },
  ];
  const project = makeProject(
    {
      'app.suite.yaml': suiteFor(app.url, { opens: steps, fine: [{ see: 'Vault' }] }, { secrets: ['TOKEN'] }),
      'other.suite.yaml': suiteFor(
        app.url,
        { other: [{ see: '${heading}' }] },
        { skip: 'Not today', vars: { heading: 'Vault' } },
      ),
    },
    { TOKEN: 'walnutcanary' },
  );
  const run = await project.run('--var', "owner=Ada O'Hara", '--var', 'heading=Safe');
  const [{ film }, { film: ofGreenTest }] = run.results.tests.slice(0, 2).map(({ attempts }) => attempts[0]);
  expect(ofGreenTest).toBeUndefined();
  const bytes = film.patches.reduce(
    (sum, { file }) => sum + readFileSync(join(project.folder, 'deskhand-results', file)).length,
    0,
  );
  expect(bytes / film.durationMs).toBeLessThan(2e6 / 60_000);
  expect(JSON.stringify(project.snapshot('deskhand-results'))).not.toContain('walnut');
  expect(run.output).toMatch(/failed: opens[^]*see: Balance[^]*see: Statement[^]*click: Withdraw/);

  for (const browser of BROWSER_NAMES) {
    const { page, tab, press, shows, widthsOf } = await openReport(
      join(project.folder, 'deskhand-results/report.html'),
      browser,
    );
    expect(await page.locator('.failed-step').allInnerTexts()).toEqual([
      'see: Balance',
      'see: Statement',
      'click: Withdraw',
    ]);
    await tab('Film');
    await widthsOf('.film-stage img');
    project.write('last.png', await page.locator('.film-stage .picture').screenshot());
    const read = (await project.cli('inspect', 'last.png')).output;
    expect([read.includes('Unlock'), /walnut|canary/.test(read)], read).toEqual([true, false]);
    for (const lane of ['Steps', 'Pointer', 'Keys', 'Checks'])
      expect(await page.locator(`[data-lane=${lane}] > *`).count(), lane).toBeGreaterThan(0);
    const seek = ({ timeMs }) => page.getByLabel('Time').fill(`${Math.ceil(timeMs / 100) * 100}`);
    const [typesName, typesSecret] = ["Ada O'Hara", '••••••'].map((typed) =>
      film.inputs.find(({ text }) => text === typed),
    );
    await seek(typesName);
    await shows('.film-keys', /Ada O'Hara/);
    await seek(typesSecret);
    await shows('.film-keys', /••••••/);
    await press('Play');
    await shows('.film-step', /Withdraw/);

    await tab('Bug report');
    await shows('.bug', /see: Balance +<- failed here[^]*see: Statement +<- failed here[^]*Withdraw +<- failed here/);
    await shows('.bug', /--grep 'opens' --var 'owner=Ada O'\\''Hara' `/);
  }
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
  for (const browser of BROWSER_NAMES) {
    const report = join(project.folder, 'deskhand-results/report.html');
    const { page, tab, shows } = await openReport(report, browser, { timezoneId: 'Asia/Tokyo', locale: 'en-GB' });
    const choose = (hasText) => page.locator('.tree-name', { hasText }).click();
    expect(await page.locator('time').textContent()).toContain('GMT+9');
    await shows('h2', /lacks a target/);
    expect(await page.locator('figure circle').count()).toBe(0);

    await choose('The whole run');
    expect(await page.locator('.failures strong').allTextContents()).toEqual(['lacks a target', 'has rivals']);
    await page.locator('.failures button').last().click();
    await choose('saves a file');
    await tab('Values');
    await shows('dl', /name = "a #1 & b.txt"\s+card = "\$\{card\}"/);
    expect(readFileSync(new URL(await page.locator('dl a').evaluate((each) => each.href)), 'utf8')).toBe('Kept\n');
    await tab('Steps');
    await page.locator('.step-row', { hasText: 'get:' }).click();
    await shows('.step-detail', /Saved deskhand-results\//);
    await page.evaluate('history.back()');
    await shows('h2', /has rivals/);

    expect(await page.locator('figure .rival').count()).toBe(2);
    await shows('[aria-label=Attempts] [aria-selected=true]', /Attempt 2\s+decides/);
    await tab('Bug report');
    await shows('.bug', /attempt 2 of 2/);
    await tab('Attempt 1');
    await tab('Steps');
    await page.locator('.step-row', { hasText: 'select:' }).click();
    await shows('figure:has(circle) figcaption', /^Before\nClick 2$/);
    await page.locator('figure button').first().click();
    await page.locator('dialog[open]').waitFor();
    for (const key of ['ArrowRight', 'a']) await page.keyboard.press(key);
    await shows('dialog [aria-selected=true]', /Click 2/);
    await expect.poll(async () => (await page.locator('dialog img').boundingBox()).width).toBe(1280);
    await page.keyboard.press('Escape');

    await page.getByLabel('Search').fill('has  rivals ');
    await shows('.sidebar', /1 failed\s+0 passed[^]*1 of 3 shown/);
    await page.keyboard.press('Escape');
    await expect.poll(() => page.locator('.tree ul .test').count()).toBe(3);
    await shows('h2', /has rivals/);
    for (const width of [768, 360]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
    }
  }
  expect(project.read('deskhand-results/report.html')).not.toContain('4111 2222');
});
