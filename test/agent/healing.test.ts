import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP } from '../support/app.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { NO_CALLS, suiteFor } from '../support/project.ts';

const PLAYBOOK = `# Ours.
flows:
  create:
    goal: 'Create an invoice for \${customer}'   # keep this wording
    steps:
      - click: "New invoice"   # top left
      - click: { label: Customer }
      - type: \${customer}
      - click: Save
`;

async function setUp(page, playbook = PLAYBOOK, step = {}) {
  const app = memoryApp(page);
  const models = await startModels(app);
  const project = memoryProject(app, {
    'app.suite.yaml': suiteFor(
      app.url,
      { creates: [{ ...CREATE_STEP, timeout: '3s', ...step }] },
      { vars: { customer: 'Acme' } },
    ),
    'playbooks/app.yaml': playbook,
    'models.config.yaml': models.config('navigator'),
  });
  return { app, models, project };
}

test('with --frozen a repair waits under --out until playbook apply takes it in', async () => {
  const { models, project } = await setUp(ledger({ add: 'Add bill' }));
  models.moves = [...CREATE_MOVES];
  const run = await project.run('--frozen');
  expect(run.statuses, run.output).toEqual(['healed']);
  expect(project.learnt()).toEqual({ 'playbooks/app.yaml': PLAYBOOK });
  expect((await project.cli('playbook', 'apply')).output).toContain('create: repaired');
  expect(project.yaml('playbooks/app.yaml').flows.create.steps).toMatchObject([
    { click: { text: 'Add bill' } },
    ...CREATE_FLOW.steps.slice(1),
  ]);
  expect((await project.cli('playbook', 'apply')).exitCode).toBe(2);
  expect(await project.run('--frozen')).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
});

test("a failure in a playbook names the line that its step has after the run's write-back", async () => {
  const { project } = await setUp(ledger(), PLAYBOOK.replace('click: Save', '{ click: Save, see: Nowhere }'));
  const run = await project.run();
  const lines = project.read('playbooks/app.yaml').split('\n');
  const line = lines.findIndex((each) => each.includes('Nowhere')) + 1;
  expect(lines.length).toBeGreaterThan(PLAYBOOK.split('\n').length);
  const [{ position, source }] = run.errors;
  expect([position.line, source.lines[source.index]], run.output).toEqual([line, lines[line - 1]]);
  expect(run.output).toContain(`playbooks/app.yaml:${line}:`);
});

test('the navigator hands back at the next check of the flow, so nothing is done twice', async () => {
  const steps = [{ click: 'New invoice', see: 'Details' }, ...CREATE_FLOW.steps.slice(1)];
  const { app, models, project } = await setUp(ledger({ add: 'Add bill' }), {
    flows: { create: { ...CREATE_FLOW, steps } },
  });
  models.moves = [...CREATE_MOVES];
  const run = await project.run();
  expect(run, run.output).toMatchObject({ statuses: ['healed'], calls: { navigator: 1 } });
  expect(app.events).toEqual(['saved Acme']);
  expect(project.yaml('playbooks/app.yaml').flows.create.steps).toMatchObject([
    { click: { text: 'Add bill' }, see: 'Details' },
    ...steps.slice(1),
  ]);
});

test.each([
  ['a click that was delivered and did nothing', ledger({ deadAdd: true }), PLAYBOOK, 'failure of the app'],
  ['heal: false', ledger({ save: 'Store' }), `heal: false\n${PLAYBOOK}`, 'No such text'],
  ['a check that fails', ledger({ deadSave: true }), PLAYBOOK, 'did not hold'],
  [
    'anything after irreversible input',
    ledger({ save: 'Store' }),
    PLAYBOOK.replace('# top left', '\n        irreversible: true\n        see: Details'),
    'No such text',
  ],
])('%s is not healed', async (_, page, playbook, message) => {
  const { app, models, project } = await setUp(page, playbook);
  models.moves = [...CREATE_MOVES];
  const run = await project.run('--allow-irreversible');
  expect(run, run.output).toMatchObject({ statuses: ['failed'], calls: NO_CALLS });
  expect(run.errors[0].message).toContain(message);
  expect(app.events).toEqual([]);
  expect(project.yaml('playbooks/app.yaml').flows.create).toMatchObject({ confidence: 0.3, streak: 0 });
});

test('a repair whose check fails is not kept', async () => {
  const { models, project } = await setUp(ledger({ save: 'Store', deadSave: true }));
  models.moves = ['click save'];
  expect((await project.run()).statuses).toEqual(['failed']);
  expect(Object.keys(project.learnt())).toEqual(['playbooks/app.yaml']);
  expect(project.yaml('playbooks/app.yaml').flows.create.steps).toEqual(CREATE_FLOW.steps);
});

test('a correction outranks the stale anchor, and an edit made during the run is kept', async () => {
  const { app, models, project } = await setUp(ledger(), '', { do: 'Edit the client Globex', see: 'Editing' });
  models.moves = ['click edit-Globex'];
  await project.run();
  project.write('playbooks/app.yaml', project.read('playbooks/app.yaml').replace('row: Globex', 'row: Initech'));
  app.onEvent = () => project.write('playbooks/app.yaml', `# Added meanwhile.\n${project.read('playbooks/app.yaml')}`);
  expect(await project.run()).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['edit Globex', 'edit Initech']);
  expect(project.read('playbooks/app.yaml')).toMatch(/^# Added meanwhile.*streak: 2.*row: Initech/s);
});

test('during discovery the navigator hears what failed and tries again, which is reported as healed', async () => {
  const { app, models, project } = await setUp(ledger(), '');
  models.moves = [...CREATE_MOVES.slice(0, 3), 'finished()', 'click save'];
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['healed']);
  expect(app.events).toEqual(['saved Acme']);
  expect(Object.values(project.yaml('playbooks/app.yaml').flows)[0].steps).toMatchObject([
    { click: { text: 'New invoice' } },
    { fill: { target: { label: 'Customer' }, text: '${customer}' } },
    { click: { text: 'Save' } },
  ]);
});

test.each([
  ['finishes', ['click customer', 'finished()']],
  ['goes on by itself', ['click customer', "type(content='Acme')", 'click save']],
])('a navigator that %s after mending one step leaves the rest to the playbook', async (_, moves) => {
  const { app, models, project } = await setUp(ledger(), PLAYBOOK.replace('label: Customer', 'label: Client'));
  models.moves = [...moves];
  const run = await project.run();
  expect(run, run.output).toMatchObject({ statuses: ['healed'], calls: { navigator: 2 } });
  expect(models.requests[0].text).toContain('and then finish: Click the control "Client".\n');
  expect(app.events).toEqual(['saved Acme']);
  expect(project.yaml('playbooks/app.yaml').flows.create.steps).toMatchObject([
    CREATE_FLOW.steps[0],
    { click: { label: 'Customer' } },
    ...CREATE_FLOW.steps.slice(2),
  ]);
});

test('a way through a menu that has become one click is handed back after both its steps', async () => {
  const { app, models, project } = await setUp(
    ledger(),
    PLAYBOOK.replace('- click: "New invoice"', '- click: Documents\n      - click: Bill'),
  );
  models.moves = ['click add'];
  expect((await project.run()).statuses).toEqual(['healed']);
  expect(app.events).toEqual(['saved Acme']);
  expect(project.yaml('playbooks/app.yaml').flows.create.steps).toMatchObject([
    { click: { text: 'New invoice' } },
    ...CREATE_FLOW.steps.slice(1),
  ]);
});

test('a navigator that passes over the missing step is stopped before it saves', async () => {
  const { app, models, project } = await setUp(ledger(), PLAYBOOK.replace('label: Customer', 'label: Client'));
  models.moves = ['click save'];
  expect((await project.run()).statuses).toEqual(['failed']);
  expect(app.events).toEqual([]);
});

test('a repair that takes two moves does not stand for the typing after it too', async () => {
  const { app, models, project } = await setUp(ledger(), PLAYBOOK.replace('label: Customer', 'label: Client'));
  models.moves = ['click help', 'click customer', 'finished()'];
  expect((await project.run()).statuses).toEqual(['healed']);
  expect(app.events).toEqual(['saved Acme']);
});
