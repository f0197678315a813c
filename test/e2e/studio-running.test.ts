import { request } from 'node:http';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ledger, startApp } from '../support/app.ts';
import { BROWSER_NAMES, openStudio, SOON } from '../support/pages.ts';
import { makeProject, suiteFor } from '../support/project.ts';

const QUICK = { timeout: '1s', autoScroll: false };
const TIDY = `<p><button onclick="record('tidied')">Tidy up</button></p>`;
const statusesIn = (page) =>
  page.$$eval('.tree-row.test', (rows) => rows.map(({ dataset }) => dataset.status ?? 'none'));

const suiteWithTypos = (url) => `# Billing, as the clerks use it.
vars: { client: Initech }
before:
  - open: ${url}
tests:
  - name: <b>typos</b>
    steps:
      # The row of the client.
      - click: { text: Eddit, row: "\${client}" } # It was renamed once.
        # Its status line.
        appears: Editing
        timeout: 2s
        autoScroll: false

      - { click: Nwe invoice, see: Details, timeout: 2s, autoScroll: false }
      - fill: { target: Customer, text: Acme }
      - { click: Store, timeout: 1s, autoScroll: false }
      - see: Invoice stored
`;

test.each(BROWSER_NAMES)(
  'in %s, failed steps are mended by pointing, by editing and by hand, and kept',
  async (browser) => {
    const app = await startApp(ledger());
    const written = suiteWithTypos(app.url);
    const pointed = written.replace('Eddit', 'Edit').replace('}" }', '}", keyColumn: "1" }');
    const project = makeProject({ 'app.suite.yaml': written });
    const { page, press, button, shows, runTest, clickDesktop, widthsOf } = await (
      await openStudio(project, browser)
    ).newTab();
    const editor = page.getByLabel('Next step');
    await runTest('<b>typos</b>', 'Step through');
    await shows('.line.current', /- open:/);
    await button('Step').dblclick();
    await shows('.line.current', /Eddit[^]*autoScroll/);
    expect(await page.locator('.run-log .step-row').count()).toBe(1);
    await press('Continue');
    await shows('.run-panel .failure', /Closest: "Edit"/);
    await shows('.line.failed', /Eddit/);
    await page.locator('.run-log .failed .step-row').click();
    expect(await widthsOf('.run-log img')).toEqual([1024]);
    expect(await statusesIn(page)).toEqual(['failed']);

    await press('Point at the target');
    await clickDesktop(app.places['edit-Initech']);
    await expect
      .poll(() => editor.inputValue(), SOON)
      .toMatch(/^click: \{ text: Edit, row: "\$\{client\}", keyColumn: "1" \} # It was renamed once.\n# Its status/);
    expect(app.events).toEqual([]);
    await press('Continue');
    await shows('.run-panel .failure', /Closest: "New invoice"/);
    await shows('.edit .badge', /^passed$/);
    await press('Keep in the suite');
    await shows('.status-bar', /saved at app.suite.yaml:9/);
    expect(project.read('app.suite.yaml')).toBe(pointed);

    await editor.fill('click: [');
    await press('Continue');
    await shows('.status-bar', /app.suite.yaml:1[56]:/);
    await editor.fill('click: New invoice\nsee: Details');
    await press('Continue');
    await shows('.line.failed', /Store/);
    await press('Keep in the suite');
    await shows('.status-bar', /saved at app.suite.yaml:15/);
    await shows('.line.failed', /^\s*- \{ click: Store.*$/);
    expect(project.read('app.suite.yaml')).toBe(
      pointed.replace(/\{ click: Nwe.*/, 'click: New invoice\n        see: Details'),
    );

    await clickDesktop(app.places.save);
    await expect.poll(() => app.events, SOON).toContain('saved Acme');
    await press('I did it by hand');
    await shows('.run-panel .dock', /It reached the end, but not as it is written/);
    expect(app.events).toEqual(['edit Initech', 'saved Acme']);
    expect(await statusesIn(page)).toEqual(['failed']);
  },
);

test('a check that is mended is tried without its action, and an action that is changed is sent', async () => {
  const app = await startApp(ledger());
  const edits = (row, appears) => `click: { text: Edit, row: ${row} }\nappears: ${appears}\ntimeout: 2s`;
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { edits: [parse(edits('Globex', 'Opened'))] }) });
  const { page, press, shows, runTest } = await (await openStudio(project)).newTab();
  await runTest('edits');
  for (const [failed, text] of [
    ['Opened', edits('Globex', 'Shown')],
    ['Shown', edits('Initech', 'Listed')],
    ['Listed', edits('Initech', 'Editing Initech')],
  ]) {
    await shows('.run-panel .dock', new RegExp(`appears: ${failed} did not hold[^]*not sent again`));
    await page.getByLabel('Next step').fill(text);
    await press('Continue');
  }
  await shows('.run-panel .dock', /It reached the end[^]*passed\n/);
  expect(app.events).toEqual(['edit Globex', 'edit Initech']);
});

test('Stop does not repeat a step of the clean-up that has failed, and runs the rest', async () => {
  const app = await startApp(ledger({ extra: TIDY }));
  const hooks = {
    after: [{ click: 'Tidy up', see: 'All tidy', timeout: '2s' }, { click: { text: 'Edit', row: 'Initech' } }],
  };
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { looks: [{ see: 'Billing' }] }, hooks) });
  const { press, shows, runTest } = await (await openStudio(project)).newTab();
  await runTest('looks');
  await shows('.run-panel .dock', /All tidy did not hold[^]*Continue/);
  await press('Stop');
  await shows('.run-panel .dock', /Stopped/);
  await expect.poll(() => app.events, SOON).toEqual(['tidied', 'edit Initech']);
});

test('it starts on a mistake and an unset secret, runs all, and runs a suite again when it is saved', async () => {
  const app = await startApp(ledger({ extra: TIDY }));
  const edits = (row, more) => [{ click: { text: 'Edit', row }, see: `Editing ${row}`, ...more }];
  const second = (row, more) =>
    suiteFor(app.url, { first: edits('Globex'), second: edits(row, more) }, { secrets: ['UNSET_PIN'] });
  const project = makeProject({
    'a.suite.yaml': 'tests:\n  - name: x\n    steps:\n      - clik: Save\n',
    'b.suite.yaml': second('Hooli', QUICK),
  });
  const { page, press, shows, tab } = await (await openStudio(project)).newTab();
  await shows('.line.failed', /clik/);
  await shows('.tree', /a.suite.yaml\s+mistake/);
  await press('second');
  await page.getByLabel('Value of UNSET_PIN').fill('canary-5521');
  await press('Set');
  await shows('.missing-secret', /^$/);

  await press('Run all');
  await shows('.status-bar', /1 passed, 1 failed/);
  expect(await statusesIn(page)).toEqual(['passed', 'failed']);
  await shows('.line.failed', /Hooli/);
  await page.getByLabel('Filter').fill('failed');
  await shows('.tree-row.test', /^second$/);
  await page.getByLabel('Filter').fill('');

  await press('Watch');
  await expect.poll(() => page.locator('[aria-pressed=true]').count(), SOON).toBe(1);
  project.write('b.suite.yaml', second('Initech'));
  await expect.poll(() => statusesIn(page), SOON).toEqual(['passed', 'passed']);
  await shows('.status-bar', /2 passed/);
  await press('Watch');
  expect(app.events).toEqual(['edit Globex', 'edit Globex', 'edit Initech']);

  await tab('Record');
  await page.getByRole('combobox').selectOption('b.suite.yaml');
  await expect.poll(() => page.getByRole('combobox').inputValue(), SOON).toBe('b.suite.yaml');
  await page.getByRole('combobox').selectOption('a.suite.yaml');
  await shows('.status-bar', /a.suite.yaml:4/);
  expect(await page.getByRole('combobox').inputValue()).toBe('b.suite.yaml');
});

test('Stop runs the clean-up, input during a run is refused aloud, and the server answers its own page alone', async () => {
  const app = await startApp(ledger({ extra: TIDY }));
  const waits = [{ click: { text: 'Edit', row: 'Globex' }, see: 'Never shown', timeout: '5m' }];
  const hooks = { after: [{ click: 'Tidy up' }], afterAll: [{ click: { text: 'Edit', row: 'Initech' } }] };
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { waits, later: waits }, hooks) });
  const { url, newTab } = await openStudio(project);
  const { page, press, shows, runTest, clickDesktop } = await newTab();
  const cleanedUp = ['edit Globex', 'tidied', 'edit Initech'];
  for (const [start, end] of [
    [() => runTest('waits'), /Stopped/],
    [() => press('Run all'), /Interrupted/],
  ]) {
    app.events.length = 0;
    await start();
    await expect.poll(() => app.events, SOON).toEqual(['edit Globex']);
    await shows('.stage-banner', /Running a test/);
    // A viewer that is still connecting sends nothing.
    await expect
      .poll(
        async () => (
          await clickDesktop(app.places['edit-Initech']),
          (await page.locator('.status-bar').innerText()).includes('Your input was not sent')
        ),
        SOON,
      )
      .toBe(true);
    await press('Stop');
    await shows('.run-panel .dock, .status-bar', end);
    expect(app.events).toEqual(cleanedUp);
  }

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
