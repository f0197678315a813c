import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLock } from '../../src/core/files.ts';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { BROWSER_NAMES, openStudio, SOON } from '../support/pages.ts';
import { makeProject, suiteFor } from '../support/project.ts';

test.each(BROWSER_NAMES)(
  'in %s, the page records, outlives its tab, and saves a flow that replays with another value',
  async (browser) => {
    const app = await startApp(ledger());
    const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { looks: [{ see: 'Billing' }] }) });
    const { child, newTab } = await openStudio(project, browser);
    const first = await newTab();
    await first.tab('Record');
    await expect.poll(() => app.places['edit-Initech'], SOON).toBeDefined();
    await first.page.mouse.move(...(await first.onDesktop(app.places['edit-Initech'])));
    await first.shows('.sight', /: \{ text: Edit, row: Initech \}/);
    await first.press('Record');
    await first.shows('.status-bar', /Each action becomes a step/);
    await first.clickDesktop(app.places['edit-Initech']);
    await first.shows('.draft', /click: \{ text: Edit, row: Initech \}\s+appears: Editing/);
    await first.page.close();

    const { page, press, button, tab, shows, canvas, clickDesktop, pressInRow } = await newTab();
    await shows('.draft', /row: Initech/);
    await press('Zoom in');
    await expect.poll(async () => (await canvas.boundingBox()).width, SOON).toBe(1280);
    for (const [id, text] of [
      ['add', 'New invoice'],
      ['help', 'Help'],
    ]) {
      await press('Add a check by pointing');
      await clickDesktop(app.places[id]);
      await shows('.draft', new RegExp(`see: ${text}`));
    }
    await press('Fit the desktop to its space');
    // The pause lets the next check move under the pointer. Firefox counts clicks by the clock, so it gets none.
    await button('Remove the check see: New invoice').dblclick({ delay: browser === 'Firefox' ? 0 : 150 });
    await shows('.draft .check', /^appears: Editing.*\n+see: Help$/);

    // The edit is not confirmed, and saving takes it all the same.
    await pressInRow(page.locator('.draft > li'), 'Edit the step');
    await page
      .getByLabel('Step', { exact: true })
      .fill('click: { text: Edit, row: Initech }\nappears: Editing Initech');
    await tab('Flow');
    await page.getByLabel('Goal').fill('Edit the client ${client}');
    await press('Save as flow');
    await shows('.status-bar', /Say what \$\{client\} was/);
    await page.getByLabel('Values').fill('client=Initech');
    await press('Save as flow');
    await shows('.status-bar', /Added the flow/);
    expect(project.read('playbooks/app.yaml')).not.toContain('Help');

    await press('Record');
    await shows('.status-bar', /Each action becomes a step/);
    await page.getByLabel('Step to run').fill('- click: New invoice\n  see: Details');
    await press('Run step');
    await shows('.status-bar', /passed, and was added/);
    child.kill('SIGINT');
    expect((await child).exitCode).toBe(0);
    await shows('.farewell', /Added "recorded test"/);
    expect(project.yaml('app.suite.yaml').tests[1]).toEqual({
      name: 'recorded test',
      steps: [{ click: 'New invoice', see: 'Details' }],
    });

    const steps = [{ do: 'Edit the client ${client}' }, { see: 'Editing Globex' }];
    project.write('app.suite.yaml', suiteFor(app.url, { steps }, { vars: { client: 'Globex' } }));
    const run = await project.run();
    expect([run.statuses, app.events], run.output).toEqual([['passed'], ['edit Initech', 'edit Globex']]);
  },
);

test('text and a secret are pasted, pointing adds no false check, and `record` shows what it saved', async () => {
  const app = await startApp(`<h1>Sign in</h1>Name<input id="name">Code<input id="code" type="password">
    <p style="width:600px"><span id="note">Staff only</span></p>
    <button id="go" onclick="record($('name').value + '/' + $('code').value); document.body.innerHTML = '<h1>Welcome aboard</h1>'">Enter</button>`);
  const project = makeProject();
  const { child, newTab } = await openStudio(project, 'Chromium', ['record', 'a.suite.yaml', '--open', app.url]);
  const { page, press, shows, clickDesktop } = await newTab();
  await expect.poll(() => app.places.go, SOON).toBeDefined();
  const paste = async (field, text, isSecret) => {
    await clickDesktop(app.places[field]);
    await press('Paste');
    if (isSecret) await page.getByLabel('It is a secret').check();
    await page.getByLabel('Text', { exact: true }).fill(text);
    await press('Type it');
    await page.locator('dialog').waitFor({ state: 'detached' });
  };
  await paste('name', 'Zoë Brandt\n');
  await paste('code', 'Tr1cky-canary!', true);
  await shows('.draft', /fill: .*Zoë Brandt[^]*fill: .*\$\{PASSWORD\}/);

  const refusals = [
    [app.places.code, /hides its value/],
    [[app.places.note[0] + 250, app.places.note[1]], /no text, field or checkbox there/],
  ];
  for (const [place, message] of refusals) {
    await press('Add a check by pointing');
    await clickDesktop(place);
    await shows('.status-bar', message);
  }
  await press('Add a check by pointing');
  await page.keyboard.press('Escape');
  await page.locator('.picker').waitFor({ state: 'detached' });
  expect(await page.locator('.draft .check').count()).toBe(0);

  await clickDesktop(app.places.go);
  await expect.poll(() => app.events, SOON).toHaveLength(1);
  await page.getByLabel('Name of the test').fill('signs in');
  await press('Save as test');
  await shows('.farewell', /Added "signs in" to a.suite.yaml[^]*Export PASSWORD/);
  expect([(await child).all, project.read('a.suite.yaml')].join()).not.toContain('canary');
  expect(app.events).toEqual(['Zoë Brandt/Tr1cky-canary!']);
});

test('a click while the studio is saving reaches the app afterwards, and is no step of the saved test', async () => {
  const app = await startApp(ledger());
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, { looks: [{ see: 'Billing' }] }) });
  const { page, press, tab, shows, clickDesktop } = await (await openStudio(project)).newTab();
  await tab('Record');
  await expect.poll(() => app.places['edit-Globex'], SOON).toBeDefined();
  await press('Record');
  await shows('.status-bar', /Each action becomes a step/);
  await clickDesktop(app.places['edit-Initech']);
  await shows('.draft', /row: Initech/);
  await page.getByLabel('Name of the test').fill('edits');

  // Saving waits for as long as the test holds the suite's lock.
  await withLock(join(project.folder, 'app.suite.yaml'), async () => {
    await press('Save as test');
    await shows('.status-bar', /Saving/);
    await clickDesktop(app.places['edit-Globex']);
    expect(app.events).toEqual(['edit Initech']);
  });
  await expect.poll(() => app.events, SOON).toEqual(['edit Initech', 'edit Globex']);
  expect(project.yaml('app.suite.yaml').tests[1].steps).toMatchObject([{ click: { row: 'Initech' } }]);
});

test("a night's repair and its screens are accepted or rejected one at a time, and each decision can be undone", async () => {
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

  const { page, tab, press, button, shows, widthsOf } = await (await openStudio(project)).newTab();
  const stored = () =>
    project.snapshot('playbooks', 'baselines', 'deskhand-results/repairs', 'deskhand-results/reviewed');
  const undecided = stored();
  await tab('Review');
  await shows('.review-panel h2', /^3 to decide/);
  await shows('.review-panel del', /New invoice/);
  await shows('.review-panel ins', /Raise a bill/);
  expect(await widthsOf('.review-panel img')).toEqual([1280, 1280]);
  const decisions = Object.entries({
    'Repair of app/create': 'Accept',
    'Globex is being': 'Accept',
    'Initech is being': 'Reject',
  });
  const cardOf = (hasText) => page.locator('.review-panel article', { hasText });
  async function decideAll() {
    for (const [at, [title, name]] of decisions.entries()) {
      await button(name, cardOf(title)).dblclick({ delay: 150 });
      await shows('.review-panel h2', new RegExp(`^${2 - at} to decide`));
    }
  }
  await decideAll();
  for (const [at, [title]] of decisions.entries()) {
    await press('Undo', cardOf(title));
    await shows('.review-panel h2', new RegExp(`^${at + 1} to decide`));
  }
  expect(stored()).toEqual(undecided);
  await decideAll();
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
  const { page, tab, press, shows } = await (await openStudio(project, 'Firefox')).newTab();
  await tab('Review');
  await shows('.review-panel h2', /^2 to decide/);
  for (const [at, [hasText, name]] of Object.entries({ 'sample: one': 'Reject', 'sample: two': 'Accept' }).entries()) {
    await press(name, page.locator('.review-panel article', { hasText }));
    await shows('.review-panel h2', new RegExp(`^${1 - at} to decide`));
  }
  expect(Object.keys(project.snapshot('baselines')).filter((path) => path.endsWith('.png'))).toEqual([
    expect.stringContaining('two'),
  ]);
});

test('an `open` before Record is kept, steps are reordered with undo, and a flow leaves out the page that was opened', async () => {
  const project = makeProject({
    'page.html': `<body style="font: 20px sans-serif"><p>Ticket 4821</p><button onclick="textContent = 'Closed 4821'">Close</button>`,
  });
  const { page, press, tab, shows, pressInRow } = await (await openStudio(project)).newTab();
  const run = async (text) => {
    await page.getByLabel('Step to run').fill(text);
    await press('Run step');
    await expect.poll(() => page.getByLabel('Step to run').inputValue(), SOON).toBe('');
  };
  await run('open: page.html');
  await press('Record');
  await shows('.draft', /open: page/);
  await run('extract: { id: { after: Ticket } }');
  await run('click: Close\nappears: Closed ${id}');

  const inOrder = (...keys) => shows('.draft-step > code', new RegExp(`^${keys.join(':.*\\n')}:.*$`));
  const rows = page.locator('.draft > li');
  await pressInRow(rows.nth(2), 'Move up');
  await inOrder('open', 'click', 'extract');
  await rows.nth(0).dragTo(rows.nth(2));
  await inOrder('click', 'extract', 'open');
  await pressInRow(rows.nth(1), 'Remove the step');
  await inOrder('click', 'open');
  await press('Discard all steps');
  await shows('.draft-panel', /No step yet/);
  for (const keys of ['click open', 'click extract open', 'open click extract', 'open extract click']) {
    await press('Undo');
    await inOrder(...keys.split(' '));
  }

  await tab('Flow');
  await page.getByLabel('Goal').fill('Close the ticket');
  await press('Save as flow');
  await shows('.status-bar', /Added the flow/);
  expect(project.read('playbooks/recorded.yaml')).not.toContain('page.html');
});
