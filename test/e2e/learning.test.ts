import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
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
      keep: [2, 3, 4, 5],
      typed: [],
      notes: ['Help does nothing.'],
    });

    const first = await project.run();
    expect(first.statuses, first.output).toEqual(['passed']);
    expect(first.calls).toEqual({ navigator: 6, verifier: 0, reasoner: 1 });
    const learnt = project.yaml('playbooks/app.yaml');
    expect(learnt.notes).toEqual(['Help does nothing.']);
    expect(learnt.flows['create-invoice']).toMatchObject({
      goal: CREATE_FLOW.goal,
      confidence: 0.5,
      streak: 1,
      steps: [
        { click: { text: 'New invoice' } },
        { click: { label: 'Customer' } },
        { type: '${customer}' },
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
    expect(replayed).toEqual(['anchor', 'anchor', 'anchor']);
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
