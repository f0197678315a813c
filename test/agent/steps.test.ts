import { expect, test } from 'vitest';
import { clock } from '../../src/core/clock.ts';
import { CREATE_FLOW } from '../support/app.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { suiteFor } from '../support/project.ts';

const FORM = CREATE_FLOW.steps.slice(0, -1);
const SAVE = { click: 'Save', see: 'Invoice stored' };

function setUp(page, steps) {
  const app = memoryApp(page);
  const suite = suiteFor(app.url, { creates: steps }, { vars: { customer: 'Acme' } });
  return { app, project: memoryProject(app, { 'app.suite.yaml': suite }) };
}
const clicksOn = (app, id) => app.input.filter((each) => each === `click ${id}`).length;

test.each([
  [0, 'passed'],
  [55_000, 'passed'],
  [65_000, 'failed'],
])(
  'a confirmation after %i ms, with a timeout of a minute, is %s, and Save is clicked once',
  async (saveMs, status) => {
    const { app, project } = setUp(ledger({ saveMs }), [...FORM, { ...SAVE, timeout: '1m' }]);
    const start = clock.now();
    const run = await project.run();
    expect(run.statuses, run.output).toEqual([status]);
    expect(clock.now() - start).toBeGreaterThan(Math.min(saveMs, 60_000));
    expect([app.events, clicksOn(app, 'save')]).toEqual([['saved Acme'], 1]);
  },
);

test.each([
  ['a working button', {}, 'passed', undefined],
  ['a dead button', { deadSave: true }, 'failed', 'CHECK_FAILED'],
  ["a dead button beside yesterday's message", { deadSave: true, status: 'Invoice stored' }, 'failed', 'NO_PROOF'],
])('an irreversible click on %s is sent once, whatever the retries', async (_, options, status, code) => {
  const { app, project } = setUp(ledger(options), [...FORM, { ...SAVE, irreversible: true }]);
  const run = await project.run('--allow-irreversible', '--retries', '2');
  expect([run.statuses, run.errors[0]?.code, clicksOn(app, 'save')], run.output).toEqual([[status], code, 1]);
});

test('a failed step that can be undone is retried, and a pass then is flaky', async () => {
  const { app, project } = setUp(
    (opened) => ledger({ deadSave: clicksOn(opened, 'save') === 0 })(opened),
    [...FORM, SAVE],
  );
  expect(await project.run('--retries', '1')).toMatchObject({ exitCode: 0, statuses: ['flaky'] });
  expect(app.events).toEqual(['saved Acme']);
});

test.each(['before', 'after'])(
  'a connection that breaks %s the release of a click leaves the test uncertain',
  async (when) => {
    const { app, project } = setUp(ledger(), [...FORM, SAVE]);
    let isDown = false;
    app.breakAt = (input) => {
      if (app.values.customer !== 'Acme' || !input?.x) return undefined;
      const isRelease = isDown && !input.down;
      isDown = input.down;
      return isRelease ? when : undefined;
    };
    const run = await project.run('--retries', '2');
    expect(run, run.output).toMatchObject({ exitCode: 1, statuses: ['uncertain'] });
    expect(app.events).toEqual(when === 'after' ? ['saved Acme'] : []);
  },
);

test('a connection that breaks between two steps is made again, and the input arrives once', async () => {
  const { app, project } = setUp(ledger(), [...FORM, SAVE]);
  let breaks = 1;
  app.breakAt = (input) => (!input && app.state?.form && ++breaks === 4 ? 'before' : undefined);
  const run = await project.run();
  expect([run.statuses, app.events, breaks > 4], run.output).toEqual([['passed'], ['saved Acme'], true]);
});

test('a frozen desktop passes no check on its old picture', async () => {
  const { app, project } = setUp(ledger({ saveMs: 100, status: 'Ready' }), [...FORM, { click: 'Save', see: 'Ready' }]);
  app.onEvent = () => Object.assign(app, { isFrozen: true, repaint: async () => undefined });
  expect((await project.run()).statuses).toEqual(['uncertain']);
});

test.each(['see', 'appears'])('for a message that shows for 300 ms, %s passes with a short hold', async (check) => {
  const { app, project } = setUp(ledger(), [...FORM, { click: 'Save', [check]: 'Invoice stored', hold: '250ms' }]);
  app.onEvent = () => app.later(300, () => (app.state.status = ''));
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['passed']);
});

test('notSee passes once a message that the step before it saw has gone', async () => {
  const { app, project } = setUp(ledger(), [...FORM, SAVE, { notSee: 'Invoice stored' }]);
  app.onEvent = () => app.later(300, () => (app.state.status = ''));
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['passed']);
});

test.each([
  ['stays away', undefined, 'passed'],
  ['comes 400 ms late', 'Card declined', 'failed'],
])('never waits to see whether an error %s', async (_, message, status) => {
  const { app, project } = setUp(ledger(), [...FORM, { click: 'Save', never: 'Card declined' }]);
  app.onEvent = () => message && app.later(400, () => (app.state.status = message));
  const run = await project.run();
  expect(run.statuses, run.output).toEqual([status]);
});

test('fill replaces what a field holds', async () => {
  const fill = (text) => ({ fill: { target: 'Customer', text } });
  const { app, project } = setUp(ledger(), [FORM[0], fill('Globex'), fill('Hooli'), SAVE]);
  const run = await project.run();
  expect([run.statuses, app.events], run.output).toEqual([['passed'], ['saved Hooli']]);
});

test('a step whose requirement does not hold sends nothing', async () => {
  const { app, project } = setUp(ledger(), [...FORM, { ...SAVE, requires: { see: 'Hooli' } }]);
  expect([(await project.run()).statuses, clicksOn(app, 'save')]).toEqual([['blocked'], 0]);
});

test('a second run reads every target and check as the first did, and changes no file', async () => {
  const { project } = setUp(ledger(), [{ click: 'New invoice', see: 'Details' }, SAVE]);
  await project.run();
  const learnt = project.learnt();
  const { steps } = (await project.run()).results.tests[0].attempts[0];
  expect(steps.flatMap(({ targets, checks }) => [...targets, ...checks].map(({ by }) => by))).toEqual(
    Array(4).fill('reader'),
  );
  expect(project.learnt()).toEqual(learnt);
});
