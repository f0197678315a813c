import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../bench/lib/browser.ts';
import { addressesOf } from '../../bench/lib/viewer.ts';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { makeProject, suiteFor } from '../support/project.ts';

const SOON = { timeout: 45_000 };

async function openStudio(project) {
  const child = project.start('studio', '--json');
  const { studio } = await addressesOf(child);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const newTab = async () => {
    const page = await browser.newPage({ viewport: { width: 1500, height: 850 } });
    page.setDefaultTimeout(SOON.timeout);
    await page.goto(studio);
    await page.locator('#screen canvas[width="1280"]').waitFor();
    const press = (name) => page.getByRole('button', { name }).click();
    const shows = (selector, text) => expect.poll(() => page.locator(selector).innerText(), SOON).toMatch(text);
    const onDesktop = async ([x, y]) => {
      const box = await page.locator('#screen canvas').boundingBox();
      return [box.x + (x * box.width) / 1280, box.y + (y * box.width) / 1280];
    };
    return { page, press, shows, onDesktop };
  };
  return { child, url: new URL(studio), newTab };
}

test('the page records, outlives its tab, and saves a flow that replays with another value', async () => {
  const app = await startApp(ledger());
  const steps = [{ do: 'Edit the client Globex' }, { see: 'Editing Globex' }];
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { looks: [{ see: 'Billing' }] }) });
  const { child, newTab } = await openStudio(project);
  const first = await newTab();
  await expect.poll(() => app.places['edit-Initech'], SOON).toBeDefined();
  await first.page.mouse.move(...(await first.onDesktop(app.places['edit-Initech'])));
  await first.shows('#sight', /: \{ text: Edit, row: Initech \}/);
  await first.press('Record');
  await first.shows('#status', /Each action becomes a step/);
  await first.page.mouse.click(...(await first.onDesktop(app.places['edit-Initech'])), { delay: 40 });
  await first.shows('#draft', /click: \{ text: Edit, row: Initech \}\s+appears: Editing/);
  await first.page.close();

  const { page, press, shows, onDesktop } = await newTab();
  await shows('#draft', /row: Initech/);
  await press('Add a check by pointing');
  await page.mouse.click(...(await onDesktop(app.places.add)));
  await shows('#draft', /see: New invoice/);
  await page.getByRole('button', { name: 'Remove this check' }).last().click();
  await shows('#draft', /^(?![^]*New invoice)/);
  await page.locator('#draft summary').click();
  await page.getByLabel('Step', { exact: true }).fill('click: { text: Edit, row: Initech }\nappears: Editing Initech');
  await press('Change');
  await shows('#draft .checks', /appears: Editing Initech/);
  await page.getByText('As a flow of the playbook').click();
  await page.getByLabel('Goal').fill('Edit the client ${client}');
  await press('Save as flow');
  await shows('#status', /Say what \$\{client\} was/);
  await page.getByLabel('Values').fill('client=Initech');
  await press('Save as flow');
  await shows('#status', /Added the flow/);

  await press('Record');
  await shows('#status', /Each action becomes a step/);
  await page.getByLabel('Step to run').fill('- click: New invoice\n  see: Details');
  await press('Run step');
  await shows('#status', /passed, and was added/);
  child.kill('SIGINT');
  expect((await child).exitCode).toBe(0);
  expect(project.yaml('app.suite.yaml').tests[1]).toEqual({
    name: 'recorded test',
    steps: [{ click: 'New invoice', see: 'Details' }],
  });

  steps[0].do = 'Edit the client ${client}';
  project.write('app.suite.yaml', suiteFor(app.url, { steps }, { vars: { client: 'Globex' } }));
  const run = await project.run();
  expect([run.statuses, app.events], run.output).toEqual([['passed'], ['edit Initech', 'edit Globex']]);
});

test('a test is stepped through and mended on the live screen, and the server answers its own page alone', async () => {
  const app = await startApp(ledger());
  const tests = {
    '<b>typo</b>': [{ click: 'Nwe invoice', see: 'Details', timeout: '1s', autoScroll: false }],
    fine: [{ click: { text: 'Edit', row: 'Globex' }, see: 'Editing Globex' }],
  };
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, tests) });
  const { url, newTab } = await openStudio(project);
  const { page, press, shows } = await newTab();
  await page.getByLabel('Run', { exact: true }).check();
  await press('Step through <b>typo</b>');
  await shows('#controls', /Next step, of before/);
  await page.getByRole('button', { name: 'Step', exact: true }).click();
  await shows('#run', /paused[^]*✓ open/);
  await press('Continue');
  await shows('#run', /paused[^]*Closest: "New invoice"[^]*When it failed/);
  await expect
    .poll(() => page.locator('#run > .screens img').evaluate((image) => image.naturalWidth), SOON)
    .toBeGreaterThan(900);
  await page.locator('#controls textarea').fill('click: New invoice\nsee: Details');
  await page.getByRole('button', { name: 'Step', exact: true }).click();
  await shows('#run', /<b>typo<\/b>: It reached the end, but not as it is written/);
  await press('Run fine');
  await shows('#run', /fine: passed/);
  expect(app.events).toEqual(['edit Globex']);

  const base = `/t/${url.searchParams.get('token')}`;
  const upgrade = {
    connection: 'upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': 13,
    'sec-websocket-key': btoa('0123456789abcdef'),
  };
  const statusOf = (path, headers = {}) =>
    new Promise((resolve, reject) => {
      const answered = (reply, socket = reply) => resolve(reply.statusCode, socket.destroy());
      request({ host: url.hostname, port: url.port, path, headers }, answered)
        .on('upgrade', answered)
        .on('error', reject)
        .end();
    });
  const stranger = { origin: 'http://example.test' };
  const cases = [
    [`/${url.search}`, {}, 200],
    ['/', {}, 401],
    [`/${url.search}x`, {}, 401],
    ['/t/wrong/events', {}, 401],
    [`/${url.search}`, { host: `example.test:${url.port}` }, 403],
    [`${base}/events`, stranger, 403],
    [`${base}/novnc/core/..%2F..%2F..%2Fws%2Findex.js`, {}, 404],
    [`${base}/vnc`, upgrade, 101],
    [`${base}/vnc`, { ...upgrade, ...stranger }, 403],
    ['/t/wrong/vnc', upgrade, 401],
  ];
  for (const [path, headers, status] of cases) expect(await statusOf(path, headers), path).toBe(status);
});

test("a night's repair and its screens are shown side by side, to accept or reject", async () => {
  const app = await startApp(ledger());
  const models = await startModels(app);
  const edit = (row) => [{ click: { text: 'Edit', row }, expect: `${row} is being edited`, timeout: '3s' }];
  const tests = { mended: [CREATE_STEP], one: edit('Globex'), two: edit('Initech') };
  const project = makeProject({
    'app.suite.yaml': suiteFor(app.url, tests, { vars: { customer: 'Acme' }, timeout: '3s' }),
    'playbooks/app.yaml': { flows: { create: CREATE_FLOW } },
    'models.config.yaml': models.config('navigator', 'verifier'),
  });
  app.page = ledger({ add: 'Raise a bill' });
  models.moves = [...CREATE_MOVES];
  models.verifier = () => ({ verdict: 'fail', observed: 'Something else' });
  expect((await project.run('--frozen')).statuses).toEqual(['healed', 'failed', 'failed']);

  const { page, shows } = await (await openStudio(project)).newTab();
  await page.getByLabel('Review').check();
  await shows('#review', /^3 proposals/);
  expect(await page.locator('#review .sides pre').allInnerTexts()).toEqual([
    expect.stringContaining('New invoice'),
    expect.stringContaining('Raise a bill'),
  ]);
  await expect
    .poll(
      () =>
        page
          .locator('#review img')
          .first()
          .evaluate((image) => image.naturalWidth),
      SOON,
    )
    .toBe(1280);
  const decisions = { 'Repair of app/create': 'Accept', 'Globex is being': 'Accept', 'Initech is being': 'Reject' };
  for (const [at, [hasText, name]] of Object.entries(decisions).entries()) {
    await page.locator('#review section', { hasText }).getByRole('button', { name }).click();
    await shows('#review', new RegExp(`^${2 - at} proposal`));
  }
  expect(project.read('playbooks/app.yaml')).toContain('Raise a bill');
  expect((await project.cli('baseline', 'approve', '--all')).output).toMatch(/Left out.*Initech is being/);
  expect(JSON.parse((await project.cli('baseline', 'list', '--json')).stdout)).toMatchObject([{ test: 'one' }]);
});

test('a sample that the verifier has added is kept if it is accepted, and removed if it is rejected', async () => {
  const app = await startApp(ledger());
  const models = await startModels(app);
  const edit = (row) => [{ click: { text: 'Edit', row }, expect: `${row} is being edited` }];
  const project = makeProject({
    'app.suite.yaml': suiteFor(app.url, { one: edit('Globex'), two: edit('Initech') }),
    'models.config.yaml': models.config('verifier'),
  });
  models.verifier = () => ({ verdict: 'pass', observed: 'As stated' });
  expect((await project.run()).statuses).toEqual(['passed', 'passed']);
  const { page, shows } = await (await openStudio(project)).newTab();
  await page.getByLabel('Review').check();
  await shows('#review', /^2 proposals/);
  for (const [at, [hasText, name]] of Object.entries({ 'sample: one': 'Reject', 'sample: two': 'Accept' }).entries()) {
    await page.locator('#review section', { hasText }).getByRole('button', { name }).click();
    await expect.poll(() => page.locator('#review section').count(), SOON).toBe(1 - at);
  }
  expect(Object.keys(project.snapshot('baselines')).filter((path) => path.endsWith('.png'))).toEqual([
    expect.stringContaining('two'),
  ]);
});

test('a value that one step extracts is there for the next, and a flow leaves out the page that was opened', async () => {
  const project = makeProject({
    'page.html': `<body style="font: 20px sans-serif"><p>Ticket 4821</p><button onclick="textContent = 'Closed 4821'">Close</button>`,
  });
  const { newTab } = await openStudio(project);
  const { page, press, shows } = await newTab();
  await press('Record');
  await shows('#status', /Each action becomes a step/);
  const run = async (text, shown) => {
    await page.getByLabel('Step to run').fill(text);
    await press('Run step');
    await shows('#draft', shown);
  };
  await run('open: page.html', /open: page/);
  await run('extract: { id: { after: Ticket } }', /extract/);
  await run('click: Close\nappears: Closed ${id}', /appears: Closed/);
  await page.getByText('As a flow of the playbook').click();
  await page.getByLabel('Goal').fill('Close the ticket');
  await press('Save as flow');
  await shows('#status', /Added the flow/);
  expect(project.read('playbooks/recorded.yaml')).not.toContain('page.html');
});
