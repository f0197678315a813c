import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { serve } from '../support/http.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { makeProject, NO_CALLS, suiteFor } from '../support/project.ts';

async function setUp({
  page = ledger(),
  steps = [CREATE_STEP],
  roles = ['navigator'],
  api = 'ollama',
  suite = {},
  env = {},
} = {}) {
  const app = await startApp(page);
  const models = await startModels(app, api);
  const files = {
    'app.suite.yaml': suiteFor(app.url, { creates: steps }, { vars: { customer: 'Acme' }, ...suite }),
    'models.config.yaml': models.config(...roles),
  };
  return { app, models, project: makeProject(files, env) };
}

test.each(['ollama', 'openai'])(
  'a goal is worked out over the %s API, written down, and replayed with other data and no model',
  async (api) => {
    const { app, models, project } = await setUp({ api, roles: ['navigator', 'reasoner'] });
    models.moves = ['click help', ...CREATE_MOVES];
    models.reasoner = () => ({
      name: 'Create invoice',
      kind: 'execution',
      keep: [2, 3, 4],
      typed: [],
      notes: ['Help does nothing.'],
    });

    const first = await project.run();
    expect(first.statuses, first.output).toEqual(['passed']);
    expect(first.calls).toEqual({ navigator: 6, verifier: 0, reasoner: 5 });
    const learnt = project.yaml('playbooks/app.yaml');
    expect(learnt.notes).toEqual(['Help does nothing.']);
    expect(learnt.flows['create-invoice']).toMatchObject({
      goal: CREATE_FLOW.goal,
      confidence: 0.5,
      streak: 1,
      steps: [
        { click: { text: 'New invoice' } },
        { fill: { target: { label: 'Customer' }, text: '${customer}' } },
        { click: { text: 'Save' } },
      ],
      fullLog: expect.any(Array),
    });

    const second = await project.run('--var', 'customer=Hooli');
    expect(second.statuses, second.output).toEqual(['passed']);
    expect(second.calls).toEqual(NO_CALLS);
    expect(app.events).toEqual(['saved Acme', 'saved Hooli']);
    const replayed = second.results.tests[0].attempts[0].steps[1].steps.flatMap((step) =>
      step.targets.map(({ by }) => by),
    );
    expect(replayed).toEqual(['reader', 'reader', 'reader']);
    expect(project.yaml('playbooks/app.yaml').flows['create-invoice']).not.toHaveProperty('fullLog');
    expect((await project.cli('check')).exitCode).toBe(0);
    expect((await project.cli('playbook', 'prune')).output).toMatch(/help-\w+\.png\n1 unused image deleted/);
  },
);

test('a broken Save fails, leaves a screenshot and teaches nothing', async () => {
  const { app, models, project } = await setUp({
    page: ledger({ deadSave: true }),
    steps: [{ ...CREATE_STEP, timeout: '1s' }],
    roles: ['navigator', 'reasoner'],
  });
  models.moves = [...CREATE_MOVES];
  const run = await project.run();
  expect(run).toMatchObject({
    exitCode: 1,
    statuses: ['failed'],
    errors: [{ code: 'CHECK_FAILED' }],
    calls: { reasoner: 0 },
  });
  expect(app.events).toEqual([]);
  expect(project.learnt()).toEqual({});
  expect(project.has(`deskhand-results/${run.errors[0].screenshot}`)).toBe(true);
  expect(project.read('deskhand-results/junit.xml')).toContain('<failure type="CHECK_FAILED"');
  expect(models.requests.at(-1).text).toContain('The goal is not reached yet: see: Invoice stored');
});

test('a learnt target in the row of a variable follows the variable, in the same run too', async () => {
  const step = { do: 'Edit ${customer}', appears: 'Editing ${customer}' };
  const { app, models, project } = await setUp();
  project.write(
    'app.suite.yaml',
    suiteFor(app.url, { first: [step], second: [step] }, { vars: { customer: 'Globex' } }),
  );
  models.moves = ['click edit-Globex'];
  expect((await project.run()).results.tests.map((each) => each.modelCalls.navigator)).toEqual([2, 0]);
  app.page = ledger({ clients: ['Globex', 'Hooli', 'Initech'] });
  const run = await project.run('--var', 'customer=Hooli', '--grep', 'first');
  expect(run.calls, run.output).toEqual(NO_CALLS);
  expect(app.events).toEqual(['edit Globex', 'edit Globex', 'edit Hooli']);
});

test('a looks target is grounded once, and found by its anchor after it has moved', async () => {
  const icons = (gap) => `<h1>Tools</h1><div style="height:${gap}px"></div>
    <svg id="ring" width="24" height="24" onclick="record('ring')"><circle cx="12" cy="12" r="9" fill="none" stroke="#333" stroke-width="3"/></svg> &emsp;&emsp;
    <svg id="peak" width="24" height="24" onclick="record('peak'); $('out').textContent = 'Uploaded'"><path d="M2 22L12 2l10 20z" fill="#333"/></svg><p id="out">Idle</p>`;
  const { app, models, project } = await setUp({
    page: icons(20),
    steps: [{ click: { looks: 'the triangle' }, see: 'Uploaded' }],
  });
  models.moves = ['click peak'];
  expect((await project.run()).calls.navigator).toBe(1);
  app.page = icons(140);
  const run = await project.run();
  expect(run, run.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['peak', 'peak']);
});

test('a secret reaches the keyboard and nothing else, and only a goal that names it can use it', async () => {
  const secret = 'hunter2-Zx9!';
  const page = `<h1>Sign in</h1><label>Passphrase <input id="key" type="password" onkeydown="if (event.key === 'Enter') { record(this.value); $('out').textContent = 'Welcome back' }"></label><p id="out"></p>`;
  const { app, models, project } = await setUp({ page, roles: ['navigator', 'reasoner'], env: { KEY: secret } });
  const tests = {
    named: [{ do: 'Sign in with ${KEY}', see: 'Welcome back' }],
    unnamed: [{ do: 'Look around', see: 'Welcome back' }],
  };
  project.write('app.suite.yaml', suiteFor(app.url, tests, { secrets: ['KEY'] }));
  models.moves = ['click key', "type(content='${KEY}\\n')", 'finished()', 'click key', "type(content='${KEY}\\n')"];
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['passed', 'blocked']);
  expect(app.events).toEqual([secret]);
  expect(project.read('playbooks/app.yaml')).toContain('type: "${KEY}\\n"');
  const everything = [
    run.output,
    JSON.stringify(models.requests.map(({ text }) => text)),
    ...Object.values(project.snapshot('.')),
  ];
  expect(everything.filter((text) => text.includes(secret))).toEqual([]);
});

const users = (names, { heading = true, dark = false } = {}) => `
  <style>td, th { padding: 7px 50px 7px 4px; text-align: left; border-bottom: 1px solid #8886 } td input { width: auto; margin: 0 } table { border-collapse: collapse }
  ${dark ? ':root { color-scheme: dark } body, button { background: #1c1d20; color: #e4e4e4 }' : ''}</style>
  <h1>Accounts</h1><p><button id="go" onclick="record('deleted ' + document.querySelector(':checked').id); $('out').textContent = 'Removed for good'">Delete</button> <span id="out"></span></p>
  <table>${heading ? '<tr><th><th>LOGIN<th>FIRST NAME' : ''}${names
    .map((each) => each.split(':'))
    .map(([login, first]) => `<tr><td><input type="checkbox" id="${login}"><td>${login}<td>${first}`)
    .join('')}</table>`;

test.each([true, false])(
  'a row is picked by the whole cell in its own column, or not at all (with a heading: %s)',
  async (heading) => {
    const step = { do: 'Delete the user ${customer}', appears: 'Removed for good', timeout: '3s' };
    const few = ['alice:Frank', 'bob:Grace', 'carol:frank', 'frank.jones:Otto'];
    const { app, models, project } = await setUp({ page: users(few, { heading }), steps: [step] });
    models.moves = ['click bob', 'click go'];
    await project.run('--var', 'customer=bob');
    expect(Object.values(project.yaml('playbooks/app.yaml').flows)[0].steps[0]).toEqual({
      check: { role: 'checkbox', row: '${customer}', keyColumn: heading ? 'LOGIN' : '1' },
    });
    project.write('models.config.yaml', {});
    expect((await project.run('--var', 'customer=frank', '--frozen')).errors).toMatchObject([
      { code: 'TARGET_NOT_FOUND' },
    ]);
    const many = [...few, ...Array.from({ length: 30 }, (_, at) => `clerk${200 + at}:Sam`), 'frank:Walter'];
    app.page = users(many, { heading, dark: true });
    const run = await project.run('--var', 'customer=frank');
    expect(run.statuses, run.output).toEqual(['passed']);
    expect(app.events).toEqual(['deleted bob', 'deleted frank']);
  },
);

test('a click on the blank part of a menu item, a list and a field under its help are learnt as a person would write them', async () => {
  const item = (id, text, keys) =>
    `<div style="display:flex;padding:6px 12px" onclick="record('${id}'); $('menu').hidden = true; $('form').hidden = false">${text}<span id="${id}" style="flex:1"></span>${keys}</div>`;
  const page = `<h1>Files</h1><button id="open" onclick="$('menu').hidden = false">Actions</button>
    <div id="menu" hidden style="position:absolute;width:380px;border:1px solid #889;background:#fff">${item('tab', 'Open in a new browser tab', '')}${item('rename', 'Rename', 'F2')}${item('cut', 'Cut', 'Ctrl+X')}${item('copy', 'Copy', 'Ctrl+C')}</div>
    <div id="form" hidden><p style="margin:30px 0 0 130px;color:#777;font-size:13px">Others will see this name in the list of their shared files.</p>
    <p style="margin-top:2px"><span style="display:inline-block;width:130px">New name:</span><input id="name" style="display:inline"></p>
    <p><label><input id="keep" type="checkbox" style="display:inline;width:auto"> <span id="caption">Keep a copy</span></label></p>
    <button id="done" onclick="record($('name').value + $('keep').checked); $('form').textContent = 'It has been renamed'">Apply</button></div>`;
  const { app, models, project } = await setUp({
    page,
    steps: [{ do: 'Rename it to ${customer}', appears: 'has been renamed' }],
  });
  models.moves = ['click open', 'click rename', 'click name', "type(content='plan')", 'click caption', 'click done'];
  await project.run('--var', 'customer=plan.txt');
  expect(Object.values(project.yaml('playbooks/app.yaml').flows)[0].steps).toMatchObject([
    { click: { text: 'Actions' } },
    { click: { text: 'Rename' } },
    { fill: { target: { label: 'New name' }, text: '${customer|stem}' } },
    { check: { label: 'Keep a copy' } },
    { click: { text: 'Apply' } },
  ]);
  expect(await project.run('--var', 'customer=notes.md')).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['rename', 'plantrue', 'rename', 'notestrue']);
});

test('a flow with no guard waits while the browser loads the next page', async () => {
  const clicked = [];
  const url = await serve(({ path }, response) => {
    const from = path.startsWith('/?q') ? 'results' : 'list';
    const page = `<h1>People</h1><form><input name="q" autofocus></form><p><a href="/open/${from}">Details</a></p>`;
    if (path.startsWith('/open')) clicked.push(path);
    const html = path.startsWith('/open') ? '<h1>Record of one person</h1>' : page;
    setTimeout(() => response.setHeader('content-type', 'text/html').end(html), from === 'results' ? 6000 : 0);
  });
  const run = await makeProject({
    'app.suite.yaml': suiteFor(
      url,
      { finds: [{ do: 'Find Olga', appears: 'Record of one person' }] },
      { timeout: '30s' },
    ),
    'playbooks/app.yaml': { flows: { find: { goal: 'Find Olga', steps: [{ type: 'Olga\n' }, { click: 'Details' }] } } },
  }).run();
  expect([run.statuses, clicked], run.output).toEqual([['passed'], ['/open/results']]);
});

test('a click on a slider and one on the cross of a chip are learnt as slide and deselect', async () => {
  const chip = (name) =>
    `<span style="background:#e4e4e4;border-radius:3px;padding:2px 8px;font-size:13px">${name}
    <span id="${name}" style="padding-left:4px" onclick="parentNode.remove()">×</span></span>`;
  const page = `<h1>Order</h1>Volume<input id="volume" type="range" value="10" style="padding:0">
    <p style="margin-bottom:4px">Finishes</p><div id="chips" style="display:flex;gap:6px;align-items:center;width:420px;height:38px;padding:0 8px;border:1px solid #aaa;border-radius:4px;background:#fff">
    ${['Sanded', 'Oiled'].map(chip).join('')}<svg width=12 height=8 style="margin-left:auto" fill=none stroke=#555 stroke-width=2><path d="M1 1l5 5 5-5"/></svg></div>
    <p><button id="save" onclick="record($('volume').value + $('chips').innerText.replace(/\\W/g, '')); $('s').textContent = 'Order stored'">Save</button><p id="s">`;
  const { app, models, project } = await setUp({ page, steps: [{ do: 'Change the order', appears: 'Order stored' }] });
  models.moves = ['click volume', 'click Oiled', 'click save'];
  const first = await project.run();
  expect(Object.values(project.yaml('playbooks/app.yaml').flows)[0].steps, first.output).toMatchObject([
    { slide: { target: { label: 'Volume' }, to: '50%' } },
    { deselect: { target: { label: 'Finishes' }, option: 'Oiled' } },
    { click: { text: 'Save' } },
  ]);
  expect(await project.run()).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['50Sanded', '50Sanded']);
});

test('typing into a field and a click on its suggestion are learnt as one choice', async () => {
  const option = (name) =>
    `<div id="${name}" style="padding:8px 14px" onmousedown="$('payee').value = id; $('list').hidden = true">${name}</div>`;
  const page = `<h1>Payment</h1><label>Payee<input id="payee" onfocus="$('list').hidden = false"></label>
    <div id="list" hidden style="position:absolute;width:348px;margin-top:-6px;border:1px solid #889;background:#fff">${['Acme', 'Hooli', 'Globex'].map(option).join('')}</div>
    <p style="margin-top:160px"><button id="save" onclick="record($('payee').value); $('s').textContent = 'Payment stored'">Save</button><p id="s">`;
  const { app, models, project } = await setUp({ page, steps: [{ do: 'Pay ${customer}', appears: 'Payment stored' }] });
  models.moves = ['click payee', "type(content='Acme')", 'click Acme', 'click save'];
  const first = await project.run();
  expect(Object.values(project.yaml('playbooks/app.yaml').flows)[0].steps, first.output).toMatchObject([
    { select: { target: { label: 'Payee' }, option: '${customer}' } },
    { click: { text: 'Save' } },
  ]);
  expect(await project.run('--var', 'customer=Hooli')).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['Acme', 'Hooli']);
});
