import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { startModels } from '../support/models.ts';
import { makeProject, NO_CALLS, suiteFor } from '../support/project.ts';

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
const POPUP = `<dialog id="popup"><p>Please rate this product</p><button id="rate" onclick="record('rated')">Submit</button>
  <button id="later" onclick="$('popup').close()">Not now</button></dialog><script>$('popup').showModal()</script>`;

async function setUp(page, playbook = PLAYBOOK, step = {}) {
  const app = await startApp(page);
  const models = await startModels(app);
  const project = makeProject({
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

test('a renamed button is healed in the open, hand edits survive, and the repair replays with no model', async () => {
  const { app, models, project } = await setUp(ledger({ save: 'Store' }));
  models.moves = ['click save'];
  const healed = await project.run('--fail-on', 'healed');
  expect(healed, healed.output).toMatchObject({ exitCode: 1, statuses: ['healed'] });
  expect(models.requests[0].text).toMatch(/Already done.*Click "New invoice".*Type "Acme"/);
  expect(
    project
      .read('playbooks/app.yaml')
      .replace(/^ {4}(confidence|streak|ran):.*\n/gm, '')
      .replace(/\{ text: Store.*/, 'Save'),
  ).toBe(PLAYBOOK);
  expect(project.read('deskhand-results/report.html')).toMatch(/"- +- click: Save",[^]*?"\+ +- click: \{ text: Store/);
  expect(await project.run()).toMatchObject({ exitCode: 0, statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['saved Acme', 'saved Acme']);
});

test('a control under a surprise dialog is not clicked: the dialog may be dismissed, never submitted, or listed', async () => {
  const { app, models, project } = await setUp(ledger());
  await project.run();
  app.page = ledger({ extra: POPUP });

  models.moves = ['click rate'];
  const submitting = await project.run();
  expect(submitting, submitting.output).toMatchObject({
    statuses: ['blocked'],
    errors: [{ message: expect.stringContaining('"recovery"') }],
  });

  models.moves = ['click later'];
  const dismissing = await project.run();
  expect(dismissing, dismissing.output).toMatchObject({ statuses: ['healed'], calls: { navigator: 1 } });
  expect(project.yaml('playbooks/app.yaml').flows.create.steps).toEqual(CREATE_FLOW.steps);

  project.write(
    'playbooks/app.yaml',
    `${project.read('playbooks/app.yaml')}interruptions:\n  - { if: { see: rate this product }, click: Not now }\n`,
  );
  const listed = await project.run();
  expect(listed, listed.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(app.events).toEqual(['saved Acme', 'saved Acme', 'saved Acme']);
});

test('the other rungs are opt-in, come in order, and earn the flow no trust', async () => {
  const extra = `<script>let keys = ''; onkeydown = (event) => { if (event.key.length > 1 && event.key !== 'Shift') { event.preventDefault(); record(event.key) }
    if (event.key === 'F9') $('status').textContent = 'Invoice stored' }</script>`;
  const { app, project } = await setUp(
    ledger({ deadSave: true, extra }),
    `escalate: { keys: true, activate: true, shell: xdotool key F9 }\n${PLAYBOOK}`,
    { timeout: '2s' },
  );
  const run = await project.run();
  expect(run, run.output).toMatchObject({ statuses: ['healed'], calls: NO_CALLS });
  expect(run.output).toContain('escalation: keys, activate, shell');
  expect(app.events).toEqual(['Escape', 'Enter', 'F9']);
  expect(project.yaml('playbooks/app.yaml').flows.create).not.toHaveProperty('streak');
});
