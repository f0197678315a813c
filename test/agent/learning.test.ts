import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP } from '../support/app.ts';
import { serve } from '../support/http.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { scriptedOllama } from '../support/ollama.ts';
import { NO_CALLS, suiteFor } from '../support/project.ts';

async function setUp({ page = ledger(), steps = [CREATE_STEP], roles = ['navigator'] } = {}) {
  const app = memoryApp(page);
  const models = await startModels(app);
  const files = {
    'app.suite.yaml': suiteFor(app.url, { creates: steps }, { vars: { customer: 'Acme' } }),
    'models.config.yaml': models.config(...roles),
  };
  return { app, models, project: memoryProject(app, files) };
}

test("without strict, a dead button beside yesterday's message passes see with a warning, teaches nothing, and fails appears", async () => {
  const { app, models, project } = await setUp({ page: ledger({ deadSave: true, status: 'Invoice stored' }) });
  const stale = [{ click: 'New invoice' }, { click: 'Save', appears: 'Invoice stored', timeout: '2s' }];
  project.write(
    'app.suite.yaml',
    suiteFor(app.url, { see: [CREATE_STEP], appears: stale }, { vars: { customer: 'Acme' }, strict: false }),
  );
  models.moves = [...CREATE_MOVES];
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['passed', 'failed']);
  expect(run.output).toContain('proves nothing');
  expect(run.errors[1].message).toContain('it was there before the action');
  expect(project.learnt()).toEqual({});
});

test('the navigator is stopped when it repeats itself, runs out of budget, leaves the window or talks nonsense', async () => {
  const { app, models, project } = await setUp();
  const goals = Object.fromEntries(
    ['repeats', 'spends', 'leaves', 'babbles'].map((name) => [name, [{ do: `It ${name}`, see: 'Never' }]]),
  );
  project.write(
    'app.suite.yaml',
    suiteFor(app.url, goals, { budget: { actions: 4 }, window: { region: [0, 90, 1280, 710] } }),
  );
  models.moves = [
    ...['click help', 'click help', 'click help', 'click help'],
    ...['click add', 'click customer', "type(content='a')", "type(content='b')", "type(content='c')"],
    "click(start_box='(600,20)')",
    ...['dance()', 'dance()'],
  ];
  const run = await project.run();
  expect(
    run.errors.map((error) => error.code),
    run.output,
  ).toEqual(['NO_PROGRESS', 'BUDGET_SPENT', 'REFUSED', 'MODEL_REPLY_UNUSABLE']);
  expect(run).toMatchObject({ exitCode: 1, statuses: ['failed', 'blocked', 'blocked', 'failed'] });
  expect(project.learnt()).toEqual({});
});

test('a flow below 0.3 is only a hint, and what the navigator then finds starts again at 0.5', async () => {
  const { app, models, project } = await setUp({
    page: ledger({ deadSave: true }),
    steps: [{ ...CREATE_STEP, timeout: '3s' }],
  });
  project.write('playbooks/app.yaml', {
    notes: ['Save is below the form.'],
    flows: { create: { ...CREATE_FLOW, confidence: 0.4, streak: 2 } },
  });
  expect(await project.run()).toMatchObject({ statuses: ['failed'], calls: NO_CALLS });
  expect(project.yaml('playbooks/app.yaml').flows.create).toMatchObject({ confidence: 0.2, streak: 0 });
  expect((await project.cli('playbook')).output).toMatch(/app\/create +0.20 +0 +hint/);

  app.page = ledger();
  models.moves = [...CREATE_MOVES];
  expect((await project.run()).statuses).toEqual(['passed']);
  expect(models.requests[0].text).toMatch(
    /This worked once, but has failed since: Click "New invoice"\..*Save is below the form/s,
  );
  expect(project.yaml('playbooks/app.yaml').flows).toMatchObject({ create: { confidence: 0.5, streak: 1 } });
});

test('a model server that is down is an error of the infrastructure, and costs the flow nothing', async () => {
  const { project } = await setUp({ page: ledger({ save: 'Store' }) });
  const playbook = {
    flows: {
      create: {
        ...CREATE_FLOW,
        confidence: 0.8,
        steps: [...CREATE_FLOW.steps.slice(0, 3), { click: 'Save', timeout: '500ms' }],
      },
    },
  };
  project.write('playbooks/app.yaml', playbook);
  const url = await serve((_, response) => response.writeHead(503).end('{"error":"busy"}'));
  project.write('models.config.yaml', { navigator: { api: 'openai', url, model: 'navigator' } });
  expect(await project.run()).toMatchObject({
    exitCode: 3,
    statuses: ['error'],
    errors: [{ code: 'MODEL_UNAVAILABLE' }],
  });
  expect(project.yaml('playbooks/app.yaml')).toEqual(playbook);
  expect(project.read('deskhand-results/junit.xml')).toContain('<error type="MODEL_UNAVAILABLE"');
});

test('what a flow did before its dead last click neither appears nor proves anything', async () => {
  const { app, project } = await setUp({ page: ledger({ deadSave: true }), roles: [] });
  const step = { do: CREATE_FLOW.goal, timeout: '3s' };
  const tests = { typed: [{ ...step, appears: '${customer}' }], opened: [{ ...step, see: 'Details' }] };
  project.write('app.suite.yaml', suiteFor(app.url, tests, { vars: { customer: 'Acme' } }));
  project.write('playbooks/app.yaml', { flows: { create: CREATE_FLOW } });
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['failed', 'failed']);
  expect(run.output).toContain('proves nothing');
  expect(Object.keys(project.learnt())).toEqual(['playbooks/app.yaml']);
});

test('the navigator may not click the target of an irreversible step that lies ahead', async () => {
  const steps = [
    { do: 'Fill in the form', see: 'Details' },
    { click: 'Save', irreversible: true, see: 'Invoice stored' },
  ];
  const { app, models, project } = await setUp({ steps });
  models.moves = [...CREATE_MOVES];
  expect(await project.run('--allow-irreversible')).toMatchObject({ statuses: ['blocked'] });
  expect(app.events).toEqual([]);
});

const prompts = (models) => models.requests.filter(({ role }) => role === 'navigator').map(({ text }) => text);
const stepsOf = (project) => Object.values(project.yaml('playbooks/app.yaml').flows)[0].steps;

test.each([
  [2, 'passed'],
  [3, 'blocked'],
])('a navigator that asks %i times for a key that it may not press leaves the test %s', async (times, status) => {
  const { app, models, project } = await setUp();
  models.moves = [
    ...['ctrl n', 'ctrl t', 'ctrl o'].slice(0, times).map((keys) => `hotkey(key='${keys}')`),
    ...CREATE_MOVES,
  ];
  expect((await project.run()).statuses).toEqual([status]);
  expect(prompts(models)[0]).toContain('Keys that you may press');
  expect(prompts(models)[1]).toContain('That key is not allowed, and was not pressed');
  expect(app.input.join()).toMatch(status === 'passed' ? /^click add,/ : /^$/);
});

test('the navigator is told of a click that did nothing, and not of one into a field or on a slow button', async () => {
  const { models, project } = await setUp({ page: ledger({ saveMs: 1500 }) });
  models.moves = ['click help', ...CREATE_MOVES];
  expect((await project.run()).statuses).toEqual(['passed']);
  expect(
    prompts(models)
      .at(-1)
      .match(/The screen did not change/g),
  ).toHaveLength(1);
});

test.each([
  ['Acm', '"acm" may come from ${customer}'],
  ['Hooli', 'no step shows ${customer}'],
])('a flow that types %j for Acme is not learnt, and the report says why', async (typed, reason) => {
  const { models, project } = await setUp();
  models.moves = CREATE_MOVES.map((move) => move.replace('Acme', typed));
  const run = await project.run();
  expect([run.statuses, run.output]).toEqual([['passed'], expect.stringContaining(reason)]);
  expect(project.has('playbooks/app.yaml')).toBe(false);
});

test('a value that was typed in capitals is typed so for the next value too', async () => {
  const { app, models, project } = await setUp();
  models.moves = CREATE_MOVES.map((move) => move.replace('Acme', 'ACME'));
  await project.run();
  expect(await project.run('--var', 'customer=Hooli')).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['saved ACME', 'saved HOOLI']);
});

test.each([
  ['It saves before the amount is entered.', false],
  ['No objections.', true],
  [null, true],
])('with the objection %j from the reasoner, a flow is written: %s', async (objection, isWritten) => {
  const { models, project } = await setUp({ roles: ['navigator', 'reasoner'] });
  models.moves = [...CREATE_MOVES];
  models.reasoner = () => ({ name: 'create', keep: [1, 2, 3], objection });
  expect((await project.run()).statuses).toEqual(['passed']);
  expect(project.has('playbooks/app.yaml')).toBe(isWritten);
  expect(project.read('deskhand-results/report.html').includes(`the reasoner objects: ${objection}`)).toBe(!isWritten);
});

test('a target that the old page has too is not clicked until the new page has come', async () => {
  const wizard = (delayMs) => (app) => {
    let page = 1;
    const next = () => (app.record(`next on ${page}`), app.later(delayMs, () => page++));
    const titles = ['Choose a parcel', 'Where does it go', 'All done here'];
    return () => [
      { text: titles[page - 1], size: 32, at: [300, 140] },
      ...['Small box', 'Large box', 'Letter'].map((text, row) => ({
        text: `${text} for step ${page}`,
        at: [300 + 40 * page, 200 + 40 * row],
      })),
      ...(page === 2 ? [{ field: 'Street', at: [700, 240] }] : []),
      { button: 'Next', id: 'next', at: [300, 400], onClick: next },
    ];
  };
  const { app, models, project } = await setUp({
    page: wizard(1),
    steps: [{ do: 'Send it', appears: 'All done here' }],
  });
  models.moves = ['click next', 'click next'];
  await project.run();
  expect(stepsOf(project)).toMatchObject([{ appears: 'Where does it go' }, { click: { text: 'Next' } }]);
  app.page = wizard(4000);
  expect(await project.run()).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events.slice(2)).toEqual(['next on 1', 'next on 2']);
});

test('a click with a key held is sent and learnt as that, and the history tells of it in a sentence', async () => {
  const app = memoryApp(ledger());
  const call = (values) => `<tool_call>${JSON.stringify({ name: 'computer_use', arguments: values })}</tool_call>`;
  const { url, chats } = await scriptedOllama(() => {
    const [x, y] = app.places['edit-Globex'];
    const coordinate = [Math.round(x / 1.28), Math.round(y / 0.8)];
    return call(
      app.input.length === 0
        ? { action: 'left_click', coordinate, text: 'ctrl' }
        : { action: 'terminate', status: 'success' },
    );
  });
  const project = memoryProject(app, {
    'app.suite.yaml': suiteFor(app.url, { picks: [{ do: 'Pick the client Globex' }, { see: 'Editing Globex' }] }),
    'models.config.yaml': { navigator: { api: 'ollama', url, model: 'm', dialect: 'computer-use' } },
  });
  const cold = await project.run();
  expect(cold.statuses, cold.output).toEqual(['passed']);
  expect(chats[1].messages.at(-1).content).toMatch(/Step 1: Clicked at \(\d+, \d+\) with ctrl held\./);
  expect((await project.run()).calls).toEqual(NO_CALLS);
  expect(app.input).toEqual(Array(2).fill('ctrl+click edit-Globex'));
});
